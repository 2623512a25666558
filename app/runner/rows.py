"""Turns an outcome into the rows of Google Benchmark's JSON."""

import statistics
from collections.abc import Callable, Sequence
from typing import Any

from app.runner.benchmark import Outcome

Row = dict[str, Any]
SHARE = "share_of_fill"
MEASURES = ("real_time", "cpu_time", "bytes_per_second", "items_per_second", SHARE)


def _variation(values: Sequence[float]) -> float:
    return statistics.stdev(values) / mean if (mean := statistics.fmean(values)) else 0.0


AGGREGATES: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": statistics.fmean,
    "median": statistics.median,
    "stddev": statistics.stdev,
    "cv": _variation,
}


def byte_rates(outcome: Outcome, trials: int) -> list[float]:
    """Bytes per second, for each repetition."""
    return [outcome.benchmark.moved_bytes * trials / t.real_time_s for t in outcome.timings]


def rows_of(outcome: Outcome, family: int, trials: int, fill_rate: float | None) -> list[Row]:
    """A row per repetition, then aggregates if there are several; or one error row."""
    name = outcome.benchmark.name
    head = {
        "name": name,
        "family_index": family,
        "per_family_instance_index": 0,
        "run_name": name,
        "run_type": "iteration",
        "repetitions": len(outcome.timings) or 1,
        "threads": 1,
        "time_unit": "ms",
    }
    if outcome.error:
        # Google Benchmark's own tools expect the zero times on an error row.
        zeros = {"repetition_index": 0, "iterations": 0, "real_time": 0.0, "cpu_time": 0.0}
        return [head | zeros | {"error_occurred": True, "error_message": outcome.error}]

    label = {"label": outcome.label} if outcome.label else {}
    rows: list[Row] = [
        {
            **head,
            "repetition_index": index,
            "iterations": timing.iterations,
            "real_time": timing.real_time_s * 1e3,
            "cpu_time": timing.cpu_time_s * 1e3,
            "bytes_per_second": rate,
            "items_per_second": outcome.benchmark.count * trials / timing.real_time_s,
            **({SHARE: rate / fill_rate} if fill_rate else {}),
            **label,
        }
        for index, (timing, rate) in enumerate(
            zip(outcome.timings, byte_rates(outcome, trials), strict=True)
        )
    ]
    if len(rows) == 1:
        return rows
    return rows + [
        {
            **head,
            "name": f"{name}_{aggregate}",
            "run_type": "aggregate",
            "aggregate_name": aggregate,
            "aggregate_unit": "percentage" if aggregate == "cv" else "time",
            "iterations": len(rows),
            **{key: compute([row[key] for row in rows]) for key in MEASURES if key in rows[0]},
            **label,
        }
        for aggregate, compute in AGGREGATES.items()
    ]
