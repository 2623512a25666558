import csv
import json
import math

import pytest

from tests.parsers.reading import read, refusal, rows_of
from tests.samples import published

GIVEN = ("iterations", "real_time", "cpu_time", "bytes_per_second", "items_per_second", "label")


def listed():
    with published("google-benchmark/SOURCES.tsv").open() as sources:
        for entry in csv.DictReader(sources, delimiter="\t"):
            yield published(f"google-benchmark/{entry['file']}"), entry


def test_each_file_gives_its_row_count_or_the_no_benchmarks_error():
    for path, entry in listed():
        if entry["rows"] == "0":
            assert "no benchmarks" in refusal(path), path.name
            continue
        report = read(path)
        assert len(report.tables["results"]) == int(entry["rows"]), path.name
        assert report.format == f"google-benchmark-{entry['format'].removesuffix('-truncated')}"
        was_cut = any("cut off" in warning for warning in report.warnings)
        assert was_cut == (entry["format"] == "json-truncated"), path.name


def test_the_values_of_each_complete_json_file_survive_unchanged():
    for path in (path for path, entry in listed() if entry["format"] == "json"):
        given = json.loads(path.read_bytes())["benchmarks"]
        for before, after in zip(given, rows_of(read(path)), strict=True):
            assert after["name"] == before["name"]
            if after["status"] != "ok":
                continue
            for key, value in before.items():
                if key in GIVEN or (isinstance(value, float) and key in after):
                    is_nan = isinstance(value, float) and math.isnan(value)
                    kept = after.get(f"counter_{key}", after[key])
                    assert kept == (None if is_nan else value), (path.name, key)


@pytest.mark.parametrize(
    ("log", "source", "twin"),
    [("slurm-log.txt", None, "time-limit.json"), ("three-runs-log.txt", "run 3", "nan-cv.json")],
)
def test_a_log_agrees_with_the_json_of_the_same_run(log, source, twin):
    report = read(published(f"google-benchmark/2023-commscope-mi250x-{log}"))
    exact = read(published(f"google-benchmark/2023-commscope-mi250x-{twin}"))
    printed = [row for row in rows_of(report) if row.get("source") == source]
    for shown, row in zip(printed, rows_of(exact), strict=True):
        for key in row.keys() - {"repetition_index", "threads"}:
            last_digit = 1e-4 if row["aggregate"] == "cv" else 1 if "_time" in key else 1e-9
            if isinstance(row[key], float):
                assert shown[key] == pytest.approx(row[key], rel=1e-5, abs=last_digit / 2), key
            else:
                assert shown[key] == row[key], key
    context = report.sources.get(source, report.context)
    for key in ("date", "executable", "num_cpus", "mhz_per_cpu", "caches"):
        assert context[key] == exact.context[key]
    assert report.warnings == []
