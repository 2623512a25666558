"""Runs one benchmark: set up, warm up, poison, time, then check what the timed calls wrote."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.runner.backend import Backend, Workload
from app.runner.cases import Case
from app.runner.errors import BenchmarkError
from app.runner.options import Options
from app.runner.poison import PoisonedBuffer
from app.runner.timing import Timing, measure


@dataclass(frozen=True)
class Benchmark:
    """A call that writes `count` values of `dtype` at the address given to `prepare`.

    `fill_bytes` is the size of the plain fill that it is compared with. `check` raises
    `BenchmarkError` for wrong values. The ceilings have no `case`.
    """

    name: str
    count: int
    dtype: str
    fill_bytes: int
    prepare: Callable[[int], AbstractContextManager[Workload]]
    check: Callable[[NDArray[Any]], None]
    case: Case | None = None
    read_bytes: int = 0

    @property
    def moved_bytes(self) -> int:
        """What one call reads and writes."""
        return self.read_bytes + self.count * np.dtype(self.dtype).itemsize


@dataclass(frozen=True)
class Outcome:
    """One timing per repetition, or an error and no timings."""

    benchmark: Benchmark
    timings: tuple[Timing, ...] = ()
    label: str = ""
    error: str = ""


def run_benchmark(
    benchmark: Benchmark, backend: Backend, address: int, options: Options
) -> Outcome:
    machine, effort = backend.machine, backend.effort
    buffer = PoisonedBuffer(machine, address, benchmark.count, np.dtype(benchmark.dtype).itemsize)
    try:
        with benchmark.prepare(address) as workload:
            machine.time_s(workload.call, effort.warm_ups)
            buffer.poison()
            timings = [measure(machine, workload.call, effort, options.iterations)]
            for _ in range(options.repetitions - 1):
                timings.append(measure(machine, workload.call, effort, timings[0].iterations))
            buffer.check_written(workload.call)
            benchmark.check(machine.read(address, benchmark.dtype, benchmark.count))
    except BenchmarkError as error:
        return Outcome(benchmark, error=str(error))
    except MemoryError:
        return Outcome(benchmark, error="the host ran out of memory; lower --size")
    return Outcome(benchmark, tuple(timings), workload.label)
