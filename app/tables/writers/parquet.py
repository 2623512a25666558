"""Parquet, with each column's own type."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet


def write_parquet(pieces: Iterable[pa.Table]) -> Iterator[bytes]:
    sink = pa.BufferOutputStream()
    pyarrow.parquet.write_table(pa.concat_tables(pieces), sink)
    yield bytes(sink.getvalue())
