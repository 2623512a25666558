"""A chart declared as data, so that a dashboard can draw it without knowing the format."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Chart:
    """How to draw one table of a report.

    Each column in `y` is a series over `x`. With `split_by`, there is a series for each value of
    that column (and each column in `y`). Rows are drawn in the table's order, and the table holds
    at most one row for each pair of `x` and `split_by` values. Empty cells are gaps, not zeros.
    """

    title: str
    table: str
    kind: Literal["bars", "stacked-bars", "lines"]
    x: str
    y: tuple[str, ...]
    x_title: str
    y_title: str
    """Names the unit, which all columns in `y` share."""
    split_by: str | None = None
