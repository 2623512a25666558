"""Warnings that may apply to thousands of lines, given once for each kind."""

from collections import Counter


class Doubts:
    """Keeps the first place of each kind of doubt, and counts the others."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def add(self, kind: str, **details: object) -> None:
        """Note one occurrence. `kind` is the message, with a `{field}` for each of `details`."""
        if kind not in self._first:
            self._first[kind] = kind.format(**details)
        self._counts[kind] += 1

    def add_at(self, text: str, position: int, kind: str, /, **details: object) -> None:
        """Note one occurrence on a line of `text`. Only the first costs a count of the lines."""
        kind = "line {line}: " + kind
        line = None if kind in self._first else text.count("\n", 0, position) + 1
        self.add(kind, line=line, **details)

    def warnings(self) -> list[str]:
        """One sentence for each kind, in the order in which they first occurred."""
        return [
            message if (count := self._counts[kind]) == 1 else f"{message} ({count:,} such cases)"
            for kind, message in self._first.items()
        ]
