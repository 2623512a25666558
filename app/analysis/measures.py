"""Which column is compared, and which way is better."""

from typing import NamedTuple

import pyarrow as pa

from app.analysis.options import ChangeOptions
from app.tables.cells import is_numeric
from parsers.errors import InputError, quoted
from parsers.results.columns import GIBIBYTES, GIGABYTES, NS_COLUMNS, TIME_COLUMNS, counter_columns

_RATES = (GIGABYTES, "items_per_second", GIBIBYTES, "bytes_per_second")
_PREFERRED = (GIGABYTES, "items_per_second", *NS_COLUMNS)


class Measure(NamedTuple):
    """`sign` is 1 where higher is worse, -1 where it is better, and 0 where nobody has said."""

    column: str
    sign: int

    @property
    def is_time(self) -> bool:
        return self.column in NS_COLUMNS

    @property
    def is_built_in(self) -> bool:
        return self.column in (*_RATES, *NS_COLUMNS)


def candidates(table: pa.Table, value: str | None, options: ChangeOptions) -> list[Measure]:
    """The measures to try on a summary's benchmarks, the most telling first."""
    if value is None:
        if options.better:
            raise InputError("better says which way a counter improves; name the counter in value")
        return [_built_in(column) for column in _PREFERRED]
    # The files' time units may differ.
    column = f"{value}_ns" if f"{value}_ns" in NS_COLUMNS else value
    if (measure := _built_in(column)).is_built_in:
        if options.better and _sign(options) != measure.sign:
            raise InputError(f"better: {options.better} {value} is worse; leave better out")
        return [measure]
    counters = [
        name
        for name in counter_columns(table.column_names)
        if is_numeric(table[name]) and name not in ("spread", "count")
    ]
    if column not in counters:
        choices = ", ".join(map(quoted, (*_RATES, *TIME_COLUMNS, *counters)))
        raise InputError(f"value: {quoted(value)} is not a measured column; choose from {choices}")
    return [Measure(column, _sign(options))]


def _built_in(column: str) -> Measure:
    return Measure(column, 1 if column in NS_COLUMNS else -1)


def _sign(options: ChangeOptions) -> int:
    return {"lower": 1, "higher": -1, None: 0}[options.better]
