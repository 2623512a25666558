import re

import pytest

from parsers import InputError
from tests.parsers.reports.fixtures import PLACEMENT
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

ONE_LINER = (
    "2024-03-01 10:00:07.74089: OVTF Summary -> {} out of {} nodes in the graph (42%) are now "
    "running with OpenVINO™ backend\n"
)
COUNTS = "".join(line for line in PLACEMENT.splitlines(True) if re.search("Number|Size", line))


def without(words, text=PLACEMENT):
    return "".join(line for line in text.splitlines(True) if words not in line)


def test_shares_are_exact_and_not_the_truncated_percentages():
    report = read(PLACEMENT)
    assert report.warnings == []
    assert list(report.tables)[:4] == ["graphs", "clusters", "placements", "ops"]
    assert rows(report, "graphs") == [
        {
            "graph": 1,
            "nodes": 7,
            "marked_nodes": 4,
            "assigned_nodes": 3,
            "host_nodes": 4,
            "marked_share": 4 / 7,
            "assigned_share": 3 / 7,
            "assigned_share_of_marked": 0.75,
            "clusters": 2,
            "nodes_per_cluster": 1.5,
            "largest_cluster_share": 2 / 3,
            "host_op_types": "Erf Neg NoOp _Arg",
            "logged_at": None,
        }
    ]


def test_each_node_op_cluster_and_edge_has_a_row():
    report = read(PLACEMENT)
    assert cells(report, "clusters", "cluster", "nodes") == [(4, 2), (7, 1)]
    assert cells(report, "placements", "node", "op", "placement", "cluster")[3:5] == [
        ("flip", "Neg", "host", None),
        ("dense/w", "Const", "cluster", 4),
    ]
    assert cells(report, "ops", "kind", "op", "nodes")[:4] == [
        ("unsupported", "Erf", 1),
        ("unsupported", "_Arg", 1),
        ("deassigned", "Neg", 1),
        ("host", "Erf", 1),
    ]
    assert cells(report, "edges", "kind", "edges")[1] == ("both arg and retval", 2)


@pytest.mark.parametrize(
    "text",
    [PLACEMENT, PLACEMENT.replace("NGTF_SUMMARY: DEAD", "DEAD"), without("did not merge")],
    ids=["whole", "first line without prefix", "headings dropped"],
)
def test_the_two_lines_of_merge_reasons_are_told_apart(text):
    found = cells(read(text), "merge_reasons", "between", "to_cluster", "reason", "edges")
    assert [row for row in found if row[2] == "PATHEXISTS"] == [
        ("encapsulates", 7, "PATHEXISTS", 2),
        ("encapsulates", None, "PATHEXISTS", 2),
        ("clusters", None, "PATHEXISTS", 2),
    ]


@pytest.mark.parametrize("text", [PLACEMENT, without("====")], ids=["banners", "no banners"])
def test_lines_before_the_node_count_belong_to_the_graph_after_them(text):
    report = read(without("Op_not_supported", text) + text.replace("Erf", "Lgamma"))
    assert column(report, "graphs", "graph") == [1, 2]
    unsupported = [r for r in cells(report, "ops", "graph", "kind", "op") if r[1] == "unsupported"]
    assert unsupported == [(2, "unsupported", "Lgamma"), (2, "unsupported", "_Arg")]
    assert report.warnings == []


def test_a_repeated_count_starts_the_next_graph():
    assert column(read(COUNTS * 3), "clusters", "graph") == [1, 1, 2, 2, 3, 3]


def test_the_one_liner_and_its_summary_are_one_graph():
    summary = COUNTS.replace("NGTF", "OVTF")
    report = read((ONE_LINER.format(3, 7) + summary) * 2 + ONE_LINER.format(5, 9) + summary)
    found = cells(report, "graphs", "nodes", "marked_nodes", "assigned_nodes")
    assert found == [(7, 4, 3), (7, 4, 3), (9, None, 5), (7, 4, 3)]


def test_unpadded_microseconds_are_a_count():
    report = read(ONE_LINER.format(3, 7))
    assert column(report, "graphs", "logged_at") == ["2024-03-01T10:00:07.074089"]


def test_a_pasted_log_with_noise_gives_the_same_tables():
    noise = "\nI NONCONTRACTION: DEADNESS: a<Add>[0] -> b<Mul>[1]\n[ci] "
    assert contents(read(PLACEMENT.expandtabs().replace("\n", noise))) == contents(read(PLACEMENT))


def test_cluster_sizes_that_do_not_add_up_are_flagged():
    report = read(without("Cluster[4]"))
    assert warned(report, "graph 1: the cluster sizes add up to 1, but 3 nodes were assigned")
    assert cells(report, "graphs", "nodes_per_cluster", "largest_cluster_share") == [(1.5, None)]


def test_deassigned_ops_that_do_not_add_up_are_flagged():
    report = read(PLACEMENT.replace("Neg -> 1", "Neg -> 5"))
    assert warned(report, "add up to 5, but marked less assigned is 1")


def test_host_ops_are_not_counted_from_part_of_the_placements():
    report = read(without("gelu"))
    assert warned(report, "6 of 7 nodes have a placement line")
    assert "host" not in column(report, "ops", "kind")


def test_a_log_that_stops_within_a_graph_keeps_what_it_has():
    report = read(PLACEMENT + PLACEMENT[: PLACEMENT.index("marked for")])
    assert cells(report, "graphs", "nodes", "assigned_share") == [(7, 3 / 7), (7, None)]
    assert warned(report, "graph 2: the log holds only part")
    assert warned(report, "line 35: ")


def test_a_log_without_figures_says_what_is_missing():
    with pytest.raises(InputError, match="Number of nodes in the graph"):
        read("OVTF_SUMMARY: Number of no")


@pytest.mark.parametrize(
    ("name", "warnings"),
    [
        ("ngtf_pr390_pasted", 1),
        ("ngtf_test_expected_stdout", 0),
        ("ngtf_three_graphs_stdout", 0),
        ("ngtf_three_graphs_with_stderr", 0),
        ("ovtf_docs_summary", 0),
    ],
)
def test_published_logs_give_the_figures_in_them(name, warnings):
    text, report = sample_text(f"ngraph/{name}.txt"), sample(f"ngraph/{name}.txt")
    for table, heading, pattern in [
        ("graphs", "nodes", r"in the graph: (\d+)"),
        ("graphs", "marked_nodes", r"for clustering: (\d+)"),
        ("graphs", "assigned_nodes", r"a cluster: (\d+)"),
        ("graphs", "clusters", r"clusters :(\d+)"),
        ("clusters", "nodes", r"Cluster\[\d+\]:\s+(\d+)"),
        ("placements", "node", r"OP_placement:\s+\S+\s+(\S+)"),
    ]:
        assert list(map(str, column(report, table, heading))) == re.findall(pattern, text)
    printed = re.findall(r" (\w+) -> (\d+)", text)
    listed = [(o, str(n)) for k, o, n in cells(report, "ops", "kind", "op", "nodes") if k != "host"]
    assert sorted(listed) == sorted(printed)
    assert len(report.warnings) == warnings


def test_published_one_liners_are_three_graphs():
    report = sample("ngraph/ovtf_notebook_oneliners.txt")
    assert column(report, "graphs", "assigned_share") == [1890 / 6585, 1769 / 4282, 833 / 3220]
    assert report.warnings == []
