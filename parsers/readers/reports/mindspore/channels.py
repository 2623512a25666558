"""Joins a log's data channel reports, which may overlap, into the pushes of each channel."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import zip_longest

from parsers.limits import Limits
from parsers.readers.reports.mindspore.channel_log import ChannelReport

_MICROSECOND = timedelta(microseconds=1)


def elapsed_us(start: datetime | None, end: datetime | None) -> int | None:
    """The time between two stamps, unless one is missing or the clock went back."""
    return (end - start) // _MICROSECOND if start and end and start <= end else None


@dataclass
class Push:
    """One batch sent to the device. `next_start` is that of the batch after it."""

    batch: int | None
    start: datetime | None
    end: datetime | None
    next_start: datetime | None


@dataclass
class Channel:
    """One channel of one process. `last` is its latest report."""

    number: int
    last: ChannelReport
    reports: int = 0
    pushes: list[Push] = field(default_factory=list)
    _known: dict[object, Push] = field(default_factory=dict)

    def overlaps(self, report: ChannelReport) -> bool:
        """Whether `report` goes on from here, and is not another data set's in the same process."""
        return not self.pushes or any(self._find(push, report) for push in _pushes(report))

    def add(self, report: ChannelReport) -> None:
        """Take the pushes that are new, and what the report adds to those already known."""
        self.last = report
        self.reports += 1
        for seen in _pushes(report):
            if push := self._find(seen, report):
                push.start = push.start or seen.start
                push.end = push.end or seen.end
                push.next_start = push.next_start or seen.next_start
            else:
                self.pushes.append(push := seen)
            self._known |= dict.fromkeys(_identities(push, report), push)

    def _find(self, push: Push, report: ChannelReport) -> Push | None:
        return next((self._known[k] for k in _identities(push, report) if k in self._known), None)


def join_reports(reports: Iterable[ChannelReport], limits: Limits) -> list[Channel]:
    """The channels, in the order of their first reports."""
    channels: list[Channel] = []
    latest: dict[tuple[int | None, str | None], Channel] = {}
    rows = 0
    for report in reports:
        channel = latest.get((report.pid, report.name))
        if channel is None or not (report.name or channel.overlaps(report)):
            channels.append(channel := Channel(len(channels) + 1, report))
            latest[report.pid, report.name] = channel
        rows -= len(channel.pushes)
        channel.add(report)
        rows += len(channel.pushes)
        limits.check_table(max(rows, len(channels)), 1)
    return channels


def _pushes(report: ChannelReport) -> Iterator[Push]:
    # The count is of finished pushes, so the last end belongs to that batch.
    last_ended = max((n for n, (_, end) in enumerate(report.pushes) if end), default=-1)
    later_starts = (start for start, _ in report.pushes[1:])
    for n, ((start, end), next_start) in enumerate(zip_longest(report.pushes, later_starts)):
        batch = report.sent + n - last_ended
        yield Push(batch if batch > 0 else None, start, end, next_start)


def _identities(push: Push, report: ChannelReport) -> list[object]:
    # Several pushes fit in one tick of a clock that counts whole seconds.
    batch = push.batch if report.whole_seconds else None
    stamps = (("start", push.start), ("end", push.end))
    return [(side, stamp, batch) for side, stamp in stamps if stamp]
