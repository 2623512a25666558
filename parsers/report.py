"""What one input says."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from parsers.charts import Chart


@dataclass(frozen=True, kw_only=True)
class Report:
    """The tables of one input, with what is known about them.

    Attributes:
        format: The reader's name, such as `google-benchmark-json`; several are joined by `+`.
        context: The machine and the settings, under Google Benchmark's keys where it has one.
        tables: Arrow-backed frames by name. The first is the default.
        warnings: What a reader of the tables should know, one sentence each.
        sources: The context of each value of the `source` column, when there are several runs.
        charts: How to draw the tables that the format has besides `results`.
    """

    format: str
    context: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    warnings: list[str]
    sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    charts: list[Chart] = field(default_factory=list)
