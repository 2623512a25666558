"""Named tuples to an Arrow table, so that one class declares a table's columns and their types."""

from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar, get_args, get_type_hints

import pyarrow as pa

from parsers.limits import Limits

_Record = TypeVar("_Record", bound=tuple[Any, ...])
_TYPES = {int: pa.int64(), float: pa.float64(), str: pa.string()}


def tabulate(kind: type[_Record], records: Iterable[_Record], limits: Limits) -> pa.Table:
    """One row for each record. A `datetime` becomes ISO 8601 text, as logs name no time zone."""
    hints = get_type_hints(kind)
    rows = list(islice(records, limits.max_rows + 1))
    limits.check_table(len(rows), len(hints))
    return pa.table(
        {
            name: _column([row[n] for row in rows], (get_args(hint) or (hint,))[0])
            for n, (name, hint) in enumerate(hints.items())
        }
    )


def _column(values: list[Any], kind: type) -> pa.Array:
    if kind is datetime:
        return pa.array([v and v.isoformat(timespec="microseconds") for v in values], pa.string())
    return pa.array(values, _TYPES[kind])
