"""The gate's false alarms and detections, and the location of steps, by seeded simulation."""

import argparse
import sys
import time

import numpy as np

from app.analysis.steps import find_steps
from benchmarks.simulated_runs import (
    BENCHMARKS,
    CASES,
    MOST_FALSE_ALARMS,
    rates,
    status,
    step_rates,
)
from benchmarks.targets import Targets

_ALL_TOGETHER = 0.07


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="default: %(default)s")
    trials = parser.parse_args().trials
    targets = Targets()
    for seed, case in enumerate(CASES):
        print(f"{case.title}, {trials:,} trials:")
        alarms, found = rates(case, trials, seed)
        targets.at_most("unchanged code does not pass", alarms, MOST_FALSE_ALARMS)
        targets.at_least(f"one slowdown of {case.slowdown:.0%} fails", found, case.least_found)
        random, slowdowns = np.random.default_rng(seed), np.full(BENCHMARKS, _ALL_TOGETHER)
        failed = [status(case, random, slowdowns) == "failed" for _ in range(trials // 20 + 1)]
        targets.at_least(f"{_ALL_TOGETHER:.0%} on all fails", sum(failed) / len(failed), 0.95)

    print(f"one series of 100 runs, 2% noise, {trials:,} trials:")
    located, invented = step_rates(trials)
    targets.at_least("a 10% step is the only one found, within 2 runs", located, 0.95)
    targets.at_most("a step is found in a steady series", invented, 0.01)
    series = np.random.default_rng(0).lognormal(0, 0.02, (BENCHMARKS, 100))
    started = time.process_time()
    for values in series:
        find_steps(values, 0.05)
    print(
        f"searching {BENCHMARKS} such series takes {time.process_time() - started:.2f} CPU seconds"
    )
    return targets.exit_status


if __name__ == "__main__":
    sys.exit(main())
