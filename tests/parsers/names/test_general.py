import pytest
from hypothesis import given
from hypothesis import strategies as st

from parsers.results.columns import columns_from_name
from tests.parsers.reading import cells, column, document, measurement, rows


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        (
            "fill<std::map<int, long>, 4>/64/bytes:8/real_time/threads:2_mean",
            {
                "family": "fill",
                "template_1": "std::map<int, long>",
                "template_2": 4,
                "arg_1": 64,
                "bytes": 8,
            },
        ),
        (
            "b<Datatype:rocprim::half,Block Size:256>",
            {"family": "b", "Datatype": "rocprim::half", "Block Size": 256},
        ),
        ('{"lvl":"device","algo":"scan"}/manual_time', {"lvl": "device", "algo": "scan"}),
        ('{"cfg":{"bs":256,"on":true}}', {"cfg_bs": 256, "cfg_on": "true"}),
        ("Naive/(tuple, 1, inner)/4", {"family": "Naive/(tuple, 1, inner)", "arg_1": 4}),
        ("f/-1/log2(N):12", {"family": "f", "arg_1": -1, "log2(N)": 12}),
        (
            "f/min_time:0.100/min_warmup_time:0.100/iterations:3/repeats:2/process_time/real_time",
            {"family": "f"},
        ),
        ("f/9.76562k", {"family": "f", "arg_1": "9.76562k"}),
        ("f/label:1/mode:2", {"family": "f", "arg_label": 1, "arg_mode": 2}),
        ("f/n:1/n:2/n:3", {"family": "f", "n": 1, "arg_n": 2, "n_3": 3}),
        ("operator<</8", {"family": "operator<<", "arg_1": 8}),
        ("f" + "<" * 70, {"family": "f" + "<" * 70}),
    ],
)
def test_a_name_splits_into_its_columns(name, columns):
    (row,) = rows(document(name))
    assert {key: row[key] for key in columns_from_name(row)} == columns
    assert row["name"] == name


def test_the_suffixes_give_threads_and_the_aggregate():
    (row,) = rows(document("f/64/real_time/threads:2_mean"))
    assert cells(row, "threads", "aggregate", "benchmark") == (
        2,
        "mean",
        "f/64/real_time/threads:2",
    )


def test_an_argument_called_threads_is_not_the_thread_count():
    (row,) = rows(document(measurement("f/threads:256", threads=1)))
    assert cells(row, "arg_threads", "threads") == (256, 1)


@pytest.mark.parametrize(
    ("values", "expected"),
    [(["1", "2"], [1, 2]), (["1", "2.5"], [1, 2.5]), (["1", "x"], ["1", "x"]), (["007"], ["007"])],
)
def test_a_column_is_numeric_where_every_value_is(values, expected):
    assert column(document(*(f"f/n:{value}" for value in values)), "n") == expected


def test_a_mixed_file_has_the_union_of_columns_in_the_promised_order():
    row = rows(document("f/k:1/8", "g<int>", "device_kernel<xorwow,uniform-uint>"))[0]
    assert columns_from_name(row) == [
        *("engine", "distribution", "mode", "lambda", "api"),
        *("family", "template_1", "arg_1", "k"),
    ]


@given(st.lists(st.text('a1/:<>(){}," _.-', max_size=20), min_size=1))
def test_every_name_keeps_its_row(names):
    assert column(document(*names), "name") == names
