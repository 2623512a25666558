"""A named queue of job ids, in Huey's storage.

Huey's own tasks and consumer are not used: a task is a pickle, which would let whoever can write to
the database run code on every worker. An id may be queued twice, since only one claim succeeds.
"""

from functools import cached_property
from typing import Any

from huey.storage import PostgresStorage, SqliteStorage  # type: ignore[import-untyped]

from app.store.database import Store
from app.store.dialects import one_at_a_time


class Queue:
    def __init__(self, store: Store, name: str) -> None:
        self._store, self.name = store, name

    def put(self, job_id: int) -> None:
        with self._store.failures_as_unavailable():
            self._storage.enqueue(str(job_id).encode())

    def take(self) -> int | None:
        """The id that has waited longest."""
        with self._store.failures_as_unavailable():
            message = self._storage.dequeue()
        return None if message is None else int(message)

    def close(self) -> None:
        """The next use connects again."""
        if storage := vars(self).pop("_storage", None):
            storage.close()

    @cached_property
    def _storage(self) -> Any:
        url = self._store.url
        # Huey creates its tables, which two processes must not do at once.
        with self._store.writing() as connection:
            one_at_a_time(connection)
            if self._store.file:
                # A file of its own, so that looking for a job never waits for an upload.
                return SqliteStorage(self.name, f"{self._store.file}-queue")
            address = url.translate_connect_args(username="user", database="dbname")
            return PostgresStorage(self.name, blocking=False, **(address | dict(url.query)))
