"""The latest result of each series, within a bound."""

from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from app.store.database import Store
from app.store.filters import RunFilter
from app.store.parts import Part, latest_parts
from app.store.summaries import summary_rows

# Every pull request brings a branch, and with it a copy of every series.
_LASTING_BRANCHES = (None, "main", "master")


class Latest(NamedTuple):
    """`parts` are those of the latest runs. `rows` has their summaries, but for `left_out`."""

    parts: list[Part]
    rows: pa.Table
    left_out: int


def latest_results(store: Store, chosen: RunFilter, most_rows: int) -> Latest:
    """Of runs that are not excluded, and on a lasting branch unless `chosen` names branches.

    The newest runs come first. One whose rows no longer fit is left out whole.
    """
    found = latest_parts(store, replace(chosen, excluded=bool(chosen.excluded)))
    parts = [part for part in reversed(found) if chosen.branch or part.branch in _LASTING_BRANCHES]
    kept, room = [], most_rows
    for part in parts:
        if part.rows <= room:
            kept.append(part)
            room -= part.rows
    rows = summary_rows(store, kept)
    return Latest(parts[:most_rows], rows, sum(part.rows for part in parts) - rows.num_rows)
