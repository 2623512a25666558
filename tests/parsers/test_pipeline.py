import gzip
import pickle

import pytest

from parsers import LimitError, Limits
from tests.parsers.reading import (
    CSV_HEADER,
    DATA,
    cells,
    document,
    measurement,
    read,
    refusal,
    rows_of,
)

FORMATS = {
    "traps_v1.8.4.json": "google-benchmark-json",
    "traps_v1.8.4.csv": "google-benchmark-csv",
    "traps_v1.8.4.txt": "google-benchmark-console",
    "legacy.txt": "rocrand-legacy-console",
    "legacy.csv": "rocrand-legacy-csv",
    "primbench.csv": "primbench-csv",
    "benchtable.csv": "benchtable-csv",
}


@pytest.mark.parametrize(("name", "format_"), FORMATS.items())
def test_the_format_is_found_from_the_content(name, format_):
    assert read(DATA / name).format == format_


@pytest.mark.parametrize(
    "text",
    [
        *("", " \n", document(), CSV_HEADER + "\n"),
        "Failed to match any benchmarks against regex: x\n",
        "Benchmark   Time   CPU   Iterations\n",
    ],
)
def test_no_rows_means_that_the_filter_may_have_matched_nothing(text):
    assert "no benchmarks ran; --benchmark_filter may have matched nothing" in refusal(text)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"hello\n", "no known format"),
        (b"[1, 2]", "no known format"),
        (document("a").encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        (gzip.compress(document("a").encode())[:-20], "gzip data is damaged"),
        (b'{"benchmarks": [{"name": "a"}]}', "--benchmark_list_tests"),
    ],
)
def test_other_input_is_refused_with_its_cause(data, cause):
    assert cause in refusal(data)


def test_bytes_that_are_not_utf8_cost_only_themselves():
    report = read(document(measurement(label="gr#e")).encode().replace(b"#", b"\xf6"))
    assert rows_of(report)[0]["label"] == "gr\ufffde"
    assert "not UTF-8" in report.warnings[0]


def test_two_formats_in_one_log_keep_their_runs_and_contexts_apart():
    report = read((DATA / "legacy.txt").read_text() + (DATA / "traps_v1.8.4.txt").read_text())
    assert report.format == "rocrand-legacy-console+google-benchmark-console"
    first, *_, last = rows_of(report)
    assert cells(first, "source", "engine") == ("run 1", "philox4_32_10")
    assert cells(last, "source", "family") == ("run 2", "slow")
    assert report.sources["run 1"]["library"] == "rocrand"
    assert report.sources["run 2"]["commit"] == "abc"


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("limit", "value"),
    [("max_input_bytes", 100), ("max_rows", 1), ("max_columns", 12), ("max_cells", 30)],
)
def test_every_reader_refuses_past_a_limit_and_names_it(name, limit, value):
    with pytest.raises(LimitError, match=f"BENCHTABLE_{limit.upper()}") as raised:
        read(DATA / name, limits=Limits(**{limit: value}))
    assert pickle.loads(pickle.dumps(raised.value)).limit == limit


def test_a_table_at_its_limit_is_read():
    assert len(rows_of(read(document("a", "b"), limits=Limits(max_rows=2)))) == 2


def test_the_size_limit_applies_after_decompression():
    data = gzip.compress(document("a").encode() + b" " * 100_000)
    assert "MAX_INPUT_BYTES" in refusal(data, limits=Limits(max_input_bytes=len(data) * 2))


@pytest.mark.parametrize(
    "opening", ['{"context": ', '{"specializations": [', '{"benchmarks": [{"a":']
)
def test_deep_nesting_is_refused_without_recursing(opening):
    assert "MAX_NESTING" in refusal(opening + "[" * 100_000 + "]" * 100_000 + "}]}")


def test_a_new_counter_on_every_row_meets_the_column_limit():
    text = document(*(measurement(**{f"c{n}": 1.0}) for n in range(300)))
    assert "MAX_COLUMNS" in refusal(text, limits=Limits(max_columns=200))


def test_the_usual_slips_with_curl_are_named():
    assert "put @ before" in refusal("build/results.json")
    assert "use --data-binary" in refusal("BM_a 1 ns 1 ns 10".join(["-" * 200] * 2))
