"""The files named on a command line."""

import sys
from functools import partial
from pathlib import Path

from app.tables.inputs import Input
from parsers import Limits


def file_input(name: str, limits: Limits) -> Input:
    """`-` is standard input. No more is read than it takes to see that a file is too large."""
    return Input("stdin" if name == "-" else name, partial(_load, name, limits.max_input_bytes + 1))


def _load(name: str, most: int) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(most)
    with Path(name).open("rb") as file:
        return file.read(most)
