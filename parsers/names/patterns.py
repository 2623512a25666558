"""Users' own expressions, matched under a time limit."""

import math
import time
from collections.abc import Sequence

import regex

from parsers.errors import InputError, LimitError, quoted
from parsers.limits import Limits
from parsers.names.split import add_keyed
from parsers.results.columns import RANDOM_NUMBER_COLUMNS, is_name_column

# `regex` writes a counted repeat out in full when it compiles, where no timeout applies.
_COUNTED_REPEAT = regex.compile(r"\{[\s#]*+(\d[\d\s]*+)")
_MAX_UNROLLED_LENGTH = 1_000_000


def compile_expression(text: str) -> regex.Pattern[str]:
    """Compile a user's expression, or say what is wrong with it."""
    counts = (float("".join(count.split())) for count in _COUNTED_REPEAT.findall(text))
    if len(text) * math.prod(max(count, 1) for count in counts) > _MAX_UNROLLED_LENGTH:
        raise InputError(f"the expression {quoted(text)} has too large repeat counts; use + or *")
    try:
        return regex.compile(text, cache_pattern=False)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        raise InputError(f"the expression {quoted(text)} is not valid: {error}") from error


class MatchBudget:
    """The time that users' expressions may take over `texts` distinct texts."""

    def __init__(self, limits: Limits, texts: int) -> None:
        self._seconds = limits.match_seconds + limits.match_seconds_per_name * texts
        self._left = self._seconds

    def search(self, expression: regex.Pattern[str], text: str) -> regex.Match[str] | None:
        """Search, letting other threads run meanwhile."""
        started = time.thread_time()
        try:
            if self._left <= 0:
                raise TimeoutError
            return expression.search(text, timeout=self._left, concurrent=True)
        except (TimeoutError, MemoryError) as error:
            raise LimitError(
                "match_seconds",
                f"the expression {quoted(expression.pattern)} used up its {self._seconds:.1f} "
                f"seconds or its memory at {quoted(text)}; avoid nested repeats such as (a+)+",
            ) from error
        finally:
            self._left -= time.thread_time() - started


class Patterns:
    """Expressions whose named groups become columns. The first one found in a name wins."""

    def __init__(self, texts: Sequence[str], limits: Limits) -> None:
        self._limits = limits
        self._expressions = [compile_expression(text) for text in texts]
        self._unused = dict.fromkeys(texts)
        for expression in self._expressions:
            if not expression.groupindex:
                raise InputError(
                    f"the pattern {quoted(expression.pattern)} has no named group, so it gives "
                    r"no column; write one like (?P<size>\d+)"
                )

    def columns(self, names: Sequence[str]) -> dict[str, dict[str, str | None]]:
        """The columns of each name that a pattern matches."""
        if not self._expressions:
            return {}
        distinct = dict.fromkeys(names)
        budget = MatchBudget(self._limits, len(distinct))
        found = {}
        for name in distinct:
            for expression in self._expressions:
                if match := budget.search(expression, name):
                    found[name] = _columns(match.groupdict())
                    self._unused.pop(expression.pattern, None)
                    break
        return found

    def warnings(self) -> list[str]:
        """One for each pattern that has split no name."""
        return [f"the pattern {quoted(text)} split no benchmark's name" for text in self._unused]


def _columns(groups: dict[str, str | None]) -> dict[str, str | None]:
    """A group may fill a name column such as `engine`, but no other promised column."""
    columns = {key: value or None for key, value in groups.items() if is_name_column(key)}
    if columns.get("engine") and columns.get("distribution"):
        columns = dict.fromkeys(RANDOM_NUMBER_COLUMNS) | columns
        columns["mode"] = columns["mode"] or "default"
    add_keyed(columns, ((k, v or None) for k, v in groups.items() if not is_name_column(k)))
    return columns
