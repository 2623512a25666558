"""The files named on a command line."""

import os
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from app.tables.inputs import Input
from parsers import InputError, Limits


def file_input(name: str, limits: Limits) -> Input:
    """`-` is standard input. No more is read than it takes to see that a file is too large."""
    shown = "stdin" if name == "-" else as_unicode(name)
    return Input(shown, partial(_load, name, limits.max_input_bytes + 1))


def as_unicode(word: str) -> str:
    """A word of the command line, whose bytes need not be UTF-8."""
    return os.fsencode(word).decode(errors="replace")


def refuse_overwriting(output: Path | None, names: Iterable[str]) -> None:
    """The table must not take the place of a file that it is made from."""
    if output and output.is_file() and any(n != "-" and output.samefile(n) for n in names):
        raise InputError(f"{output} is also an input, which would be lost; choose another file")


def _load(name: str, most: int) -> bytes:
    if name == "-":
        return sys.stdin.buffer.read(most)
    with Path(name).open("rb") as file:
        return file.read(most)
