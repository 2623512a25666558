"""Where one series changes its level."""

import numpy as np
import scipy

from app.analysis.noise import LEAST_NOISE, between_neighbours
from app.analysis.rowwise import Floats

FEWEST_RUNS = 6
_SHORTEST_LEVEL, _SPIKE_WINDOW, _SPIKE_REACH = 2, 5, 4
_SIGNIFICANCE = 0.01


def find_steps(values: Floats, threshold: float) -> list[int]:
    """The position of the first value of each new level, in `FEWEST_RUNS` or more positive values.

    A step is past the `threshold` and stands out from the noise. One or two odd runs are none.
    """
    # Importing it loads most of SciPy, which only this function needs.
    from ruptures import KernelCPD  # type: ignore[import-untyped]

    logs = np.log(values)
    noise = max(float(between_neighbours(logs[None])[0]), LEAST_NOISE)
    smooth = scipy.ndimage.median_filter(logs, _SPIKE_WINDOW, mode="mirror")
    logs = np.where(np.abs(logs - smooth) > _SPIKE_REACH * noise, smooth, logs)
    search = KernelCPD("linear", _SHORTEST_LEVEL).fit((logs - logs.mean()) / noise)
    steps = [int(end) for end in search.predict(pen=3 * np.log(len(logs)))[:-1]]
    while steps:
        doubts = _doubts(logs, values, steps, threshold)
        if doubts.max() < _SIGNIFICANCE:
            break
        del steps[int(doubts.argmax())]
    return steps


def levels(values: Floats, steps: list[int]) -> Floats:
    """The median of each stretch between steps."""
    return np.array([np.median(stretch) for stretch in np.split(values, steps)])


def _doubts(logs: Floats, values: Floats, steps: list[int], threshold: float) -> Floats:
    """Each step's p-value, corrected for the choice of its place, plus 1 if it is too small."""
    sizes = np.diff([0, *steps, len(logs)])
    means = np.add.reduceat(logs, [0, *steps]) / sizes
    freedom = len(logs) - len(sizes)
    variance = max(np.sum((logs - np.repeat(means, sizes)) ** 2) / freedom, LEAST_NOISE**2)
    scores = np.abs(np.diff(means)) / np.sqrt(variance * (1 / sizes[:-1] + 1 / sizes[1:]))
    medians = levels(values, steps)
    is_small = np.abs(medians[1:] / medians[:-1] - 1) <= threshold
    return np.asarray(2 * scipy.special.stdtr(freedom, -scores) * len(logs) + is_small)
