"""Applies the table options in their order: rows, where, the matrix, sort, columns."""

from collections.abc import Sequence

import pyarrow as pa

from app.tables.matrix import chosen_value, time_units, to_matrix
from app.tables.options import TableOptions, require_columns, split_lists
from app.tables.ordering import sort_rows
from app.tables.summary import summarise
from app.tables.where import keep_where, parse_condition
from parsers.errors import InputError
from parsers.limits import Limits
from parsers.results.columns import TIME_COLUMNS, columns_from_name

# Conditions on these choose what goes into a summary. All others choose among its rows.
_BEFORE_SUMMARY = ("aggregate", "repetition_index")


def shape_results(
    results: pa.Table, options: TableOptions, limits: Limits, warnings: list[str]
) -> pa.Table:
    """Shape a `results` table. A matrix is made of its summary, unless `rows` says otherwise."""
    axes = {options.pivot, *split_lists(options.group_by)} if options.rows == "all" else set()
    if "aggregate" in axes:
        pass  # Each statistic gets its own row or column, so none has to be summarised.
    elif options.rows == "measurements" or "repetition_index" in axes:
        results = results.filter(results["aggregate"].is_null())
    elif options.rows == "summary" or options.is_grouped:
        conditions = {text: parse_condition(text, results.column_names) for text in options.where}
        early = {text: c for text, c in conditions.items() if c.column in _BEFORE_SUMMARY}
        results = keep_where(results, list(early.values()), limits)
        if options.rows == "summary" or not (early and _is_one_statistic(results)):
            results = summarise(results, warnings, options.value)
        options = options.model_copy(update={"where": [t for t in conditions if t not in early]})
    columns = results.column_names
    if options.value:
        chosen_value(results, options)
    apart = ("source", "threads", "benchmark", "repetition_index")
    identity = [*columns_from_name(columns), *(name for name in apart if name in columns)]
    return shape(results, options, limits, warnings, identity)


def shape(
    table: pa.Table,
    options: TableOptions,
    limits: Limits,
    warnings: list[str],
    identity: Sequence[str] | None = None,
) -> pa.Table:
    """Shape any table, by every option but `rows`. Adds to `warnings`.

    `identity` lists the columns that tell rows apart, the most readable first. By default they
    are all that hold no fractions.
    """
    conditions = [parse_condition(text, table.column_names) for text in options.where]
    sort_keys = split_lists(options.sort)
    warnings += _unit_warnings(table, [*(c.column for c in conditions), *sort_keys])
    table = keep_where(table, conditions, limits)
    if options.is_grouped:
        if identity is None:
            identity = [c.name for c in table.schema if not pa.types.is_floating(c.type)]
        apart = [name for name in identity if name != options.value]
        table = to_matrix(table, options, apart, limits, warnings)
    names = split_lists(options.columns)
    if options.pivot and not table.num_rows:
        # An empty matrix has no headings to check the names against.
        return pa.table(dict.fromkeys(names, pa.array([], pa.string()))) if names else table
    table = sort_rows(table, sort_keys)
    if names:
        require_columns("columns", names, table.column_names)
        return table.select(names)
    return table


def refuse_warnings(warnings: Sequence[str], *, strict: bool) -> None:
    """With `strict`, a warning about the input is an error."""
    if strict and warnings:
        raise InputError(f"strict is set, and the input has warnings: {'; '.join(warnings)}")


def _is_one_statistic(results: pa.Table) -> bool:
    """Whether the rows are all of one aggregate that a summary would leave empty, such as `max`."""
    kinds = results["aggregate"].unique().to_pylist()
    return len(kinds) == 1 and kinds[0] not in (None, "median", "mean")


def _unit_warnings(table: pa.Table, compared: Sequence[str]) -> list[str]:
    times = sorted({name.removeprefix("-") for name in compared} & set(TIME_COLUMNS))
    units = time_units(table) if times else []
    return [
        f"{name} is compared across the units {', '.join(units)}; {name}_ns has one unit"
        for name in times
        if len(units) > 1
    ]
