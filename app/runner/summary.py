"""What became of a run: how much ran where, what failed and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.runner.plan import Plan
from app.runner.session import Result


@dataclass(frozen=True)
class Summary:
    """Counts include the ceilings. `left_out` maps a reason to benchmark names."""

    on_device: int
    on_host: int
    failed: int
    not_reached: int
    left_out: dict[str, list[str]]


def summarize(plan: Plan, results: Sequence[Result], on_device: bool) -> Summary:
    failed = sum(bool(result.outcome.error) for result in results)
    measured = len(results) - failed
    return Summary(
        on_device=measured if on_device else 0,
        on_host=0 if on_device else measured,
        failed=failed,
        not_reached=len(plan.benchmarks) - len(results),
        left_out={reason: [case.name for case in cases] for reason, cases in plan.left_out.items()},
    )
