"""Performance reports of other programs, which give tables of their own."""

from parsers.reader import Reader

READERS: tuple[Reader, ...] = ()
