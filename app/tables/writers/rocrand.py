"""CSV as rocRAND's own reporter writes it, without that reporter's faults."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from app.tables.cells import as_numbers, as_text, is_numeric
from app.tables.writers.csv import header, lines, text_fields
from parsers import InputError
from parsers.results.columns import FIXED_COLUMNS, GIGABYTES, counter_columns

_COLUMNS = (
    *("engine", "distribution", "mode", "name", "iterations", "real_time", "cpu_time"),
    *("time_unit", "bytes_per_second", GIGABYTES, "lambda", "items_per_second"),
    *("label", "error_occurred", "error_message"),
)
_ALWAYS_QUOTED = ("name", "label", "error_message")
_SPELLED_LAMBDA = r"\(lambda=(?P<lambda>[0-9.]+)\)"


def write_rocrand(pieces: Iterable[pa.Table]) -> Iterator[bytes]:
    for number, piece in enumerate(pieces):
        if not set(FIXED_COLUMNS) <= set(piece.column_names):
            raise InputError("layout=rocrand needs the columns of the results table")
        counters = counter_columns(piece.column_names)
        if number == 0:
            names = text_fields(pa.array(counters, pa.string()), always_quoted=True)
            yield header(pa.concat_arrays([pa.array(_COLUMNS), names]))
        columns = _columns(piece)
        yield lines([_fields(name, columns[name]) for name in (*_COLUMNS, *counters)])


def _columns(piece: pa.Table) -> dict[str, pa.Array]:
    columns = dict.fromkeys(_COLUMNS, pa.nulls(piece.num_rows, pa.string()))
    columns |= {name: piece[name].combine_chunks() for name in piece.column_names}
    # rocRAND divides by 2**30 and calls it gigabytes, also on stddev rows. A row without a unit
    # holds fractions, unless it is a measurement with a rate and no time.
    is_rate = pc.or_(columns["time_unit"].is_valid(), columns[GIGABYTES].is_valid())
    columns[GIGABYTES] = pc.if_else(is_rate, pc.divide(columns["bytes_per_second"], 2.0**30), None)
    # The library puts a fit's coefficients in the time columns, and its name in the unit's.
    for column, fits in (
        ("real_time", ("real_coefficient", "real_rms")),
        ("cpu_time", ("cpu_coefficient", "rms")),
    ):
        columns[column] = pc.coalesce(columns[column], *(columns[n] for n in fits if n in columns))
    if "big_o" in columns:
        columns["time_unit"] = pc.coalesce(columns["big_o"], columns["time_unit"])
    spelled = pc.struct_field(pc.extract_regex(columns["name"], _SPELLED_LAMBDA), 0)
    is_same = pc.equal(as_numbers(spelled), as_numbers(columns["lambda"])).fill_null(False)
    columns["lambda"] = pc.if_else(is_same, spelled, as_text(columns["lambda"]))
    return columns


def _fields(name: str, column: pa.Array) -> pa.Array:
    if pa.types.is_floating(column.type):
        return pa.array([None if v is None else f"{v:g}" for v in column.to_pylist()], pa.string())
    if is_numeric(column):
        return as_text(column)
    return text_fields(as_text(column), always_quoted=name in _ALWAYS_QUOTED)
