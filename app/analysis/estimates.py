"""Each benchmark's change, how sure it is, and the change of all of them together."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from app.analysis import noise, rowwise
from app.analysis.noise import ENOUGH_BENCHMARKS
from app.analysis.rowwise import Floats
from app.analysis.uncertainty import KNOWN_FREEDOM, Basis, Sample, uncertainty

SIGNIFICANCE = 0.05
_QUARTILE = 0.6745


class Overall(NamedTuple):
    """The variance of a shift that all benchmarks share by chance, if anything shows it.

    `freedom` is 0 where no runs show it, and it is only borrowed.
    """

    variance: float = np.nan
    freedom: float = 0.0

    @property
    def is_known(self) -> bool:
        return self.freedom >= KNOWN_FREEDOM

    def stands_out(self, changes: Floats) -> bool:
        """Tests the mean of `changes` against their spread, and against this noise."""
        size = len(changes)
        if size < 2 or np.isnan(self.variance):
            return False
        error = max(np.sqrt(changes.var(ddof=1) / size + self.variance), noise.LEAST_NOISE)
        freedom = min(self.freedom or np.inf, size - 1)
        return bool(2 * scipy.stats.t.sf(abs(changes.mean()) / error, freedom) < SIGNIFICANCE)


class Estimates(NamedTuple):
    """In cost. `low` and `high` bound a 95% interval, which is not corrected as `p_adjusted` is."""

    change: Floats
    error: Floats
    low: Floats
    high: Floats
    p_adjusted: Floats
    basis: NDArray[np.intp]
    overall: Overall
    warnings: list[str]


def estimate(base: Sample, new: Sample, change: Floats, threshold: float) -> Estimates:
    """Weigh each `change` in cost, which is NaN for a benchmark that is not to be judged."""
    judged = ~np.isnan(change)
    base, new = (
        side._replace(costs=np.where(judged[:, None], side.costs, np.nan)) for side in (base, new)
    )
    variance, basis, borrowed, warnings = uncertainty(base, new, change)
    error = np.where(basis > Basis.NOTHING, np.sqrt(variance.value), np.nan)
    overall = _overall(base, new, int(judged.sum()), borrowed)
    drift = _drift(change[judged], overall, threshold)

    freedom = np.maximum(np.floor(variance.freedom), 1)
    distinct, index = np.unique(freedom, return_inverse=True)
    margin = error * np.take(scipy.stats.t.isf(SIGNIFICANCE / 2, distinct), index)
    at_least, at_most = change - max(drift, 0), change - min(drift, 0)
    worse = _adjusted(at_least / error, freedom)
    better = _adjusted(-at_most / error, freedom)
    p_adjusted = np.minimum(2 * np.where(change > 0, worse, better), 1)
    low, high = at_least - margin, at_most + margin
    return Estimates(change, error, low, high, p_adjusted, basis, overall, warnings)


def _adjusted(scores: Floats, freedom: Floats) -> Floats:
    """Benjamini-Hochberg, in one direction: many improvements are no evidence of a regression."""
    p_values = np.asarray(scipy.stats.t.sf(scores, freedom))
    tested = ~np.isnan(p_values)
    if tested.any():
        p_values[tested] = scipy.stats.false_discovery_control(p_values[tested])
    return p_values


def _overall(base: Sample, new: Sample, benchmarks: int, borrowed: float) -> Overall:
    """From how far whole runs move together."""
    if benchmarks < 2:
        return Overall()
    squares, freedom, weight = 0.0, 0.0, 0.0
    for side in (base, new):
        runs = rowwise.count(side.costs)
        usual = np.median(runs[runs > 0], keepdims=True)
        shifts = rowwise.mean(side.residuals[runs > 1].T)
        if usual[0] > 1:
            squares += float(np.nanmean(shifts**2) * usual[0])
            freedom += float(usual[0] - 1)
        weight += float(noise.median_variance(np.floor(usual))[0])
    if benchmarks < ENOUGH_BENCHMARKS and freedom < KNOWN_FREEDOM:
        return Overall()
    # One run a side cannot show that. It is taken to be half the variance of one benchmark's.
    return Overall(weight * (squares / freedom if freedom else borrowed / 2), freedom)


def _drift(changes: Floats, overall: Overall, threshold: float) -> float:
    """The small shift that nearly all benchmarks share, which may be the machine's.

    A benchmark must stand out from it. A shift past the threshold is a finding, and no excuse.
    """
    if len(changes) < ENOUGH_BENCHMARKS:
        return 0.0
    most = float(np.log1p(threshold))
    lower, middle, upper = np.quantile(changes, [0.25, 0.5, 0.75])
    # A few great improvements must not make a slowdown of all the others look small.
    typical = np.clip(changes, lower, upper)
    if abs(typical.mean()) > most and overall.stands_out(typical):
        return 0.0
    reach = _QUARTILE * noise.spread_across(changes)
    shared = np.clip(middle, min(upper - reach, 0), max(lower + reach, 0))
    return float(np.clip(shared, -most, most))
