from datetime import UTC, datetime

import pytest

from app.tables.times import parse_time
from parsers import InputError, LimitError, Limits


def named(*names):
    return [{"name": name, "real_time": n + 1} for n, name in enumerate(names)]


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("arg_1", ["b/-1", "a/64", "b/64", "a/512", "a/8k", "a"]),
        ("-arg_1,-name", ["a/8k", "a/512", "b/64", "a/64", "b/-1", "a"]),
        ("name", ["a", "a/8k", "a/64", "a/512", "b/-1", "b/64"]),
        ("-real_time", ["b/-1", "b/64", "a/8k", "a", "a/64", "a/512"]),
    ],
)
def test_numbers_sort_as_numbers_and_empty_cells_last(cells, sort, order):
    rows = named("a/512", "a/64", "a", "a/8k", "b/64", "b/-1")
    assert [name for (name,) in cells(rows, sort=[sort], columns=["name"])[1:]] == order


def test_a_list_takes_csv_quoting_and_may_be_repeated(cells):
    rows = [{"name": "a", "real_time": 1, "fails,%": 2.0}]
    assert cells(rows, columns=['"fails,%", name', "real_time"]) == [
        ("fails,%", "name", "real_time"),
        (2, "a", 1),
    ]


@pytest.mark.parametrize("option", ["columns", "sort", "group_by"])
def test_an_unknown_column_lists_the_real_ones(shaped, option):
    with pytest.raises(InputError, match=f'{option}: .* "nme"; the columns are "family", "name"'):
        shaped(named("a"), **{option: ["nme"]})


def test_an_unknown_table_lists_the_real_ones(shaped):
    with pytest.raises(InputError, match="the tables are results"):
        shaped(named("a"), table="layers")


def test_strict_makes_a_warning_an_error(shaped):
    cut = b'{"benchmarks": [{"name": "a", "real_time": 1}, {"name": "b", "real_'
    assert "cut off" in shaped(cut).warnings[0]
    with pytest.raises(InputError, match=r"strict .* cut off"):
        shaped(cut, strict=True)


def test_several_files_give_the_union_of_their_columns(cells):
    first = [{"name": "copy/8", "real_time": 1, "hits": 3.0}]
    second = [{"name": "device_kernel<xorwow,uniform-uint>", "real_time": 2}]
    header, *rows = cells(first, second)
    assert header[:7] == ("engine", "distribution", "mode", "lambda", "api", "family", "arg_1")
    assert header[-3:] == ("benchmark", "source", "hits")
    assert [row[-2:] for row in rows] == [("file1", 3), ("file2", None)]


def test_an_error_names_its_file(shaped):
    with pytest.raises(InputError, match=r"^file2: the input is empty"):
        shaped(named("a"), b"")


def test_the_row_limit_holds_for_all_files_together(shaped):
    with pytest.raises(LimitError, match="BENCHTABLE_MAX_ROWS"):
        shaped(named("a", "b"), named("c", "d"), limits=Limits(max_rows=3))


@pytest.mark.parametrize(
    "text",
    ["2026-01-31T00:00:00Z", "2026-01-31", "2026-01-31T02:00:00 02:00", "1769817600000"],
)
def test_times_are_rfc_3339_or_milliseconds(text):
    assert parse_time("since", text) == datetime(2026, 1, 31, tzinfo=UTC)


@pytest.mark.parametrize("text", ["1769817600", "20260131", "01/02/2026", "9" * 15, "2026-13-01"])
def test_a_doubtful_time_is_refused(text):
    with pytest.raises(InputError, match=r"since: .* is not a time"):
        parse_time("since", text)
