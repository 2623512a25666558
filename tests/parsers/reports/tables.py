"""Reads a report and shows its tables as plain Python values."""

import parsers
from parsers.frames import to_table
from tests.samples import published


def read(text):
    return parsers.read(text.encode())


def sample_text(name):
    return published(f"reports/{name}").read_text(encoding="utf-8")


def sample(name):
    return parsers.read(published(f"reports/{name}").read_bytes())


def rows(report, table):
    return to_table(report.tables[table]).to_pylist()


def column(report, table, name):
    return to_table(report.tables[table])[name].to_pylist()


def cells(report, table, *names):
    return [tuple(row[name] for name in names) for row in rows(report, table)]


def contents(report):
    return {table: rows(report, table) for table in report.tables}


def warned(report, words):
    return any(words in warning for warning in report.warnings)
