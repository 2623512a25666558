"""Text that a spreadsheet would run as a formula, which CSV protects with a leading `'`."""

import regex

# Text with its own `'` before such a sign gets one more, so that taking one off is exact.
FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
_GUARDED = regex.compile(f"'(?={FORMULA.removeprefix('^')})", regex.ASCII)


def unguarded(cell: str) -> str:
    """The text that a CSV cell stands for."""
    return cell[1:] if _GUARDED.match(cell) else cell
