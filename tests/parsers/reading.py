"""Small inputs for the readers, and their results as plain Python values."""

import csv
import io
import json
import re
from pathlib import Path

import pytest

import parsers
from parsers.frames import to_table

DATA = Path(__file__).parent / "data"
CSV_HEADER = (
    "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"
    "error_occurred,error_message"
)


def read(data, **options):
    if isinstance(data, Path):
        data = data.read_bytes()
    return parsers.read(data.encode() if isinstance(data, str) else data, **options)


def rows_of(report):
    return to_table(report.tables["results"]).to_pylist()


def rows(data, **options):
    return rows_of(read(data, **options))


def column(data, name):
    return [row[name] for row in rows(data)]


def cells(row, *names):
    return tuple(row[name] for name in names)


def refusal(data, **options):
    with pytest.raises(parsers.InputError) as raised:
        read(data, **options)
    return str(raised.value)


def measurement(name="BM_a", **fields):
    usual = {"iterations": 10, "real_time": 2.5, "cpu_time": 2.0, "time_unit": "ns"}
    return {"name": name} | usual | fields


def document(*benchmarks, context=None):
    """JSON laid out as the library does. A benchmark may be given by its name alone."""
    listed = [measurement(b) if isinstance(b, str) else b for b in benchmarks]
    return json.dumps({"context": context or {}, "benchmarks": listed}, indent=2) + "\n"


def saved_by_spreadsheet(text, separator=";", mark=",", **dialect):
    """Every line padded to one width, with this locale's numbers and upper-case flags."""
    lines = list(csv.reader(io.StringIO(text)))
    width = max(map(len, lines))
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, **dialect)
    for line in lines:
        writer.writerow([_respelled(cell, mark) for cell in line] + [""] * (width - len(line)))
    return saved.getvalue()


def _respelled(cell, mark):
    if re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", cell):
        return cell.replace(".", mark).upper()
    return cell.upper() if cell in ("true", "false") else cell
