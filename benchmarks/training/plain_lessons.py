"""Short rules with short clauses, as terse policies and terms have them. The lines of `plain/` are model-labelled."""

import json
import random
import re
from collections.abc import Iterator

from benchmarks.training.examples import HERE
from benchmarks.training.lesson import Lesson
from workbench.judge.opinion import Fault, Question, Stance

# One reading of a pair teaches each question that it has a sure answer to, so each lesson counts for less.
WEIGHT = 0.5

_ONE_WAY = (Question.STATED, Question.MET)
_KINDS = {
    "same": (Stance.SUPPORTS, tuple(Question)),
    "stricter": (Stance.SUPPORTS, (Question.MET,)),
    "conflicts": (Stance.CONTRADICTS, tuple(Question)),
    "short": (Stance.LEAVES_OPEN, _ONE_WAY),
    "beside": (Stance.UNRELATED, tuple(Question)),
}
# Policies and acts often word a rule as what the contract must say.
_OPENINGS = ("The contract must provide", "The agreement shall state", "Contracts must ensure", "It must be agreed")
_CONDITIONS = (
    "if the premium option was ordered",
    "if volumes double",
    "where a court so orders",
    "if the site is flooded",
    "provided that all arrears are settled",
    "if the fault recurs",
    "in the event of a merger",
    "if the order is above the threshold",
    "unless a strike is under way",
    "if a complaint is upheld",
)
_DUTY = re.compile(r"\b(?:shall|will|must|agrees? to)\b(?! not| never| no\b)")


def plain_lessons() -> Iterator[Lesson]:
    lines = (line for file in sorted(HERE.glob("plain/*.jsonl")) for line in file.read_bytes().splitlines())
    for number, line in enumerate(map(json.loads, lines)):
        for clause, rule, questions, stance, fault in (*_written(line, number), *_weakened(line, number)):
            for question in questions:
                yield Lesson(clause, rule, question, stance, f"plain {number}", "short", fault=fault, weight=WEIGHT)


def _written(line: dict, number: int) -> Iterator[tuple]:
    rule = line["rule"]
    framed = f"{_OPENINGS[number // 3 % len(_OPENINGS)]} that {_continued(rule).replace(' must ', ' will ')}"
    for name, (stance, questions) in _KINDS.items():
        for clause in line[name]:
            yield clause, rule, questions, stance, None
            yield clause, rule if number % 3 else framed, (Question.MET,), stance, None
    for clause in line["conflicts"]:
        yield rule, clause, (Question.CONSISTENT,), Stance.CONTRADICTS, None


def _weakened(line: dict, number: int) -> Iterator[tuple]:
    """A clause that would meet the rule, made optional or conditional. Else, shared words alone would pass."""
    chance, rule = random.Random(number), line["rule"]
    for clause in line["same"]:
        if _DUTY.search(clause) and _DUTY.search(rule) and not re.search(r"\b(?:no|only)\b", clause, re.IGNORECASE):
            yield _DUTY.sub("may", clause), rule, _ONE_WAY, Stance.LEAVES_OPEN, Fault.MODALITY
    clause, condition = chance.choice(line["same"]), chance.choice(_CONDITIONS)
    limited = chance.choice((f"{condition.capitalize()}, {_continued(clause)}", f"{clause[:-1]} {condition}."))
    yield limited, rule, _ONE_WAY, Stance.LEAVES_OPEN, Fault.CONDITION
    if number % 2:
        yield limited, f"{rule[:-1]} {condition}.", _ONE_WAY, Stance.SUPPORTS, None


def _continued(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]
