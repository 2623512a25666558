import pytest

from tests.parsers.reading import CSV_HEADER, cells, read, refusal, rows


def sheet(*times, iterations="9"):
    lines = (f"a/{n};{iterations};{time};1;ns;;;;;\n" for n, time in enumerate(times))
    return CSV_HEADER.replace(",", ";") + "\n" + "".join(lines)


@pytest.mark.parametrize(
    ("times", "values"),
    [
        (("1,234", "0,5"), [1.234, 0.5]),
        (("1,234", "0.5"), [1234, 0.5]),
        (("1.234", "0,5"), [1234, 0.5]),
        (("1.234", "1234.567"), [1.234, 1234.567]),
        (("1.234.567,5", "1 234,5", "1\xa0234"), [1234567.5, 1234.5, 1234]),
        (("1,234,567.5", "12,34,567", "1'234.5"), [1234567.5, 1234567, 1234.5]),
        (("1,5E+09", "2.5e+09", "1,234"), [1.5e9, 2.5e9, 1.234]),
    ],
)
def test_the_whole_file_settles_the_decimal_mark(times, values):
    assert [row["real_time"] for row in rows(sheet(*times))] == values


@pytest.mark.parametrize("time", ["1,234", "1.234"])
def test_a_number_that_nothing_settles_is_refused(time):
    assert f'line 3: "{time}" could be' in refusal(sheet("7", time))


def test_two_decimal_marks_are_refused_with_both_places():
    assert 'line 3: "2,5" needs a decimal comma, but "1.5" on line 2' in refusal(
        sheet("1.5", "2,5")
    )


@pytest.mark.parametrize("time", ["1.2.3", "1,23,4", "12 5", "1_000", "0x10"])
def test_a_near_number_is_refused(time):
    assert "expected a number" in refusal(sheet(time))


def test_a_large_count_keeps_every_digit():
    (row,) = rows(sheet("1", iterations=str(2**53 + 1)))
    assert cells(row, "iterations") == (2**53 + 1,)


def test_a_spreadsheets_three_digit_numbers_are_reported():
    assert "rounded numbers such as 1,38E+12" in read(sheet("1,38E+12")).warnings[0]
