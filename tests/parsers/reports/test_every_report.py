import math
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import parsers
from parsers import InputError, LimitError, Limits
from parsers.readers.reports import READERS
from tests.parsers.reports import fixtures
from tests.parsers.reports.fixtures import EVERY_LAYOUT
from tests.parsers.reports.tables import cells, column, contents, read, warned
from tests.samples import ROOT

each_layout = pytest.mark.parametrize("text", EVERY_LAYOUT.values(), ids=EVERY_LAYOUT)
DOCS = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs/reports").glob("*.md"))


def test_a_log_of_several_reports_gives_the_tables_of_each():
    parts = [fixtures.KERNELS, fixtures.PLACEMENT, fixtures.CHANNEL, fixtures.NS3_STDOUT]
    report = read("epoch 1, loss 0.3\n".join(parts))
    together = contents(report)
    for part in parts:
        alone = read(part)
        for name, table in contents(alone).items():
            if name != "results":
                assert together.get(f"{alone.format}.{name}", together[name]) == table
    assert set(column(report, "results", "family")) == {"step", "layer", "push", "launch"}
    assert len(report.charts) == 4
    assert report.warnings == []


def test_the_joined_files_of_one_simulation_give_the_tables_of_each():
    parts = [fixtures.DETAILED, fixtures.ASTRA, fixtures.UTILIZATION]
    expected = {name: table for part in parts for name, table in contents(read(part)).items()}
    assert contents(read("".join(parts))) == expected
    assert contents(read("".join(reversed(parts)))) == expected


def test_a_broken_report_costs_a_warning_and_not_its_neighbour():
    report = read(fixtures.PLACEMENT + "id: mlp , depen: -1 , wg_comp_time: 1\n")
    assert report.format == "ngraph-placement"
    assert warned(report, "no workload report")


@pytest.mark.parametrize("name", ["ns-3 stdout", "placement", "one line", "block", "kernels"])
def test_a_log_pasted_with_no_break_spaces_gives_the_same_tables(name):
    text = EVERY_LAYOUT[name]
    assert contents(read(text.replace(" ", "\N{NO-BREAK SPACE}"))) == contents(read(text))


@each_layout
def test_the_chart_has_one_row_of_numbers_for_each_mark(text):
    report = read(text)
    (chart,) = report.charts
    marks = cells(report, chart.table, chart.x, chart.split_by or chart.x)
    assert len(set(marks)) == len(marks) > 0
    for name in chart.y:
        assert any(isinstance(value, int | float) for value in column(report, chart.table, name))


@each_layout
def test_every_table_and_column_is_documented(text):
    report = read(text)
    own = {name: table for name, table in report.tables.items() if name != "results"}
    names = {report.format, *own, *(name for table in own.values() for name in table.columns)}
    assert names - set(re.findall(r"`([\w-]+)`", DOCS)) == set()


@each_layout
def test_the_row_limit_holds(text):
    with pytest.raises(LimitError):
        parsers.read(text.encode(), limits=Limits(max_rows=1))


def test_every_reader_has_a_layout_here():
    assert {read(text).format for text in EVERY_LAYOUT.values()} == {r.format for r in READERS}


@each_layout
@given(
    start=st.floats(0, 1),
    length=st.sampled_from([0, 1, 3, 40, 10_000]),
    patch=st.sampled_from(["", "\n", ",", "-", "9" * 25, "e999", "nan", "{}", '"', "٣", " -> "]),
)
def test_a_damaged_report_gives_possible_figures_or_a_clear_error(text, start, length, patch):
    cut = int(start * len(text))
    with suppress(InputError):
        tables = contents(read(text[:cut] + patch + text[cut + length :]))
        for name, value in (cell for t in tables.values() for row in t for cell in row.items()):
            if isinstance(value, int | float):
                assert math.isfinite(value)
                assert 0 <= value < 1e16 or not name.endswith("_us")
