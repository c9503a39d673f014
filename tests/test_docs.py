"""The manual's examples run, and what it names exists."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from typer.main import get_command

from tests.release.interface import settings
from workbench import demo
from workbench.cli import app

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = "\n".join(PAGES.values())
FIRST_RELEASE = (ROOT / "tests/release/examples-0.1.0.md").read_text(encoding="utf-8")
SHOWN = f"{MANUAL}\n{FIRST_RELEASE}"


def examples(language, text=MANUAL):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def run(workbench, tmp_path, monkeypatch):
    """Runs an example on two of the demo's documents, and gives the names that it set."""
    monkeypatch.chdir(tmp_path)
    workbench.add(demo.DOCUMENTS / "risk-register.csv")
    names = {"wb": workbench, "doc": workbench.add(demo.DOCUMENTS / "cloud-agreement.md")}
    return lambda example: exec(example, names) or names


@pytest.mark.models
@pytest.mark.parametrize("example", examples("python"), ids=lambda example: example.splitlines()[-1].strip()[:40])
def test_a_python_example_gives_what_it_asserts(example, run):
    assert "assert " in example
    run(example)


@pytest.mark.models
def test_the_first_releases_examples_still_work(run, workbench):
    memo, search, query = examples("python", FIRST_RELEASE)
    assert run(search.splitlines()[0])["result"].hits
    assert run(search)["result"].hits == ()  # The agreement has no pages.
    assert run(f"answer = {query}")["answer"].answered
    assert run(memo)["memo"].claims[0].label == "refuted"


def test_the_example_graph_of_each_release_matches_the_demo(workbench):
    demo.fill(workbench)
    for page in (PAGES[ROOT / "docs/graphs.md"], FIRST_RELEASE):
        [graph] = examples("json", page)
        assert workbench.validate(graph, case="demo").summary.conclusions[0].outcome_code == "matched"


@pytest.mark.parametrize("line", sorted(set(re.findall(r"^workbench (.*)", "".join(examples("sh", SHOWN)), re.M))))
def test_a_command_in_an_example_is_understood(line):
    command, words = get_command(app), shlex.split(line, comments=True)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    assert command.make_context("workbench", words).args == []


def test_every_command_is_documented_and_every_setting_that_is_named_exists():
    assert [name for name in get_command(app).commands if f"workbench {name}" not in MANUAL] == []
    named = {f"setting {name}" for name in re.findall(r"WORKBENCH_[A-Z0-9_]*[A-Z0-9]\b", MANUAL)}
    assert named - set(settings()) == set()


def test_the_diagram_has_the_layers_that_import_linter_holds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    held = [re.split(" [:|] ", layer) for layer in project["tool"]["importlinter"]["contracts"][0]["layers"]]
    [diagram] = examples("mermaid")
    assert [box.split(" · ") for box in re.findall(r'\["([^":]+)', diagram)] == held


def test_every_link_leads_somewhere():
    broken = []
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            if not path.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert broken == []
