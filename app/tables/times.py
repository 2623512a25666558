"""Points in time as users write them."""

from datetime import UTC, datetime, timedelta

import regex

from parsers.errors import InputError, quoted

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECONDS = regex.compile(r"0|[0-9]{11,15}")
_DATE = regex.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
# An unescaped + in a query string arrives as a space.
_LOST_PLUS = regex.compile(r"(?<=:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)")


def parse_time(option: str, text: str) -> datetime:
    """RFC 3339, a date, or epoch milliseconds. A time without a zone is in UTC."""
    refusal = InputError(
        f"{option}: {quoted(text)} is not a time; write it like 2026-01-31T12:00:00Z, "
        "or as milliseconds (not seconds) since 1970"
    )
    try:
        if _MILLISECONDS.fullmatch(text):
            return _EPOCH + timedelta(milliseconds=int(text))
        if not _DATE.match(text):
            raise refusal
        time = datetime.fromisoformat(_LOST_PLUS.sub("+", text.upper()))
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise refusal from None
