import sqlite3
import stat
import threading
from contextlib import closing

import pytest
from sqlalchemy import event, select

from tests.graphs import ACT
from tests.review.reviewing import CASE, GRAPH, decide, unzipped, zipped
from workbench import Workbench, WorkbenchError
from workbench.requests import Rule
from workbench.review.pack.checking import check_pack
from workbench.settings import Settings
from workbench.store import backup, tables
from workbench.store.backup import back_up, restore
from workbench.store.database import FILE_NAME


@pytest.fixture
def filled(workbench, add_text):
    act = add_text(ACT, "act.md", name="ACT", source_id="law", case=CASE, valid_from="2020-01-01")
    workbench.catalogue.put(act.reading_id, "vectors", bytes(range(256)))
    workbench.validate(GRAPH | {"question": "Zażółć \0 😀?"}, case=CASE)
    decide(workbench, "K3", "reject", "Ο πάροχος \0")
    workbench.for_tenant("other").cases.prefer(lang="de")
    return workbench


@pytest.fixture
def saved(filled, tmp_path):
    back_up(filled.database, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


@pytest.fixture
def laptop(tmp_path):
    """An empty home on SQLite, wherever the others are."""
    with Workbench(tmp_path / "laptop", settings=Settings(database_url=None)) as opened:
        yield opened


def rows(workbench):
    with workbench.database.read() as connection:
        ordered = {table.name: select(table).order_by(*table.primary_key) for table in tables.metadata.sorted_tables}
        return {name: connection.execute(query).all() for name, query in ordered.items()}


def test_a_backup_restores_every_row_of_every_tenant_and_is_its_owners_alone(filled, saved, laptop):
    restored = restore(laptop.database, saved)
    assert restored.holdings.in_words.startswith("1 case, 1 document version, 1 result, 1 decision")
    assert rows(laptop) == rows(filled)
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600


@pytest.mark.sqlite
def test_a_laptops_backup_restores_into_postgresql_where_the_work_goes_on(filled, saved, postgres, tmp_path):
    with Workbench(settings=Settings(database_url=postgres)) as team:
        restore(team.database, saved)
        assert rows(team) == rows(filled)
        decide(team, "K1")
        team.reviews.sign(CASE, "Reviewer B")
        team.reviews.export(CASE, tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").problems == ()


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(filled, laptop, tmp_path):
    before, written = rows(filled), []

    def write_between_two_tables(connection, cursor, statement, *_):
        if "FROM history" in statement and not written:
            written.append(threading.Thread(target=decide, args=(filled, "K1")))
            written[0].start()
            written[0].join()

    event.listen(filled.database.engine, "before_cursor_execute", write_between_two_tables)
    back_up(filled.database, tmp_path / "backup.zip")
    restore(laptop.database, tmp_path / "backup.zip")
    assert (rows(laptop), filled.reviews.overview(CASE).decided) == (before, 2)


def test_a_home_that_holds_anything_is_replaced_only_when_that_is_asked_for(filled, saved):
    then = rows(filled)
    filled.cases.start("Later")
    now = rows(filled)
    with pytest.raises(WorkbenchError, match=r"it holds 2 cases.*--replace"):
        restore(filled.database, saved)
    assert rows(filled) == now
    restore(filled.database, saved, replace=True)
    assert rows(filled) == then


def test_a_home_that_holds_only_a_saved_checklist_is_not_taken_for_empty(saved, laptop):
    laptop.checklists.save("Ours", [Rule(text="The supplier must hold insurance.")])
    with pytest.raises(WorkbenchError, match="1 saved setting"):
        restore(laptop.database, saved)
    assert laptop.checklists.find("Ours")


def test_a_restore_that_fails_half_way_leaves_the_home_as_it_was(filled, saved, monkeypatch):
    before = rows(filled)
    monkeypatch.setattr(backup, "_KEPT", [*backup._KEPT, tables.cases])
    with pytest.raises(WorkbenchError, match="Nothing was changed"):
        restore(filled.database, saved, replace=True)
    assert rows(filled) == before


def test_a_backup_that_is_damaged_foreign_or_newer_is_refused_and_changes_nothing(filled, saved, tmp_path):
    data, before = saved.read_bytes(), rows(filled)
    files = unzipped(data)
    (tmp_path / FILE_NAME).write_bytes(files[FILE_NAME])
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    (tmp_path / "cut.zip").write_bytes(data[:-100])
    (tmp_path / "flipped.zip").write_bytes(data[:2000] + bytes(20) + data[2020:])
    for path, message in (
        (tmp_path / "cut.zip", "damaged"),
        (tmp_path / "flipped.zip", "damaged"),
        (zipped(tmp_path / "a.zip", {"report.html": b""}), "is no backup"),
        (zipped(tmp_path / "b.zip", files | {FILE_NAME: b""}), "no database"),
        (zipped(tmp_path / "c.zip", files | {FILE_NAME: b"Not SQLite. " * 99}), "no database"),
        (zipped(tmp_path / "d.zip", files | {FILE_NAME: (tmp_path / FILE_NAME).read_bytes()}), "newer release"),
        (zipped(tmp_path / "e.zip", files | {"backup.json": files["backup.json"].replace(b".v1", b".v2")}), "newer"),
    ):
        with pytest.raises(WorkbenchError, match=message):
            restore(filled.database, path, replace=True)
    assert rows(filled) == before


def test_a_backup_replaces_no_file_and_an_empty_home_makes_none(filled, saved, laptop, tmp_path):
    with pytest.raises(WorkbenchError, match="exists already"):
        back_up(filled.database, saved)
    (tmp_path / "out").mkdir()
    with pytest.raises(WorkbenchError, match="nothing in it"):
        back_up(laptop.database, tmp_path / "out" / "b.zip")
    assert list((tmp_path / "out").iterdir()) == []


@pytest.mark.sqlite
def test_a_backup_with_a_nul_in_a_files_name_restores_into_postgresql(filled, postgres, tmp_path, monkeypatch):
    with filled.database.write() as connection:
        connection.execute(tables.versions.update().values(file_name="a\0.md"))
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(backup, "_storable", lambda value: value)
        back_up(filled.database, tmp_path / "backup.zip")
    with Workbench(settings=Settings(database_url=postgres)) as team:
        restore(team.database, tmp_path / "backup.zip")
        assert [version.file_name for version in team.documents(case=CASE)] == ["a\ufffd.md"]
        assert team.reviews.history(CASE).breaks == ()
