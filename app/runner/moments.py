"""Checks a buffer's mean and variance against its distribution.

This catches the wrong law, wrong parameters and garbage. It is no test of a generator's quality.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.runner.cases import Case
from app.runner.distributions import CUSTOM_FIRST_OUTCOME, CUSTOM_WEIGHTS
from app.runner.errors import BenchmarkError

STANDARD_ERRORS = 7
# The vendors approximate (half precision, a normal law for large lambda), and a large buffer
# would resolve that. In units of the deviation, and of the variance.
APPROXIMATION = 0.01
CHUNK = 2**16


@dataclass(frozen=True)
class Moments:
    mean: float
    variance: float
    kurtosis: float


def check_moments(case: Case, values: NDArray[Any], dimensions: int = 1) -> None:
    """Raise `BenchmarkError` unless `values` could be a sample of the case's distribution."""
    expected = _expected(case)
    logarithm = case.distribution.law == "log-normal"
    shift = square = 0.0
    for start in range(0, len(values), CHUNK):
        with np.errstate(all="ignore"):
            chunk = values[start : start + CHUNK].astype(np.float64)
            # A log-normal's own moments converge too slowly to test.
            chunk = (np.log(chunk) if logarithm else chunk) - expected.mean
            shift += float(chunk.sum()) / len(values)
            square += float(np.square(chunk).sum()) / len(values)

    # A quasi-random sequence's dimensions are far from independent in their first points.
    draws = len(values) // dimensions
    error = STANDARD_ERRORS / math.sqrt(draws)
    # In a small sample, or of a rare event, one draw moves more than the normal law allows.
    step = max(math.sqrt(expected.variance), 1.0 if case.distribution.law == "poisson" else 0.0)
    allowed_shift = math.sqrt(expected.variance) * (error + APPROXIMATION) + step * error**2
    allowed_square = (
        expected.variance * (error * math.sqrt(expected.kurtosis - 1) + APPROXIMATION)
        + (step * error) ** 2
    )
    # Written so that NaN fails.
    if not (abs(shift) <= allowed_shift and abs(square - expected.variance) <= allowed_square):
        raise BenchmarkError(
            f"the {'logarithms' if logarithm else 'values'} have mean {expected.mean + shift:.6g} "
            f"and variance {square - shift * shift:.6g}, "
            f"expected {expected.mean:.6g} and {expected.variance:.6g}"
        )


def _expected(case: Case) -> Moments:
    if case.lambda_ is not None:
        return Moments(case.lambda_, case.lambda_, 3 + 1 / case.lambda_)
    match case.distribution.law:
        case "bits":
            outcomes = 256.0 ** np.dtype(case.distribution.dtype).itemsize
            return Moments((outcomes - 1) / 2, (outcomes**2 - 1) / 12, 1.8)
        case "uniform":
            return Moments(1 / 2, 1 / 12, 1.8)
        case "custom":
            sample = CUSTOM_FIRST_OUTCOME + np.repeat(range(len(CUSTOM_WEIGHTS)), CUSTOM_WEIGHTS)
            mean, variance = float(sample.mean()), float(sample.var())
            return Moments(mean, variance, float(np.mean((sample - mean) ** 4)) / variance**2)
        case _:
            return Moments(0, 1, 3)
