"""Opens the database, brings its tables up to date and hands out transactions."""

import copy
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError
from sqlalchemy.sql.compiler import SQLCompiler

from workbench.errors import DatabaseLostError, ForbiddenError, StorageError, WorkbenchError

FILE_NAME = "workbench.sqlite"
MIGRATIONS = Path(__file__).with_name("migrations")
# Storing a large scan holds the write lock for a while, and others should wait rather than fail.
LOCK_WAIT_SECONDS = 60
# PostgreSQL refuses a NUL character, and every database half a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class NewerReleaseError(StorageError):
    """The database has tables that this release does not know."""


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.writable = True
        self.engine = create_engine(url, hide_parameters=True, pool_pre_ping=not self.is_sqlite, max_overflow=35)
        event.listen(self.engine, "before_cursor_execute", _refuse_unstorable_ids, named=True)
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        try:
            self._migrate()
        except StorageError:
            self.close()
            raise

    @classmethod
    def in_home(cls, home: Path) -> "Database":
        make_home(home)
        # The folder may be open to others. SQLite gives its side files the mode of the main one.
        with suppress(OSError):  # A file that cannot be used is reported when it is opened.
            if not (home / FILE_NAME).exists():
                (home / FILE_NAME).touch(mode=0o600)
            for file in home.glob(f"{FILE_NAME}*"):
                if (mode := file.stat().st_mode) & 0o077:
                    file.chmod(mode & 0o700)
        return cls(URL.create("sqlite", database=str(home / FILE_NAME)))

    @classmethod
    def at(cls, address: str) -> "Database":
        """A PostgreSQL database. The message of a fault never repeats the address, which holds a password."""
        try:
            url = make_url(address)
        except (ArgumentError, ValueError):
            url = None
        if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
            raise StorageError("WORKBENCH_DATABASE_URL: give an address such as postgresql://user:password@host/name.")
        return cls(url.set(drivername="postgresql+psycopg"))

    def read_only(self) -> "Database":
        """The same connections, for someone who may change nothing."""
        view = copy.copy(self)
        view.writable = False
        return view

    @property
    def is_sqlite(self) -> bool:
        return self.url.get_backend_name() == "sqlite"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        connection = None
        try:
            with self.engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            lost = not self.is_sqlite and (connection is None or error.connection_invalidated)
            raise (DatabaseLostError if lost else StorageError)(
                f"The database at {self.url.database} could not be used ({error.orig}). Nothing was changed. "
                "Check that it can be reached and written to, and that its disk has room."
            ) from error

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every query sees the same moment, and no writer waits."""
        with self.read() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. On SQLite it takes the write lock first, so what it reads stays true until it ends."""
        if not self.writable:
            raise ForbiddenError("Your role is viewer, which can read but not change. Ask an admin for another role.")
        with self.read() as connection, connection.begin():
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def forget_deleted(self) -> None:
        """SQLite overwrites a deleted row, but not the copies in its log, nor those left when pages were rearranged."""
        if not self.is_sqlite:
            return
        try:
            with self.engine.connect() as connection:
                connection.exec_driver_sql("VACUUM")
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                cause = "another program, such as a backup, is reading it" if busy else None
        except DatabaseError as error:
            cause = str(error.orig)
        if cause:
            raise StorageError(
                f"It has been deleted, but its text may still lie in unused parts of the database file ({cause}). "
                "Once that is put right, run `workbench erase --leftovers`."
            )

    def _migrate(self) -> None:
        known = sorted(script.name.partition("_")[0] for script in MIGRATIONS.glob("versions/[0-9]*.py"))
        with self.read() as connection:
            revision = _revision(connection)
            if revision is not None and revision not in known:
                raise NewerReleaseError(
                    "home: it was written by a newer release of Claim Workbench, and has been left untouched. "
                    "Upgrade Claim Workbench to open it."
                )
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        if revision != known[-1]:
            from alembic import command  # Slow to import, and needed once a release.
            from alembic.config import Config

            with self.write() as connection:
                if not self.is_sqlite:  # Several workers may start at once on an empty database.
                    connection.execute(text("SELECT pg_advisory_xact_lock(hashtext('claim-workbench migrations'))"))
                config = Config(attributes={"connection": connection})
                config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
                command.upgrade(config, "head")


def make_home(home: Path) -> None:
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise StorageError(f"home: {home} cannot be used ({error.strerror}). Choose another folder.") from error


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


def _refuse_unstorable_ids(context: Any, **_: object) -> None:
    """Every id that a caller gives ends in a query, where PostgreSQL would take it for a fault of its own."""
    if isinstance(context.compiled, SQLCompiler) and not context.is_crud:
        for name, value in context.compiled_parameters[0].items():
            if isinstance(value, str) and UNSTORABLE.search(value):
                field = name.rstrip("_0123456789")
                raise WorkbenchError(f"{field}: it holds a NUL, or half of a character. Remove that.")


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `Database.write` begins each transaction itself.
    connection.executescript(
        f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000}; PRAGMA foreign_keys=ON;"
        "PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
    )
