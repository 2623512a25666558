"""Tells aggregates from measurements where the format does not say."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import pyarrow as pa
import pyarrow.compute as pc
import regex

_BUILT_IN = frozenset(("mean", "median", "stddev", "cv"))
# The library wrote this ending itself, so what is glued to it is not part of a function's name.
_LIBRARY_ENDING = regex.compile(
    r"/(?:manual_time|real_time|process_time)|(?:/|/[^/:]+:)-?[\d.]+[kMG]?|>", regex.REVERSE
)


def find_aggregates(rows: pa.Table) -> tuple[pa.Array, pa.Array]:
    """Each row's name without the aggregate suffix, and its aggregate (null on a measurement)."""
    stems, aggregates = rows["run_name"], rows["aggregate_name"]
    declared = pc.or_(pc.equal(rows["run_type"], "iteration"), aggregates.is_valid())
    if not stems.null_count and pc.all(declared, skip_nulls=False).as_py():
        return stems.chunk(0), aggregates.chunk(0)
    names = rows["name"].to_pylist()
    guesses = guess_aggregates(names, rows["iterations"].to_pylist())
    said = rows.select(["run_name", "run_type", "aggregate_name", "big_o", "rms", "real_time"])
    found_stems, found = [], []
    for name, guess, row in zip(names, guesses, said.to_pylist(), strict=True):
        aggregate = _declared(name, row) or (None if row["run_type"] == "iteration" else guess)
        stem = name.removesuffix(f"_{aggregate}") if aggregate else name
        found_stems.append(row["run_name"] or stem)
        found.append(aggregate)
    return pa.array(found_stems, pa.string()), pa.array(found, pa.string())


def _declared(name: str, row: dict[str, str | None]) -> str | None:
    if row["aggregate_name"]:
        return row["aggregate_name"]
    if row["big_o"]:
        return "BigO"
    if row["rms"] is not None and row["real_time"] is None:
        return "RMS"
    return name.rpartition("_")[2] if row["run_type"] == "aggregate" else None


def guess_aggregates(names: Sequence[str], iterations: Sequence[int | None]) -> list[str | None]:
    """A suffix alone proves nothing, as a benchmark may be called `BM_mean`; siblings do."""
    counts = dict(zip(names, iterations, strict=True))
    repeated = {name for name, following in pairwise(names) if name == following}
    found: list[str | None] = []
    open_stem, open_iterations = None, None
    for name, count in zip(names, iterations, strict=True):
        stem, _, suffix = name.rpartition("_")
        if stem and suffix in _BUILT_IN and (stem in repeated or _has_aggregates(stem, counts)):
            found.append(suffix)
            open_stem, open_iterations = f"{stem}_", count
        elif (
            # A user's own statistic follows the built-in ones, with their iteration count.
            (open_stem and name.startswith(open_stem) and count == open_iterations)
            and (name not in repeated and "/" not in name[len(open_stem) :])
        ):
            found.append(name.removeprefix(open_stem))
        else:
            found.append(None)
            open_stem = None
    return found


def _has_aggregates(stem: str, counts: Mapping[str, int | None]) -> bool:
    """Aggregates share one iteration count, but the oldest versions leave it 0 on `stddev`."""
    spreads = [counts[name] for name in (f"{stem}_stddev", f"{stem}_cv") if name in counts]
    siblings = f"{stem}_mean" in counts and any(n in (counts[f"{stem}_mean"], 0) for n in spreads)
    return siblings or _LIBRARY_ENDING.match(stem) is not None
