"""How far each benchmark's change may be from the truth, from whatever shows its noise."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.analysis import noise, rowwise
from app.analysis.noise import ENOUGH_BENCHMARKS, Variance
from app.analysis.rowwise import Floats

# From so many degrees of freedom between runs, their noise counts as known.
KNOWN_FREEDOM = 4
# Runs differ by a few times as much as repetitions do. Where repetitions are steady, changes that
# spread more widely than this are real differences, as between two libraries.
_USUAL_LIMIT, _TIMES_WITHIN = 0.05, 5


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

    @property
    def residuals(self) -> Floats:
        return self.costs - rowwise.mean(self.costs)[:, None]


class Uncertainty(NamedTuple):
    """`borrowed` is the variance between runs of the benchmarks with one run a side, if any."""

    variance: Variance
    basis: NDArray[np.intp]
    borrowed: float
    warnings: list[str]


def uncertainty(base: Sample, new: Sample, change: Floats) -> Uncertainty:
    """Of each change: the noise between runs, plus what repetitions leave in a run's median."""
    sides = (base, new)
    runs = [rowwise.count(side.costs) for side in sides]
    weights = [noise.median_variance(count) for count in runs]
    within = _within_runs(base, new)
    sampling = [within.value * _share_left(side) for side in sides]

    freedoms = [np.maximum(count - 1, 0) for count in runs]
    own_freedom = freedoms[0] + freedoms[1]
    squares = [np.nansum(side.residuals**2, axis=1) for side in sides]
    own = noise.pooled(squares[0] + squares[1], own_freedom)
    explained = rowwise.quotient(freedoms[0] * sampling[0] + freedoms[1] * sampling[1], own_freedom)
    between = np.maximum(own.value - explained, 0)
    freedom = own.freedom

    alone = ~np.isnan(change) & (own_freedom == 0)
    borrowed, warnings = 0.0, list[str]()
    if alone.any():
        both = sampling[0] + sampling[1]
        seen, worth = noise.between_two_runs(change[alone], both[alone])
        borrowed = _credible(seen, Variance(*(each[alone] for each in within)), warnings)
        between[alone] = borrowed
        combined = _combined_freedom((2 * between, worth), (both, within.freedom))
        freedom = np.where(alone, combined, freedom)

    value = weights[0] * (between + sampling[0]) + weights[1] * (between + sampling[1])
    peers = np.where(alone, alone.sum(), np.sum(own_freedom > 0))
    basis = np.select(
        [
            np.isnan(change),
            own_freedom >= KNOWN_FREEDOM,
            peers >= ENOUGH_BENCHMARKS,
            own_freedom + within.freedom > 0,
        ],
        [Basis.NOTHING, Basis.OWN, Basis.BORROWED, Basis.ASSUMED],
        Basis.NOTHING,
    )
    return Uncertainty(Variance(value, freedom), basis, borrowed, warnings)


def _credible(between: float, within: Variance, warnings: list[str]) -> float:
    """As much of the variance `between` runs as the repetitions, if any, make believable."""
    most = max(_USUAL_LIMIT**2, _TIMES_WITHIN**2 * float(np.median(within.value)))
    if np.median(within.freedom) > 0 and between > most:
        warnings.append(
            "the changes differ far more than the repetitions do, so they are taken to be real, "
            f"with {most**0.5:.0%} of noise between runs; 3 or more runs a side would measure it"
        )
        return most
    if between > _USUAL_LIMIT**2:
        warnings.append(
            f"the changes differ so widely that the noise between runs may be {between**0.5:.0%}; "
            "3 or more runs a side would tell it from real differences"
        )
    return between


def _within_runs(base: Sample, new: Sample) -> Variance:
    costs, spreads, counts = (np.hstack(pair) for pair in zip(base, new, strict=True))
    freedom = np.where(np.isnan(costs + spreads), 0, counts - 1)
    return noise.pooled(np.nansum(freedom * spreads**2, axis=1), freedom.sum(axis=1))


def _share_left(side: Sample) -> Floats:
    shares = np.where(np.isnan(side.costs), np.nan, noise.median_variance(side.counts))
    return rowwise.mean(shares)


def _combined_freedom(*parts: tuple[Floats, Floats | float]) -> Floats:
    """The Welch-Satterthwaite degrees of freedom of a sum of variances."""
    total = np.sum([value for value, _ in parts], axis=0)
    doubt = np.sum([value**2 / np.maximum(freedom, 1) for value, freedom in parts], axis=0)
    return rowwise.quotient(total**2, doubt)
