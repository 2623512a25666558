import re
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers import InputError
from tests.parsers.reports.fixtures import CHANNEL, block, one_line, prefix
from tests.parsers.reports.tables import cells, column, read, rows, sample, sample_text, warned

STARTS = [100 * n - 500 for n in range(15)]
ENDS = [start + 10 + n for n, start in enumerate(STARTS)]


def test_pushes_have_durations_and_gaps():
    report = read(CHANNEL)
    assert list(report.tables) == ["pushes", "queues", "summary", "results"]
    assert cells(report, "pushes", "batch", "duration_us", "gap_us") == [
        (1, 40_000, 60_000),
        (2, 20_000, 130_000),
        (3, 60_000, None),
    ]
    assert column(report, "queues", "depth") == [0, 0, 0, 5]
    assert rows(report, "summary") == [
        {
            "channel": 1,
            "pid": 70,
            "channel_name": None,
            "logged_at": "2024-03-01T00:00:09.000000",
            "reports": 1,
            "batches_sent": 3,
            "timed_pushes": 3,
            "median_duration_us": 40_000,
            "max_duration_us": 60_000,
            "median_gap_us": 95_000,
            "batches_per_second": 8,
            "host_queue_empty_share": 0.75,
            "device_queue_empty_share": None,
            "first_push_us": None,
            "idle_before_report_us": 8_690_000,
        }
    ]
    assert report.warnings == []


def test_pushes_are_repetitions_of_one_benchmark():
    found = cells(read(CHANNEL), "results", "benchmark", "repetition_index", "real_time_ns")
    assert found == [("push/channel:1", n, ms * 1e6) for n, ms in enumerate([40, 20, 60])]


@pytest.mark.parametrize("layout", [one_line, block])
def test_full_lists_that_are_shifted_by_one_are_paired_rightly(layout):
    report = read(layout(14, STARTS, ENDS[:14]))
    assert cells(report, "pushes", "batch", "status", "duration_us") == [
        (5, "start_unknown", None),
        *((n + 1, "complete", (10 + n) * 1000) for n in range(5, 14)),
        (15, "in_flight", None),
    ]
    assert report.warnings == []


@given(
    steps=st.lists(st.integers(1, 500), min_size=1, max_size=30),
    layout=st.sampled_from([one_line, block]),
)
def test_a_report_at_any_moment_gives_each_batch_its_own_duration(steps, layout):
    moments = list(accumulate(steps, initial=-2000))
    starts, ends = moments[::2], moments[1::2]
    timed = cells(read(layout(len(ends), starts, ends)), "pushes", "batch", "duration_us")
    kept = range(max(len(starts) - 10, 0), len(ends))
    assert [row for row in timed if row[1] is not None] == [
        (n + 1, (ends[n] - starts[n]) * 1000) for n in kept
    ]


@pytest.mark.parametrize("layout", [one_line, block])
def test_overlapping_reports_count_each_push_once(layout):
    report = read("".join(layout(n, STARTS[: n + 1], ENDS[:n]) for n in range(15)))
    assert column(report, "pushes", "duration_us") == [*range(10_000, 24_000, 1000), None]
    assert cells(report, "summary", "reports", "batches_sent", "batches_per_second") == [
        (15, 14, 10)
    ]


def test_processes_and_data_sets_are_separate_channels():
    text = CHANNEL + one_line(3, [0, 100, 250], [40, 120, 310], pid=71) + one_line(1, [700], [705])
    found = cells(read(text), "summary", "channel", "pid", "timed_pushes")
    assert found == [(1, 70, 3), (2, 71, 3), (3, 70, 1)]


def test_a_block_has_its_prefix_name_first_push_and_device_queue():
    (summary,) = rows(read(block(14, STARTS, ENDS[:14])), "summary")
    assert (summary["pid"], summary["channel_name"]) == (70, "train")
    assert (summary["first_push_us"], summary["device_queue_empty_share"]) == (10_000, 0.5)


def test_a_block_survives_blank_lines_and_a_ci_prefix():
    text = block(14, STARTS, ENDS[:14])
    for changed in (text.replace("\n", "\n\n"), text.replace("\n", "\nworker-1 | ")):
        assert rows(read(changed), "summary") == rows(read(text), "summary")


def test_the_one_liner_may_have_the_later_names_and_no_prefix():
    text = CHANNEL.removeprefix(prefix()).replace("preprocess_batch", "have_sent")
    report = read(text.replace("batch_queue", "host_queue"))
    assert column(report, "pushes", "duration_us") == [40_000, 20_000, 60_000]


def test_empty_lists_give_a_summary_and_no_results():
    report = read(one_line(0, [], []))
    assert cells(report, "summary", "batches_sent", "median_duration_us") == [(0, None)]
    assert "results" not in report.tables
    assert warned(report, "no batch was pushed")


def test_a_clock_that_goes_back_gives_no_negative_duration():
    report = read(one_line(3, [50, 100, 250], [40, 120, 310]))
    assert column(report, "pushes", "duration_us") == [None, 20_000, 60_000]
    assert warned(report, "the clock went back at batch 1")


def test_a_push_ended_by_teardown_is_flagged_and_spares_the_rate():
    report = read(one_line(4, [0, 100, 200, 300], [10, 110, 210, 8_000]))
    assert warned(report, "the last push took 7,700,000 us")
    assert cells(report, "summary", "median_duration_us", "batches_per_second") == [(10_000, 10)]
    assert report.charts[0].table == "summary"


def test_whole_second_stamps_give_no_durations():
    times = "2024-7-5 9:3:4, 2024-7-5 9:3:4"
    report = read(f"have_sent: 2; host_queue: 1; push_start_time: {times}; push_end_time: {times}.")
    assert cells(report, "pushes", "batch", "start", "duration_us") == [
        (batch, "2024-07-05T09:03:04.000000", None) for batch in (1, 2)
    ]
    assert warned(report, "whole seconds")


@pytest.mark.parametrize("lost", [2, 6, 10, 31, 150])
def test_a_report_that_is_cut_short_is_not_misread(lost):
    with pytest.raises(InputError, match=r"line 1: .* cut short"):
        read(CHANNEL[:-lost])
    report = read(CHANNEL + CHANNEL[:-lost])
    assert warned(report, "line 2: ")
    assert column(report, "summary", "reports") == [1]


def test_a_block_with_rows_missing_is_flagged():
    text = "".join(block(14, STARTS, ENDS[:14]).splitlines(True)[:-4])
    assert warned(read(text), "8 end times for 14 batches")


@pytest.mark.parametrize(
    ("name", "batches", "first_duration"),
    [
        ("channel_block_v22_faq1.txt", range(0), None),
        ("channel_block_v22_faq2.txt", range(1, 2), None),
        ("channel_block_v22_faq3.txt", range(1, 4), 260_829),
        ("channel_block_v22_faq4.txt", range(173, 184), 397_818),
        ("channel_block_v23_faq1.txt", range(0), None),
        ("channel_block_v23_faq2.txt", range(1, 2), None),
        ("channel_block_v23_faq3.txt", range(1, 4), 260_829),
        ("channel_block_v23_faq4.txt", range(173, 184), 397_818),
        ("channel_block_v23_faq5.txt", range(381, 392), 397_818),
        ("channel_oneline_batch10.log", range(1, 11), 2632),
        ("channel_oneline_batch49_stall.log", range(40, 50), 10_799),
        ("channel_oneline_empty.log", range(0), None),
        ("constructed_channel_oneline_inflight.log", [*range(1, 5), *range(5, 16)], 40_007),
    ],
)
def test_published_reports_give_the_figures_in_them(name, batches, first_duration):
    text, report = sample_text(f"mindspore/{name}"), sample(f"mindspore/{name}")
    assert report.format == "mindspore-data-channel"
    assert column(report, "pushes", "batch") == list(batches)
    durations = [d for d in column(report, "pushes", "duration_us") if d is not None]
    assert next(iter(durations), None) == first_duration
    assert all(duration > 0 for duration in durations)
    depths = re.findall(r"\d+", " ".join(re.findall(r"_queue: ([\d, ]*);", text)))
    assert column(report, "queues", "depth") == list(map(int, depths))
    stamps = re.findall(r"(\S{10})-(\S{12})\.(\d{3})", text[text.index("push_start_time") :])
    in_file = {f"{day}T{time}{micro}" for day, time, micro in stamps}
    assert {t for pair in cells(report, "pushes", "start", "end") for t in pair if t} <= in_file
    assert len(report.warnings) == ("stall" in name or not batches)
