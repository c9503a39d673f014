"""What an LLM is shown, without a model."""

import pytest

from tests.judge.sources import CONTRACT
from workbench.evidence.clauses import clauses
from workbench.evidence.excerpts import Selection
from workbench.evidence.parties import parties
from workbench.judge.llm import in_context
from workbench.models.chat.pasted import PastedChat
from workbench.settings.chat import ChatSettings

CLAUSES = clauses(CONTRACT)


def excerpt(section):
    position = next(at for at, clause in enumerate(CLAUSES) if clause.section == section)
    return Selection(CLAUSES, position).excerpt("", parties(CONTRACT), 1, in_full=True)


@pytest.mark.parametrize(
    ("section", "words", "label"),
    [("Clause 1.2", "during a flood", "Clause 3.1"), ("Clause 1.5(a)", "train its engineers", "Clause 1.5(b)")],
)
def test_what_is_read_with_a_clause_stands_under_its_own_label(section, words, label):
    [line] = [line for line in in_context(excerpt(section)).splitlines() if words in line]
    assert line.startswith(f"{label}: ")


def test_a_clause_that_was_shown_above_is_only_named():
    shown = in_context(excerpt("Clause 1.2"), [excerpt("Clause 3.1").clause])
    assert "flood" not in shown
    assert "shown above: Clause 3.1." in shown


def test_a_copied_prompt_gives_once_what_its_tasks_share():
    rules, clause = "\n".join(["Judge with care."] * 100), "Clause 4: " + "The Supplier keeps records. " * 100
    chat = PastedChat(ChatSettings(), {})
    chat.waiting = {f"T{number}": f"{rules}\n\nRule {number}.\n\n{clause}" for number in range(50)}
    prompt, tasks = chat.prompt()
    assert (tasks, prompt.count(rules), prompt.count(clause)) == (50, 1, 1)
    assert "Rule 49.\n\n{L1 again} Clause 4: The Supplier" in prompt
