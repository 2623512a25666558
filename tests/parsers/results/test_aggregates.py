import pytest

from tests.parsers.reading import cells, column, document, measurement, read, rows, rows_of


@pytest.mark.parametrize(
    ("names", "aggregates"),
    [
        (["K/0_mean", "K/0_stddev"], ["mean", "stddev"]),
        (["K/manual_time_stddev"], ["stddev"]),
        (["BM_mean"], [None]),
        (["BM_mean", "BM_median"], [None, None]),
        (["K", "K", "K_mean"], [None, None, "mean"]),
        (["K_mean", "K_stddev", "K_min", "K_max"], ["mean", "stddev", "min", "max"]),
        (["K_mean", "K_stddev", "K_big", "K_big"], ["mean", "stddev", None, None]),
        (["K_mean", "K_stddev", "K_big/8"], ["mean", "stddev", None]),
    ],
)
def test_without_run_type_siblings_are_the_evidence(names, aggregates):
    assert column(document(*names), "aggregate") == aggregates


def test_benchmarks_of_a_mean_and_a_stddev_function_are_measurements():
    text = document(measurement("BM_mean", iterations=900), measurement("BM_stddev", iterations=70))
    assert column(text, "aggregate") == [None, None]


def test_run_type_outranks_the_name():
    text = document(
        measurement("K/0_mean", run_type="iteration"),
        measurement("odd", run_type="aggregate", aggregate_name="zz", run_name="K"),
    )
    assert [cells(r, "aggregate", "benchmark") for r in rows(text)] == [
        (None, "K/0_mean"),
        ("zz", "K"),
    ]


@pytest.mark.parametrize(
    ("listed", "keys"),
    [
        ([measurement("a", repetition_index=n) for n in (0, 1)], ["a", "a"]),
        (["a", "a", "a_mean", "a_stddev"], ["a"] * 4),
        (["a", "a"], ["a", "a #2"]),
        ([measurement("a", repetition_index=0)] * 2, ["a", "a #2"]),
        ([measurement("a", label=label) for label in "xy"], ["a [x]", "a [y]"]),
        (["a", "a", "a_mean"] * 2, ["a"] * 3 + ["a #2"] * 3),
    ],
)
def test_rows_with_one_name_are_repetitions_only_on_evidence(listed, keys):
    report = read(document(*listed))
    assert [row["benchmark"] for row in rows_of(report)] == keys
    assert len(report.warnings) == (len(set(keys)) > 1)
