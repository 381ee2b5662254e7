"""Connections, and the places where SQLite and Postgres differ."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.exc import DBAPIError, IntegrityError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from ctc_store.settings import DATABASE_FILE, Settings

T = TypeVar("T")


def is_outage(error: Exception) -> bool:
    """Whether the same transaction may succeed later."""
    if isinstance(error, PoolTimeout):
        return True
    if not isinstance(error, DBAPIError) or getattr(error.orig, "sqlite_errorname", None) == "SQLITE_FULL":
        return False
    return error.connection_invalidated or isinstance(error, OperationalError)


def sqlite_engine(url: URL | str, *, synchronous: str) -> Engine:
    engine = create_engine(url, connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in "journal_mode=WAL", f"synchronous={synchronous}", "foreign_keys=ON":
            connection.execute(f"PRAGMA {pragma}")

    return engine


class Database:
    def __init__(self, settings: Settings) -> None:
        self._lease_seconds = settings.lease_seconds
        embedded = URL.create("sqlite", database=str(settings.data_dir / DATABASE_FILE))
        url = make_url(settings.database_url or embedded)
        if url.get_backend_name() == "sqlite":
            self.engine = sqlite_engine(url, synchronous="FULL")
        else:
            from ctc_store.db import postgres  # Its driver is slow to load.

            self.engine = postgres.engine_for(url)

    def settle(self) -> None:
        """Move SQLite's newest changes from its log into its file, which people take for the whole."""
        if self.engine.dialect.name == "sqlite":
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def read(self) -> Connection:
        return self.engine.connect()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see the database as the first of them did."""
        with self.read() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if connection.dialect.name == "sqlite":
                # Lock first, so that what the transaction reads is still true when it writes.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def write_leased(self) -> Iterator[Connection]:
        """A worker's write. If the worker freezes in it, Postgres takes its locks back after a lease."""
        with self.write() as connection:
            if connection.dialect.name == "postgresql":
                setting, limit = "idle_in_transaction_session_timeout", f"{self._lease_seconds}s"
                connection.execute(select(func.set_config(setting, limit, True)))
            yield connection

    def write_racing(self, change: Callable[[Connection], T]) -> T:
        """Write something that a rival may commit first. A second run then sees what the rival did."""
        try:
            with self.write() as connection:
                return change(connection)
        except IntegrityError:
            with self.write() as connection:
                return change(connection)


def insert_many(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows of plain values in column order, by the driver's fastest way."""
    names = ", ".join(f'"{column.name}"' for column in table.columns)
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        marks = ", ".join("?" * len(table.columns))
        cursor.executemany(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", rows)
    else:
        with cursor.copy(f"COPY {table.name} ({names}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
