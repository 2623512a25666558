import pytest

from parsers import Limits
from tests.parsers.reading import cells, document, read, refusal, rows


def test_the_first_pattern_that_matches_wins_and_other_names_split_as_usual():
    patterns = [r"(?P<kernel>\w+)-(?P<size>\d+)", r"(?P<kernel>g)"]
    found = rows(document("gemm-64", "g", "f/8"), patterns=patterns)
    assert [cells(row, "kernel", "size", "family") for row in found] == [
        ("gemm", 64, None),
        ("g", None, None),
        (None, None, "f"),
    ]


def test_a_pattern_sees_the_name_without_its_aggregate():
    (row,) = rows(document("f/8_mean"), patterns=[r"/(?P<n>\d+)$"])
    assert cells(row, "n", "aggregate") == (8, "mean")


def test_a_group_may_fill_a_name_column_but_no_other_promised_one():
    pattern = r"(?P<engine>\w+) (?P<distribution>\w+) (?P<status>\w+)"
    (row,) = rows(document("pcg normal fast"), patterns=[pattern])
    assert cells(row, "engine", "mode", "status", "arg_status") == ("pcg", "default", "ok", "fast")


def test_a_pattern_that_splits_nothing_is_reported():
    assert "split no benchmark's name" in read(document("f"), patterns=["(?P<x>zz)"]).warnings[0]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(?P<x>", "is not valid"),
        (r"\d+", "has no named group"),
        ("(?P<x>(a{9999}){9999})", "too large repeat counts"),
    ],
)
def test_an_unusable_pattern_is_refused(pattern, cause):
    assert cause in refusal(document("f"), patterns=[pattern])


def test_a_runaway_pattern_meets_the_time_limit():
    limits = Limits(match_seconds=0.02)
    message = refusal(document("a" * 60 + "!"), patterns=["(?P<x>(a|aa)+)$"], limits=limits)
    assert "BENCHTABLE_MATCH_SECONDS" in message
