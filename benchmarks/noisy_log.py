"""Reports in a log that is mostly noise are read in linear time, and cost other formats little."""

import sys
from functools import partial
from unittest.mock import patch

import parsers
from benchmarks.inputs import rocrand_json
from benchmarks.targets import Targets, median_seconds
from parsers.readers import reports
from parsers.registry import READERS
from parsers.source import open_source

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


def recognition(targets: Targets) -> None:
    others = tuple(reader for reader in READERS if reader not in reports.READERS)

    def read_with(readers: object, data: bytes) -> None:
        with patch("parsers.pipeline.READERS", readers):
            parsers.read(data)

    for rows, rounds in ((350, 200), (100_000, 9)):
        data = rocrand_json(rows)
        tasks = {"with": partial(read_with, READERS, data)}
        seconds = median_seconds(tasks | {"without": partial(read_with, others, data)}, rounds)
        what = f"{rows:,} rows of JSON, with the report readers over without"
        targets.at_most(what, seconds["with"] / seconds["without"], 1.1)

    # Console text may share a log with reports, so here every reader does look at all of it.
    row = "BM_copy/{}      1234 ns      1230 ns     560000 bytes_per_second=3.1G/s\n"
    header = "Benchmark    Time    CPU    Iterations UserCounters...\n" + "-" * 60 + "\n"
    console = (header + "".join(map(row.format, range(20_000)))).encode()
    source = open_source(console, parsers.Limits())
    seconds = median_seconds(
        {
            "recognise": lambda: [reader.recognises(source) for reader in reports.READERS],
            "read": partial(parsers.read, console),
        },
        5,
    )
    what = "20,000 rows of console text, looking for reports over the whole read"
    targets.at_most(what, seconds["recognise"] / seconds["read"], 0.1)


def main() -> int:
    targets = Targets()
    growth(targets)
    recognition(targets)
    return targets.exit_status


if __name__ == "__main__":
    sys.exit(main())
