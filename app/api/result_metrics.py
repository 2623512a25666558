"""The latest results as Prometheus gauges. They come from the store, so all processes agree."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from prometheus_client.metrics_core import GaugeMetricFamily

from app.store.history_columns import with_empty_columns
from app.store.latest import Latest
from app.tables.cells import as_text
from parsers.results.columns import RANDOM_NUMBER_COLUMNS

# Neither commit nor run id: each new value would start every series anew.
_RUN_LABELS = ("project", "suite", "machine", "branch", "settings")
_LABELS = (*_RUN_LABELS, "source", "benchmark", *RANDOM_NUMBER_COLUMNS)


class _Gauge(NamedTuple):
    name: str
    column: str
    divisor: float
    text: str
    labels: tuple[str, ...] = _LABELS


_MEDIANS = (
    _Gauge("bytes_per_second", "bytes_per_second", 1, "throughput"),
    _Gauge("items_per_second", "items_per_second", 1, "rate of items"),
    # A time covers `trials` calls, so another count must start another series.
    _Gauge("real_time_seconds", "real_time_ns", 1e9, "real time", (*_LABELS, "trials")),
    _Gauge("cpu_time_seconds", "cpu_time_ns", 1e9, "CPU time", (*_LABELS, "trials")),
)


def result_gauges(latest: Latest) -> Iterator[GaugeMetricFamily]:
    """Without timestamps, since Prometheus drops old ones. A missing value has no sample."""
    rows = with_empty_columns(latest.rows, _LABELS)
    texts = {name: as_text(rows[name]).fill_null("").to_pylist() for name in (*_LABELS, "trials")}

    def family(
        name: str, text: str, labels: tuple[str, ...], values: list[float]
    ) -> GaugeMetricFamily:
        gauge = GaugeMetricFamily(f"benchtable_benchmark_{name}", text)
        for row, value in enumerate(values):
            if math.isfinite(value):
                filled = {label: texts[label][row] for label in labels if texts[label][row]}
                gauge.add_sample(gauge.name, filled, value)
        return gauge

    for each in _MEDIANS:
        cells = rows[each.column].to_pylist()
        values = [math.nan if cell is None else cell / each.divisor for cell in cells]
        yield family(each.name, f"The median {each.text} in the latest run.", each.labels, values)
    failed = [float(status == "error") for status in rows["status"].to_pylist()]
    yield family("failed", "1 if the benchmark failed in the latest run.", _LABELS, failed)
    yield _run_times(latest)
    yield GaugeMetricFamily(
        "benchtable_benchmarks_left_out", "Benchmarks that are past `limit`.", latest.left_out
    )


def _run_times(latest: Latest) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(
        "benchtable_run_timestamp_seconds", "The time of the latest run.", labels=_RUN_LABELS
    )
    # A log may hold several program runs with the same settings.
    times = {tuple(getattr(p, name) or "" for name in _RUN_LABELS): p.time for p in latest.parts}
    for labels, time in times.items():
        gauge.add_metric(labels, time.timestamp())
    return gauge
