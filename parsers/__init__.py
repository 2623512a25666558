"""Benchmark output in, tables out. Only the names in `__all__` are public."""

from parsers.charts import Chart
from parsers.errors import InputError, LimitError
from parsers.limits import Limits
from parsers.pipeline import read
from parsers.report import Report

__all__ = ["Chart", "InputError", "LimitError", "Limits", "Report", "read"]
