import pytest

from tests.parsers.reading import cells, document, rows


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        (
            "device_generate<xorwow,dynamic,uniform-float>/manual_time",
            ("xorwow", "uniform-float", "dynamic", None, "host"),
        ),
        (
            "device_generate<philox,poisson(lambda=10.000000)>/manual_time_mean",
            ("philox4_32_10", "poisson", "default", 10, "host"),
        ),
        (
            "device_generate<xorwow,poisson(lambda=10.000000)/manual_time",
            ("xorwow", "poisson", "default", 10, "host"),
        ),
        (
            "device_kernel<philox4x32_10,discrete-poisson(lambda=0.5)>/manual_time",
            ("philox4_32_10", "discrete-poisson", "default", 0.5, "device"),
        ),
        (
            "device_generate<threefry2x64,uniform-long-long>",
            ("threefry2_64_20", "uniform-ullong", "default", None, "host"),
        ),
        (
            "philox4_32_10_log_normal_float_t256_b1024/manual_time",
            ("philox4_32_10", "log-normal-float", "default", None, "tuning"),
        ),
    ],
)
def test_every_grammar_gives_the_five_columns(name, parts):
    (row,) = rows(document(name))
    assert cells(row, "engine", "distribution", "mode", "lambda", "api", "name") == (*parts, name)


def test_spellings_of_one_benchmark_share_its_key():
    names = (
        "device_generate<philox4_32_10,default,poisson(lambda=10.000000)>/manual_time",
        "device_generate<philox,poisson(lambda=10.0)/manual_time",
    )
    keys = {rows(document(name))[0]["benchmark"] for name in names}
    assert keys == {"host/philox4_32_10/default/poisson(lambda=10)"}


def test_a_tuning_geometry_is_part_of_the_key():
    (row,) = rows(document("xorwow_uniform_unsigned_char_t64_b512/manual_time"))
    assert cells(row, "arg_threads", "blocks", "threads") == (64, 512, None)
    assert row["benchmark"] == "tuning/xorwow/default/uniform-uchar/t64/b512"
