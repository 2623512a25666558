"""Finds the kernel launches in a MindSpore log."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import regex

from parsers.readers.reports.doubts import Doubts
from parsers.readers.reports.figures import is_possible
from parsers.readers.reports.lines import marked_lines
from parsers.readers.reports.mindspore.prefix import PREFIX, parse_time

_MARKERS = (", used time:", "cpu kernel: ")
# SubscalarCPUKernel, used time: 412 us    cpu kernel: Default/Sub-op3  costs 1.2e+03 us
_LAUNCH = regex.compile(
    rf"""
    (?: {PREFIX} \s*+ )?
    (?: (?<!\w) (?P<name> \w++ ) ,\ used\ time: | cpu\ kernel:\ (?P<scope> \S++ ) \s++ costs )
    (?: \s*+ (?P<duration> -?+ [0-9]++ (?: \.[0-9]++ )?+ (?: [eE][-+]?[0-9]++ )?+ ) \s*+ us \b )?
    """,
    regex.VERBOSE | regex.ASCII,
)
# On Windows two kernels print this name, and only the file in the prefix tells them apart.
_SHARED_NAME = "SubscaleCPUKernel"
_KERNEL_OF_FILE = {
    "subscalar_cpu_kernel.cc": "SubscalarCPUKernel",
    "sub_cpu_kernel.cc": "SubCPUKernel",
}


class Launch(NamedTuple):
    """A row of `launches`."""

    kernel: str
    timer: str
    duration_us: float | None
    ended_at: datetime | None
    pid: int | None
    logged_name: str
    source_file: str | None
    source_line: int | None


def has_launch(text: str) -> bool:
    """Whether `text` holds a kernel's timing line."""
    return any(match["duration"] for _, match in _matches(text))


def launches(text: str, doubts: Doubts) -> Iterator[Launch]:
    """Every launch, in order."""
    for position, match in _matches(text):
        _, pid, time, file, line, name, scope, printed = match.groups()
        if not printed:
            doubts.add_at(text, position, "a kernel's line has no time in us, and was left out")
            continue
        kernel = name or scope
        if name == _SHARED_NAME:
            kernel = _KERNEL_OF_FILE.get((file or "").replace("\\", "/").rpartition("/")[2], name)
            if kernel == name:
                kind = "two kernels print {name}, and no source file in the prefix says which"
                doubts.add_at(text, position, kind, name=name)
        duration = float(printed)
        if not is_possible(duration):
            kind = "a launch took {us:.3g} us, so the clock stepped back; its time is left empty"
            doubts.add_at(text, position, kind, us=duration)
        yield Launch(
            kernel,
            "kernel" if name else "profiler",
            duration if is_possible(duration) else None,
            parse_time(time) if time else None,
            int(pid) if pid else None,
            name or scope,
            file,
            int(line) if line else None,
        )


def _matches(text: str) -> Iterator[tuple[int, regex.Match[str]]]:
    for position, line in marked_lines(text, _MARKERS):
        # Processes that share a terminal can put two messages on one line.
        for match in _LAUNCH.finditer(line):
            # Compiler passes print "used time" too, after a phrase and from other modules.
            if match["module"] == "KERNEL" or match["scope"] or "Kernel" in match["name"]:
                yield position, match
