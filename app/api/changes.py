"""Step changes in the history."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi.concurrency import run_in_threadpool

from app.analysis.options import ChangeOptions
from app.api.downloads import TABLE_RESPONSES, table_response
from app.api.history import ROW_BYTES, Last
from app.api.judging import from_query
from app.api.parameters import Options
from app.api.storage import CurrentStore, Filters
from app.api.turns import CurrentTurns
from app.store.changes import stored_changes
from app.store.history import History

router = APIRouter(prefix="/api/v1")


@router.get(
    "/changes", summary="Find step changes", response_class=Response, responses=TABLE_RESPONSES
)
async def find_changes(
    chosen: Filters,
    judging: Annotated[ChangeOptions, Depends(from_query(ChangeOptions))],
    options: Options,
    store: CurrentStore,
    turns: CurrentTurns,
    last: Last = None,
) -> Response:
    """One row per step of a series, oldest first. Runs that are marked `excluded` do not count."""
    chosen = replace(chosen, excluded=bool(chosen.excluded))
    history = await run_in_threadpool(History, store, chosen, last)
    size = store.limits.max_input_bytes if options.pattern else history.rows * ROW_BYTES
    return await turns.run(
        size, lambda: table_response(stored_changes(history, judging, options), options, "changes")
    )
