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
    """The mean change in cost, whether it stands out from the noise, and whether that is known."""

    change: float = 0.0
    is_significant: bool = False
    is_noise_known: bool = False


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
    overall = _overall(base, new, change[judged], borrowed)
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


def _overall(base: Sample, new: Sample, changes: Floats, borrowed: float) -> Overall:
    """Tests the mean change against its spread, and against how far whole runs move together."""
    if len(changes) < ENOUGH_BENCHMARKS:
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
    # One run a side cannot show that. It is taken to be half the variance of one benchmark's.
    together = squares / freedom if freedom else borrowed / 2
    variance = changes.var(ddof=1) / len(changes) + weight * together
    error = max(np.sqrt(variance), noise.LEAST_NOISE)
    p_value = 2 * scipy.stats.t.sf(abs(changes.mean()) / error, freedom or len(changes) - 1)
    return Overall(float(changes.mean()), bool(p_value < SIGNIFICANCE), freedom >= KNOWN_FREEDOM)


def _drift(changes: Floats, overall: Overall, threshold: float) -> float:
    """The small shift that nearly all benchmarks share, which may be the machine's.

    A benchmark must stand out from it. A shift past the threshold is a finding, and no excuse.
    """
    most = float(np.log1p(threshold))
    if len(changes) < ENOUGH_BENCHMARKS or (overall.is_significant and abs(overall.change) > most):
        return 0.0
    lower, middle, upper = np.quantile(changes, [0.25, 0.5, 0.75])
    reach = _QUARTILE * noise.spread_across(changes)
    shared = np.clip(middle, min(upper - reach, 0), max(lower + reach, 0))
    return float(np.clip(shared, -most, most))
