"""Which runs a query is about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import regex
from sqlalchemy import ColumnElement, Table, exists, or_

from app.store.schema import runs, tags

_SHORT_COMMIT = regex.compile(r"[0-9a-f]{7,39}")


@dataclass(frozen=True, kw_only=True)
class RunFilter:
    """A run must have one of the values in each list that is not empty, and every tag.

    `since` and `until` are inclusive. A commit may be cut to its first seven or more digits.
    """

    project: Sequence[str] = ()
    suite: Sequence[str] = ()
    machine: Sequence[str] = ()
    branch: Sequence[str] = ()
    commit: Sequence[str] = ()
    tags: Mapping[str, str] = field(default_factory=dict)
    since: datetime | None = None
    until: datetime | None = None
    excluded: bool | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        """On the table `runs`."""
        return [*self.on_track(runs), *self.within_track(runs)]

    def on_track(self, table: Table) -> list[ColumnElement[bool]]:
        """Those that a whole track meets or fails, on `tracks` or `runs`."""
        wanted = {"project": self.project, "suite": self.suite, "machine": self.machine}
        return [table.c[name].in_(values) for name, values in wanted.items() if values]

    def within_track(self, dated: Table) -> list[ColumnElement[bool]]:
        """The others, on `runs` and on the `time` of `dated`."""
        found: list[ColumnElement[bool]] = [
            exists().where(tags.c.run_id == runs.c.id, tags.c.key == key, tags.c.value == value)
            for key, value in self.tags.items()
        ]
        if self.branch:
            found.append(runs.c.branch.in_(self.branch))
        if self.commit:
            short = filter(_SHORT_COMMIT.fullmatch, self.commit)
            found.append(or_(runs.c.commit.in_(self.commit), *map(runs.c.commit.startswith, short)))
        if self.since:
            found.append(dated.c.time >= self.since)
        if self.until:
            found.append(dated.c.time <= self.until)
        if self.excluded is not None:
            found.append(runs.c.excluded == self.excluded)
        return found
