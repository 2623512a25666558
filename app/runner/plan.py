"""Decides what a run measures, in which order, and what it leaves out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from app.runner import ceilings
from app.runner.backend import Backend
from app.runner.benchmark import Benchmark
from app.runner.cases import Case
from app.runner.errors import RunnerError
from app.runner.moments import check_moments
from app.runner.options import Options
from app.runner.selection import matching, select


@dataclass(frozen=True)
class Plan:
    """The ceilings come first. `left_out` maps a reason to the cases that it rules out."""

    benchmarks: list[Benchmark]
    left_out: Mapping[str, list[Case]]

    @property
    def buffer_bytes(self) -> int:
        return max(benchmark.fill_bytes for benchmark in self.benchmarks)


def make_plan(backend: Backend, options: Options) -> Plan:
    """The ceilings run whatever is selected, and alone if the filter matches only them."""
    chosen = []
    left_out = defaultdict(list)
    for case in select(backend, options):
        benchmark = _benchmark(case, backend, options)
        if reason := backend.generators.refusal(case):
            left_out[reason].append(case)
        elif benchmark.count == 0:
            left_out["--size is less than one value (for Sobol, in each dimension)"].append(case)
        else:
            chosen.append(benchmark)
    if left_out and not chosen:
        raise RunnerError(f"every selected benchmark is left out: {'; '.join(left_out)}")
    # Caches make the fill rate depend on the size, so each size gets a fill of its own.
    int32_bytes = _whole_words(backend.effort.size * (1 if options.byte_size else 4))
    sizes = sorted({int32_bytes, *(benchmark.fill_bytes for benchmark in chosen)})
    fills = [ceilings.fill(backend.machine, size_bytes) for size_bytes in sizes]
    yardsticks = [*fills, ceilings.subtract_scalar(backend.machine, int32_bytes)]
    names = [benchmark.name for benchmark in yardsticks]
    if not chosen and (
        options.engines or options.distributions or not matching(names, options.filter)
    ):
        raise RunnerError(
            f"nothing in the {backend.name} backend's {options.api} API matches --engine, --dis "
            "and --benchmark_filter together; --benchmark_list_tests without them prints every name"
        )
    return Plan([*yardsticks, *chosen], dict(left_out))


def _benchmark(case: Case, backend: Backend, options: Options) -> Benchmark:
    element_bytes = np.dtype(case.distribution.dtype).itemsize
    size_bytes = backend.effort.size * (1 if options.byte_size else element_bytes)
    dimensions = options.dimensions if case.engine.quasi else 1
    count = size_bytes // element_bytes // dimensions * dimensions
    return Benchmark(
        name=case.name,
        count=count,
        dtype=case.distribution.dtype,
        fill_bytes=_whole_words(size_bytes),
        prepare=lambda address: backend.generators.prepare(case, address, count),
        check=partial(check_moments, case, dimensions=dimensions),
        case=case,
    )


def _whole_words(size_bytes: int) -> int:
    return -(-size_bytes // 4) * 4
