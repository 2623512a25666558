"""A table to a file, a pipe or a terminal, and its warnings to standard error."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from app.cli.aligned import aligned, printable
from app.tables.conversion import Shaped
from app.tables.options import TableOptions
from app.tables.writers.formats import write
from parsers import InputError


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"warning: {printable(warning)}", file=sys.stderr)


def print_table(shaped: Shaped, options: TableOptions, output: Path | None) -> None:
    print_warnings(shaped.warnings)
    on_terminal = output is None and sys.stdout.isatty()
    if on_terminal and options.format in ("xlsx", "parquet"):
        raise InputError(f"{options.format} is not text; write it to a file with -o FILE")
    if on_terminal and not {"format", "layout"} & options.model_fields_set:
        width = None if options.columns else shutil.get_terminal_size().columns
        print(aligned(shaped.table, width))
        return
    # Written whole first, so that an error leaves an existing file as it was.
    chunks = list(write(shaped.table, options))
    if output is None:
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    else:
        with output.open("wb") as file:
            file.writelines(chunks)
