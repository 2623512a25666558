"""Shows that a GPU backend works: its output equals the host generator's, and everything runs."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from app.runner.backends.opening import Card
from app.runner.cases import VECTORIZED, Case
from app.runner.errors import BenchmarkError, RunnerError
from app.runner.host_reference import paired_values, why_incomparable
from app.runner.options import Options
from app.runner.plan import make_plan
from app.runner.selection import select
from app.runner.session import run_plan

# Several steps of any grid, and no multiple of a block or of a 16-byte store.
SIZE = 3 * 2**20 + 2


@dataclass(frozen=True)
class Finding:
    """`verdict` is `ok`, `FAILED` or `skipped`."""

    verdict: str
    subject: str
    detail: str = ""


def self_check(card: Card, options: Options) -> Iterator[Finding]:
    """Check both APIs. Of the options, the engines, the seed and the size apply."""
    base = replace(options, size=options.size or SIZE, trials=1, iterations=1)
    for api in ("host", "device"):
        with ExitStack() as resources:
            settings = replace(base, api=api)
            backend = card.serve(resources, settings)
            backend = replace(backend, effort=replace(backend.effort, warm_ups=1))
            try:
                plan = make_plan(backend, settings)
            except RunnerError as error:
                if api == "host":
                    raise
                yield Finding("skipped", "the device API", str(error))  # Such as for mt19937.
                continue
            with card.gpu.allocate(plan.buffer_bytes) as address:
                for result in run_plan(plan, backend, address, settings):
                    error_text, name = result.outcome.error, result.outcome.benchmark.name
                    yield Finding("FAILED" if error_text else "ok", name, error_text)
            for case in select(backend, settings):
                # Floating-point results may differ in their last bits between a GPU and a CPU.
                exact = case.distribution.law == "bits" and case.mode in ("default", VECTORIZED)
                if exact and not backend.generators.refusal(case):
                    yield _compare(card, case, settings)


def _compare(card: Card, case: Case, options: Options) -> Finding:
    subject = f"{case.name} equals the host generator"
    if reason := why_incomparable(card.library, case):
        return Finding("skipped", subject, reason)
    try:
        actual, expected = paired_values(card, case, options, options.size or SIZE)
    except BenchmarkError as error:
        return Finding("FAILED", subject, str(error))
    if actual.size == 0:
        return Finding("skipped", subject, "--size is less than one step of the grid")
    if wrong := np.count_nonzero(actual != expected):
        return Finding("FAILED", subject, f"{wrong} of {actual.size} values differ")
    return Finding("ok", subject, f"{actual.size} values")
