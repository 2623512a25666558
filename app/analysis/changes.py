"""The step changes of every series in a history."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.analysis.measures import Measure, candidates
from app.analysis.naming import naming_columns
from app.analysis.options import ChangeOptions
from app.analysis.rowwise import Floats
from app.analysis.steps import FEWEST_RUNS, find_steps, levels
from app.tables.groups import Codes, finite_values, group_codes, group_count
from parsers.errors import counted
from parsers.results.columns import RUN_COLUMNS

# A branch's runs are no continuation of another's.
SERIES = ("project", "suite", "machine", "branch", "settings", "benchmark")
STEP_COLUMNS = (
    *("measure", "before", "after", "change", "verdict", "runs_before", "runs_after"),
    *("previous_time", "previous_run_id", "previous_commit"),
)


class _Step(NamedTuple):
    """`row` is the first at the new level, and `previous` the last at the old one."""

    row: int
    previous: int
    before: float
    after: float
    runs_before: int
    runs_after: int


def step_changes(
    runs: pa.Table,
    results: pa.Table,
    value: str | None,
    options: ChangeOptions,
    warnings: list[str],
) -> pa.Table:
    """One row per step, oldest first. Adds to `warnings`.

    `results` are summary rows, oldest first, and `runs` has the columns of each one's run.
    """
    threshold = options.fraction()
    if not results.num_rows:  # There are no columns to check the value against.
        return _table(runs, results, [], [])
    measures = candidates(results, value, options)
    series = group_codes(runs.append_column("benchmark", results["benchmark"]), SERIES)
    measure, values = _values(results, measures, series)
    is_time = np.array([each.is_time for each in measures])[measure]
    series = group_codes(pa.table({"t": pc.if_else(is_time, runs["trials"], None)}), ["t"], series)

    usable = np.flatnonzero(values > 0)
    usable = usable[np.argsort(series[usable], kind="stable")]
    stretches = np.split(usable, np.flatnonzero(np.diff(series[usable])) + 1)
    long = [rows for rows in stretches if len(rows) >= FEWEST_RUNS]
    if short := group_count(series) - len(long):
        warnings.append(
            f"{short:,} of {group_count(series):,} series have too few values above zero to show "
            f"a step; it takes {counted(FEWEST_RUNS, 'run')}"
        )
    steps = sorted(step for rows in long for step in _steps(rows, values[rows], threshold))
    return _table(runs, results, steps, [measures[measure[step.row]] for step in steps])


def _values(results: pa.Table, measures: Sequence[Measure], series: Codes) -> tuple[Codes, Floats]:
    """Each row's measure and value. A series takes the first measure that most of its runs have."""
    columns = np.array([finite_values(results[each.column]) for each in measures])
    counts = [np.bincount(series, column > 0) for column in columns]
    measure = np.argmax(counts, axis=0)[series]
    return measure, columns[measure, np.arange(len(series))]


def _steps(rows: Codes, values: Floats, threshold: float) -> Iterator[_Step]:
    if values.max() <= values.min() * (1 + threshold):
        return
    if found := find_steps(values, threshold):
        medians, sizes = levels(values, found), np.diff([0, *found, len(rows)])
        for n, at in enumerate(found):
            yield _Step(rows[at], rows[at - 1], medians[n], medians[n + 1], sizes[n], sizes[n + 1])


def _table(
    runs: pa.Table, results: pa.Table, steps: Sequence[_Step], measures: Sequence[Measure]
) -> pa.Table:
    def field(name: str, kind: pa.DataType) -> pa.Array:
        return pa.array([getattr(step, name) for step in steps], kind)

    rows, previous = field("row", pa.int64()), field("previous", pa.int64())
    columns = {name: runs[name].take(rows) for name in (*RUN_COLUMNS, "settings")}
    columns |= naming_columns(results, rows, STEP_COLUMNS)
    before, after = field("before", pa.float64()), field("after", pa.float64())
    verdicts = [
        ("inconclusive", "regressed", "improved")[each.sign * (1 if s.after > s.before else -1)]
        for s, each in zip(steps, measures, strict=True)
    ]
    return pa.table(
        columns
        | {"measure": pa.array([each.column for each in measures], pa.string())}
        | {"before": before, "after": after, "change": pc.subtract(pc.divide(after, before), 1)}
        | {"verdict": pa.array(verdicts, pa.string())}
        | {name: field(name, pa.int64()) for name in ("runs_before", "runs_after")}
        | {f"previous_{name}": runs[name].take(previous) for name in ("time", "run_id", "commit")}
    )
