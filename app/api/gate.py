"""A stored run, judged against the runs before it."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from app.analysis.options import HistoryOptions
from app.analysis.statuses import STATUS_HEADER, Status
from app.analysis.views import View, compared_value, view
from app.api.downloads import add_warnings
from app.api.history import ROW_BYTES
from app.api.judging import JUDGED_RESPONSES, judged_response
from app.api.parameters import Options, from_query
from app.api.storage import ChosenRun, CurrentStore
from app.api.turns import CurrentTurns
from app.store.judging import Track, gate_tracks, judge_run

router = APIRouter(prefix="/api/v1")


class Gate(BaseModel):
    """The gate's answer, with its tables as lists of rows."""

    status: Status
    reason: str
    run_id: int
    base_run_ids: list[int] = Field(description="The runs that it was judged by, oldest first.")
    summary: dict[str, Any] = Field(description="The geometric mean, and each verdict's count.")
    benchmarks: list[dict[str, Any]] = Field(description="The worst first.")
    context: list[dict[str, Any]] = Field(description="What differs from the latest base run.")
    warnings: list[str]


@router.get(
    "/runs/{run_id}/gate",
    summary="Judge a run against its history",
    response_model=Gate,
    responses=JUDGED_RESPONSES,
)
async def judge(
    request: Request,
    run: ChosenRun,
    judging: Annotated[HistoryOptions, Depends(from_query(HistoryOptions, "base_branch"))],
    options: Options,
    store: CurrentStore,
    turns: CurrentTurns,
) -> Response:
    """A JSON object, whatever the status. Given a `format`, a `table` or a grouping, that table."""
    tracks = await run_in_threadpool(gate_tracks, store, run, judging)
    wants_table = "format" in request.query_params or options.table or options.is_grouped

    def work() -> Response:
        value = compared_value(options)
        comparison = judge_run(store, run, tracks, value, options.pattern, judging)
        judged = view(comparison, options, store.limits)
        if wants_table:
            return judged_response(judged, options, f"gate-{run.id}")
        return _document(judged, run.id, tracks)

    base_rows = sum(part.rows for track in tracks for part in track.base)
    return await turns.run(run.bytes + base_rows * ROW_BYTES, work)


def _document(judged: View, run_id: int, tracks: list[Track]) -> Response:
    base = sorted(part for track in tracks for part in track.base)
    gate = Gate.model_construct(
        status=judged.outcome.status,
        reason=judged.outcome.reason,
        run_id=run_id,
        base_run_ids=list(dict.fromkeys(part.run_id for part in base)),
        summary=judged.outcome.totals.to_pylist()[0],
        benchmarks=judged.shaped.table.to_pylist(),
        context=judged.context.to_pylist(),
        warnings=[text.encode(errors="replace").decode() for text in judged.shaped.warnings],
    )
    headers = {STATUS_HEADER: gate.status}
    response = Response(gate.model_dump_json() + "\n", 200, headers, "application/json")
    add_warnings(response, gate.warnings)
    return response
