"""An Excel workbook with typed cells, a frozen header and no formula."""

import io
import math
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import pyarrow as pa
import xlsxwriter

from parsers import InputError

_EXACT_INTEGERS = 10**15  # Excel keeps 15 digits.
_NARROWEST, _WIDEST = 12, 60
_WORKBOOK = {
    "constant_memory": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
    "remove_timezone": True,
    "use_zip64": True,
}


def write_xlsx(pieces: Iterable[pa.Table]) -> Iterator[bytes]:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, _WORKBOOK) as workbook:
        sheet = workbook.add_worksheet("benchtable")
        sheet.freeze_panes(1, 0)
        row = 0
        for number, piece in enumerate(pieces):
            if number == 0:
                _header(sheet, piece, workbook.add_format({"bold": True}))
            for cells in zip(*(column.to_pylist() for column in piece.columns), strict=True):
                row += 1
                _row(sheet, row, cells)
        sheet.autofilter(0, 0, row, piece.num_columns - 1)
    yield output.getvalue()


def _header(sheet: Any, piece: pa.Table, style: Any) -> None:
    for number, name in enumerate(piece.column_names):
        texts = (cell for cell in piece[name][:200].to_pylist() if isinstance(cell, str))
        longest = max(map(len, (name, *texts)))
        sheet.set_column(number, number, min(max(longest + 3, _NARROWEST), _WIDEST))
    sheet.set_row(0, None, style)
    _row(sheet, 0, piece.column_names)


def _row(sheet: Any, row: int, cells: Iterable[object]) -> None:
    for column, cell in enumerate(cells):
        if cell is not None and _write(sheet, row, column, cell):
            raise InputError(
                f"row {row + 1}, column {column + 1} does not fit Excel's 1,048,576 rows, 16,384 "
                "columns and 32,767 characters a cell; choose another format"
            )


def _write(sheet: Any, row: int, column: int, cell: object) -> object:
    """XlsxWriter's status, which is zero on success."""
    match cell:
        case bool():
            return sheet.write_boolean(row, column, cell)
        case float() if math.isfinite(cell):
            return sheet.write_number(row, column, cell)
        case int() if abs(cell) < _EXACT_INTEGERS:
            return sheet.write_number(row, column, cell)
        case datetime():
            return sheet.write_datetime(row, column, cell)
        case str() if cell.startswith("<r>"):
            # XlsxWriter would take this for its own markup, and leave it unescaped.
            return sheet.write_rich_string(row, column, cell[0], cell[1], cell[2:])
    return sheet.write_string(row, column, str(cell))
