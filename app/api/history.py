"""The results of many runs as one table."""

from collections.abc import AsyncIterator, Iterator
from typing import Annotated

import pyarrow as pa
from fastapi import APIRouter, Query, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from app.api.downloads import TABLE_RESPONSES, add_warnings, name_download, table_response
from app.api.parameters import Options
from app.api.storage import CurrentStore, Filters
from app.api.turns import CurrentTurns, Turns
from app.api.uploads import IN_MEMORY_BYTES
from app.store.history import History
from app.store.history_options import can_stream, needs_originals, shaped, streamed
from app.tables.options import TableOptions
from app.tables.writers.formats import FORMATS

router = APIRouter(prefix="/api/v1", tags=["runs"])

ROW_BYTES = 500
"""A stored row costs about as much as this many bytes of input."""

Last = Annotated[
    int | None,
    Query(
        ge=1, le=10**9, description="Only the latest N runs of each suite, machine and settings."
    ),
]


@router.get(
    "/history",
    summary="Download results over time",
    response_class=Response,
    responses=TABLE_RESPONSES,
)
async def download_history(
    chosen: Filters, options: Options, store: CurrentStore, turns: CurrentTurns, last: Last = None
) -> Response:
    """One summary row per run and benchmark, oldest first. A column that no run has is empty."""
    history = await run_in_threadpool(History, store, chosen, last)
    if can_stream(options):
        return await turns.run(0, lambda: _streaming(history, options, turns))
    size = store.limits.max_input_bytes if needs_originals(options) else history.rows * ROW_BYTES
    return await turns.run(
        size, lambda: table_response(shaped(history, options), options, "history")
    )


def _streaming(history: History, options: TableOptions, turns: Turns) -> Response:
    pieces, warnings = streamed(history, options)
    chosen = FORMATS[options.format]
    chunks = chosen.write(pieces)
    # Until the first byte has gone, an error can still be answered as one.
    start = _some(chunks)
    if len(start) < IN_MEMORY_BYTES:
        response = Response(start, media_type=chosen.media_type)
    else:
        response = StreamingResponse(_rest(start, chunks, turns), media_type=chosen.media_type)
    name_download(response, "history", chosen.extension)
    add_warnings(response, warnings)
    return response


def _some(chunks: Iterator[bytes]) -> bytes:
    """Less than `IN_MEMORY_BYTES` only at the end."""
    taken = bytearray()
    while len(taken) < IN_MEMORY_BYTES and (chunk := next(chunks, None)) is not None:
        taken += chunk
    # Arrow keeps freed memory per thread, and the next step may get another thread.
    pa.default_memory_pool().release_unused()
    return bytes(taken)


async def _rest(chunk: bytes, chunks: Iterator[bytes], turns: Turns) -> AsyncIterator[bytes]:
    while chunk:
        yield chunk
        chunk = await turns.run(0, lambda: _some(chunks))
