"""Tests that need a server, a browser or a vendor library skip on a laptop but never in CI."""

import os

import pytest


def require(condition, reason):
    if condition:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{reason}; CI must provide it")
    pytest.skip(reason, allow_module_level=True)
