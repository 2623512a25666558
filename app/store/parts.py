"""Finds the runs that belong to the same series.

Benchmarks continue each other within a track: one project, suite, machine and settings. A log may
hold several program runs with different settings, so it is a run's parts that lie on tracks. Nearly
every run has one part. `app.store.summaries` gives the parts' rows.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby, islice
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, func, literal, select, tuple_

from app.store.database import Store
from app.store.errors import UnavailableError
from app.store.filters import RunFilter
from app.store.schema import parts, runs, tracks

_PAGE = 500
DERIVED_MEANWHILE = "the columns of a run changed while its history was being read; ask again"


class Part(NamedTuple):
    """One program run within a stored run. Parts sort oldest first.

    Attributes:
        settings: What the names hide, as `library=rocrand size=1024`; empty if nothing.
        trials: Times are comparable only where this is equal.
        source: The value of the `source` column, in a file of several parts.
        track: Equal where project, suite, machine and settings are.
        rows: How many summary rows it has. A report without `results` has none.
    """

    time: datetime
    run_id: int
    number: int
    project: str
    suite: str
    machine: str
    branch: str | None
    commit: str | None
    settings: str
    trials: str | None
    excluded: bool
    baseline: bool
    source: str | None
    track: str
    rows: int
    columns: str


_PARTS = select(
    *(next(t.c[name] for t in (parts, runs, tracks) if name in t.c) for name in Part._fields)
).select_from(parts.join(runs).join(tracks))


def run_parts(store: Store, run_id: int) -> list[Part]:
    """Empty only if there is no such run."""
    return _fetch(store, _PARTS.where(parts.c.run_id == run_id).order_by(parts.c.number))


def earlier_parts(store: Store, part: Part, branch: str | None) -> Iterator[Part]:
    """Those of earlier runs on the same track and on `branch`, newest first, fetched as needed.

    `None` stands for the runs that have no branch. Excluded runs are among them, with their mark.
    """
    before = _compare((parts.c.time, parts.c.run_id), (part.time, part.run_id), is_less=True)
    return _newest_first(store, part.track, [runs.c.branch == branch, before], _PAGE // 5)


def latest_parts(store: Store, chosen: RunFilter) -> list[Part]:
    """Those of the latest matching run of each track and branch, oldest first."""
    age = func.rank().over(
        partition_by=(parts.c.track, runs.c.branch),
        order_by=(parts.c.time.desc(), parts.c.run_id.desc()),
    )
    ranked = _PARTS.add_columns(age.label("age")).where(*chosen.conditions()).subquery()
    return sorted(_fetch(store, select(*ranked.c[Part._fields]).where(ranked.c.age == 1)))


def matching_parts(store: Store, chosen: RunFilter, last: int | None = None) -> Iterator[Part]:
    """Oldest first, fetched as needed. With `last`, only so many runs of each track."""
    if last is None:
        order = (runs.c.time, runs.c.id, parts.c.number)
        return _paged(store, _PARTS.where(*chosen.conditions()), order, _PAGE, is_falling=False)
    with store.reading() as connection:
        keys = connection.scalars(select(tracks.c.key).where(*chosen.on_track(tracks))).all()
    found: list[Part] = []
    for key in keys:
        newest = _newest_first(store, key, chosen.within_track(parts), min(last + 1, _PAGE))
        for _, of_a_run in islice(groupby(newest, lambda part: part.run_id), last):
            found += of_a_run
    return iter(sorted(found))


def require_unchanged(connection: Connection, seen: Iterable[Part]) -> None:
    """Rows that were derived again since, say for new patterns, may not fit `Part.columns`."""
    before = {(part.run_id, part.number): part.columns for part in seen}
    query = select(*parts.c["run_id", "number", "columns"])
    query = query.where(parts.c.run_id.in_({run_id for run_id, _ in before}))
    for run_id, number, columns in connection.execute(query).all():
        if before.get((run_id, number), columns) != columns:
            raise UnavailableError(DERIVED_MEANWHILE)


def _newest_first(
    store: Store, track: str, conditions: Sequence[ColumnElement[bool]], page: int
) -> Iterator[Part]:
    order = (parts.c.time, parts.c.run_id, parts.c.number)
    query = _PARTS.where(parts.c.track == track, *conditions)
    return _paged(store, query, order, page, is_falling=True)


def _paged(
    store: Store,
    query: Select[Any],
    order: Sequence[ColumnElement[Any]],
    size: int,
    *,
    is_falling: bool,
) -> Iterator[Part]:
    """No connection is held between pages, so a slow reader costs nothing."""
    query = query.order_by(*(each.desc() if is_falling else each for each in order)).limit(size)
    page = _fetch(store, query)
    yield from page
    while len(page) == size:
        page = _fetch(store, query.where(_compare(order, page[-1][:3], is_less=is_falling)))
        yield from page


def _compare(
    columns: Sequence[ColumnElement[Any]], values: Sequence[object], *, is_less: bool
) -> ColumnElement[bool]:
    bound = tuple_(*(literal(v, column.type) for column, v in zip(columns, values, strict=True)))
    # The test of the first column alone lets an index start in the right place.
    if is_less:
        return (columns[0] <= values[0]) & (tuple_(*columns) < bound)
    return (columns[0] >= values[0]) & (tuple_(*columns) > bound)


def _fetch(store: Store, query: Select[Any]) -> list[Part]:
    with store.reading() as connection:
        return [Part._make(row) for row in connection.execute(query)]
