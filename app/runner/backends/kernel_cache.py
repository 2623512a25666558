"""Keeps compiled kernels between runs, since an engine takes seconds to compile."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from app.runner.backends.compilers import KERNELS, Compiler


def compiled(compiler: Compiler, source: str, macros: Sequence[str], headers_version: str) -> bytes:
    """The image from the cache, else from the compiler. A cache that cannot be used is ignored."""
    sources = [path.read_bytes() for path in sorted(KERNELS.iterdir())]
    inputs = repr((compiler.identity, headers_version, source, list(macros), sources))
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "benchtable"
    path = folder / "kernels" / hashlib.sha256(inputs.encode()).hexdigest()
    with suppress(OSError):
        return path.read_bytes()
    image = compiler.compile(source, macros)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        # Another run must never read half an image.
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(image)
        draft.replace(path)
    return image
