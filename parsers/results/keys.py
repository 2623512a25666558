"""The `benchmark` column: different benchmarks of one run never share a key."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from parsers.errors import counted, quoted
from parsers.identity import Namesake, tell_apart
from parsers.results.columns import FIT_AGGREGATES

_COMPLEXITY = pa.array(FIT_AGGREGATES)


def distinct_keys(
    keys: pa.Array, rows: pa.Table, aggregates: pa.Array, warnings: list[str]
) -> pa.Array:
    """`keys`, marked wherever rows share one without being repetitions."""
    group = _codes(keys) * len(keys) + _codes(rows["run"].chunk(0))
    marks = pc.coalesce(aggregates, rows["repetition_index"].chunk(0).cast(pa.string()))
    # A fit over a family is no benchmark, and families may share a name.
    measured = np.flatnonzero(~pc.is_in(aggregates, _COMPLEXITY).to_numpy(zero_copy_only=False))
    identity = (group * len(keys) + _codes(marks))[measured]
    _, first, counts = np.unique(identity, return_index=True, return_counts=True)
    doubtful = group[measured[first[counts > 1]]]
    if not len(doubtful):
        return keys
    positions = measured[np.isin(group[measured], doubtful)]
    positions = positions[np.argsort(group[positions], kind="stable")]
    columns = (rows["repetition_index"], aggregates, rows["label"])
    namesakes = list(map(Namesake, *(column.take(positions).to_pylist() for column in columns)))
    starts = [0, *(np.flatnonzero(np.diff(group[positions])) + 1), len(positions)]
    found = np.array(keys.to_pylist(), dtype=object)
    shared = []
    for start, end in pairwise(starts):
        key = found[positions[start]]
        found[positions[start:end]] = told = tell_apart(key, namesakes[start:end])
        if told[0] != told[-1]:
            shared.append(key)
    if shared:
        warnings.append(
            f"{counted(len(shared), 'name')} shared by rows that are not repetitions, first "
            f"{quoted(shared[0])}; `benchmark` tells them apart by label, else by order"
        )
    return pa.array(found, pa.string())


def _codes(values: pa.Array) -> np.ndarray:
    encoded = pc.dictionary_encode(values, null_encoding="encode")
    return np.asarray(encoded.indices, dtype=np.int64)
