"""What another account on the machine, or whoever holds a backup, can read."""

import zipfile

import pytest

from workbench import Workbench, WorkbenchError
from workbench.store.backup import back_up, restore

KEY = "sk-the-key-of-the-bank"
ADDRESS = "http://localhost:1/v1"


def key_of(workbench):
    key = workbench.llm.settings().api_key
    return key and key.get_secret_value()


def holding_the_key(home):
    return [file.name for file in home.iterdir() if KEY.encode() in file.read_bytes()]


@pytest.mark.sqlite
def test_in_a_folder_that_is_open_to_all_every_file_is_private(tmp_path):
    tmp_path.chmod(0o755)
    for _ in ("new", "left open by an earlier release"):
        with Workbench(tmp_path) as workbench:
            workbench.llm.connect(ADDRESS, api_key=KEY)
            files = list(tmp_path.iterdir())
            assert len(files) >= 3 and [file.name for file in files if file.stat().st_mode & 0o077] == []
        (tmp_path / "workbench.sqlite").chmod(0o644)


@pytest.mark.sqlite
def test_a_saved_key_is_in_no_file_and_no_backup(workbench, tmp_path):
    workbench.llm.connect(ADDRESS, api_key=KEY)
    assert (key_of(workbench), holding_the_key(workbench.home)) == (KEY, [])
    back_up(workbench.database, tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        packed = b"".join(map(archive.read, archive.namelist()))
    assert KEY.encode() not in packed and (workbench.home / "secret-key").read_bytes() not in packed
    with Workbench(tmp_path / "elsewhere") as elsewhere:
        restore(elsewhere.database, tmp_path / "backup.zip")
        assert (elsewhere.llm.settings().base_url, key_of(elsewhere)) == (ADDRESS, None)
        assert elsewhere.llm.key_is_lost() and not workbench.llm.key_is_lost()


def test_a_key_that_was_saved_in_the_clear_is_encrypted_at_the_next_start(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_SECRET_KEY", "k" * 32)
    with Workbench(tmp_path) as earlier:
        earlier.for_tenant("keyless").cases.prefer(chat={"base_url": ADDRESS, "model": "", "api_key": None})
        earlier.cases.prefer(chat={"base_url": ADDRESS, "model": "", "api_key": KEY})
    with Workbench(tmp_path) as workbench:
        assert key_of(workbench) == KEY and KEY not in str(workbench.cases.preferences())
        assert holding_the_key(tmp_path) == []


def test_a_team_saves_a_key_only_with_the_operators_secret(postgres, monkeypatch):
    monkeypatch.setenv("WORKBENCH_DATABASE_URL", postgres)
    with Workbench() as workbench, pytest.raises(WorkbenchError, match="WORKBENCH_SECRET_KEY"):
        workbench.llm.connect(ADDRESS, api_key=KEY)
