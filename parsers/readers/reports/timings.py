"""A report's times as rows of `results`, named so that the general grammar splits them."""

from typing import Any

# A slash would start another part of the name, and an open bracket would swallow the next one.
_PLAIN = str.maketrans("/<>(){}", ".______")


def benchmark_name(family: str, **parts: object) -> str:
    """`layer/position:3/layer:conv1`. A part that is None is left out."""
    keyed = (f"{k}:{str(v).translate(_PLAIN)}" for k, v in parts.items() if v is not None)
    return "/".join((family, *keyed))


def timing(name: str, time_us: float, repetition: int | None = None) -> dict[str, Any]:
    """The fields of one measurement, for a `RowCollector`."""
    return _named(name) | {"real_time": time_us, "time_unit": "us", "repetition_index": repetition}


def failure(name: str, message: str) -> dict[str, Any]:
    """The fields of a measurement that the report holds but that cannot be true."""
    return _named(name) | {"error_occurred": True, "error_message": message}


def _named(name: str) -> dict[str, Any]:
    # Said outright, or a layer called `reduce_mean` could be taken for an aggregate.
    return {"name": name, "run_name": name, "run_type": "iteration"}
