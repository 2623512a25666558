"""The few statements that SQLite and PostgreSQL spell differently."""

from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, ColumnElement, Connection, Insert, Table, cast, func, select
from sqlalchemy.dialects import postgresql, sqlite


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def insert_if_new(connection: Connection, table: Table) -> Insert:
    """An insert that does nothing where a key is taken, even by a transaction still under way."""
    insert = sqlite.insert(table) if is_sqlite(connection) else postgresql.insert(table)
    return insert.on_conflict_do_nothing()


def insert_many(connection: Connection, table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
    """Rows in the order of the table's columns, by the driver's fastest way."""
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    with closing(connection.connection.cursor()) as cursor:
        if is_sqlite(connection):
            marks = ", ".join("?" * len(table.columns))
            cursor.executemany(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", rows)  # type: ignore[arg-type]
            return
        with cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def one_at_a_time(connection: Connection) -> None:
    """Keep out others who ask the same, until the commit. SQLite has one writer anyway."""
    if not is_sqlite(connection):
        connection.execute(select(func.pg_advisory_xact_lock(int.from_bytes(b"benchtab"))))


def reserve_ids(connection: Connection, table: Table, highest: int) -> None:
    """Before rows are added with their own ids. SQLite takes note of those by itself."""
    if highest and not is_sqlite(connection):
        sequence = cast(func.pg_get_serial_sequence(table.name, "id"), postgresql.REGCLASS)
        if highest > (connection.scalar(select(func.pg_sequence_last_value(sequence))) or 0):
            connection.execute(select(func.setval(sequence, highest)))


def contains(connection: Connection, text: ColumnElement[str], part: str) -> ColumnElement[bool]:
    """Unlike SQLite's LIKE, this tells capitals from small letters."""
    return (func.instr if is_sqlite(connection) else func.strpos)(text, part) > 0


def json_number(connection: Connection, text: ColumnElement[str], key: str) -> ColumnElement[Any]:
    """The number under `key`, a plain word, in a JSON object."""
    if is_sqlite(connection):
        return func.json_extract(text, f'$."{key}"')
    # PostgreSQL refuses a document with a NUL anywhere in it.
    number: ColumnElement[Any] = cast(func.replace(text, r"\u0000", r"\ufffd"), JSON)[
        key
    ].as_float()
    return number


def shared_clock(connection: Connection) -> datetime:
    """The time that every process on this database agrees on."""
    if is_sqlite(connection):
        return datetime.now(UTC)
    now: datetime = connection.execute(select(func.clock_timestamp())).scalar_one()
    return now
