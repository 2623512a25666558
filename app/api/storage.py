"""What routes on stored runs take: the store, the run filters, and the run that a path names."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request
from pydantic import StringConstraints

from app.store.database import Store
from app.store.filters import RunFilter
from app.store.metadata import Text, parse_tags
from app.store.runs import Run, get_run, latest_run, no_such_run
from app.store.schema import MAX_ID
from app.tables.times import parse_time
from parsers import InputError
from parsers.errors import quoted

_Tag = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]


async def _store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


CurrentStore = Annotated[Store, Depends(_store)]
"""Its functions block: call them in a `def` route, in `run_in_threadpool` or in a turn."""


async def _run_filter(
    project: Annotated[
        tuple[Text, ...], Query(description="Repeat a filter for any of several.")
    ] = (),
    suite: Annotated[tuple[Text, ...], Query()] = (),
    machine: Annotated[tuple[Text, ...], Query()] = (),
    branch: Annotated[tuple[Text, ...], Query()] = (),
    commit: Annotated[
        tuple[Text, ...], Query(description="Whole, or its first 7 or more digits.")
    ] = (),
    tag: Annotated[tuple[_Tag, ...], Query(description="`key:value`; all must match.")] = (),
    since: Annotated[str, Query(description="RFC 3339 or epoch milliseconds; inclusive.")] = "",
    until: Annotated[str, Query(description="RFC 3339 or epoch milliseconds; inclusive.")] = "",
    excluded: Annotated[
        bool | None, Query(description="Only runs with or without this mark.")
    ] = None,
) -> RunFilter:
    # A dashboard sends a variable that is not set as empty text.
    return RunFilter(
        project=tuple(filter(None, project)),
        suite=tuple(filter(None, suite)),
        machine=tuple(filter(None, machine)),
        branch=tuple(filter(None, branch)),
        commit=tuple(filter(None, commit)),
        tags=parse_tags(tag),
        since=parse_time("since", since) if since else None,
        until=parse_time("until", until) if until else None,
        excluded=excluded,
    )


Filters = Annotated[RunFilter, Depends(_run_filter)]


def parse_run_id(text: str) -> int:
    """Text that is no id names a run that is not there."""
    if not (text.isascii() and text.isdecimal() and len(text) < len(str(MAX_ID))):
        raise no_such_run(quoted(text))
    return int(text)


def _chosen_run(
    run_id: Annotated[str, Path(description="A run's id, or `latest` with run filters.")],
    chosen: Filters,
    store: CurrentStore,
) -> Run:
    if run_id == "latest":
        return latest_run(store, chosen)
    if chosen != RunFilter():
        raise InputError("run filters choose among runs; use them with latest in place of the id")
    return get_run(store, parse_run_id(run_id))


ChosenRun = Annotated[Run, Depends(_chosen_run)]
"""For a GET whose path has `{run_id}`."""
