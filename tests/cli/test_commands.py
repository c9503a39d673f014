import json
import sys

import pytest

from tests.graphs import ACT, DUTY, citing
from workbench.cli import main


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["workbench", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_add_then_validate_with_the_documented_exit_statuses(run, tmp_path, encoding):
    (tmp_path / "act.md").write_text(ACT)
    (tmp_path / "right.json").write_text(json.dumps(citing()), encoding=encoding)
    (tmp_path / "wrong.json").write_text(json.dumps(citing(DUTY.replace("shall", "may"))))
    assert "2 provisions" in run("add", "act.md", "--source-id", "law", "--name", "ACT", "--language", "en")[1]
    status, printed, _ = run("validate", "right.json", "--strict", "--json")
    assert (status, json.loads(printed)["nodes"][0]["status"]) == (0, "bound")
    assert (run("validate", "wrong.json")[0], run("validate", "wrong.json", "--strict")[0]) == (0, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["validate", "absent.json"], "absent.json cannot be opened"),
        (["validate", "broken.json"], "line 1"),
        (["add", "absent.md"], "absent.md cannot be opened"),
        (["add", "a.md", "b.md", "--name", "X"], "--name"),
        (["fetch", "no such act"], "CELEX"),
        (["search", "fees", "--case", "absent"], "no case"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(run, tmp_path, arguments, message):
    (tmp_path / "broken.json").write_text("{")
    status, _, complaint = run(*arguments)
    assert (status, message in complaint) == (2, True)


def test_a_bad_file_does_not_stop_its_folder(run, tmp_path):
    for name, text in {
        "a/terms.md": "Pay now.",
        "b/empty.pdf": "",
        "b/terms.md": "Pay later.",
        ".DS_Store": "x",
    }.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    status, printed, complaint = run("add", "in", "--json", "--language", "en")
    assert (status, [document["name"] for document in json.loads(printed)]) == (2, ["terms", "terms (2)"])
    assert complaint.startswith("empty.pdf: It is empty.")


def test_home_may_stand_before_or_after_the_command(run, tmp_path):
    (tmp_path / "a.md").write_text("Pay now.")
    run("--home", "one", "add", "a.md", "--language", "en")
    run("add", "a.md", "--language", "en", "--home", "two")
    assert sorted(path.parent.name for path in tmp_path.glob("*/workbench.sqlite")) == ["one", "two"]


def test_search_and_verify_say_what_they_could_do_without_models(no_models, run, tmp_path):
    (tmp_path / "act.md").write_text(ACT)
    (tmp_path / "memo.md").write_text(DUTY)
    run("add", "act.md", "--language", "en")
    status, printed, _ = run("search", "competent authority", "--top-k", "1")
    assert (status, printed.splitlines()[0], "keywords" in printed) == (0, "1. act, Article 2(1)", True)
    status, printed, _ = run("verify", "memo.md")
    assert (status, printed.startswith("Not checked: "), DUTY in printed) == (0, True, True)
    assert "absent-model" in run("models", "--list")[1]


def test_keys_and_members_are_made_listed_and_ended(run):
    assert run("key", "create", "agent", "--limit", "5")[1].splitlines()[-1].startswith("cw_")
    assert run("key", "revoke", json.loads(run("key", "list", "--json")[1])[0]["id"])[0] == 0
    assert "agent (default): 0 of 5 uses, revoked" in run("key", "list")[1]
    run("member", "add", "audit@example.org", "--role", "viewer", "--tenant", "north")
    assert run("member", "list")[1] == "audit@example.org (north): viewer\n"
    run("member", "remove", "audit@example.org")
    assert run("member", "list")[1] == ""


@pytest.mark.sqlite
def test_a_home_given_before_a_group_of_commands_is_the_one_written_to(run, tmp_path):
    assert run("--home", "other", "key", "create", "agent")[0] == 0
    assert "agent" in run("key", "list", "--home", "other")[1]
    assert not (tmp_path / "home").exists()
