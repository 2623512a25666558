"""`/metrics`, for Prometheus."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from app.api.request_metrics import RequestMetrics
from app.api.result_metrics import result_gauges
from app.api.storage import CurrentStore, Filters
from app.store.errors import UnavailableError
from app.store.latest import Latest, latest_results

router = APIRouter(tags=["service"])


class _Scrape(Collector):
    def __init__(self, requests: RequestMetrics, latest: Latest | None) -> None:
        self._requests, self._latest = requests, latest

    def collect(self) -> Iterator[Metric]:
        is_up = self._latest is not None
        yield GaugeMetricFamily("benchtable_database_up", "1 if the database answers.", is_up)
        if self._latest:
            yield from result_gauges(self._latest)
        yield from self._requests.collector.collect()


@router.get(
    "/metrics",
    summary="Give the latest results and request counts to Prometheus",
    response_class=Response,
    responses={200: {"content": {CONTENT_TYPE_PLAIN_0_0_4: {}}}},
)
def metrics(
    request: Request,
    chosen: Filters,
    store: CurrentStore,
    limit: Annotated[int, Query(ge=0, le=100_000, description="Benchmarks at most.")] = 5000,
) -> Response:
    """Without `branch`, of the runs on `main`, on `master` and on no branch."""
    try:
        latest = latest_results(store, chosen, limit)
    except UnavailableError:
        latest = None  # The request counts matter most while the database is down.
    text = generate_latest(_Scrape(request.app.state.request_metrics, latest))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)
