"""A comparison as the table that the table options ask for."""

from typing import NamedTuple

import pyarrow as pa

from app.analysis.comparison import Comparison
from app.analysis.findings import FINDINGS
from app.analysis.geomeans import geomeans
from app.analysis.outcome import Outcome, outcome
from app.tables.conversion import Shaped
from app.tables.options import TableOptions, split_lists
from app.tables.shaping import refuse_warnings, shape
from app.tables.where import keep_where, parse_condition
from parsers import InputError, Limits
from parsers.errors import quoted

TABLES = ("benchmarks", "summary", "geomeans", "context")


class View(NamedTuple):
    """`shaped` is the table that was asked for. A report also draws on the rest."""

    shaped: Shaped
    outcome: Outcome
    context: pa.Table
    listed: pa.Table
    groups: pa.Table | None
    is_report: bool
    subject: str


def compared_value(options: TableOptions) -> str | None:
    """`value` names what is compared, unless it names a finding to fill a matrix with."""
    return None if options.value in FINDINGS and options.is_grouped else options.value


def refuse_results_options(options: TableOptions) -> None:
    """These two need the columns of `results`."""
    if options.layout != "full":
        raise InputError("layout=rocrand writes results, not changes; leave out layout")
    if options.rows == "measurements":
        raise InputError("rows: this table has one row per benchmark; leave out rows")


def view(comparison: Comparison, options: TableOptions, limits: Limits) -> View:
    """A condition on a name's column narrows what the status is about; others only hide rows."""
    refuse_results_options(options)
    refuse_warnings(comparison.warnings, strict=options.strict)
    name = _table_name(options)
    rows = comparison.benchmarks
    naming = [column for column in rows.column_names if column not in FINDINGS]
    conditions = {text: parse_condition(text, rows.column_names) for text in options.where}
    rows = keep_where(rows, [c for c in conditions.values() if c.column in naming], limits)
    if comparison.benchmarks.num_rows and not rows.num_rows:
        comparison = comparison._replace(if_nothing_compared="no benchmark meets where")
    result = outcome(comparison._replace(benchmarks=rows))

    hiding = [text for text, condition in conditions.items() if condition.column not in naming]
    groups = [*split_lists(options.group_by), *filter(None, [options.pivot])]
    grouped = geomeans(rows, groups) if name == "geomeans" else None
    tables = {"benchmarks": rows, "summary": result.table, "context": comparison.context}
    changes: dict[str, object] = {"where": hiding}
    if name == "geomeans" and not (options.pivot or options.agg):
        changes["group_by"] = []
    if compared_value(options) or not options.value:
        is_mean = name == "geomeans" or options.agg == "geomean"
        changes["value"] = "speedup" if is_mean else "change"
    warnings = list(comparison.warnings)
    table = shape(
        tables.get(name, grouped),
        options.model_copy(update=changes),
        limits,
        warnings,
        naming if name == "benchmarks" else None,
    )
    is_report = not (options.table or options.columns or options.pivot or options.agg)
    listed, by_group = (table, None) if grouped is None else (rows, table)
    return View(
        Shaped(table, warnings),
        result,
        comparison.context,
        listed,
        by_group,
        is_report,
        comparison.subject,
    )


def _table_name(options: TableOptions) -> str:
    if options.table is None:
        is_matrix = options.pivot or options.agg
        return "geomeans" if options.group_by and not is_matrix else "benchmarks"
    if options.table not in TABLES:
        raise InputError(
            f"table: there is no table {quoted(options.table)}; the tables are {', '.join(TABLES)}"
        )
    return options.table
