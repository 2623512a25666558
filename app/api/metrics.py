"""`/metrics`, for Prometheus."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, FastAPI, Query, Response
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from app.api.parameters import refuse_unknown_parameters
from app.api.problems import PROBLEM_RESPONSES
from app.api.request_metrics import CountRequests, RequestMetrics
from app.api.result_metrics import result_gauges
from app.api.storage import CurrentStore, Filters
from app.store.errors import UnavailableError
from app.store.latest import Latest, latest_results


class _Scrape(Collector):
    def __init__(self, requests: RequestMetrics, latest: Latest | None) -> None:
        self._requests, self._latest = requests, latest

    def collect(self) -> Iterator[Metric]:
        is_up = self._latest is not None
        yield GaugeMetricFamily("benchtable_database_up", "1 if the database answers.", is_up)
        if self._latest:
            yield from result_gauges(self._latest)
        yield from self._requests.collector.collect()


def add_metrics(app: FastAPI) -> None:
    """Serve `/metrics`, and count every request."""
    requests = RequestMetrics()
    app.add_middleware(CountRequests, metrics=requests)

    @app.get(
        "/metrics",
        tags=["service"],
        summary="Give the latest results and request counts to Prometheus",
        response_class=Response,
        responses={200: {"content": {CONTENT_TYPE_PLAIN_0_0_4: {}}}, **PROBLEM_RESPONSES},
        dependencies=[Depends(refuse_unknown_parameters), Depends(HTTPBearer(auto_error=False))],
    )
    def metrics(
        chosen: Filters,
        store: CurrentStore,
        limit: Annotated[int, Query(ge=0, le=100_000, description="Benchmarks at most.")] = 5000,
    ) -> Response:
        """Without `branch`, of the runs on `main`, on `master` and on no branch."""
        try:
            latest = latest_results(store, chosen, limit)
        except UnavailableError:
            latest = None  # The request counts matter most while the database is down.
        text = generate_latest(_Scrape(requests, latest))
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)
