"""Finds the runs that do not show a series' usual level."""

import numpy as np

from app.analysis import rowwise
from app.analysis.noise import LEAST_NOISE, between_neighbours
from app.analysis.rowwise import Floats, Mask

ENOUGH_RUNS = 5
_RUNS_PER_EXCURSION = 10
_RUNS_TO_SETTLE = 3


def stray_runs(costs: Floats, *, in_time_order: bool) -> Mask:
    """The values far from their row's level, unless the row strays so often that this is its noise.

    `costs` are logarithms, and higher is worse. `in_time_order`, consecutive strays count as one
    excursion, so that a slowdown that was merged a few runs ago does not pass for noise, and an
    improvement that has held for the last few runs becomes the level.
    """
    strays = np.zeros(costs.shape, np.bool_)
    rows = np.flatnonzero(rowwise.count(costs) >= ENOUGH_RUNS)
    if not len(rows):
        return strays
    # Gaps go to the left, so that neighbours are consecutive values and the latest are last.
    order = np.argsort(~np.isnan(costs[rows]), axis=1, kind="stable")
    series = np.take_along_axis(costs[rows], order, axis=1)
    size = rowwise.count(series)
    noise = between_neighbours(series)
    # The fewer the runs, the less sure the noise, and the farther a value must be.
    reach = np.maximum(noise, max(np.median(noise), LEAST_NOISE)) * (4 + 40 / size)
    level, _ = rowwise.middle_pair(series)
    if in_time_order:
        latest = series[:, -_RUNS_TO_SETTLE:]
        settled = rowwise.median(latest)
        improved = (settled < level - reach) & (np.ptp(latest, axis=1) < reach)
        level = np.where(improved, settled, level)
    far = np.abs(series - level[:, None]) > reach[:, None]
    excursions = far.sum(axis=1)
    if in_time_order:
        far = _with_fringes(far, np.abs(series - level[:, None]) > reach[:, None] / 2)
        excursions = far[:, 0] + np.sum(far[:, 1:] & ~far[:, :-1], axis=1)
    rare = excursions <= np.maximum(size // _RUNS_PER_EXCURSION, 1)
    strays[rows[:, None], order] = far & rare[:, None]
    return strays


def _with_fringes(far: Mask, aside: Mask) -> Mask:
    """Every stretch of `aside` that holds a `far` value: noise must not cut a step into pieces."""
    starts = aside & ~np.pad(aside, ((0, 0), (1, 0)))[:, :-1]
    stretch = np.cumsum(starts).reshape(aside.shape)
    return aside & np.isin(stretch, stretch[far])
