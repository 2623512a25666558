"""Geometric means and counts of verdicts, for all benchmarks or for groups of them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from app.analysis import rowwise
from app.analysis.rowwise import Floats
from app.analysis.statuses import VERDICTS
from app.tables.groups import Codes, finite_values, first_rows, group_codes, group_count, is_equal
from app.tables.options import require_columns
from parsers.results.columns import free_name


def geomeans(benchmarks: pa.Table, groups: Sequence[str]) -> pa.Table:
    """One row per group, the slowest first. Without `groups`, one row for all the benchmarks.

    `speedup` is above 1 where the new side is better. `change` is left empty for a group that mixes
    rates and times, since a rise means opposite things in them.
    """
    require_columns("group_by", groups, benchmarks.column_names)
    codes = group_codes(benchmarks, groups)
    size = group_count(codes) if groups else 1
    speedups = rowwise.logarithms(finite_values(benchmarks["speedup"]))
    ratios = rowwise.logarithms(finite_values(benchmarks["change"]) + 1)
    # The product is positive for a rate that changed, and negative for such a time.
    rates, times = (_sum(sign * speedups * ratios > 0, codes, size) > 0 for sign in (1, -1))
    speedup = np.exp(_mean(speedups, codes, size))
    change = np.where(rates & times, np.nan, np.expm1(_mean(ratios, codes, size)))
    columns = {
        "speedup": pa.array(speedup, from_pandas=True),
        "change": pa.array(change, from_pandas=True),
        "compared": pa.array(_sum(~np.isnan(ratios), codes, size), pa.int64()),
    }
    for verdict in VERDICTS:
        found = is_equal(benchmarks["verdict"], verdict)
        columns[verdict] = pa.array(_sum(found, codes, size), pa.int64())
    first = first_rows(codes)
    names = {free_name(name, columns, "arg_"): benchmarks[name].take(first) for name in groups}
    return pa.table(names | columns).take(np.argsort(speedup, kind="stable"))


def _sum(values: np.ndarray, codes: Codes, size: int) -> Floats:
    return np.bincount(codes, np.nan_to_num(values), size).astype(np.float64)


def _mean(values: Floats, codes: Codes, size: int) -> Floats:
    return rowwise.quotient(_sum(values, codes, size), _sum(~np.isnan(values), codes, size))
