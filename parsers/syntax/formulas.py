"""Text that a spreadsheet would run as a formula, which CSV protects with a leading `'`."""

# Text with its own `'` before such a sign gets one more, so that taking one off is exact.
FORMULA = r"^'*(\s*[=+\-@]|[\t\r])"
