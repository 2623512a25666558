"""A flat JSON array of objects, with `null` for what is missing or not finite."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pydantic_core


def write_json(pieces: Iterable[pa.Table]) -> Iterator[bytes]:
    yield b"["
    separator = b""
    for piece in pieces:
        if piece.num_rows:
            yield separator + pydantic_core.to_json(piece.to_pylist(), inf_nan_mode="null")[1:-1]
            separator = b","
    yield b"]\n"
