"""A throw-away PostgreSQL database, for the benchmarks and the tests."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import NullPool, create_engine, make_url


def on_server(url: str, statement: str) -> None:
    """Run one statement, outside any transaction."""
    address = make_url(url).set(drivername="postgresql+psycopg")
    with create_engine(address, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as own:
        own.exec_driver_sql(statement)


@contextmanager
def empty_postgresql(server: str) -> Iterator[str]:
    """The URL of a new database on `server`, whose user may create databases."""
    name = f"benchtable_{uuid.uuid4().hex}"
    on_server(server, f"CREATE DATABASE {name}")
    try:
        yield make_url(server).set(database=name).render_as_string(hide_password=False)
    finally:
        on_server(server, f"DROP DATABASE {name} WITH (FORCE)")
