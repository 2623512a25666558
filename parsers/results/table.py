"""Assembles the `results` table."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parsers.errors import InputError
from parsers.limits import Limits
from parsers.names.columns import name_columns
from parsers.names.general import split_general
from parsers.names.patterns import Patterns
from parsers.names.random_number import split_random_number
from parsers.names.split import Split
from parsers.reader import Reading
from parsers.results.aggregates import find_aggregates
from parsers.results.cautions import cautions
from parsers.results.columns import COMPLEXITY_COLUMNS, FIXED_COLUMNS, free_name, is_reserved
from parsers.results.keys import distinct_keys
from parsers.results.measures import measures
from parsers.results.rows import COUNTER, MEASURES

_OUTCOMES = (*MEASURES, "error_occurred", "skipped", *COMPLEXITY_COLUMNS)


def build_results(
    reading: Reading,
    sources: Sequence[str],
    patterns: Patterns,
    limits: Limits,
    warnings: list[str],
) -> pa.Table:
    """One row per row of `reading`, in order. Adds to `warnings`."""
    assert reading.rows is not None
    rows = reading.rows.combine_chunks()
    reading.rows = None  # Frees the pieces that `rows` was copied from.
    if all(rows[name].null_count == rows.num_rows for name in _OUTCOMES):
        raise InputError(
            "the benchmarks have names but no times or rates; send the output of a Google "
            "Benchmark run, not of --benchmark_list_tests or another tool"
        )
    stems, aggregates = find_aggregates(rows)
    if reading.splits is None:
        encoded = stems.dictionary_encode()
        names, index = encoded.dictionary.to_pylist(), encoded.indices
        splits = _split_each(names, index, rows["threads"], limits)
    else:
        names, index, splits = stems.to_pylist(), pa.array(np.arange(len(stems))), reading.splits
    own = patterns.columns(names)
    parts = [own.get(name, split.columns) for name, split in zip(names, splits, strict=True)]
    columns = name_columns(parts, index, limits)

    keys = pa.array([split.key for split in splits], pa.string()).take(index)
    if not reading.keys_are_final:
        keys = distinct_keys(keys, rows, aggregates, warnings)
    named_threads = pa.array([split.threads for split in splits], pa.int64()).take(index)
    derived = measures(rows, aggregates) | {
        "aggregate": aggregates,
        "threads": pc.coalesce(rows["threads"], named_threads),
        "benchmark": keys,
    }
    columns |= {name: derived[name] if name in derived else rows[name] for name in FIXED_COLUMNS}
    if sources:
        columns["source"] = pa.array(sources, pa.string()).take(rows["run"].fill_null(0))
    _add_counters(columns, rows)
    limits.check_table(rows.num_rows, len(columns))
    results = pa.table(columns)
    warnings += cautions(results, reading.contexts)
    return results


def _split_each(
    names: list[str], index: pa.Array, threads: pa.Array, limits: Limits
) -> list[Split]:
    threads_of_name = np.zeros(len(names), np.int64)
    threads_of_name[np.asarray(index)] = threads.fill_null(0)
    return [
        split_random_number(name) or split_general(name, count, limits)
        for name, count in zip(names, threads_of_name.tolist(), strict=True)
    ]


def _add_counters(columns: dict[str, pa.Array], rows: pa.Table) -> None:
    counters = {
        f.removeprefix(COUNTER): rows[f] for f in rows.column_names if f.startswith(COUNTER)
    }
    fits = {n: rows[n] for n in COMPLEXITY_COLUMNS if rows[n].null_count < rows.num_rows}
    timed = rows["real_time"].is_valid()
    if "rms" in fits and rows["rms"].filter(timed).drop_null():
        # On a row with a time it is no fit's error, but a user's counter.
        nothing = pa.scalar(None, pa.float64())
        counters[free_name("rms", counters, "counter_")] = pc.if_else(timed, rows["rms"], nothing)
        fits["rms"] = pc.if_else(timed, nothing, rows["rms"])
    for name, values in counters.items():
        name = free_name(f"counter_{name}" if is_reserved(name) else name, columns, "counter_")
        columns[name] = _without_nan(values)
    columns |= {name: _without_nan(values) for name, values in fits.items()}


def _without_nan(values: pa.Array) -> pa.Array:
    if values.type != pa.float64():
        return values
    return pc.if_else(pc.is_nan(values), pa.scalar(None, pa.float64()), values)
