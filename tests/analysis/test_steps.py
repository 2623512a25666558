import numpy as np
import pytest

from app.analysis.steps import find_steps
from benchmarks.simulated_runs import step_rates
from tests.analysis.runs import needs_ruptures

pytestmark = needs_ruptures


def series(*levels, noise=0.01):
    """Pairs of a value and how many runs it lasts."""
    values = np.concatenate([np.full(runs, value, float) for value, runs in levels])
    return values * np.random.default_rng(0).lognormal(0, noise, len(values))


def test_a_step_is_located_and_none_is_invented():
    located, invented = step_rates(200)
    assert located >= 0.95
    assert invented <= 0.01


def test_a_noisy_series_shows_no_steps():
    assert step_rates(100, noise=0.08)[1] <= 0.02


@pytest.mark.parametrize(
    ("levels", "steps"),
    [
        ([(1, 20), (1.2, 10), (1, 20)], [20, 30]),
        ([(1, 20), (3, 1), (1, 20), (2, 2), (1, 9)], []),
        ([(1, 20), (1.3, 1)], []),
        ([(1, 20), (1.3, 2)], [20]),
        ([(1, 30), (1.03, 30)], []),
        ([(1, 3), (0.5, 3)], [3]),
        ([(7, 10)], []),
    ],
)
@pytest.mark.parametrize("noise", [0, 0.01])
def test_lasting_changes_past_the_threshold_are_steps(levels, steps, noise):
    assert find_steps(series(*levels, noise=noise), 0.05) == steps
