"""Turns each example into what the judge would be shown, with the right answer.

Run alone, it has the NLI model read a share of them into the cache, so that several processes can split the work:

    python -m benchmarks.training.lessons --data ../shared/data --cache FOLDER --share 0 2
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.training.bundles import labelled_candidates
from benchmarks.training.cache import FolderStore, RememberingNli
from benchmarks.training.examples import HERE, Twins, examples, reading_of
from benchmarks.training.fit_ranker import deciding_rows, scopes
from benchmarks.training.lesson import Lesson
from benchmarks.training.plain_lessons import plain_lessons
from benchmarks.training.public import public_cases, rankings
from benchmarks.training.requirements import findings
from workbench.checklists.roles import Roles
from workbench.crosscheck.checker import LEAST_RELATED
from workbench.crosscheck.judging import judge_inputs
from workbench.evidence import Scope
from workbench.judge.opinion import Fault, Question, Stance
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings
from workbench.text.modality import Modality

# Of the examples whose right clause comes first, this share also teaches its runner-up as unrelated.
RUNNERS_UP = 0.3
# A public label is about a whole document, so it is less sure of one excerpt than a twin's.
PUBLIC_WEIGHT = 0.7
DUTIES = sorted(HERE.glob("duties/*.jsonl"))


_STANCES = {"contradiction": Stance.CONTRADICTS, "support": Stance.SUPPORTS, "agrees": Stance.SUPPORTS}


def lessons(data: Path, store: FolderStore, share: int = 0, shares: int = 1) -> Iterator[Lesson]:
    yield from _on_twins(data, store, list(enumerate(examples(data)))[share::shares])
    yield from _on_bundles(store, share, shares)
    yield from _on_public_sets(data, store, share, shares)
    yield from [*_on_duties(), *plain_lessons()][share::shares]
    yield from _on_requirements(data, store, share, shares)


def _on_twins(data: Path, store: FolderStore, numbered: Iterable[tuple[int, Twins]]) -> Iterator[Lesson]:
    scope_of = scopes(data, store)
    for number, twins in numbered:
        if twins.document:
            yield from _on_a_document(twins, scope_of(twins.document), data, random.Random(number))
        else:
            yield from _on_two_sentences(twins)


def _both(twins: Twins, question: Question) -> tuple[Lesson, Lesson]:
    true = Lesson(twins.text, twins.true, question, Stance.SUPPORTS, twins.group, twins.style, twins.false)
    stance = Stance.CONTRADICTS if twins.refuted else Stance.LEAVES_OPEN
    fault = Fault.ADDITION if twins.kind == "invented" else Fault(twins.kind)
    return true, replace(
        true, statement=twins.false, twin=twins.true, stance=stance, fault=fault, against=twins.against
    )


def _on_a_document(twins: Twins, scope: Scope, data: Path, chance: random.Random) -> Iterator[Lesson]:
    quoted = [rows for rows in deciding_rows(twins, scope, data) if rows]
    right = {row for rows in quoted for row in rows}
    if twins.style == "rule":
        roles = Roles([reading_of(data, twins.document)])
        true, false = (roles.named(text) for text in (twins.true, twins.false))
        twins = replace(twins, true=true, false=false)
    with_runner_up = chance.choice((Stance.SUPPORTS, None))
    for lesson in _both(twins, Question.MET if twins.style == "rule" else Question.STATED) if quoted else ():
        ranking = scope.rank(lesson.statement, scope.shortlist(lesson.statement), rerank=False)
        first = next((row for row in ranking.rows if row in right), quoted[0][0])
        # A quote may stand in several places, and run over several clauses.
        nearest = [min(rows, key=lambda row: abs(row - first)) for rows in quoted]
        together = [row for rows, near in zip(quoted, nearest, strict=True) for row in rows if abs(row - near) <= 2]
        excerpt = ranking.excerpt(first, together=together)
        twin = scope.parties[0].in_statement(lesson.twin)
        yield replace(lesson, premise=excerpt.text, statement=excerpt.statement, twin=twin)
        if (lesson.stance is Stance.SUPPORTS) != (with_runner_up is Stance.SUPPORTS):
            continue
        clauses = [scope.index.locate(row)[1] for row in right]
        wrong = (ranking.excerpt(row) for row in ranking.rows[:4] if row not in right)
        other = next((each for each in wrong if not any(clause in clauses for clause in each.clauses)), None)
        if other and (first != ranking.rows[0] or chance.random() < RUNNERS_UP):
            yield Lesson(other.text, other.statement, lesson.question, Stance.UNRELATED, twins.group, twins.style)


def _on_two_sentences(twins: Twins) -> Iterator[Lesson]:
    one_way = twins.style in ("plain", "plan")
    true, false = _both(twins, Question.STATED if one_way else Question.CONSISTENT)
    for lesson in (true, false, replace(true, statement=twins.lookalike, stance=Stance.UNRELATED, twin="")):
        yield lesson
        if not one_way:
            yield replace(
                lesson, premise=lesson.statement, statement=lesson.premise, twin="", against="", reversed=True
            )


def _on_bundles(store: FolderStore, share: int, shares: int) -> Iterator[Lesson]:
    """Pairs that the cross-check really proposes. A listed one is taught both ways round."""
    for pair in labelled_candidates(store)[share::shares]:
        listed = pair.kind != "unlisted"
        if not listed and pair.candidate.chance_related < LEAST_RELATED:
            continue
        # Code knows that a rule is no evidence of a deed. Taught as a plan, "shall" would stop meeting "must".
        if pair.detail == "planned" and pair.candidate.clauses[1].modality is not Modality.STATEMENT:
            continue
        stance = _STANCES.get(pair.kind, Stance.LEAVES_OPEN if pair.detail == "planned" else Stance.UNRELATED)
        fault = Fault(pair.detail) if stance in (Stance.CONTRADICTS, Stance.LEAVES_OPEN) else None
        for back, shown in enumerate(judge_inputs(pair.candidate)[: 1 + listed]):
            lesson = Lesson(shown.clause, shown.statement, shown.question, stance, pair.bundle, pair.kind, fault=fault)
            yield replace(lesson, against=pair.words[1 - back], claimed=pair.words[back], reversed=bool(back))


def _on_public_sets(data: Path, store: FolderStore, share: int, shares: int) -> Iterator[Lesson]:
    """Within each set, the supported claims together weigh as much as the others, as they do among twins."""
    cases, ranking_of = list(public_cases(data)), rankings(store)
    sizes = Counter(case.source for case in cases)
    alike = Counter((case.source, case.stance is Stance.SUPPORTS) for case in cases)
    for case in cases[share::shares]:
        if (row := case.deciding_row(ranking := ranking_of(case))) is not None:
            excerpt = ranking.excerpt(row)
            weight = PUBLIC_WEIGHT * sizes[case.source] / 2 / alike[case.source, case.stance is Stance.SUPPORTS]
            lesson = Lesson(excerpt.text, excerpt.statement, Question.STATED, case.stance, case.group, case.source)
            yield replace(lesson, fault=case.fault, weight=weight)


def _on_duties() -> Iterator[Lesson]:
    """One requirement, with written clauses that meet it, fall short, conflict with it or are beside the point."""
    for line in (json.loads(line) for file in DUTIES for line in file.read_bytes().splitlines()):
        for name, stance in zip(("meets", "conflicts", "short", "beside"), Stance, strict=True):
            for clause in line[name]:
                yield Lesson(clause, line["requirement"], Question.MET, stance, f"duty {line['type']}", "duty")


def _on_requirements(data: Path, store: FolderStore, share: int, shares: int) -> Iterator[Lesson]:
    """The clauses that lawyers marked, and what the finder returns where a contract is silent."""
    for request, found in findings(data, store)[share::shares]:
        rows = [row for row in found.ranking.rows[:3] if row in request.right or not request.right]
        if rows and (request.name or not request.right):
            excerpt, stance = found.ranking.excerpt(rows[0]), request.stance if request.right else Stance.UNRELATED
            lesson = Lesson(excerpt.text, excerpt.statement, Question.MET, stance, request.document, "requirement")
            yield replace(lesson, weight=PUBLIC_WEIGHT if request.name else 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--share", type=int, nargs=2, default=(0, 1), metavar=("NUMBER", "OF"))
    options = parser.parse_args()
    store = FolderStore(options.cache)
    nli = RememberingNli(LocalModels(ModelSettings()), store)
    for done, lesson in enumerate(list(lessons(options.data, store, *options.share))):
        nli.read(lesson.premise, lesson.statement)
        if done % 100 == 0:
            print(done, "read", flush=True)


if __name__ == "__main__":
    main()
