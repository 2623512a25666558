"""How often the gate does not pass on real, repeated runs of the runner. There is no target.

Run it on a quiet machine. The comparisons share runs, so they are not independent trials.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from app.analysis.comparison import Comparison, compare, compare_with_history
from app.analysis.options import CompareOptions
from app.analysis.outcome import outcome
from app.analysis.sides import Side, side_of
from app.analysis.statuses import STATUSES
from app.tables.summary import summarise
from parsers import Limits, Report, read
from parsers.frames import to_table
from parsers.results.columns import GIGABYTES, RESULTS

_WINDOW, _FILES_A_SIDE = 20, 5
_BRIEF = ("--size", "262144", "--benchmark_min_time", "0.005s", "--benchmark_repetitions", "5")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="numpy", help="default: %(default)s")
    parser.add_argument("--runs", type=int, default=50, help="default: %(default)s")
    parser.add_argument("--brief", action="store_true", help="5 repetitions of 5 ms a benchmark")
    parser.add_argument("--keep", type=Path, help="a folder for the runs; those in it are reused")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        reports = [
            _run(arguments.backend, arguments.brief, folder, n) for n in range(arguments.runs)
        ]
    load = max(report.context["load_avg"][0] for report in reports)
    print(
        f"{len(reports)} runs of {_side(reports[:1]).table.num_rows} benchmarks on "
        f"{arguments.backend}; load up to {load:.1f} on {os.cpu_count()} cores"
    )
    _report_noise(reports)
    rest = None, CompareOptions(), Limits()
    for size in (1, _FILES_A_SIDE):
        sides = [_side(reports[n : n + size]) for n in range(len(reports) - size + 1)]
        pairs = zip(sides, sides[size:], strict=False)
        _report(f"{size} against the next {size}", (compare(a, b, *rest) for a, b in pairs))
    stored = (
        compare_with_history(_side(reports[n - _WINDOW : n]), _side([reports[n]]), *rest)
        for n in range(_WINDOW, len(reports))
    )
    _report(f"1 against the {_WINDOW} before it", stored)
    return 0


def _run(backend: str, brief: bool, folder: Path, number: int) -> Report:
    file = folder / f"{backend}{'-brief' * brief}-{number:03}.json"
    if not file.exists():
        command = [sys.executable, "-m", "app.cli", "run", "host-api", "--backend", backend]
        command += [*_BRIEF * brief, "--benchmark_format", "json", "--progress", "none"]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode:
            sys.exit(done.stderr.decode())
        file.write_bytes(done.stdout)
    return read(file.read_bytes())


def _side(reports: Sequence[Report]) -> Side:
    return side_of({str(n): report for n, report in enumerate(reports)}, None, Limits(), [])


def _report_noise(reports: Sequence[Report]) -> None:
    runs = (summarise(to_table(report.tables[RESULTS]), []) for report in reports)
    speeds = np.array([run[GIGABYTES].to_numpy() for run in runs])
    usual, worst = np.percentile(speeds.std(axis=0, ddof=1) / speeds.mean(axis=0), [50, 100])
    print(f"noise between runs: {usual:.1%} in the median benchmark, {worst:.1%} in the worst")


def _report(title: str, comparisons: Iterable[Comparison]) -> None:
    seen = Counter(outcome(comparison).status for comparison in comparisons)
    if total := seen.total():
        counts = ", ".join(f"{seen[status]} {status}" for status in STATUSES)
        print(f"{title}: {1 - seen['passed'] / total:.0%} do not pass ({counts})", flush=True)


if __name__ == "__main__":
    sys.exit(main())
