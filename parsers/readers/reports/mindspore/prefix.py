"""The prefix and the time stamps of MindSpore's log lines."""

from datetime import datetime

import regex

CONTEXT = {"executable": "MindSpore"}
# 2023-01-10-09:15:46.739.740, and on Windows 2024-7-25 15:43:40
_CLOCK = r"[0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}+"
TIME = rf"[0-9]{{4}}-[0-9]{{1,2}}-[0-9]{{1,2}}(?:-{_CLOCK}(?:\.[0-9]{{3}}){{2}}|[ ]{_CLOCK})"
# [INFO] KERNEL(4321,7f3a1c2b4740,python):TIME [kernel/cpu/sub_cpu_kernel.cc:75] Launch]
PREFIX = regex.compile(
    rf"""
    \[ [A-Z]{{4,9}} \] \s (?P<module> \w{{1,40}} )
    \( (?P<pid> [0-9]{{0,10}} ) [^()]{{0,200}}+ \) : (?P<time> {TIME} ) \s
    \[ (?P<file> [^\[\]]{{1,400}} ) : (?P<line> [0-9]{{1,9}} ) \] \s [^\[\]]{{0,200}}+ \] \s*+
""",
    regex.VERBOSE,
)
_LONGEST_PREFIX = 1000
_DIGITS = regex.compile(r"[0-9]+")


def prefix_before(line: str, message: int) -> regex.Match[str] | None:
    """The prefix of the message that starts at `message`, if it has one."""
    found = PREFIX.finditer(line, max(message - _LONGEST_PREFIX, 0), message)
    return next((prefix for prefix in found if prefix.end() == message), None)


def parse_time(text: str) -> datetime | None:
    """The moment of a `TIME`, or None if there is no such date."""
    year, month, day, hour, minute, second, *fraction = map(int, _DIGITS.findall(text))
    microsecond = fraction[0] * 1000 + fraction[1] if fraction else 0
    try:
        return datetime(year, month, day, hour, minute, second, microsecond)
    except ValueError:
        return None
