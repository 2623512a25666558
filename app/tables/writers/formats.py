"""Every output format, and the choice among them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import pyarrow as pa

from app.tables.options import FormatName, TableOptions
from app.tables.writers.csv import write_csv
from app.tables.writers.json import write_json
from app.tables.writers.markdown import write_markdown
from app.tables.writers.parquet import write_parquet
from app.tables.writers.rocrand import write_rocrand
from app.tables.writers.xlsx import write_xlsx
from parsers import InputError

_PIECE_CELLS = 200_000


class Format(NamedTuple):
    """`write` takes a table in one or more pieces with the same columns."""

    media_type: str
    extension: str
    write: Callable[[Iterable[pa.Table]], Iterator[bytes]]


FORMATS: dict[FormatName, Format] = {
    "csv": Format("text/csv; charset=utf-8", "csv", write_csv),
    "json": Format("application/json", "json", write_json),
    "markdown": Format("text/markdown; charset=utf-8", "md", write_markdown),
    "xlsx": Format(
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx", write_xlsx
    ),
    "parquet": Format("application/vnd.apache.parquet", "parquet", write_parquet),
}


def write(table: pa.Table, options: TableOptions) -> Iterator[bytes]:
    """The table in the format and layout of `options`, a piece at a time."""
    step = max(_PIECE_CELLS // max(table.num_columns, 1), 1)
    pieces = (table.slice(start, step) for start in range(0, max(table.num_rows, 1), step))
    if options.layout == "full":
        return FORMATS[options.format].write(pieces)
    if options.format != "csv" or options.columns or options.is_grouped:
        raise InputError(
            "layout=rocrand is CSV with fixed columns; leave out format, columns, group_by, "
            "pivot and agg, or leave out layout"
        )
    return write_rocrand(pieces)
