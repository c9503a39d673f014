"""Backs up everything while others work, and restores it, on SQLite and PostgreSQL alike.

A backup is a ZIP of one SQLite file, whichever database it came from, and of a note that names the format. The file
has the tables of the release that made it, so the ordinary migrations bring an old backup up to date.
"""

import shutil
import tempfile
import zipfile
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from pydantic import ConfigDict, Field, ValidationError
from sqlalchemy import Connection, LargeBinary, Table, delete, func, insert, select, text
from sqlalchemy.exc import IntegrityError

from workbench.documents import Record
from workbench.errors import ConflictError, StorageError, UnreadableFileError, WorkbenchError
from workbench.store import tables
from workbench.store.archives import new_file, opened
from workbench.store.database import FILE_NAME, Database, NewerReleaseError
from workbench.text.counting import counted

SCHEMA = "claim-workbench.backup.v1"
NOTE_NAME = "backup.json"
LONGEST_NOTE = 10_000
ROWS_AT_ONCE = 500

# Work in progress belongs to the processes that are doing it.
_KEPT = [table for table in tables.metadata.sorted_tables if table not in (tables.jobs, tables.workers)]
_LARGE_ROWS = {tables.readings, tables.results}


class DatabaseCounts(Record):
    """What a database holds, over all tenants."""

    cases: int
    versions: int
    results: int
    decisions: int
    settings: int
    """API keys, members, restricted sources, saved checklists, and tenants that have saved a choice."""

    @property
    def empty(self) -> bool:
        return not any(dict(self).values())

    @property
    def in_words(self) -> str:
        return (
            f"{counted(self.cases, 'case')}, {counted(self.versions, 'document version')}, "
            f"{counted(self.results, 'result')}, {counted(self.decisions, 'decision')} and "
            f"{counted(self.settings, 'saved setting')}"
        )


class Backup(Record):
    schema_id: str = Field(SCHEMA, alias="schema")
    made_at: datetime
    release: str
    holdings: DatabaseCounts

    model_config = ConfigDict(serialize_by_alias=True)


def holdings(connection: Connection) -> DatabaseCounts:
    def count(*counted_tables: Table) -> int:
        return sum(connection.scalar(select(func.count()).select_from(table)) or 0 for table in counted_tables)

    chosen = sum(map(bool, connection.scalars(select(tables.tenants.c.preferences))))
    return DatabaseCounts(
        cases=connection.scalar(select(func.count(tables.cases.c.name))) or 0,
        versions=count(tables.versions),
        results=count(tables.results),
        decisions=count(tables.decisions),
        settings=chosen + count(tables.api_keys, tables.members, tables.restricted_sources, tables.checklists),
    )


def back_up(database: Database, out: Path) -> Backup:
    """All tenants, as they stood at one moment. Nobody has to wait for it."""
    with new_file(out) as file, tempfile.TemporaryDirectory(dir=out.parent, prefix=".partial-") as folder:
        with database.snapshot() as source:
            backup = Backup(made_at=datetime.now(UTC), release=version("claim-workbench"), holdings=holdings(source))
            if backup.holdings.empty:
                raise WorkbenchError("home: there is nothing in it to back up. Check --home and WORKBENCH_HOME.")
            with Database.in_home(Path(folder)) as copy, copy.write() as target:
                _copy_rows(source, target)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(NOTE_NAME, backup.model_dump_json(indent=2))
            archive.write(Path(folder, FILE_NAME), FILE_NAME)
    return backup


def restore(database: Database, path: Path, *, replace: bool = False) -> Backup:
    """Put a backup in the place of all that the database holds, in one transaction."""
    with tempfile.TemporaryDirectory() as folder:
        backup = _unpack(path, Path(folder))
        with _unpacked(path, Path(folder)) as copy, copy.read() as source, database.write() as target:
            if not database.is_sqlite:  # What is added between the count and the deletion would be lost unseen.
                target.execute(text(f"LOCK TABLE {', '.join(table.name for table in _KEPT)} IN EXCLUSIVE MODE"))
            if not (held := holdings(target)).empty and not replace:
                raise ConflictError(
                    f"home: it holds {held.in_words}, which a restore would erase. Nothing was changed. "
                    "Restore into an empty home, or add --replace."
                )
            target.execute(delete(tables.tenants))
            try:
                _copy_rows(source, target)
            except IntegrityError as error:
                raise UnreadableFileError(
                    f"{path.name} has rows that do not fit together. Nothing was changed. Use another backup."
                ) from error
    if not held.empty:
        database.forget_deleted()
    return backup


def _copy_rows(source: Connection, target: Connection) -> None:
    for table in _KEPT:
        large = table in _LARGE_ROWS or any(isinstance(column.type, LargeBinary) for column in table.c)
        query = select(table).execution_options(yield_per=1 if large else ROWS_AT_ONCE)
        for rows in source.execute(query).mappings().partitions():
            target.execute(insert(table), [{name: _storable(value) for name, value in row.items()} for row in rows])


def _storable(value: object) -> object:
    """Release 0.1.0 kept a NUL in a file's name, which SQLite takes and PostgreSQL does not."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def _unpack(path: Path, folder: Path) -> Backup:
    with opened(path) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        if not {NOTE_NAME, FILE_NAME} <= set(sizes) or sizes[NOTE_NAME] > LONGEST_NOTE:
            raise UnreadableFileError(f"{path.name} is no backup. Give a file that `workbench backup` wrote.")
        try:
            backup = Backup.model_validate_json(archive.read(NOTE_NAME))
        except ValidationError:
            backup = None
        if backup is None or backup.schema_id != SCHEMA:
            raise _too_new(path)
        if sizes[FILE_NAME] > shutil.disk_usage(folder).free:
            raise UnreadableFileError(
                f"{path.name} unpacks to {sizes[FILE_NAME] / 1024**2:,.0f} MB, more than {folder.parent} has room for. "
                "Set TMPDIR to a folder on a larger disk."
            )
        archive.extract(FILE_NAME, folder)
    return backup


def _unpacked(path: Path, folder: Path) -> Database:
    damaged = UnreadableFileError(f"{path.name} holds no database that can be read. Use another backup.")
    if not (folder / FILE_NAME).stat().st_size:  # SQLite would take it for a new one.
        raise damaged
    try:
        return Database.in_home(folder)
    except NewerReleaseError:
        raise _too_new(path) from None
    except StorageError as error:
        raise damaged from error


def _too_new(path: Path) -> WorkbenchError:
    return UnreadableFileError(
        f"{path.name} was written by a newer release, or altered. Nothing was changed. Upgrade Claim Workbench."
    )
