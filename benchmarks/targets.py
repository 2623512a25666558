"""Takes timings side by side, and holds their ratios against targets."""

import statistics
import time
from collections.abc import Callable, Mapping


def median_seconds(tasks: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """After a warm-up the tasks take turns, so that a slow spell of the machine hits them all."""
    samples: dict[str, list[float]] = {name: [] for name in tasks}
    for _ in range(rounds + 1):
        for name, task in tasks.items():
            started = time.perf_counter()
            task()
            samples[name].append(time.perf_counter() - started)
    return {name: statistics.median(times[1:]) for name, times in samples.items()}


class Targets:
    """Prints each figure with its target. `exit_status` is 1 once one is missed."""

    def __init__(self) -> None:
        self.exit_status = 0

    def at_most(self, what: str, figure: float, target: float) -> None:
        self._report(what, figure, f"at most {target:g}", is_met=figure <= target)

    def at_least(self, what: str, figure: float, target: float) -> None:
        self._report(what, figure, f"at least {target:g}", is_met=figure >= target)

    def _report(self, what: str, figure: float, target: str, *, is_met: bool) -> None:
        print(f"{'ok' if is_met else 'MISSED':<7}{what}: {figure:.3g} ({target})", flush=True)
        self.exit_status |= not is_met
