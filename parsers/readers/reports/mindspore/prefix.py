"""The prefix and the time stamps of MindSpore's log lines."""

from datetime import datetime

import regex

CONTEXT = {"executable": "MindSpore"}
# 2023-01-10-09:15:46.739.740, and on Windows 2024-7-25 15:43:40
TIME = (
    r"[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}[- ][0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}(?:\.[0-9]{3}\.[0-9]{3})?+"
)
# [INFO] KERNEL(4321,7f3a1c2b4740,python):TIME [kernel/cpu/sub_cpu_kernel.cc:75] Launch]
# For use in a verbose expression. Each part is bounded, so a search of a long line stays linear.
PREFIX = rf"""
    \[ [A-Z]{{4,9}} \] \s (?P<module> \w{{1,40}} )
    \( (?P<pid> [0-9]{{0,10}} ) [^()]{{0,200}}+ \) : (?P<time> {TIME} ) \s
    \[ (?P<file> [^\[\]]{{1,400}} ) : (?P<line> [0-9]{{1,9}} ) \] \s [^\[\]]{{0,200}}+ \]
"""
_DIGITS = regex.compile(r"[0-9]+")


def parse_time(text: str) -> datetime | None:
    """The moment of a `TIME`, or None if there is no such date."""
    year, month, day, hour, minute, second, *fraction = map(int, _DIGITS.findall(text))
    microsecond = fraction[0] * 1000 + fraction[1] if fraction else 0
    try:
        return datetime(year, month, day, hour, minute, second, microsecond)
    except ValueError:
        return None
