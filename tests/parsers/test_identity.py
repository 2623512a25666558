import pytest

from parsers import identity


def test_usual_settings_do_not_set_a_series_apart():
    context = {"rocrand_version": "3", "benchmark_host": "0", "dimensions": "1", "trials": "20"}
    assert identity.series_settings(context) == {"library": "rocrand"}
    assert identity.trials(context) == "20"


@pytest.mark.parametrize("key", ["benchmark_host", "size", "dimensions", "blocks", "threads"])
def test_what_a_name_hides_sets_a_series_apart(key):
    assert identity.series_settings({key: 7}) == {key: "7"}


def test_the_machine_is_the_gpu_else_the_host():
    assert identity.default_machine({"hdp_name": "GPU", "host_name": "ci-7"}) == "GPU"
    assert identity.default_machine({"host_name": "ci-7"}) == "ci-7"
    assert identity.default_machine({}) == "unknown"


def test_the_suite_is_the_api_else_the_executable():
    context = {"executable": "D:\\build\\sort.exe"}
    assert identity.default_suite(context, ["host", "host"]) == "host"
    assert identity.default_suite(context, []) == "sort"
