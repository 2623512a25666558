"""The HTTP service. A route reads its arguments, calls the pure packages and formats the answer."""
