"""Warnings about rows that are read as given but should not be taken at face value."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import regex

from parsers.errors import counted, quoted

_RATES_PER_THREAD = regex.compile(r"v?1\.9\.[0-4](?!\d)")
_ZERO, _OK = pa.scalar(0.0), pa.scalar("ok")


def cautions(results: pa.Table, contexts: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """One sentence for each kind of doubtful row in the table."""
    doubts = {
        "a time of zero or less, which is wrong or below the clock's resolution": pc.less_equal(
            results["real_time_ns"], _ZERO
        ),
        'an error message but no "error_occurred", and counted as measured': pc.and_(
            pc.equal(results["status"], _OK), pc.not_equal(results["error_message"], "")
        ),
    }
    if any(_RATES_PER_THREAD.match(str(c.get("library_version"))) for c in contexts):
        cause = (
            "several threads: Google Benchmark 1.9.0 to 1.9.4 reports their rates per thread, "
            "where other versions report the total"
        )
        doubts[cause] = pc.greater(results["threads"], 1)
    for cause, mask in doubts.items():
        if count := pc.sum(mask).as_py():
            first = results["name"].filter(mask)[0].as_py()
            yield f"{counted(count, 'row')} with {cause}; the first is {quoted(first)}"
