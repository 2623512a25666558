"""The runner's failures. The text of each is meant for the user."""


class RunnerError(Exception):
    """The run cannot start: a bad option, or a selection that holds nothing."""


class UnavailableError(RunnerError):
    """This machine lacks a backend's package, library or GPU. `auto` then tries the next one."""


class BenchmarkError(RunnerError):
    """A call failed or its output is wrong. Within a benchmark this becomes an error row."""
