"""What is raised about input, and how input is quoted in a message."""

import json

_QUOTED_LENGTH = 80


class InputError(ValueError):
    """The input or an option cannot be used. The text names the cause, the place and the remedy."""


class LimitError(InputError):
    """The input is past one of the `Limits`; `limit` is that field's name."""

    def __init__(self, limit: str, message: str) -> None:
        super().__init__(limit, message)
        self.limit = limit

    def __str__(self) -> str:
        return f"{self.args[1]}; the limit is the setting BENCHTABLE_{self.limit.upper()}"


def quoted(value: object) -> str:
    """Show a piece of input in a message: on one line, and short."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}..."


def counted(count: int, noun: str) -> str:
    """`1 line`, `2,000 lines`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
