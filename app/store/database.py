"""The connection to SQLite or PostgreSQL, and transactions on it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from app.settings import Settings, SettingsError
from app.store import migrations
from app.store.dialects import one_at_a_time
from app.store.errors import UnavailableError

_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}
# Without these, a server that has vanished from the network holds a request for many minutes.
_POSTGRESQL_DEFAULTS = {
    "connect_timeout": "5",
    "tcp_user_timeout": "30000",
    "keepalives_idle": "30",
    "client_encoding": "utf8",
}


class Store:
    """A database. It is opened and migrated on first use, and again for as long as that fails."""

    def __init__(self, settings: Settings) -> None:
        self.limits = settings.limits
        self.url = _url(settings.database_url.get_secret_value())
        self.file = Path(self.url.database or "") if self.url.drivername == "sqlite" else None
        self._wait_seconds = settings.database_wait_seconds
        self._engine = self._create_engine()
        self._is_ready = False
        # SQLite's own lock is polled, so that among many writers one could starve.
        self._writer: AbstractContextManager[object] = (
            threading.Lock() if self.file else nullcontext()
        )

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection on which each statement sees what was committed when it began."""
        with self.failures_as_unavailable():
            self.prepare()
            with self._engine.connect() as connection:
                yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction, which is on disk when the block has ended."""
        with self._writer, self.reading() as connection:
            self._begin(connection)
            yield connection
            connection.commit()

    def prepare(self) -> None:
        """Create or migrate the database, one process at a time."""
        if self._is_ready:
            return
        with (
            self.failures_as_unavailable(),
            self._file_lock(),
            self._engine.connect() as connection,
        ):
            if self.file:
                # Readers then neither wait for the writer nor hold it up.
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            self._begin(connection)
            one_at_a_time(connection)
            migrations.upgrade(connection)
            connection.commit()
        self._is_ready = True

    def check(self) -> None:
        """Raises `UnavailableError` unless the database answers."""
        with self.reading() as connection:
            connection.exec_driver_sql("SELECT 1 FROM alembic_version").all()

    def close(self) -> None:
        """Let go of idle connections. The store stays usable."""
        self._engine.dispose()

    @contextmanager
    def failures_as_unavailable(self) -> Iterator[None]:
        try:
            yield
        except (exc.IntegrityError, exc.DataError):
            raise
        except (exc.DBAPIError, exc.TimeoutError, self._engine.dialect.loaded_dbapi.Error) as error:
            if not self.file:
                self._is_ready = False  # A server may come back empty.
            raise _unavailable(getattr(error, "orig", error)) from error

    def _begin(self, connection: Connection) -> None:
        if self.file:
            # A transaction that read first could not wait for the write lock, but only fail.
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    @contextmanager
    def _file_lock(self) -> Iterator[None]:
        if not self.file:
            yield
            return
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{self.file}-lock"):
                yield
        except OSError as error:
            raise _unavailable(error) from error

    def _create_engine(self) -> Engine:
        engine = create_engine(
            self.url,
            connect_args={"timeout": self._wait_seconds} if self.file else {},
            pool_pre_ping=not self.file,
            pool_timeout=self._wait_seconds,
            hide_parameters=True,
        )
        if self.file:
            event.listen(engine, "connect", _configure_sqlite)
        return engine


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")


def _url(text: str) -> URL:
    # The URL may hold a password, so no message repeats it.
    refusal = SettingsError(
        "BENCHTABLE_DATABASE_URL: expected a file as sqlite:////path/benchtable.db, or a server "
        "as postgresql://user:password@host/database"
    )
    try:
        url = make_url(text)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (exc.ArgumentError, ValueError, KeyError):
        raise refusal from None
    if "@" in (url.host or ""):  # The rest of the password would be reported as an unknown host.
        raise SettingsError("BENCHTABLE_DATABASE_URL: write each @ in the password as %40")
    if url.drivername != "sqlite":
        return url.set(query={**_POSTGRESQL_DEFAULTS, **url.query})
    if url.host or not url.database or url.database == ":memory:":
        raise refusal
    return url.set(database=str(Path(url.database).expanduser().absolute()))


def _unavailable(cause: BaseException) -> UnavailableError:
    reason = str(cause).partition("\n")[0]
    return UnavailableError(
        f"the database cannot be used ({reason}); check that it is running and has free space, "
        "then try again"
    )
