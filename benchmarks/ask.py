"""Measures lookups and declines with no LLM, and fits the weights that decide between them.

    python benchmarks/ask.py quality --data FOLDER [--only NAME]... [--misses]
    python benchmarks/ask.py fit --data FOLDER

FOLDER holds `bundles/` and `sets/clapnq/`. The bundles in tests/ask/data are used too. `fit` rewrites
workbench/ask/lookup/weights.json, and compares simpler rules with it, each group scored by a fit on the others.
"""

import argparse
import hashlib
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from workbench import Workbench
from workbench.ask.composing import chosen
from workbench.ask.lookup import choose, nearest
from workbench.ask.lookup.answerability import WEIGHTS
from workbench.ask.scope import Scope
from workbench.documents import Document
from workbench.progress import silent

OWN_BUNDLES = Path(__file__).parents[1] / "tests/ask/data"
HELD_OUT = "lease"
CLAPNQ = "clapnq"
FOLDS = 5
LONGEST_ANSWER = 600
RULES = {"nearness alone": ["nearness"], "decline alone": ["decline"], "decline and scatter": ["decline", "scatter"]}


@dataclass(frozen=True)
class Case:
    group: str
    question: str
    files: tuple[Path, ...]
    answerable: bool
    phrases: tuple[str, ...] = ()
    """An answer must hold one of them, if there are any."""

    def is_right(self, answer: str | None) -> bool:
        if answer is None or not self.answerable:
            return answer is None and not self.answerable
        holds = any(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", answer, re.I) for phrase in self.phrases)
        return not self.phrases or (holds and len(answer) <= LONGEST_ANSWER)


def read_lines(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def cases(data: Path, scratch: Path) -> Iterator[Case]:
    for listing in [*sorted(data.glob("bundles/*/questions.jsonl")), *sorted(OWN_BUNDLES.glob("*/questions.jsonl"))]:
        files = tuple(sorted(file for file in listing.parent.iterdir() if file.suffix != ".jsonl"))
        for row in read_lines(listing):
            if row["type"] in ("lookup", "unanswerable"):
                phrases = tuple(row["answer_contains"] or ())
                yield Case(listing.parent.name, row["question"], files, bool(phrases), phrases)
    for document in read_lines(data / "sets/clapnq/documents.jsonl"):
        text = "\n\n".join(passage["text"] for passage in document["passages"])
        (scratch / f"{document['id']}.md").write_text(text, encoding="utf-8")
    rows = sorted(read_lines(data / "sets/clapnq/cases.jsonl"), key=lambda r: hashlib.sha256(r["id"].encode()).digest())
    for row in rows:
        files = tuple(scratch / f"{name}.md" for name in row["document_ids"])
        yield Case(CLAPNQ, row["question"], files, row["label"] == "answerable")


@cache
def added(workbench: Workbench, group: str, files: tuple[Path, ...]) -> list[Document]:
    return [workbench.add(file, language="en", case=group, extract_claims=False) for file in files]


def report(listed: Sequence[Case], answers: Sequence[str | None]) -> None:
    groups = defaultdict(list)
    for case, answer in zip(listed, answers, strict=True):
        groups[case.group].append((case, answer))
    for group, pairs in groups.items():
        found, declined = ([c.is_right(a) for c, a in pairs if c.answerable is kind] for kind in (True, False))
        wrong = sum(a is not None and not c.is_right(a) for c, a in pairs)
        print(f"  {group}: right {sum(found)}/{len(found)}, declined {sum(declined)}/{len(declined)}, wrong {wrong}")


def quality(workbench: Workbench, listed: Sequence[Case], *, misses: bool) -> None:
    answers = []
    for case in listed:
        ids = [document.id for document in added(workbench, case.group, case.files)]
        answer = workbench.ask(case.question, ids, case=case.group)
        answers.append(answer.answer if answer.answered else None)
        if misses and not case.is_right(answers[-1]):
            print(f"{case.question} | {answer.confidence} | {answer.answer}", flush=True)
    report(listed, answers)


def fit(workbench: Workbench, listed: Sequence[Case]) -> None:
    """Answering is right only where the sentence pointed to is the answer, so a wrong sentence teaches to decline."""
    signals, offered = [], []
    for case in listed:
        scope = Scope(
            [(document, workbench.read(document.id)) for document in added(workbench, case.group, case.files)]
        )
        near = nearest(case.question, scope, [], workbench.models, workbench.catalogue, workbench.settings.ask, silent)
        choice = choose(case.question, near, scope, workbench.models, least_confidence=0)
        signals.append({**choice.signals, "nearness": near[0].nearness})
        offered.append(" ".join(statement.text for statement in chosen(choice)))
    right = np.array([case.is_right(answer) for case, answer in zip(listed, offered, strict=True)])
    folds = np.array([f"{c.group}{n % FOLDS}" if c.group == CLAPNQ else c.group for n, c in enumerate(listed)])

    def fitted(names: list[str], rows: np.ndarray) -> tuple[LogisticRegression, np.ndarray]:
        table = np.array([[each[name] for name in names] for each in signals])
        rows = rows & (folds != HELD_OUT)
        spread = table[rows].std(0)  # So that the penalty on large weights is the same for every signal.
        model = LogisticRegression(class_weight="balanced").fit(table[rows] / spread, right[rows])
        model.coef_ /= spread
        return model, table

    every = list(choice.signals)
    for title, names in (RULES | {"all signals": every}).items():
        given = np.zeros(len(listed), dtype=bool)
        for fold in set(folds):
            model, table = fitted(names, folds != fold)
            given[folds == fold] = model.predict(table[folds == fold])
        print(title)
        report(listed, [answer if gives else None for answer, gives in zip(offered, given, strict=True)])
    model, _ = fitted(every, np.ones(len(listed), dtype=bool))
    weights = {"bias": model.intercept_[0]} | dict(zip(every, model.coef_[0], strict=True))
    WEIGHTS.write_text(json.dumps({name: round(float(w), 3) for name, w in weights.items()}, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["quality", "fit"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", action="append", help=f"a bundle or {CLAPNQ}")
    parser.add_argument("--limit", type=int, help="at most this many questions")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Workbench(Path(scratch, "home")) as workbench:
        listed = [case for case in cases(options.data, Path(scratch)) if case.group in (options.only or [case.group])]
        if options.measure == "fit":
            fit(workbench, listed[: options.limit])
        else:
            quality(workbench, listed[: options.limit], misses=options.misses)


if __name__ == "__main__":
    main()
