import csv
import re

import pytest

from parsers import InputError
from tests.parsers.reports.fixtures import ANALYTICAL, ASTRA, DETAILED, NS3, UTILIZATION
from tests.parsers.reports.tables import (
    cells,
    column,
    contents,
    read,
    rows,
    sample,
    sample_text,
    warned,
)

WRAPPED = "18446744073662676"


def components(report):
    return dict(cells(report, "summary", "component", "time_us"))


def test_layers_of_one_name_and_columns_of_one_name_stay_apart():
    report = read(ANALYTICAL)
    assert list(report.tables) == ["layers", "summary", "layer_totals", "results"]
    bandwidths = ("algbw_gibibytes_per_second", "busbw_gibibytes_per_second")
    assert cells(report, "layers", "position", "phase", *bandwidths) == [
        (1, "fwd", 1, 2),
        (1, "wg", 3, 4),
        (1, "ig", 5, 6),
        (2, "fwd", 7.5, 8.25),
        (2, "wg", None, None),
        (2, "ig", None, None),
    ]
    assert report.warnings == []


def test_a_phase_has_its_hidden_time_overlap_shares_and_both_units():
    assert rows(read(ANALYTICAL), "layers")[1] == {
        "run": "tiny-",
        "position": 1,
        "layer": "block",
        "phase": "wg",
        "compute_us": 50,
        "exposed_us": 30,
        "communication_us": 120,
        "hidden_us": 90,
        "overlap": 0.75,
        "share_of_step": 0.08,
        "exposed_share_of_step": 0.03,
        "algbw_gigabytes_per_second": pytest.approx(3.221225472),
        "algbw_gibibytes_per_second": 3,
        "busbw_gigabytes_per_second": pytest.approx(4.294967296),
        "busbw_gibibytes_per_second": 4,
    }


def test_layer_totals_add_up_each_name():
    found = cells(read(ANALYTICAL), "layer_totals", "layer", "layers", "compute_us", "hidden_us")
    assert found == [("block", 2, 600, 90)]


@pytest.mark.parametrize("text", [ANALYTICAL, NS3])
def test_the_parts_of_the_total_make_up_the_whole_step(text):
    shares = cells(read(text), "summary", "part_of", "share_of_step")
    assert sum(share for whole, share in shares if whole == "total") == pytest.approx(1)


def test_the_ns3_tail_gives_exact_totals_and_no_layer():
    report = read(NS3)
    assert set(column(report, "layers", "layer")) == {"mlp"}
    assert [components(report)[name] for name in ("total", "compute")] == [100.75, 60.25]
    assert cells(report, "summary", "component", "time_us", "part_of")[-1] == ("bubble", 9, None)
    (warning,) = report.warnings
    assert "leaves it out of the total" in warning


def test_ns3_files_from_before_the_summary_are_read():
    report = read(NS3.split("\n", 2)[2])
    assert components(report) == {"total": 100.75, "compute": 60.25, "exposed": 40.5}


def test_summary_columns_are_found_by_name():
    text = ANALYTICAL.replace(" Expose_PP_comm,", "").replace("0 (0.00%), 200", "200")
    found = components(read(text))
    assert (found["bubble"], found["total"], "exposed_pp" in found) == (200, 1000, False)


def test_results_keep_their_names_when_the_label_changes():
    expected = [("step", 1e6), ("layer/position:1/layer:block", 420e3)]
    for text in (ANALYTICAL, ANALYTICAL.replace("tiny-", "other-")):
        assert cells(read(text), "results", "benchmark", "real_time_ns")[:2] == expected
    assert cells(read(ANALYTICAL), "results", "position", "exposed_tp_us")[:2] == [
        (None, 170),
        (1, None),
    ]


def test_a_layer_name_with_slashes_and_brackets_stays_one_column():
    report = read(ANALYTICAL.replace("block", "net/conv<3_mean"))
    assert cells(report, "results", "family", "layer", "aggregate")[1] == (
        "layer",
        "net.conv_3_mean",
        None,
    )


@pytest.mark.parametrize("bad", [WRAPPED, "1.84467E+16", "NaN or Inf"])
def test_an_impossible_time_spoils_only_what_rests_on_it(bad):
    report = read(ANALYTICAL.replace(",120,", f",{bad},"))
    assert cells(report, "layers", "compute_us", "exposed_us", "communication_us")[:2] == [
        (100, 80, 80),
        (50, None, None),
    ]
    assert {name for name, time in components(report).items() if time is not None} == {"compute"}
    assert column(report, "results", "status") == ["error", "error", "ok"]
    assert warned(report, 'a wg time of layer 1, "block"')


def test_pipeline_time_is_flagged():
    text = ANALYTICAL.replace("0 (0.00%), 200", "500 (33.33%), 200").replace("1000", "1500")
    (warning,) = read(text).warnings
    assert "-pp_o" in warning


def test_missing_rows_are_flagged():
    report = read("".join(ANALYTICAL.splitlines(True)[:-1]))
    assert warned(report, "add up to 300 us, but the run's is 600 us")


def test_astra_sim_runs_share_the_layer_names_and_keep_their_own_totals():
    report = read(ASTRA)
    assert cells(report, "layers", "run", "position", "layer")[::3] == [
        ("small", 1, "conv"),
        ("small", 2, "fc"),
        ("large", 1, "conv"),
        ("large", 2, "fc"),
    ]
    assert column(report, "summary", "time_us") == [10.5, 7.5, 3, 16.5, 7.5, 9]
    assert column(report, "results", "benchmark")[::3] == ["step/run:small", "step/run:large"]
    assert report.warnings == []


def test_parts_that_miss_the_finish_time_are_flagged():
    assert warned(
        read(ASTRA.replace("10.500000", "14.000000")), "add up to 10.5 us, but it took 14"
    )


def test_joined_files_are_separate_runs():
    assert cells(read(ANALYTICAL * 2), "layer_totals", "run") == [("tiny-",), ("tiny- #2",)]


def test_a_chunk_delay_belongs_to_the_run_and_not_the_first_layer():
    report = read(DETAILED)
    found = cells(report, "delays", "layer", "kind", "collective_phase", "dimension", "delay_us")
    assert found[2:5] == [
        ("conv", "network", 1, None, 0.75),
        (None, "chunk", None, 1, 6.25),
        ("fc", "queuing", 0, None, 1),
    ]
    assert column(report, "delay_means", "mean_us") == [0.5, 3, 0.5, 6.25]


def test_each_dimension_has_its_mean_busy_time_and_longest_idle_stretch():
    report = read(UTILIZATION)
    assert cells(report, "utilization", "time_us", "dimension", "busy_percent")[3] == (20, 2, 50.5)
    assert cells(report, "dimensions", "mean_busy_percent", "busy_us", "longest_idle_us") == [
        (18.75, 7.5, 20),
        (43.875, 17.55, 10),
    ]
    assert report.warnings == []


def test_rows_that_lost_their_time_go_back_to_their_dimension():
    report = read(UTILIZATION.replace("\n,,\n", "\n,60.000000,\n,70.000000,\n,,\n"))
    found = cells(report, "utilization", "time_us", "dimension", "busy_percent")
    assert found[-2:] == [(50, 2, 60), (60, 2, 70)]
    assert warned(report, "line 6: the row has no time")


def test_the_timeline_is_short_and_keeps_the_mean():
    text = " time (us) ,dim1 util,\n" + "".join(f"{n}0,{n % 2 * 100},\n" for n in range(1, 1001))
    assert column(read(text), "timeline", "busy_percent") == [50] * 500


@pytest.mark.parametrize("text", [ANALYTICAL, NS3, ASTRA, DETAILED, UTILIZATION])
def test_a_file_saved_by_a_spreadsheet_gives_the_same_tables(text):
    lines = [line.split(",") for line in text.splitlines()]
    width = max(map(len, lines))
    saved = "Results of March\r\n\r\n"
    for line in lines:
        shown = [
            f"{float(c):g}".replace(".", ",") if re.fullmatch(r"[\d.]+", c) else c for c in line
        ]
        saved += ";".join(shown + [""] * (width - len(line))).replace("-nan", "#NAME?") + "\r\n"
    assert contents(read(saved)) == contents(read(text))
    assert contents(read(text.rstrip("\n"))) == contents(read(text))


def test_quotes_round_every_cell_change_nothing():
    quoted = "".join('"' + line.replace(",", '","') + '"\n' for line in NS3.splitlines())
    assert contents(read(quoted)) == contents(read(NS3))


@pytest.mark.parametrize(("text", "figures"), [(ANALYTICAL, 15), (ASTRA, 12), (DETAILED, 3)])
def test_a_total_row_added_in_a_spreadsheet_is_no_layer(text, figures):
    assert contents(read(text + "Total," + ",7" * figures + "\n")) == contents(read(text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (re.sub(r"(?m)^\w*,", "", ASTRA), "the layer and run columns are missing"),
        (ANALYTICAL.replace(",150,", ",fast,"), 'line 4: "ig compute" is "fast"'),
        (ANALYTICAL.replace("wg compute", "other"), 'line 3: the header lacks "wg compute"'),
        ("".join(ANALYTICAL.splitlines(True)[:3]), "no layer rows"),
        (DETAILED.splitlines(True)[0], "no delays"),
        (UTILIZATION.splitlines(True)[0], "no windows"),
        (UTILIZATION * 2, "line 8: .*a later time"),
    ],
)
def test_an_unusable_file_gets_an_error_that_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def in_file(name):
    return list(csv.reader(sample_text(name).splitlines(), skipinitialspace=True))


@pytest.mark.parametrize(
    ("name", "warnings"),
    [
        ("analytical_example", 0),
        ("analytical_micro", 0),
        ("ns3_1dim", 0),
        ("ns3_bubble", 1),
        ("ns3_micro", 0),
        ("ns3_small_inf", 0),
    ],
)
def test_published_simai_files_give_the_figures_in_them(name, warnings):
    report = sample(name := f"simai/{name}_EndToEnd.csv")
    _, summary, _, *lines = in_file(name)
    layers = lines[:-2] if "ns3" in name else lines
    names = ("layer", "compute_us", "exposed_us", "communication_us", "algbw_gibibytes_per_second")
    assert cells(report, "layers", *names) == [
        (line[0], *map(float, (line[2 + n], line[5 + n], line[8 + 3 * n])), bandwidth)
        for line in layers
        for n in range(3)
        for bandwidth in [float(line[9 + 3 * n]) if line[9 + 3 * n][0].isdigit() else None]
    ]
    order = [f"exposed_{group}" for group in ("dp", "dp_ep", "tp", "ep", "pp")]
    found = [components(report)[c] for c in (*order, "bubble", "compute", "exposed", "total")]
    assert found == pytest.approx([float(cell.split()[0]) for cell in summary[1:]], abs=0.5)
    assert len(report.warnings) == warnings


def test_the_published_wrapped_file_shows_no_wrapped_time():
    report = sample("simai/analytical_user_test_EndToEnd.csv")
    assert max(filter(None, column(report, "layers", "communication_us"))) == 10
    assert {k: v for k, v in components(report).items() if v is not None} == {"compute": 4542795}
    assert warned(report, "without the bandwidth flags")


def test_the_published_empty_file_is_said_to_be_empty():
    with pytest.raises(InputError, match="empty"):
        sample("simai/ns3_empty_EndToEnd.csv")


@pytest.mark.parametrize("name", ["v1_dlrm", "v1_multi"])
def test_published_astra_sim_files_give_the_figures_in_them(name):
    report = sample(path := f"astra-sim/{name}_EndToEnd.csv")
    lines = [line for line in in_file(path)[1:] if any(line)]
    assert cells(report, "layers", "run", "compute_us", "exposed_us", "communication_us") == [
        (line[1], *map(float, line[2 + n : 11 : 3])) for line in lines for n in range(3)
    ]
    totals = [float(cell) for line in lines if line[12] for cell in line[11:14]]
    assert column(report, "summary", "time_us") == totals
    path = f"astra-sim/{name}_detailed.csv"
    delays = [float(cell) for line in in_file(path)[1:] for cell in line[2:] if cell]
    assert column(sample(path), "delays", "delay_us") == delays


@pytest.mark.parametrize("name", ["1dim", "idle", "micro"])
def test_published_utilization_files_give_the_figures_in_them(name):
    report = sample(path := f"simai/ns3_{name}_dimension_utilization.csv")
    assert cells(report, "utilization", "time_us", "dimension", "busy_percent") == [
        (float(line[0]), n, float(cell))
        for line in in_file(path)[1:-1]
        for n, cell in enumerate(line[1:-1], 1)
    ]
    assert report.warnings == []
