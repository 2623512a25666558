"""The timing loop."""

import time
from dataclasses import dataclass

from app.runner.backend import Call, Machine
from app.runner.errors import BenchmarkError
from app.runner.options import Effort

# As in Google Benchmark: calls so short that waiting for them dominates must not run for ever.
WALL_TIME_FACTOR = 5


@dataclass(frozen=True)
class Timing:
    """Times are the mean of one iteration, which is `trials` calls."""

    iterations: int
    real_time_s: float
    cpu_time_s: float


def measure(machine: Machine, call: Call, effort: Effort, iterations: int | None) -> Timing:
    """Time `iterations` iterations or, given `None`, as many as fill the minimum time."""
    deadline = time.perf_counter() + WALL_TIME_FACTOR * effort.min_time_s
    cpu_start = time.process_time()
    done, total_s = 0, 0.0
    while done != iterations:
        total_s += machine.time_s(call, effort.trials)
        done += 1
        if iterations is None and (total_s >= effort.min_time_s or time.perf_counter() > deadline):
            break
    cpu_s = time.process_time() - cpu_start
    if total_s <= 0:
        raise BenchmarkError("the calls were too short for the clock; raise --size or --trials")
    return Timing(done, total_s / done, cpu_s / done)
