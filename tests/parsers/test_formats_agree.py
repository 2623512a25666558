"""One real run, written in several formats, gives one table."""

import pytest

from tests.parsers.reading import DATA, read, rows, rows_of
from tests.samples import REFERENCE

ONLY_IN_JSON = {"repetition_index", "threads"}
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6}


def printed(row, key, on_console):
    """The value, to the precision of CSV's six digits or of the console's columns."""
    if not isinstance(row[key], float):
        return row[key]
    tolerance = {"rel": 1e-5, "abs": 0}
    if on_console and key.endswith(("_time", "_time_ns")) and row["time_unit"]:
        unit = NANOSECONDS[row["time_unit"]] if key.endswith("_ns") else 1
        tolerance = {"rel": 5e-3, "abs": 5e-4 * unit}
    elif on_console and row["aggregate"] in ("cv", "range"):
        tolerance["abs"] = 5e-5
    elif on_console and key.endswith(("rms", "_coefficient")):
        tolerance["abs"] = 5e-3
    return pytest.approx(row[key], **tolerance)


def assert_agree(path, twin, skipped=(), skipped_aggregate=""):
    report = read(path)
    for shown, row in zip(rows_of(report), rows(twin), strict=True):
        keys = row.keys() - ONLY_IN_JSON - set(skipped)
        if row["status"] != "ok":
            keys.remove("iterations")
        if row["aggregate"] != skipped_aggregate:
            expected = {key: printed(row, key, path.suffix == ".txt") for key in keys}
            assert {key: shown[key] for key in keys} == expected
        assert shown.keys() - row.keys() <= {"real_rms"}
    assert report.warnings == []


@pytest.mark.parametrize(
    "name",
    [
        *(f"features_v{v}.{kind}" for v in ("1.6.1", "1.9.5") for kind in ("csv", "txt")),
        "counters_v1.9.5.txt",
        *(f"{run}.expected.csv" for run in ("host_api", "device_api", "host_api_repetitions")),
    ],
)
def test_reference_runs_agree_with_their_json(name):
    twin = name.removesuffix(".expected.csv").removesuffix(".csv").removesuffix(".txt")
    assert_agree(REFERENCE / name, REFERENCE / f"{twin}.json")


@pytest.mark.parametrize("version", ["1.7.1", "1.8.4"])
@pytest.mark.parametrize("ending", [".txt", "_tabular.txt", ".csv"])
def test_awkward_counters_and_labels_agree_with_their_json(version, ending):
    of_another_run = ("cpu_time", "cpu_time_ns", "cpu_coefficient", "rms")
    # This version's CSV gives no sign that a user's own statistic is a percentage.
    unmarked = "range" if (version, ending) == ("1.7.1", ".csv") else ""
    assert_agree(
        DATA / f"traps_v{version}{ending}",
        DATA / f"traps_v{version}.json",
        skipped=("label", *of_another_run[: 4 * (ending != ".txt")]),
        skipped_aggregate=unmarked,
    )
    labels = [row["label"] for row in rows(DATA / f"traps_v{version}{ending}")]
    assert labels == ["cache=warm two words", *[None] * 9, *["plain"] * 5, None, None]


@pytest.mark.parametrize("kind", ["csv", "txt"])
def test_the_preamble_gives_the_context_of_the_json(kind):
    context = read(REFERENCE / f"features_v1.9.5.{kind}").context
    exact = read(REFERENCE / "features_v1.9.5.json").context
    assert context.pop("load_avg") == pytest.approx(exact["load_avg"], abs=0.005)
    same = ("date", "executable", "num_cpus", "mhz_per_cpu", "caches", "aslr_enabled")
    assert context == {key: exact[key] for key in same}
