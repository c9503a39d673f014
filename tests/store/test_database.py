import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from workbench import Workbench, WorkbenchError
from workbench.store.database import FILE_NAME
from workbench.store.tables import metadata


def test_the_migrations_make_the_tables_that_the_code_expects(workbench):
    with workbench.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.sqlite
def test_a_home_from_a_newer_release_is_refused_untouched(tmp_path):
    Workbench(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(WorkbenchError, match="newer release"):
        Workbench(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


@pytest.mark.sqlite
def test_a_home_that_cannot_be_used_says_so(tmp_path):
    (tmp_path / FILE_NAME).write_text("This is no database. " * 100)
    with pytest.raises(WorkbenchError, match="not a database"):
        Workbench(tmp_path)
    with pytest.raises(WorkbenchError, match="Choose another folder"):
        Workbench(tmp_path / FILE_NAME)


def test_a_failed_transaction_leaves_nothing(workbench):
    with pytest.raises(KeyError), workbench.database.write() as connection:
        connection.exec_driver_sql("DELETE FROM cases")
        raise KeyError
    assert workbench.cases.find(None) == workbench.cases.shared


def test_a_wrong_setting_names_its_variable(monkeypatch):
    monkeypatch.setenv("WORKBENCH_GRAPH_MAX_NODES", "many")
    with pytest.raises(WorkbenchError, match="WORKBENCH_GRAPH_MAX_NODES"):
        Workbench()
