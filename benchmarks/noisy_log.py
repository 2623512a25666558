"""Reports in a log that is mostly noise are read in linear time, and cost other formats little."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import perf_counter
from unittest.mock import patch

import parsers
from benchmarks.inputs import rocrand_json
from benchmarks.targets import Targets, median_seconds
from parsers.readers import reports
from parsers.registry import READERS
from parsers.source import Source

_MEGABYTE = 10**6
_PREFIX = "[INFO] {}(4321,7f3a1c2b,python):2024-03-01-10:15:01.120.000 [src/op.cc:75] Run] "
_USUAL_NOISE = (
    _PREFIX.format("DEVICE") + "Allocated 4096 bytes for node Default/network/Conv2D-op12\n"
    "2024-03-01 10:15:01.4: I clusters.cc:475] NONCONTRACTION: SAMECLUSTER: a<Add> -> b<Relu>\n"
    "ring of node 0, id: 0 dimension: local total nodes in ring: 8 index in ring: 0\n"
    "epoch: 3 step: 1875, loss is 0.0213\n"
)
# Every line holds words that some reader looks for, and none is part of a report.
_NEAR_MISSES = (
    _PREFIX.format("PARALLEL") + "Now leaving step parallel, used time: 31 us\n"
    "2024-03-01 10:15:01.4: I clusters.cc:475] NONCONTRACTION: DEADNESS: a<Add> -> b<Relu>\n"
    "worker[3] finished, and the last value of have_sent: was not recorded by this process\n"
)
# Each with the larger log's megabytes.
_NOISES = {
    "usual noise": (_USUAL_NOISE, 100),
    "near misses": (_NEAR_MISSES, 20),
    "near misses with no line breaks": (_NEAR_MISSES.replace("\n", " "), 20),
}
_LAUNCHES = 100
_REPORTS = (
    "\nSimAI begin run Analytical\n"
    "id: mlp ,Total cycles spent on fwd pass compute: 556\n"
    "NGTF_SUMMARY: Number of nodes in the graph: 19\n"
    "preprocess_batch: 1; batch_queue: 0; push_start_time: 2024-03-01-10:15:01.120.000; "
    "push_end_time: 2024-03-01-10:15:01.130.000.\n"
) + (_PREFIX.format("KERNEL") + "SubscalarCPUKernel, used time: 412 us\n") * _LAUNCHES


def noisy_log(noise: str, megabytes: int) -> bytes:
    """All four reports at the end of each megabyte, so that they grow with the noise."""
    filler = noise * ((_MEGABYTE - len(_REPORTS)) // len(noise))
    return (filler + _REPORTS).encode() * megabytes


def read_log(data: bytes, megabytes: int) -> None:
    tables = parsers.read(data).tables
    found = [len(tables[name]) for name in ("layers", "graphs", "pushes", "launches")]
    if found != [3 * megabytes, megabytes, 1, _LAUNCHES * megabytes]:
        raise RuntimeError(f"wrong numbers of rows from {megabytes} MB: {found}")


def growth(targets: Targets) -> None:
    for name, (noise, megabytes) in _NOISES.items():
        sizes = (megabytes, megabytes // 10)
        tasks = {f"{n} MB": partial(read_log, noisy_log(noise, n), n) for n in sizes}
        seconds = median_seconds(tasks, 3)
        large, small = seconds.values()
        print(f"{name}: " + ", ".join(f"{size} {time:.2f} s" for size, time in seconds.items()))
        # Ten is linear. The smaller log gains a little from fitting the processor's cache.
        targets.at_most(f"{' over '.join(seconds)}, {name}", large / small, 13)


def share_spent_looking(data: bytes) -> float:
    """The part of reading `data` that goes on asking the report readers whether it is theirs."""
    looks: list[float] = []

    def timed(recognises: Callable[[Source], bool], source: Source) -> bool:
        started = perf_counter()
        found = recognises(source)
        looks.append(perf_counter() - started)
        return found

    readers = [
        replace(r, recognises=partial(timed, r.recognises)) if r in reports.READERS else r
        for r in READERS
    ]
    with patch("parsers.pipeline.READERS", readers):
        started = perf_counter()
        for _ in range(5):
            parsers.read(data)
        return sum(looks) / (perf_counter() - started)


def recognition(targets: Targets) -> None:
    row = "BM_copy/{}      1234 ns      1230 ns     560000 bytes_per_second=3.1G/s\n"
    header = "Benchmark    Time    CPU    Iterations UserCounters...\n" + "-" * 60 + "\n"
    inputs = {
        "350 rows of JSON": rocrand_json(350),
        "100,000 rows of JSON": rocrand_json(100_000),
        # Console text may share a log with reports, so every reader looks at all of it.
        "20,000 rows of console text": (header + "".join(map(row.format, range(20_000)))).encode(),
    }
    for name, data in inputs.items():
        targets.at_most(f"{name}, share spent looking for reports", share_spent_looking(data), 0.05)


def main() -> int:
    targets = Targets()
    growth(targets)
    recognition(targets)
    return targets.exit_status


if __name__ == "__main__":
    sys.exit(main())
