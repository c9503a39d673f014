"""Fits what a question asks of a table and what each of its words does, and prints how both do out of fold.

    python -m benchmarks.training.fit_tables

The questions in `questions/tables.txt` are model-written and model-labelled, each under its task. A *cue* says which
task it is. [Content] names rows, columns or figures. A {setting} is what a figure's label may leave unsaid, though it
might pick a register's rows. Any other word only frames the question.
"""

import random
import re
from collections.abc import Iterator

import numpy as np

from benchmarks.training.examples import HERE
from benchmarks.training.fit_ask import lines, word_model, write
from workbench.ask.fitted import WordWeights
from workbench.ask.tables.question import Role, Task, role_features, task_features, token
from workbench.ask.tables.wording import WORD, key_of

_MARKED = re.compile(r"\*(?P<cue>.+?)\*|\[(?P<content>.+?)\]|\{(?P<setting>.+?)\}|(?P<frame>[^*\[{]+)")
# Whether these ask for rows is told by the documents, and not by their form.
_MAY_ASK_FOR_ROWS = re.compile(r"(?i)\b(?:which|how many|list|any|total|what \w+s)\b")
_NO_CALCULATION = (
    "Why was there {}",
    "What caused {}",
    "What led to {}",
    "What drove {}",
    "What is the reason for {}",
    "What was {} due to",
    "What was {} respectively",
    "What are the respective {}",
    "What does {} include",
    "How is {} calculated",
    "In which year was {} higher",
    "Who approved {}",
    "When was {} reported",
    "Was {} within the limit",
    "Explain {}",
)

Marked = list[tuple[str, Role]]


def marked_questions() -> Iterator[tuple[Task, Marked]]:
    for line in (HERE / "questions/tables.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            task = Task(line[2:])
        else:
            runs = [(run[run.lastgroup], Role(run.lastgroup)) for run in _MARKED.finditer(line)]
            yield task, [(word, role) for text, role in runs for word in WORD.findall(text)]


def twins(task: Task, words: Marked, chance: random.Random) -> Iterator[tuple[Task, list[str]]]:
    """Questions that differ from a calculation in a word or two and ask another thing, so that those words decide."""
    said, uncued = [word for word, _ in words], [word for word, role in words if role is not Role.CUE]
    if task in (Task.NOTHING, Task.COUNT, Task.LIST, Task.DIFFERENT) or uncued == said:
        return
    at = [role for _, role in words].index(Role.CUE)
    if "many" not in uncued:
        yield Task.NOTHING, uncued
    if said[0] == "What" and said[1] in ("is", "was") and chance.random() < 0.6:
        yield Task.NOTHING, chance.choice(_NO_CALCULATION).format(" ".join(said[2:])).split()
    if task is Task.CHANGE and said[at - 1] in ("the", "year"):
        yield Task.PERCENT_CHANGE, [*said[:at], chance.choice(["percentage", "percentage", "percent", "%"]), *said[at:]]
    if task is Task.PERCENT_CHANGE and said[at - 1 : at + 2] == ["the", "percentage", "change"]:
        yield Task.CHANGE, said[:at] + said[at + 1 :]


def other_questions() -> Iterator[list[str]]:
    """Lookups, deadlines and rules, which ask nothing of a table."""
    for row in (*lines(HERE / "questions/kinds.jsonl"), *lines(HERE / "questions/lookups.jsonl")):
        if row["kind"] != "amount" and not _MAY_ASK_FOR_ROWS.search(row["question"]):
            yield WORD.findall(row["question"])


def fit(name: str, rows: list[list[str]], labels: list[str], groups: list[int]) -> None:
    weights, classes, chances = word_model(rows, labels, groups, 10)
    right = np.array(classes)[chances.argmax(1)] == labels
    shares = (f"{each} {right[np.array(labels) == each].mean():.2f}" for each in classes)
    print(f"{name}: {right.mean():.3f} right, of {len(rows)}:", ", ".join(shares))
    write(name, WordWeights(classes=tuple(classes), weights=weights, fitted_on={"questions": len(set(groups))}))


def main() -> None:
    marked = list(marked_questions())
    known = {token(word) for _, words in marked for word, role in words if role is not Role.CONTENT}
    asked, chance = [], random.Random(0)
    for number, (task, words) in enumerate(marked):
        asked += [(number, *each) for each in [(task, [word for word, _ in words]), *twins(task, words, chance)]]
    asked += [(number, Task.NOTHING, words) for number, words in enumerate(other_questions(), len(marked))]
    rows = [task_features(words, known) for _, _, words in asked]
    fit("table_tasks", rows, [task.value for _, task, _ in asked], [number for number, _, _ in asked])

    marked = [(task, words) for task, words in marked if task is not Task.NOTHING]
    known = {token(word) for _, words in marked for word, role in words if role is not Role.CONTENT}
    rows, labels, groups = [], [], []
    for number, (task, words) in enumerate(marked):
        for at, (word, role) in enumerate(words):
            if key_of(word) and token(word) in known:
                rows.append(role_features(task, [word for word, _ in words], at))
                labels.append(role.value)
                groups.append(number)
    fit("table_words", rows, labels, groups)


if __name__ == "__main__":
    main()
