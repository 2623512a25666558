"""One side of a comparison: the summaries of one or more runs."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.tables.groups import Codes, group_codes
from app.tables.summary import summarise
from app.tables.where import Condition, keep_where
from parsers import InputError, Limits, Report
from parsers.frames import to_table
from parsers.results.columns import RESULTS
from parsers.results.joining import join_results

Context = Mapping[str, Any]
# The `error_message` of a benchmark that has values, although it also reported an error.
PARTLY = "in some repetitions"
# The console prints three decimals, so rounding moves a smaller time by over 1%.
_COARSE_TIME = 0.05


class Side(NamedTuple):
    """`rows=summary` rows, each row's run, and each run's context.

    In a history, older runs come first, and the last `latest` of them are from one upload.
    """

    table: pa.Table
    runs: Codes
    contexts: Sequence[Context]
    latest: int = 1

    def keep(self, conditions: Sequence[Condition], limits: Limits) -> "Side":
        """The rows that meet every condition, and the runs that have any."""
        if not conditions:
            return self
        # No column of a table has an empty name.
        numbered = self.table.append_column("", pa.array(np.arange(self.table.num_rows)))
        return self._take(np.asarray(keep_where(numbered, conditions, limits)[""], np.intp))

    def of_sources(self, sources: Sequence[str | None]) -> "Side":
        """The runs with these values of `source`."""
        wanted = pc.is_in(self.table["source"], pa.array(sources, pa.string()))
        return self._take(np.flatnonzero(wanted))

    def _take(self, rows: Codes) -> "Side":
        used, runs = np.unique(self.runs[rows], return_inverse=True)
        return Side(self.table.take(rows), runs, [self.contexts[run] for run in used])


def side_of(
    reports: Mapping[str, Report], value: str | None, limits: Limits, warnings: list[str]
) -> Side:
    """Each report is a run, and so is each `source` within one. Adds to `warnings`."""
    tables, runs = [], []
    contexts: list[Context] = []
    for name, report in reports.items():
        if RESULTS not in report.tables:
            raise InputError(
                f"{name}: this {report.format} report has no benchmarks to compare, only the "
                f"tables {', '.join(report.tables)}; convert it instead"
            )
        found = list(report.warnings)
        results = to_table(report.tables[RESULTS])
        errors = results.filter(pc.equal(results["status"], "error"))
        table = with_partial_failures(summarise(results, found, value), errors)
        if report.format == "google-benchmark-console" and _has_coarse_times(table):
            found.append(
                f"times below {_COARSE_TIME} are printed with so few digits that rounding may look "
                "like a change, or hide one; compare the JSON output"
            )
        warnings += [f"{name}: {warning}" for warning in found]
        run = np.zeros(table.num_rows, np.intp)
        if report.sources:
            run += np.asarray(pc.index_in(table["source"], pa.array(report.sources)).fill_null(0))
        tables.append(table)
        runs.append(run + len(contexts))
        contexts += report.sources.values() or [report.context]
    return Side(join_results(tables, limits), np.concatenate(runs), contexts)


def with_partial_failures(summary: pa.Table, errors: pa.Table) -> pa.Table:
    """Marks as `PARTLY` the rows that ran, but have their source and benchmark among `errors`."""
    if not errors.num_rows:
        return summary
    keys = [name for name in ("source", "benchmark") if name in errors.column_names]
    codes = group_codes(pa.concat_tables([summary.select(keys), errors.select(keys)]), keys)
    erred = np.isin(codes[: len(summary)], codes[len(summary) :])
    partly = pc.and_(pc.equal(summary["status"], "ok"), pa.array(erred))
    messages = pc.if_else(partly, PARTLY, summary["error_message"])
    return summary.set_column(
        summary.column_names.index("error_message"), "error_message", messages
    )


def _has_coarse_times(summary: pa.Table) -> bool:
    return bool(pc.any(pc.less(summary["real_time"], _COARSE_TIME)).as_py())
