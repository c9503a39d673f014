import io
import json
import subprocess
import sys

import pytest

from tests.review.reviewing import CASE, unzipped, zipped
from tests.review.test_checking import FIRST_RELEASE
from workbench.cli import main


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def command(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        monkeypatch.setattr(sys, "argv", ["workbench", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    return command


def test_export_then_check_with_the_documented_exit_statuses(command, reviews, tmp_path):
    status, printed = command("export", CASE, "--out", "pack.zip")
    fingerprint = printed.split()[-1]
    assert (status, "DRAFT" in printed) == (0, True)
    status, printed = command("check-pack", "pack.zip", "--fingerprint", fingerprint, "--json")
    assert (status, json.loads(printed)["intact"], json.loads(printed)["quotes"]) == (0, True, 2)
    zipped(tmp_path / "altered.zip", unzipped((tmp_path / "pack.zip").read_bytes()) | {"report.pdf": b"%PDF"})
    status, printed = command("check-pack", "altered.zip")
    assert (status, "report.pdf was changed." in printed) == (1, True)
    assert command("check-pack", "act.md")[0] == command("export", "absent", "--out", "b.zip")[0] == 2


def test_another_tenants_case_is_exported_and_erased_by_naming_the_tenant(command, workbench):
    bank = workbench.for_tenant("bank").cases
    bank.start("Theirs")
    for arguments in (("export", "Theirs", "--out", "pack.zip"), ("erase", "Theirs", "--yes")):
        assert (command(*arguments)[0], command(*arguments, "--tenant", "bank")[0]) == (2, 0)
    assert bank.all() == []


def test_checking_a_pack_opens_no_home_and_loads_no_model(tmp_path):
    script = (
        "import atexit, sys; from workbench.cli import main;"
        "atexit.register(lambda: print({'torch', 'onnxruntime', 'transformers'} & set(sys.modules))); main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "check-pack", FIRST_RELEASE], capture_output=True, text=True)
    assert (done.returncode, done.stdout.split()[-1], (tmp_path / "home").exists()) == (0, "set()", False)


def test_erasing_asks_first_and_a_restore_brings_the_case_back(command, workbench, reviews):
    assert command("backup", "backup.zip")[0] == 0
    status, printed = command("erase", CASE, typed="yes\n")
    assert (status, "Document: ACT" in printed, "Nothing was erased" in printed) == (2, True, True)
    assert command("restore", "backup.zip")[0] == command("erase")[0] == 2
    assert (command("erase", CASE, typed="supplier a\n")[0], workbench.cases.all()) == (0, [])
    assert command("restore", "backup.zip")[0] == command("erase", "--leftovers")[0] == 0
    assert reviews.overview(CASE).total == 6
