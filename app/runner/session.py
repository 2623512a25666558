"""Runs a plan, one benchmark after another, in one buffer."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from app.runner.backend import Backend
from app.runner.benchmark import Outcome, run_benchmark
from app.runner.options import Options
from app.runner.plan import Plan
from app.runner.rows import Row, byte_rates, rows_of


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    rows: list[Row]


def run_plan(plan: Plan, backend: Backend, address: int, options: Options) -> Iterator[Result]:
    """Yield each benchmark as it ends. `address` holds `plan.buffer_bytes`."""
    trials = backend.effort.trials
    fill_rates: dict[int, float | None] = {}
    for family, benchmark in enumerate(plan.benchmarks):
        outcome = run_benchmark(benchmark, backend, address, options)
        rates = byte_rates(outcome, trials)
        # The first benchmark of each size is its fill. If that failed, there are no shares.
        fill_rate = fill_rates.setdefault(
            benchmark.fill_bytes, statistics.median(rates) if rates else None
        )
        yield Result(outcome, rows_of(outcome, family, trials, fill_rate))
