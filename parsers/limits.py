"""How much one input may ask for."""

from dataclasses import dataclass

from parsers.errors import LimitError


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Bounds on one input and on the table made from it. Past one, `LimitError` is raised."""

    max_input_bytes: int = 256 * 2**20
    max_rows: int = 1_000_000
    max_columns: int = 2_000
    max_cells: int = 50_000_000
    max_nesting: int = 64
    match_seconds: float = 2.0
    match_seconds_per_name: float = 20e-6

    def check_bytes(self, size: int) -> None:
        """Refuse an input of `size` bytes if it is too large."""
        if size > self.max_input_bytes:
            raise LimitError(
                "max_input_bytes", f"the input is larger than {self.max_input_bytes:,} bytes"
            )

    def check_table(self, rows: int, columns: int) -> None:
        """Refuse a table of this shape, before it is built, if it is too large."""
        for limit, size, noun in (
            ("max_rows", rows, "rows"),
            ("max_columns", columns, "columns"),
            ("max_cells", rows * columns, "cells"),
        ):
            if size > (most := getattr(self, limit)):
                raise LimitError(limit, f"the table would have more than {most:,} {noun}")
