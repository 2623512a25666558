"""How much a benchmark varies when nothing changed. Variances are of logarithms."""

from typing import NamedTuple

import numpy as np
import scipy

from app.analysis import rowwise
from app.analysis.rowwise import Floats

# Fewer benchmarks than this say nothing about each other.
ENOUGH_BENCHMARKS = 8
# Equal values show that a timer or a printout is coarse, not that there is no noise.
LEAST_NOISE = 0.001
ASSUMED_NOISE = 0.02
# What the assumption counts for, in degrees of freedom: beside evidence, and in its place.
_ASSUMED_BESIDE, _ASSUMED_ALONE = 2.0, 10.0
# The median and the lower quartile of the distance between two standard normal values.
_MEDIAN_DISTANCE, _QUARTILE_DISTANCE = 0.9539, 0.4506
_MOST_PAIRED = 256


class Variance(NamedTuple):
    """An estimate per benchmark and its degrees of freedom, which are 0 where there is none."""

    value: Floats
    freedom: Floats


def pooled(squares: Floats, freedom: Floats) -> Variance:
    """The variance that sums of squares give, steadied by that of the other benchmarks.

    This is the moderated variance of Smyth (2004), except that it never falls below a benchmark's
    own: the few noisy benchmarks of a quiet suite are the ones that raise false alarms.
    """
    own = np.maximum(rowwise.quotient(squares, freedom), LEAST_NOISE**2)
    known = freedom > 0
    if known.sum() < ENOUGH_BENCHMARKS:
        usual, weight = ASSUMED_NOISE**2, _ASSUMED_BESIDE
    else:
        usual, weight = _usual_variance(own[known], freedom[known])
    moderated = (weight * usual + freedom * own) / (weight + freedom)
    return Variance(
        np.where(known, np.maximum(own, moderated), 0.0), np.where(known, freedom + weight, 0.0)
    )


def _usual_variance(variances: Floats, freedom: Floats) -> tuple[float, float]:
    """The variance that benchmarks share, and the degrees of freedom that it is worth."""
    halves, index = np.unique(freedom / 2, return_inverse=True)
    logs = np.log(variances) - (scipy.special.digamma(halves) - np.log(halves))[index]
    unexplained = logs.var(ddof=1) - scipy.special.polygamma(1, halves)[index].mean()
    # With few benchmarks, a likeness among them may be chance.
    weights = np.geomspace(len(logs) / 4, 0.1, 64)
    weight = np.interp(unexplained, scipy.special.polygamma(1, weights / 2), weights)
    usual = np.exp(logs.mean() + scipy.special.digamma(weight / 2) - np.log(weight / 2))
    return float(usual), float(weight)


def spread_across(changes: Floats) -> float:
    """A standard deviation that ignores the benchmarks that really changed, up to half of them.

    It is the Qn of Rousseeuw and Croux (1993), on evenly spaced ranks if there are many.
    """
    step = -(-len(changes) // _MOST_PAIRED)
    chosen = np.sort(changes)[step // 2 :: step] if len(changes) > 2 * _MOST_PAIRED else changes
    distances = scipy.spatial.distance.pdist(chosen[:, None], "cityblock")
    return float(np.quantile(distances, 0.25)) / _QUARTILE_DISTANCE


def between_two_runs(changes: Floats, sampling: Floats) -> tuple[float, float]:
    """One run's variance and its degrees of freedom, from one run a side of many benchmarks.

    It is the part of the spread of the `changes` that their `sampling` variances do not explain.
    """
    if len(changes) < ENOUGH_BENCHMARKS:
        return ASSUMED_NOISE**2, _ASSUMED_ALONE
    seen = max(spread_across(changes) ** 2 - float(np.median(sampling)), 0) / 2
    # Qn learns as much from 10 values as a standard deviation does from 7.
    freedom = 0.7 * (len(changes) - 1)
    total = freedom + _ASSUMED_BESIDE
    return (freedom * seen + _ASSUMED_BESIDE * ASSUMED_NOISE**2) / total, total


def between_neighbours(series: Floats) -> Floats:
    """Each row's standard deviation, from consecutive values, so that a step hardly moves it."""
    # One spike among five values is in two of the four distances.
    lower_middle, _ = rowwise.middle_pair(np.abs(np.diff(series, axis=1)))
    return lower_middle / _MEDIAN_DISTANCE


def median_variance(count: Floats) -> Floats:
    """The variance of the median of so many normal values, as a share of one value's."""
    size = np.maximum(count, 1)
    # Within 3% of the exact figures. An even count's median is a mean of two, and steadier.
    offset = np.where(size % 2, 0.5, np.where(size == 2, np.pi - 2, 1.4))
    return np.asarray(np.minimum(np.pi / 2 / (size + offset), 1.0))
