"""The promised columns of the `results` table."""

from collections.abc import Container, Iterable

import regex

RESULTS = "results"
GIGABYTES = "throughput_gigabytes_per_second"
GIBIBYTES = "throughput_gibibytes_per_second"

# In each row's own `time_unit`.
TIME_COLUMNS = ("real_time", "cpu_time")
NS_COLUMNS = ("real_time_ns", "cpu_time_ns")
RATE_COLUMNS = ("bytes_per_second", "items_per_second")
# Values of `aggregate` whose rows are a complexity fit, not a statistic of one benchmark.
FIT_AGGREGATES = ("BigO", "RMS")
RANDOM_NUMBER_COLUMNS = ("engine", "distribution", "mode", "lambda", "api")
TEXT_NAME_COLUMNS = ("engine", "distribution", "mode", "api", "family")
FIXED_COLUMNS = (
    *("name", "iterations", "real_time", "cpu_time", "time_unit", "bytes_per_second"),
    *(GIGABYTES, GIBIBYTES, "items_per_second"),
    *("label", "error_occurred", "error_message"),
    *("status", "aggregate", "repetition_index", "threads", "real_time_ns", "cpu_time_ns"),
    "benchmark",
)
COMPLEXITY_COLUMNS = ("big_o", "real_coefficient", "cpu_coefficient", "rms", "real_rms")
# History and comparison put these beside a result's columns.
RUN_COLUMNS = ("time", "run_id", "project", "suite", "machine", "branch", "commit")
_RESERVED = frozenset(
    (*FIXED_COLUMNS, "source", *COMPLEXITY_COLUMNS, *RUN_COLUMNS, "change", "verdict")
)
_LEADING = (*RANDOM_NUMBER_COLUMNS, "family")
_NUMBERED = regex.compile(r"(template|arg)_([1-9][0-9]{0,8})")


def is_name_column(name: str) -> bool:
    """Whether the built-in grammars give a column of this name its meaning."""
    return name in _LEADING or _NUMBERED.fullmatch(name) is not None


def is_reserved(name: str) -> bool:
    """Whether a key or counter of this name would pass for a promised column."""
    return not name or name in _RESERVED or is_name_column(name)


def free_name(name: str, taken: Container[str], prefix: str) -> str:
    """`name`, prefixed as often as it takes to be new."""
    while name in taken:
        name = prefix + name
    return name


def name_column_order(name: str) -> tuple[int, int]:
    """Sort key: the random-number columns, family, templates, arguments, then keys as they came."""
    if name in _LEADING:
        return 0, _LEADING.index(name)
    if match := _NUMBERED.fullmatch(name):
        return 1 if match[1] == "template" else 2, int(match[2])
    return 3, 0


def columns_from_name(columns: Iterable[str]) -> list[str]:
    """Of a results table's columns, those that come before `name`."""
    names = list(columns)
    return names[: names.index("name")] if "name" in names else []


def counter_columns(columns: Iterable[str]) -> list[str]:
    """Of a results table's columns, the user counters."""
    names = list(columns)
    return [name for name in names[len(columns_from_name(names)) :] if name not in _RESERVED]
