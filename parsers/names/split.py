"""What a name says."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from parsers.results.columns import free_name, is_reserved


class Split(NamedTuple):
    """A name's `benchmark` key, its columns as text, and its `/threads:N` suffix."""

    key: str
    columns: dict[str, str | None]
    threads: int | None = None


def add_keyed(columns: dict[str, str | None], pairs: Iterable[tuple[str, str | None]]) -> None:
    """Add `key:value` parts, never over a promised column or an earlier part."""
    for key, value in pairs:
        columns[free_name(f"arg_{key}" if is_reserved(key) else key, columns, "arg_")] = value


def flatten(document: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str | None]]:
    """`{"cfg": {"bs": 256}}` gives `("cfg_bs", "256")`."""
    for key, value in document.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}_")
        elif isinstance(value, bool):
            yield prefix + key, str(value).lower()
        else:
            yield prefix + key, None if value is None else str(value)
