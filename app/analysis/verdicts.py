"""The rules that give each benchmark its verdict, its reason and its effect on the gate."""

from typing import NamedTuple

import numpy as np
import scipy

from app.analysis.estimates import SIGNIFICANCE, Estimates
from app.analysis.pairing import Pairing
from app.analysis.readings import Readings
from app.analysis.rowwise import Mask, anywhere, last, median
from app.analysis.sides import PARTLY
from app.analysis.statuses import Status, Verdict
from app.analysis.strays import ENOUGH_RUNS
from app.analysis.uncertainty import Basis

# No change of this size passes unless the benchmark's own runs show that it is noise.
LARGE = float(np.log(1.15))
_MANY_RUNS = 10
_MISSING = "gone; for a filtered run, set allow_missing"
WITHIN_NOISE = "within the noise; more runs a side would tell"


class Rule(NamedTuple):
    """Of a list of rules, the first that `applies` to a benchmark decides."""

    applies: Mask
    verdict: Verdict
    gate: Status
    reason: str | None = None


def presence_rules(pairing: Pairing, *, allow_missing: bool, is_history: bool) -> list[Rule]:
    """For benchmarks that did not run on both sides. Of a history, the latest state counts."""
    base_ran, new_ran = pairing.split(pairing.has("status", "ok"))
    errors = pairing.has("status", "error") | pairing.has("error_message", PARTLY)
    base_erred, new_erred = pairing.split(errors)
    in_base, in_new = pairing.split(pairing.cells >= 0)
    ran, runs, erred = anywhere(base_ran), anywhere(new_ran), anywhere(base_erred)
    expected = ran
    if is_history:
        erred = base_erred[np.arange(len(in_base)), last(in_base)]
        expected = anywhere(base_ran[:, -pairing.latest :])
    errs, is_there = anywhere(new_erred), anywhere(in_new)
    missing: Status = "passed" if allow_missing else "failed"
    return [
        Rule(errs & ~in_base.any(), "failed", "undecided", "fails, and there is no base"),
        Rule(errs & ~erred, "failed", "failed", "newly fails"),
        Rule(errs & ~runs, "failed", "passed", "fails in the base too"),
        Rule(~runs & expected & is_there, "removed", missing, "now skipped"),
        Rule(~runs & expected, "removed", missing, None if allow_missing else _MISSING),
        Rule(~is_there, "removed", "passed", "did not run in the base either"),
        Rule(~anywhere(in_base), "added", "passed"),
        Rule(~runs, "inconclusive", "passed", "skipped, and did not run in the base either"),
        Rule(~ran, "added", "passed", "failed or was skipped in the base"),
    ]


def ratio_rules(readings: Readings) -> list[Rule]:
    """For benchmarks that ran on both sides, but whose values give no ratio."""
    before, after = np.isnan(readings.base.median), np.isnan(readings.new.median)
    return [
        Rule(
            before & readings.other_trials,
            "inconclusive",
            "undecided",
            "times at different trials cannot be compared; run both sides with the same trials",
        ),
        Rule(before & after, "inconclusive", "passed", "neither side has a usable value"),
        Rule(before, "inconclusive", "passed", "the base has no usable value"),
        Rule(after, "inconclusive", "undecided", "the new side has no usable value"),
        Rule(
            np.isnan(readings.ratio),
            "inconclusive",
            "undecided",
            "a change to or from zero or less has no ratio; judge the medians yourself",
        ),
    ]


def history_rules(
    readings: Readings, estimates: Estimates, young: Mask, threshold: float
) -> list[Rule]:
    """For series that are too `young` to be judged. Beside older ones, a steady one may pass."""
    no_older = np.isnan(estimates.change[~young]).all()
    suspect = _is_past(readings, threshold) & _may_matter(readings, estimates)
    reason = f"too little history; it takes {ENOUGH_RUNS} runs"
    return [
        Rule(young & (suspect | no_older), "inconclusive", "undecided", reason),
        Rule(young, "inconclusive", "passed", reason),
    ]


def change_rules(readings: Readings, estimates: Estimates, threshold: float) -> list[Rule]:
    """For every other benchmark."""
    past, basis = _is_past(readings, threshold), estimates.basis
    size = np.abs(estimates.change)
    worse = estimates.change > 0
    sure = past & (estimates.p_adjusted < SIGNIFICANCE)
    may_matter = past & _may_matter(readings, estimates)
    # What noise would rarely reach in any of the benchmarks, if its size were known exactly.
    reach = scipy.stats.norm.isf(SIGNIFICANCE / 2 / max(int(np.sum(basis > Basis.NOTHING)), 1))
    far_out = (size > 2 * LARGE) & (size > reach * estimates.error)
    could_hide = estimates.high > max(LARGE, np.log1p(threshold))
    doubts = {
        "the counter changed, but which way is better? Set better to higher or lower": (
            sure & (readings.sign == 0)
        ),
        "one measurement a side shows no noise; use repetitions or several runs a side": (
            may_matter & (basis == Basis.NOTHING)
        ),
        "too few benchmarks to show the noise between runs; use 3 or more runs a side": (
            may_matter & ~sure & (basis == Basis.ASSUMED)
        ),
        "large, but so is the noise; use more repetitions, or 3 or more runs a side": (
            past & ~sure & (size > LARGE) & (basis == Basis.BORROWED)
        ),
        "large, but too few runs show its noise; use more runs": past & ~sure & far_out,
        "large, and far beyond the swings of the base; use more runs, or a quieter machine": (
            past & ~sure & _is_beyond_the_base(readings)
        ),
    }
    return [
        *(Rule(applies, "inconclusive", "undecided", why) for why, applies in doubts.items()),
        Rule(sure & worse, "regressed", "failed"),
        Rule(sure, "improved", "passed"),
        Rule(past | could_hide, "inconclusive", "passed", WITHIN_NOISE),
        Rule(np.ones_like(past), "unchanged", "passed"),
    ]


def _is_beyond_the_base(readings: Readings) -> Mask:
    """Far worse than all the base's runs but one, which may have been a freak."""
    worst = -np.sort(-readings.base.sample.costs, axis=1)[:, :2]
    excess = median(readings.new.sample.costs) - np.fmin.reduce(worst, axis=1)
    # The better the noise is known, the more it may excuse.
    return np.asarray(excess > LARGE * np.where(readings.base.runs < _MANY_RUNS, 2, 3))


def _is_past(readings: Readings, threshold: float) -> Mask:
    # Rounding must not push a change of exactly the threshold past it.
    return np.abs(readings.ratio - 1) > threshold + 1e-12


def _may_matter(readings: Readings, estimates: Estimates) -> Mask:
    is_undirected: Mask = readings.sign == 0
    return (estimates.change > 0) | is_undirected | (np.abs(estimates.change) > LARGE)
