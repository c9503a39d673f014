"""Opens the database, brings its tables up to date and hands out transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, inspect, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DatabaseError, IntegrityError

from workbench.errors import StorageError

FILE_NAME = "workbench.sqlite"
MIGRATIONS = Path(__file__).with_name("migrations")
# Storing a large scan holds the write lock for a while, and others should wait rather than fail.
LOCK_WAIT_SECONDS = 60


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.engine = create_engine(url, hide_parameters=True, pool_pre_ping=not self.is_sqlite, max_overflow=-1)
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        try:
            self._migrate()
        except StorageError:
            self.close()
            raise

    @classmethod
    def in_home(cls, home: Path) -> "Database":
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise StorageError(f"home: {home} cannot be used ({error.strerror}). Choose another folder.") from error
        return cls(URL.create("sqlite", database=str(home / FILE_NAME)))

    @property
    def is_sqlite(self) -> bool:
        return self.url.get_backend_name() == "sqlite"

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise StorageError(
                f"The database at {self.url.database} could not be used ({error.orig}). Nothing was changed. "
                "Check that it can be reached and written to, and that its disk has room."
            ) from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. On SQLite it takes the write lock first, so what it reads stays true until it ends."""
        with self.read() as connection, connection.begin():
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def forget_deleted(self) -> None:
        """Empty SQLite's write-ahead log, which still holds rows that the main file has already overwritten."""
        if self.is_sqlite:
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _migrate(self) -> None:
        known = sorted(script.name.partition("_")[0] for script in MIGRATIONS.glob("versions/[0-9]*.py"))
        with self.read() as connection:
            revision = _revision(connection)
            if revision is not None and revision not in known:
                raise StorageError(
                    "home: it was written by a newer release of Claim Workbench, and has been left untouched. "
                    "Upgrade Claim Workbench to open it."
                )
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        if revision != known[-1]:
            from alembic import command  # Slow to import, and needed once a release.
            from alembic.config import Config

            with self.write() as connection:
                config = Config(attributes={"connection": connection})
                config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
                command.upgrade(config, "head")


def insert_missing(connection: Connection, table: Table, **row: Any) -> bool:
    """Insert the row unless its key is taken, and say whether it was new."""
    statement = _insert(connection, table).values(row).on_conflict_do_nothing().returning(*table.primary_key)
    return connection.execute(statement).first() is not None


def upsert(connection: Connection, table: Table, **row: Any) -> None:
    statement = _insert(connection, table).values(row)
    connection.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=row))


def _insert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `Database.write` begins each transaction itself.
    connection.executescript(
        f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000}; PRAGMA foreign_keys=ON;"
        "PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
    )
