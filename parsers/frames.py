"""Between Arrow tables, which do the heavy work, and the pandas frames that callers see."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from parsers.limits import Limits


def to_frame(table: pa.Table) -> pd.DataFrame:
    """Wrap the columns without copying them."""
    columns = zip(table.column_names, table.columns, strict=True)
    return pd.DataFrame({n: pd.arrays.ArrowExtensionArray(c) for n, c in columns}, copy=False)


def to_table(frame: pd.DataFrame) -> pa.Table:
    """The frame's columns, without its index. NaN becomes null."""
    return pa.table({name: pa.array(c.array, from_pandas=True) for name, c in frame.items()})


def stack(tables: Sequence[pa.Table], limits: Limits) -> pa.Table:
    """One table below another, with the union of their columns.

    A column that is whole numbers here and fractions there becomes fractions; one that is numbers
    here and text there becomes text.
    """
    rows = sum(table.num_rows for table in tables)
    if all(table.schema == tables[0].schema for table in tables):
        limits.check_table(rows, tables[0].num_columns)
        return pa.concat_tables(tables)
    types: dict[str, set[pa.DataType]] = {}
    for table in tables:
        for column in table.schema:
            types.setdefault(column.name, set()).add(column.type)
    limits.check_table(rows, len(types))
    shared = {name: _shared_type(found - {pa.null()}) for name, found in types.items()}
    aligned = [
        table.cast(pa.schema([(name, shared[name]) for name in table.column_names]), safe=False)
        for table in tables
    ]
    return pa.concat_tables(aligned, promote_options="default")


def _shared_type(types: set[pa.DataType]) -> pa.DataType:
    if len(types) == 1:
        return types.pop()
    return pa.float64() if types == {pa.int64(), pa.float64()} else pa.string()
