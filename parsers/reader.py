"""The interface between a format's module and the rest."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from parsers.charts import Chart
from parsers.names.split import Split
from parsers.source import Source


@dataclass(kw_only=True)
class Reading:
    """What a reader found.

    Attributes:
        rows: Measurements from a `RowCollector`; they become the `results` table.
        splits: One per row, from a format that spells out what the name grammars would find.
        keys_are_final: The splits' keys already tell benchmarks from their repetitions.
        tables: The format's own tables, which come before `results`.
        charts: How to draw those tables.
        contexts: One per run in the input; a row's `run` field is its index here.
        run_names: What to call each run in `source`, where the input names them.
    """

    rows: pa.Table | None = None
    splits: list[Split] | None = None
    keys_are_final: bool = False
    tables: dict[str, pa.Table] = field(default_factory=dict)
    charts: list[Chart] = field(default_factory=list)
    contexts: list[dict[str, Any]] = field(default_factory=list)
    run_names: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reader:
    """One input format.

    Attributes:
        recognises: A quick look at the content. It must stay cheap on a large foreign file.
        read: Raises `InputError` when the input turns out to hold nothing usable.
        shares_input: The format is lines in a log, which may hold other such formats too.
    """

    format: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Reading]
    shares_input: bool = False
