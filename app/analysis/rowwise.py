"""Statistics along the rows of a matrix with a row per benchmark, and NaN for no value."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def count(matrix: Floats) -> Floats:
    return np.asarray(np.sum(~np.isnan(matrix), axis=1), np.float64)


def anywhere(marks: Mask) -> Mask:
    return np.asarray(marks.any(axis=1))


def last(marks: Mask) -> NDArray[np.intp]:
    """The column of each row's last mark; the last column for a row without one."""
    return np.asarray(marks.shape[1] - 1 - np.argmax(marks[:, ::-1], axis=1))


def quotient(dividend: Floats, divisor: Floats) -> Floats:
    """NaN unless the divisor is above zero."""
    return dividend / np.where(divisor > 0, divisor, np.nan)


def mean(matrix: Floats) -> Floats:
    return quotient(np.nansum(matrix, axis=1), count(matrix))


def middle_pair(matrix: Floats) -> tuple[Floats, Floats]:
    """The two values that the median lies between."""
    ordered, size = np.sort(matrix, axis=1), count(matrix).astype(np.intp)
    rows = np.arange(len(matrix))
    return ordered[rows, np.maximum(size - 1, 0) // 2], ordered[rows, size // 2]


def median(matrix: Floats) -> Floats:
    """Many times faster than `numpy.nanmedian` on short rows, and silent about empty ones."""
    lower, upper = middle_pair(matrix)
    return lower / 2 + upper / 2


def logarithms(values: Floats) -> Floats:
    """NaN for zero and less."""
    return np.log(np.where(values > 0, values, np.nan))
