"""Numbers the groups of a table's rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Codes = NDArray[np.intp]


def group_codes(table: pa.Table, names: Iterable[str], within: Codes | None = None) -> Codes:
    """Each row's group, counted from 0 in order of appearance. Empty cells are a value too."""
    codes = np.zeros(table.num_rows, np.intp) if within is None else within
    for name in names:
        cells = table[name].combine_chunks()
        if cells.null_count < len(cells):
            encoded = pc.dictionary_encode(cells, null_encoding="encode")
            codes = pd.factorize(codes * len(encoded.dictionary) + np.asarray(encoded.indices))[0]
    return codes


def group_count(codes: Codes) -> int:
    return int(codes.max(initial=-1)) + 1


def first_rows(codes: Codes) -> Codes:
    """The position of each group's first row."""
    return np.unique(codes, return_index=True)[1]


def finite_values(column: pa.Array) -> NDArray[np.float64]:
    """A numeric column with NaN wherever it has no finite value."""
    values = np.asarray(column.cast(pa.float64(), safe=False), np.float64)
    return np.where(np.isfinite(values), values, np.nan)


def is_equal(column: pa.Array, text: str) -> NDArray[np.bool_]:
    """Where a column holds `text`. An empty cell does not."""
    return np.asarray(pc.equal(column, text).fill_null(False), np.bool_)
