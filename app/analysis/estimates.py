"""Each benchmark's change, how sure it is, and the change of all of them together."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from app.analysis import noise, rowwise
from app.analysis.noise import ENOUGH_BENCHMARKS, Variance
from app.analysis.rowwise import Floats

SIGNIFICANCE = 0.05
# From so many degrees of freedom between runs, a benchmark's own noise counts as known.
_KNOWN_FREEDOM = 4
# Changes that spread more widely are real differences, as between two libraries. Without
# repetitions, the noise within a run is part of the spread.
_MOST_NOISE, _MOST_NOISE_UNREPEATED = 0.05, 0.10
_QUARTILE = 0.6745


class Basis(IntEnum):
    """What is known of the noise between runs, from least to most."""

    NOTHING = 0
    ASSUMED = 1
    BORROWED = 2
    OWN = 3


class Sample(NamedTuple):
    """One side, with a row per benchmark and a column per run.

    A cost is the logarithm of a run's median, signed so that higher is worse. `spreads` and
    `counts` describe the repetitions behind it.
    """

    costs: Floats
    spreads: Floats
    counts: Floats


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
    warnings: list[str] = []
    variance, basis = _variance(base, new, change, warnings)
    error = np.where(basis > Basis.NOTHING, np.sqrt(variance.value), np.nan)
    overall = _overall(base, new, change[judged])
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


def _variance(
    base: Sample, new: Sample, change: Floats, warnings: list[str]
) -> tuple[Variance, NDArray[np.intp]]:
    """Of each change: the noise between runs, plus what repetitions leave in a run's median."""
    sides = (base, new)
    runs = [rowwise.count(side.costs) for side in sides]
    weights = [noise.median_variance(count) for count in runs]
    within = _within_runs(base, new)
    sampling = [within.value * _share_left(side) for side in sides]

    freedoms = [np.maximum(count - 1, 0) for count in runs]
    own_freedom = freedoms[0] + freedoms[1]
    squares = [np.nansum(_residuals(side) ** 2, axis=1) for side in sides]
    own = noise.pooled(squares[0] + squares[1], own_freedom)
    explained = rowwise.quotient(freedoms[0] * sampling[0] + freedoms[1] * sampling[1], own_freedom)
    between = np.maximum(own.value - explained, 0)
    freedom = own.freedom

    alone = ~np.isnan(change) & (own_freedom == 0)
    if alone.any():
        is_repeated = bool(np.median(within.freedom[alone]) > 0)
        most = _MOST_NOISE if is_repeated else _MOST_NOISE_UNREPEATED
        shared, worth = noise.between_two_runs(change[alone], (sampling[0] + sampling[1])[alone])
        if shared > most**2:
            warnings.append(
                "the changes differ too widely to be noise alone, so the noise between runs is "
                f"taken to be {most:.0%}; several runs a side would measure it"
            )
        between[alone] = min(shared, most**2)
        parts = (2 * between, worth), (sampling[0] + sampling[1], within.freedom)
        freedom = np.where(alone, _combined_freedom(*parts), freedom)

    value = weights[0] * (between + sampling[0]) + weights[1] * (between + sampling[1])
    peers = np.where(alone, alone.sum(), np.sum(own_freedom > 0))
    basis = np.select(
        [
            np.isnan(change),
            own_freedom >= _KNOWN_FREEDOM,
            peers >= ENOUGH_BENCHMARKS,
            own_freedom + within.freedom > 0,
        ],
        [Basis.NOTHING, Basis.OWN, Basis.BORROWED, Basis.ASSUMED],
        Basis.NOTHING,
    )
    return Variance(value, freedom), basis


def _within_runs(base: Sample, new: Sample) -> Variance:
    costs, spreads, counts = (np.hstack(pair) for pair in zip(base, new, strict=True))
    freedom = np.where(np.isnan(costs + spreads), 0, counts - 1)
    return noise.pooled(np.nansum(freedom * spreads**2, axis=1), freedom.sum(axis=1))


def _share_left(side: Sample) -> Floats:
    shares = np.where(np.isnan(side.costs), np.nan, noise.median_variance(side.counts))
    return rowwise.mean(shares)


def _residuals(side: Sample) -> Floats:
    return side.costs - rowwise.mean(side.costs)[:, None]


def _combined_freedom(*parts: tuple[Floats, Floats | float]) -> Floats:
    """The Welch-Satterthwaite degrees of freedom of a sum of variances."""
    total = np.sum([value for value, _ in parts], axis=0)
    doubt = np.sum([value**2 / np.maximum(freedom, 1) for value, freedom in parts], axis=0)
    return rowwise.quotient(total**2, doubt)


def _overall(base: Sample, new: Sample, changes: Floats) -> Overall:
    """Tests the mean change against its spread, and against how far whole runs move together."""
    if len(changes) < ENOUGH_BENCHMARKS:
        return Overall()
    squares, freedom, weight = 0.0, 0.0, 0.0
    for side in (base, new):
        runs = rowwise.count(side.costs)
        usual = np.median(runs[runs > 0], keepdims=True)
        shifts = rowwise.mean(_residuals(side)[runs > 1].T)
        if usual[0] > 1:
            squares += float(np.nanmean(shifts**2) * usual[0])
            freedom += float(usual[0] - 1)
        weight += float(noise.median_variance(np.floor(usual))[0])
    variance = changes.var(ddof=1) / len(changes) + weight * squares / max(freedom, 1)
    error = max(np.sqrt(variance), noise.LEAST_NOISE)
    p_value = 2 * scipy.stats.t.sf(abs(changes.mean()) / error, freedom or len(changes) - 1)
    return Overall(float(changes.mean()), bool(p_value < SIGNIFICANCE), freedom >= _KNOWN_FREEDOM)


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
