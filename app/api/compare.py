"""Comparison, the gate and step changes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from fastapi.concurrency import run_in_threadpool

from app.analysis.comparing import compare_reports
from app.analysis.options import CompareOptions
from app.api import changes, gate
from app.api.judging import JUDGED_RESPONSES, judged_response
from app.api.parameters import CurrentSettings, Options, from_query
from app.api.storage import CurrentStore, parse_run_id
from app.api.turns import CurrentTurns
from app.api.uploads import Uploads, upload_body
from app.store.judging import stored_reports
from app.store.runs import Run, get_run
from app.tables.inputs import read_inputs
from app.tables.options import split_lists
from parsers import InputError
from parsers.errors import quoted

router = APIRouter(tags=["compare"])

Judging = Annotated[CompareOptions, Depends(from_query(CompareOptions))]
_SIDES = ("base", "new")


@router.post(
    "/api/v1/compare",
    summary="Compare files",
    response_class=Response,
    responses=JUDGED_RESPONSES,
    openapi_extra=upload_body(_SIDES),
)
async def compare_files(
    judging: Judging,
    options: Options,
    uploads: Uploads,
    settings: CurrentSettings,
    turns: CurrentTurns,
) -> Response:
    """The parts `base` and `new` may each repeat, a file for each run. Nothing is stored.

    The tables are `benchmarks`, `summary`, `geomeans` and `context`.
    """
    for upload in uploads:
        if upload.part in CompareOptions.model_fields:
            raise InputError(f"{upload.part} is a form field here; options go in the query string")
        if upload.part not in _SIDES:
            found = f"has a part {quoted(upload.part)}" if upload.part else "is not multipart"
            raise InputError(f"the body {found}; send it as curl -F base=@FILE -F new=@FILE does")

    def work() -> Response:
        sides = ([each.as_input() for each in uploads if each.part == side] for side in _SIDES)
        base, new = (read_inputs(side, options.pattern, settings.limits) for side in sides)
        view = compare_reports(base, new, judging, options, settings.limits)
        return judged_response(view, options, "comparison")

    return await turns.run_on(uploads, work)


@router.get(
    "/api/v1/compare",
    summary="Compare stored runs",
    response_class=Response,
    responses=JUDGED_RESPONSES,
)
async def compare_runs(
    base: Annotated[tuple[str, ...], Query(description="A run's id. Repeat it for several runs.")],
    judging: Judging,
    options: Options,
    store: CurrentStore,
    turns: CurrentTurns,
    new: Annotated[tuple[str, ...], Query(description="The same, for the new side.")] = (),
) -> Response:
    """The tables are `benchmarks`, `summary`, `geomeans` and `context`."""

    def find(ids: tuple[str, ...]) -> list[Run]:
        return [get_run(store, parse_run_id(text)) for text in split_lists(ids)]

    sides = [await run_in_threadpool(find, ids) for ids in (base, new)]

    def work() -> Response:
        before, after = (stored_reports(store, side, options.pattern) for side in sides)
        view = compare_reports(before, after, judging, options, store.limits)
        return judged_response(view, options, "comparison")

    return await turns.run(sum(run.bytes for side in sides for run in side), work)


router.include_router(gate.router)
router.include_router(changes.router)
