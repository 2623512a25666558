import re

import pytest

from parsers import InputError
from tests.parsers.reports.fixtures import (
    ANALYTICAL_STDOUT,
    FINISHED,
    NS3_STDOUT,
    printed_layer,
)
from tests.parsers.reports.tables import cells, column, read, sample, sample_text, warned

TIMES = ("position", "layer", "phase", "compute_us", "exposed_us", "communication_us")


def test_cycles_are_nanoseconds_in_ns3():
    report = read(NS3_STDOUT)
    assert cells(report, "layers", *TIMES) == [
        (1, "mlp", "fwd", 1, 0.4, 0.7),
        (1, "mlp", "wg", 2, 0.5, 0.8),
        (1, "mlp", "ig", 3, 0.6, 0.9),
    ]
    assert cells(report, "results", "benchmark", "real_time_ns")[0] == ("step", 7500)
    assert report.warnings == []


@pytest.mark.parametrize(
    "text", [ANALYTICAL_STDOUT, printed_layer("mlp", 0) + FINISHED + "SimAI-Analytical finished."]
)
def test_analytical_cycles_are_microseconds_and_the_finish_time_is_no_step(text):
    report = read(text)
    assert cells(report, "summary", "component", "time_us", "share_of_step") == [
        ("compute", 6000, None),
        ("exposed", 1500, None),
    ]
    assert column(report, "results", "family") == ["layer"]
    (warning,) = report.warnings
    assert "finish time without communication" in warning


@pytest.mark.parametrize(("collectives", "unit", "time"), [(0, "micro", 1000), (2, "nano", 1)])
def test_an_excerpt_is_read_by_its_collectives_with_a_warning(collectives, unit, time):
    report = read(printed_layer("mlp", collectives))
    assert column(report, "layers", "compute_us")[0] == time
    assert warned(report, f'"cycles" are read as {unit}seconds')


def test_an_excerpt_that_shows_no_mode_is_refused():
    with pytest.raises(InputError, match=r"ambiguous.*whole standard output"):
        read(printed_layer("mlp", 2).split("\n", 2)[2])


def test_each_report_of_a_log_has_its_own_unit():
    report = read(ANALYTICAL_STDOUT + "SimAI-Analytical finished.\n" + NS3_STDOUT)
    assert cells(report, "layers", "run", "compute_us")[::3] == [("run 1", 1000), ("run 2", 1)]


def test_layers_of_one_name_stay_apart_among_noise():
    layer = printed_layer("mlp", 1).split("\n", 2)[2]
    noise = 'id: mlp , depen: -1 , wg_comp_time: 1\n{"retcode":0}\n'
    report = read("SimAI begin run Analytical\n" + noise + layer + noise + layer)
    assert column(report, "layers", "position") == [1, 1, 1, 2, 2, 2]


def test_a_report_that_is_cut_short_has_no_step_time():
    report = read(NS3_STDOUT[: NS3_STDOUT.index("idle waiting for input")])
    assert column(report, "layers", "exposed_us") == [0.4, 0.5, None]
    assert "total" not in column(report, "summary", "component")
    assert warned(report, "lacks some of its nine")


def test_wrapped_cycles_are_left_empty():
    report = read(NS3_STDOUT.replace("comm: 700", f"comm: {2**64 - 9}"))
    assert column(report, "layers", "communication_us") == [None, 0.8, 0.9]
    assert warned(report, "1.84e+16 us")


def test_astra_sim_delays_are_read():
    delays = (
        "id: mlp ,Average cycles spent on queuing for phase 0 of algorithm (per chunk): 250\n"
        "id: mlp ,Average cycles spent on network for phase 1 of algorithm (per message): 1.5e+06\n"
        " ,Average chunk latency for logical dimension  2 of topology: 500.5\n"
    )
    report = read(printed_layer("mlp", 1) + delays + FINISHED)
    assert cells(
        report, "delays", "layer", "kind", "collective_phase", "dimension", "delay_us"
    ) == [
        ("mlp", "queuing", 0, None, 0.25),
        ("mlp", "network", 1, None, 1500),
        (None, "chunk", None, 2, 0.5005),
    ]


def test_astra_sim_2_gives_a_step_for_each_npu():
    line = "[workload] [info] sys[{}] finished, 9000 cycles, exposed communication 2500 cycles.\n"
    report = read(line.format(0) + line.format(1))
    assert column(report, "summary", "time_us") == [9, 6.5, 2.5] * 2
    assert column(report, "results", "benchmark") == ["step/run:sys[0]", "step/run:sys[1]"]


def test_a_run_that_never_reported_says_what_is_missing():
    with pytest.raises(InputError, match="no workload report"):
        read("id: mlp , depen: -1 , wg_comp_time: 1\n")


def test_the_published_unfinished_run_says_what_is_missing():
    with pytest.raises(InputError, match="no workload report"):
        sample("simai/ns3_unfinished_stdout.txt")


@pytest.mark.parametrize(
    ("printed", "written"),
    [
        ("simai/analytical_micro_stdout.txt", "simai/analytical_micro_EndToEnd.csv"),
        ("astra-sim/v1_multi_npus4_stdout.txt", "astra-sim/v1_multi_EndToEnd.csv"),
    ],
)
def test_published_output_agrees_with_the_csv_of_the_same_run(printed, written):
    found = cells(sample(printed), "layers", *TIMES)
    assert found == cells(sample(written), "layers", *TIMES)[: len(found)]


def test_published_delays_agree_with_the_csv_of_the_same_run():
    names = ("layer", "kind", "collective_phase", "delay_us")
    printed = cells(sample("astra-sim/v1_multi_npus4_stdout.txt"), "delays", *names)
    assert printed == cells(sample("astra-sim/v1_multi_detailed.csv"), "delays", *names)[:5]


def test_the_published_astra_sim_2_output_gives_its_times():
    cycles = re.findall(r"finished, (\d+) cycles", sample_text("astra-sim/v2_stdout.txt"))
    found = column(sample("astra-sim/v2_stdout.txt"), "results", "real_time_ns")
    assert found == pytest.approx(list(map(int, cycles)))
