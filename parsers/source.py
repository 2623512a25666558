"""Bytes to the text that every reader sees."""

import gzip
import io
import zlib
from dataclasses import dataclass

import regex
import webencodings

from parsers.errors import InputError
from parsers.limits import Limits

_GZIP_MAGIC = b"\x1f\x8b"
_COLOUR_CODE = regex.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")
_UNDECODED = "\N{REPLACEMENT CHARACTER}"


@dataclass(frozen=True)
class Source:
    """One input as text, with `\\n` line ends and no colour codes."""

    text: str
    limits: Limits
    had_carriage_returns: bool = False

    def line(self, position: int) -> int:
        """The number of the line that holds `position`. Costs a scan, so call it for messages."""
        return self.text.count("\n", 0, position) + 1

    def error(self, position: int, message: str) -> InputError:
        """An error that names the line of `position`."""
        return InputError(f"line {self.line(position)}: {message}")

    def warnings(self) -> list[str]:
        """What was lost in decoding."""
        if (position := self.text.find(_UNDECODED)) < 0:
            return []
        return [
            f"line {self.line(position)} has bytes that are not UTF-8, shown as {_UNDECODED}; "
            "save the file as UTF-8 to keep those characters"
        ]


def unpack(data: bytes, limits: Limits) -> bytes:
    """Undo gzip, if it was applied, without inflating more than the limit."""
    limits.check_bytes(len(data))
    if not data.startswith(_GZIP_MAGIC):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.max_input_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip data is damaged ({error}); compress the file again") from error
    limits.check_bytes(len(data))
    return data


def open_source(data: bytes, limits: Limits) -> Source:
    """Decode UTF-8, or UTF-16 with a byte-order mark."""
    text: str = webencodings.decode(unpack(data, limits), "utf-8")[0]
    if had_carriage_returns := "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    return Source(text, limits, had_carriage_returns)
