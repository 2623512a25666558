import re

import pytest

from parsers import InputError
from tests.parsers.reports.fixtures import KERNELS, launch, prefix
from tests.parsers.reports.tables import cells, column, read, rows, sample, sample_text, warned


def test_each_kernel_has_its_statistics_and_the_costliest_comes_first():
    report = read(launch("SubCPUKernel", 7) + KERNELS)
    assert list(report.tables) == ["launches", "kernels", "results"]
    assert rows(report, "kernels")[0] == {
        "kernel": "SubscalarCPUKernel",
        "timer": "kernel",
        "launches": 4,
        "total_us": 180,
        "median_us": 35,
        "p95_us": 82.5,
        "max_us": 90,
        "first_us": 90,
        "later_median_us": 30,
    }
    assert cells(report, "launches", "ended_at", "pid", "source_line")[0] == (
        "2024-03-01T00:00:09.000000",
        70,
        93,
    )
    assert report.warnings == []


def test_launches_are_repetitions_of_their_kernel():
    report = read(launch("SubCPUKernel", 7) + KERNELS + launch("SubCPUKernel", 8))
    found = cells(report, "results", "family", "kernel", "repetition_index", "real_time_ns")
    assert [found[0], found[-1]] == [
        ("launch", "SubCPUKernel", 0, 7000),
        ("launch", "SubCPUKernel", 1, 8000),
    ]
    assert len(set(column(report, "results", "benchmark"))) == 2


def test_the_name_that_two_kernels_print_is_resolved_by_the_source_file():
    files = ["cpu\\subscalar_cpu_kernel.cc", "cpu\\sub_cpu_kernel.cc"]
    text = "".join(launch("SubscaleCPUKernel", "1.5e+06", file) for file in files)
    report = read(text + "SubscaleCPUKernel, used time: 2.5 us")
    assert cells(report, "launches", "kernel", "logged_name", "duration_us") == [
        ("SubscalarCPUKernel", "SubscaleCPUKernel", 1.5e6),
        ("SubCPUKernel", "SubscaleCPUKernel", 1.5e6),
        ("SubscaleCPUKernel", "SubscaleCPUKernel", 2.5),
    ]
    assert warned(report, "line 3: two kernels print")


def test_a_windows_prefix_may_have_no_pid():
    text = "[INFO] KERNEL(,?):2024-7-5 9:3:4 [a\\b.cc:7] Launch] AddCPUKernel, used time: 1 us"
    assert cells(read(text), "launches", "pid", "ended_at") == [
        (None, "2024-07-05T09:03:04.000000")
    ]


def test_compiler_passes_are_not_kernels():
    passes = [
        prefix("PARALLEL") + "Now leaving step parallel, used time: 31 us\n",
        prefix("VM") + "[PROF]compile costs 16 usec.\n",
    ]
    assert column(read("".join(passes) + KERNELS), "kernels", "launches") == [4]
    with pytest.raises(InputError, match=r"no kernel timing line.*GLOG_v=1"):
        read("".join(passes))


def test_zero_counts_and_a_wrapped_time_does_not():
    report = read("".join(launch("SubCPUKernel", time) for time in (0, 2**64 - 5, 6)))
    assert column(report, "launches", "duration_us") == [0, None, 6]
    assert cells(report, "kernels", "launches", "median_us", "max_us") == [(2, 3, 6)]
    assert column(report, "results", "real_time") == [0, 6]
    assert warned(report, "line 2: a launch took 1.84e+19 us")


def test_profiler_lines_are_kept_apart_from_a_kernels_own():
    report = read(KERNELS + prefix("DEVICE") + "cpu kernel: Default/net/Sub-op3  costs 95.5 us\n")
    assert cells(report, "kernels", "kernel", "timer", "total_us")[1] == (
        "Default/net/Sub-op3",
        "profiler",
        95.5,
    )
    assert cells(report, "results", "family", "kernel")[-1] == (
        "profiled_launch",
        "Default.net.Sub-op3",
    )
    assert report.charts[0].split_by == "timer"


def test_two_messages_on_one_line_are_both_read():
    assert column(read(KERNELS.replace("us\n", "us ", 1)), "kernels", "launches") == [4]


def test_a_line_cut_within_its_number_is_not_misread():
    report = read(KERNELS + launch("SubscalarCPUKernel", 1234)[:-6])
    assert column(report, "kernels", "launches") == [4]
    assert warned(report, "line 5: ")


def test_two_populations_are_flagged_but_one_slow_launch_is_not():
    def log(*times):
        return read("".join(launch("SubCPUKernel", time) for time in times))

    assert warned(log(3, 400, 4, 420, 5), "two groups, up to 5 us and from 400 us")
    assert log(400, 3, 4, 4, 5).warnings == []


@pytest.mark.parametrize("system", ["linux", "windows"])
def test_the_constructed_samples_give_the_times_in_them(system):
    name = f"mindspore/constructed_kernel_{system}.log"
    printed = re.findall(r"\] (\w+), used time: (\S+) us", sample_text(name))
    report = sample(name)
    found = cells(report, "launches", "logged_name", "duration_us")
    assert found == [(kernel, float(time)) for kernel, time in printed]
    assert "SubscalarCPUKernel" in column(report, "kernels", "kernel")


def test_a_published_log_without_timings_says_what_is_missing():
    with pytest.raises(InputError, match="no kernel timing line"):
        sample("mindspore/info_log_no_kernel_lines.log")
