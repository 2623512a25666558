import os
import tempfile
import uuid

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """No test, and no process that one starts, sees the user's own settings or database."""
    folder = tempfile.TemporaryDirectory(prefix="benchtable-tests-", ignore_cleanup_errors=True)
    environment = pytest.MonkeyPatch()
    config.add_cleanup(folder.cleanup)
    config.add_cleanup(environment.undo)
    for name in list(os.environ):
        if name.startswith("BENCHTABLE_") and not name.startswith("BENCHTABLE_TEST_"):
            environment.delenv(name)
    environment.setenv("XDG_DATA_HOME", folder.name)
    environment.setenv("BENCHTABLE_DATABASE_URL", f"sqlite:///{folder.name}/shared")


@pytest.fixture(autouse=True)
def _own_database(monkeypatch):
    """Each test has an empty SQLite database, which costs nothing until it is used."""
    shared = os.environ["BENCHTABLE_DATABASE_URL"]
    monkeypatch.setenv("BENCHTABLE_DATABASE_URL", f"{shared}-{uuid.uuid4().hex}.db")
