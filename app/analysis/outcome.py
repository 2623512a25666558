"""The gate's status, and the sentence that explains it."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from app.analysis.comparison import Comparison
from app.analysis.geomeans import geomeans
from app.analysis.noise import ENOUGH_BENCHMARKS
from app.analysis.statuses import Status
from parsers.errors import counted

_DEEDS = {"regressed": "regressed", "failed": "newly failed", "removed": "went missing"}


class Outcome(NamedTuple):
    """`totals` is the one row of `geomeans` for all benchmarks."""

    status: Status
    reason: str
    totals: pa.Table

    @property
    def table(self) -> pa.Table:
        totals = dict(zip(self.totals.column_names, self.totals.columns, strict=True))
        return pa.table({"status": [self.status], "reason": [self.reason]} | totals)


def outcome(comparison: Comparison) -> Outcome:
    """The worst `gate` of any benchmark, or of all of them together."""
    rows, overall = comparison.benchmarks, comparison.overall
    totals = geomeans(rows, [])
    (total,) = totals.to_pylist()
    failing = Counter(rows["verdict"].filter(pc.equal(rows["gate"], "failed")).to_pylist())
    faults = [f"{counted(n, 'benchmark')} {_DEEDS[verdict]}" for verdict, n in failing.items()]
    open_reasons = Counter(rows["reason"].filter(pc.equal(rows["gate"], "undecided")).to_pylist())
    doubts = [
        f"{counted(n, 'benchmark')} cannot be judged ({reason})"
        for reason, n in open_reasons.most_common(1)
    ]
    speedup = total["speedup"] or 1
    loss = abs(total["change"]) if total["change"] is not None else 1 / speedup - 1
    if speedup < 1 and loss > comparison.threshold + 1e-12:
        together = f"the benchmarks together are {loss:.1%} worse"
        changes = np.log(rows["speedup"].drop_null().to_numpy())
        if overall.stands_out(changes):
            faults.append(together)
        elif len(changes) >= ENOUGH_BENCHMARKS and not overall.is_known:
            doubts.append(f"{together}, which may be noise; use more runs")
    if faults:
        return Outcome("failed", "; ".join(faults), totals)
    if not total["compared"] and not doubts:
        doubts.append(comparison.if_nothing_compared)
    if doubts:
        return Outcome("undecided", "; ".join(doubts), totals)
    compared = counted(total["compared"], "benchmark")
    threshold = f"{comparison.threshold * 100:g}%"
    return Outcome("passed", f"no regression of more than {threshold} found in {compared}", totals)
