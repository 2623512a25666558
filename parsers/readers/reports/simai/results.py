"""The step and layer times of simulated runs, as rows of `results`."""

from collections.abc import Mapping

import pyarrow as pa

from parsers.limits import Limits
from parsers.readers.reports.figures import total
from parsers.readers.reports.simai.workload import COMPONENTS, TOTAL, Run
from parsers.readers.reports.timings import benchmark_name, failure, timing
from parsers.results.rows import RowCollector

_UNUSABLE = "the report's time is missing, wrapped around or not a number"


def results(runs: Mapping[str, Run], limits: Limits) -> pa.Table | None:
    """A row for each step, and for each layer that takes any time. None if there is neither."""
    rows = RowCollector(limits)

    def add(name: str, time: float | None, parts: Mapping[str, float | None]) -> None:
        if time is None:
            rows.add(failure(name, _UNUSABLE))
        elif time:
            rows.add(timing(name, time), {f"{part}_us": value for part, value in parts.items()})

    for label, run in runs.items():
        # The runs of one file are different set-ups. A lone run's label is only its file's prefix,
        # which would start a new series each time it changed.
        which = label if len(runs) > 1 else None
        if TOTAL in (given := run.components):
            parts = {name: given[name] for name in COMPONENTS if name in given and name != TOTAL}
            add(benchmark_name("step", run=which), given[TOTAL], parts)
        for position, layer in enumerate(run.layers, 1):
            phases = layer.phases.values()
            parts = {
                "compute": total(phase.compute for phase in phases),
                "exposed": total(phase.exposed for phase in phases),
            }
            name = benchmark_name("layer", run=which, position=position, layer=layer.name)
            add(name, total(parts.values()), parts)
    return rows.table() if rows.count else None
