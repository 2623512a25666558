import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.tables.conversion import tabulate
from app.tables.options import TableOptions
from app.tables.writers.csv import write_csv
from parsers import Limits
from tests.parsers.reading import (
    DATA,
    cells,
    document,
    measurement,
    read,
    refusal,
    rows,
    rows_of,
    saved_by_spreadsheet,
)
from tests.samples import REFERENCE

REPETITIONS = REFERENCE / "host_api_repetitions.json"
GIGABYTES = "throughput_gigabytes_per_second"


def written(data, **options):
    shaped = tabulate({"file": read(data)}, TableOptions(**options), Limits())
    return b"".join(write_csv([shaped.table])).decode()


@pytest.mark.parametrize(
    "data",
    [
        *(REFERENCE / name for name in ("features_v1.9.5.json", "counters_v1.9.5.txt")),
        *(REPETITIONS, REFERENCE / "primbench_copy.json"),
        *(DATA / name for name in ("traps_v1.8.4.csv", "legacy.txt", "primbench.csv")),
        pytest.param(document("a", "a") + document("a"), id="namesakes-in-two-runs"),
    ],
    ids=lambda path: path.name,
)
def test_a_written_table_reads_back_equal(data):
    report = read(written(data))
    assert rows_of(report) == rows(data)
    assert list(report.tables["results"]) == list(read(data).tables["results"])
    assert (report.format, report.warnings) == ("benchtable-csv", [])


TEXT = st.text("'=+-@\t\n ,;\"1.aé/:<>", min_size=1, max_size=8)


@given(
    st.lists(st.tuples(TEXT, TEXT, st.floats(1e-9, 1e15), st.floats(allow_nan=False)), min_size=1)
)
def test_any_text_and_number_reads_back_equal(values):
    listed = [
        measurement(name, label=label, bytes_per_second=rate, **{"=c": counter})
        for name, label, rate, counter in values
    ]
    kept = ("name", "label", "bytes_per_second", "=c", "benchmark", "family")
    before, after = rows(document(*listed)), rows(written(document(*listed)))
    assert [cells(row, *kept) for row in after] == [cells(row, *kept) for row in before]


def test_a_formula_is_text_and_a_negative_argument_is_a_number():
    text = written(document(measurement("f/-1", label="=SUM(A1)")))
    assert "'=SUM(A1)" in text
    assert cells(rows(text)[0], "label", "arg_1") == ("=SUM(A1)", -1)


def test_numbers_from_the_name_survive_a_spreadsheets_locale():
    text = written(document("device_kernel<xorwow,poisson(lambda=2.5)>", "f/65536"))
    first, second = rows(saved_by_spreadsheet(text).replace(";65536;", ";65.536;"))
    assert (first["lambda"], second["arg_1"]) == (2.5, 65536)


def test_throughput_that_no_longer_follows_is_worked_out_again_with_a_warning():
    text = written(document(measurement(bytes_per_second=1234567000.0)))
    report = read(text.replace("1234567000", "2.50E+09"))
    assert rows_of(report)[0][GIGABYTES] == 2.5
    assert "does not follow from bytes_per_second" in report.warnings[-1]


def test_numbers_that_a_spreadsheet_shortened_are_restored_from_the_derived_columns():
    listed = measurement(bytes_per_second=15217651466.0, real_time=3.1013e-7, time_unit="s")
    text = written(document(listed))
    report = read(text.replace("1.5217651466e+10", "1.52E+10").replace("3.1013e-7", "3.10E-07"))
    restored = cells(rows_of(report)[0], GIGABYTES, "real_time_ns")
    assert restored == pytest.approx((15.217651466, 310.13), rel=1e-12)
    assert ["rounded numbers" in warning for warning in report.warnings] == [True]


@pytest.mark.parametrize(
    ("columns", "kept"),
    [
        ("name,real_time,time_unit", ("engine", "benchmark", "aggregate", "real_time_ns")),
        ("real_time_ns,name", ("benchmark", "aggregate", "real_time_ns")),
        ("benchmark,aggregate,throughput_gibibytes_per_second", ("benchmark", GIGABYTES)),
        (f"api,engine,distribution,mode,lambda,aggregate,{GIGABYTES}", ("benchmark", GIGABYTES)),
    ],
)
def test_a_narrowed_table_gives_what_it_still_holds(columns, kept):
    narrowed = rows(written(REPETITIONS, columns=[columns]))
    for row, whole in zip(narrowed, rows(REPETITIONS), strict=True):
        assert cells(row, *kept) == pytest.approx(cells(whole, *kept))


def test_gigabytes_alone_come_with_a_warning_about_their_unit():
    assert "10^9" in read(f"name,{GIGABYTES}\na,2\n").warnings[0]


@pytest.mark.parametrize(
    ("columns", "missing"),
    [("name,real_time", '"time_unit"'), (f"engine,{GIGABYTES}", '"name" or "benchmark"')],
)
def test_a_table_narrowed_too_far_says_what_is_missing(columns, missing):
    assert missing in refusal(written(REPETITIONS, columns=[columns]))


def test_a_summary_reads_back_with_its_count():
    row = rows(written(REPETITIONS, rows="summary"))[0]
    assert cells(row, "aggregate", "count") == ("median", 3)
    assert row["benchmark"] == "host/xorwow/default/uniform-uint"


def test_a_last_row_that_ends_with_its_whole_key_needs_no_line_end():
    text = written(document("f/1", "f/25"))
    assert [len(rows(text[:-lost])) for lost in (1, 2)] == [2, 1]


def test_two_tables_in_one_file_are_two_runs_and_not_repetitions():
    both = rows(written(document("a")) * 2 + written(document("a") * 2))
    assert [row["source"] for row in both] == ["run 1", "run 2", "run 3: run 1", "run 3: run 2"]


def test_rows_that_may_be_aggregates_are_not_taken_for_repetitions():
    report = read(written(REPETITIONS, columns=["benchmark,bytes_per_second"]))
    assert report.tables["results"]["benchmark"].is_unique
    assert "not repetitions" in report.warnings[0]
