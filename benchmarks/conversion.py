"""The HTTP round trip of a conversion against the pandas script that it replaces."""

import json
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from time import perf_counter, sleep
from urllib.parse import urlsplit

import pandas as pd

from benchmarks.inputs import rocrand_json
from benchmarks.service import Service, running_service
from benchmarks.targets import Targets, median_seconds

_NAME = (
    r"device_generate<(?P<engine>\w+),(?P<mode>\w+),(?P<distribution>[\w-]+)"
    r"(?:\(lambda=(?P<lambda>[\d.]+)\))?>"
)
_AT_ONCE = 6


def script(data: bytes) -> str:
    """The baseline: what people write today."""
    frame = pd.DataFrame(json.loads(data)["benchmarks"])
    frame = frame["name"].str.extract(_NAME).join(frame)
    frame["throughput_gigabytes_per_second"] = frame["bytes_per_second"] / 1e9
    return frame.to_csv(index=False)


def round_trip(service: Service, data: bytes, rows: int) -> None:
    """Connect, send the file, and read the whole CSV."""
    connection = HTTPConnection(urlsplit(service.url).netloc)
    connection.request("POST", "/api/v1/convert", data)
    answer = connection.getresponse().read()
    connection.close()
    if answer.count(b"\n") != rows + 1:
        raise RuntimeError(f"expected {rows} rows, got {answer[:300]!r}")


def speed(targets: Targets, service: Service) -> None:
    def trip(rows: int, *, distinct: bool = False) -> Callable[[], None]:
        return partial(round_trip, service, rocrand_json(rows, distinct=distinct), rows)

    usual = median_seconds({"script": partial(script, rocrand_json(350)), "http": trip(350)}, 100)
    large = median_seconds(
        {
            "script": partial(script, rocrand_json(100_000)),
            "http": trip(100_000),
            "tenth": trip(10_000),
            "distinct": trip(100_000, distinct=True),
            "distinct tenth": trip(10_000, distinct=True),
        },
        7,
    )
    for rows, seconds in (("350", usual), ("100,000", large)):
        print(f"{rows} rows: script {seconds['script']:.4f} s, HTTP {seconds['http']:.4f} s")
    targets.at_least("100,000 rows, script over HTTP", large["script"] / large["http"], 3)
    targets.at_most("350 rows, HTTP over script", usual["http"] / usual["script"], 1.5)
    targets.at_most("100,000 rows over 10,000", large["http"] / large["tenth"], 12)
    targets.at_most("the same, all names distinct", large["distinct"] / large["distinct tenth"], 12)


def memory(targets: Targets, *, distinct: bool) -> None:
    data, small = rocrand_json(100_000, distinct=distinct), rocrand_json(350)
    names = "distinct names" if distinct else "350 names"
    with running_service() as service, ThreadPoolExecutor(_AT_ONCE) as clients:
        round_trip(service, small, 350)
        idle = service.memory_bytes("VmRSS")
        round_trip(service, data, 100_000)
        peak = service.memory_bytes("VmHWM")
        targets.at_most(f"peak memory over idle, in inputs ({names})", (peak - idle) / len(data), 6)

        started = perf_counter()
        uploads = [clients.submit(round_trip, service, data, 100_000) for _ in range(_AT_ONCE)]
        waits = []
        while not all(upload.done() for upload in uploads):
            sent = perf_counter()
            round_trip(service, small, 350)
            waits.append(perf_counter() - sent)
            sleep(0.05)
        each = (perf_counter() - started) / _AT_ONCE
        for upload in uploads:
            upload.result()
        peak = service.memory_bytes("VmHWM")
        targets.at_most(f"the same with {_AT_ONCE} uploads at once", (peak - idle) / len(data), 6)
        median_wait = sorted(waits)[len(waits) // 2]
        targets.at_most("a usual file meanwhile, over one large upload", median_wait / each, 0.5)


def main() -> int:
    targets = Targets()
    with running_service() as service:
        speed(targets, service)
    memory(targets, distinct=False)
    memory(targets, distinct=True)
    return targets.exit_status


if __name__ == "__main__":
    sys.exit(main())
