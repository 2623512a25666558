"""Finds a report's lines in a log without splitting the rest of it."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import groupby


def marked_lines(text: str, markers: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The position and text of each line that holds a marker, in order, in linear time."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # As a web page pastes it.
    # A scan for each literal is several times faster than one expression that tries them all.
    spans = heapq.merge(*(_spans(text, marker) for marker in markers))
    for (start, end), _ in groupby(spans):
        yield start, text[start:end]


def lines_from(text: str, start: int) -> Iterator[str]:
    """The line that begins at `start`, and those after it."""
    while start < len(text):
        end = _line_end(text, start)
        yield text[start:end]
        start = end + 1


def _spans(text: str, marker: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (found := text.find(marker, end)) >= 0:
        end = _line_end(text, found)
        yield text.rfind("\n", 0, found) + 1, end


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end
