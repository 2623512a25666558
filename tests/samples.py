"""Where the tests' input files are."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests/data/reference"
PUBLISHED = ROOT.parent / "shared/samples"


def published(name):
    """A file that other people published. It is not ours to ship, so it may be absent."""
    if not PUBLISHED.is_dir():
        pytest.skip("the published samples are not beside the checkout")
    return PUBLISHED / name
