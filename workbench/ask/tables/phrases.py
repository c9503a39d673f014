"""The ways in which a question's words may name the operands of its calculation."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from workbench.ask.steps import Operation
from workbench.ask.tables.question import Asked, Task
from workbench.ask.tables.wording import YEAR, Terms, terms, years

ADDING = (Operation.SUM, Operation.AVERAGE)
# A longer list of operands is read off a table, and the ways to part it double with each one.
MOST_JOINTS = 6

_RANGE = re.compile(rf"{YEAR.pattern}\s?(?:-|–|to|through|until)\s?(?:\w+\s){{0,3}}?{YEAR.pattern}")
_LIST_JOINT = re.compile(r",?\s(?:and|with)\s|,\s(?![0-9]{4})")
_JOINT = re.compile(r",? (?:and|than|versus|against|compared (?:to|with)|to|from|over|above|below|out of) ")
_AS_JOINT = re.compile(r" as an? (?=of |to )")
_WHOLE_JOINT = re.compile(r" (?:over|out of|among(?:st)?|to|in|of|against|within) ")
_PART_JOINT = re.compile(r" (?:is|are|was|were|do|does|did|comes?|came) ")


class Operand(NamedTuple):
    terms: Terms
    year: int | None


def named_years(asked: Asked) -> list[int]:
    """For a sum or an average, "2017 to 2019" is three years."""
    named = years(asked.subject)
    is_range = len(named) == 2 and asked.operation in ADDING and _RANGE.search(asked.subject)
    return list(range(min(named), max(named) + 1)) if is_range else named


def operand_lists(asked: Asked) -> Iterator[list[Operand]]:
    """Each way to read the subject as operands, in the order in which the operation takes them."""
    named = named_years(asked)
    if named[1:] and asked.task is not Task.SHARE:
        if len(named) == 2 or asked.operation in ADDING:
            yield [Operand(asked.terms, year) for year in (named if asked.task is Task.RATIO else sorted(named))]
        return
    for phrases in _phrase_lists(asked):
        own = [terms(phrase) & asked.terms for phrase in phrases]
        dated = [years(phrase) or named or [0] for phrase in phrases]
        if all(own) and all(len(each) == 1 for each in dated):
            yield [Operand(mine, year or None) for mine, (year,) in zip(own, dated, strict=True)]


def _phrase_lists(asked: Asked) -> Iterator[list[str]]:
    text = asked.subject
    if asked.operation in ADDING:
        joints = list(_LIST_JOINT.finditer(text))[:MOST_JOINTS]
        for chosen in (each for size in range(len(joints)) for each in combinations(joints, size + 1)):
            edges = [0, *(edge for joint in chosen for edge in joint.span()), len(text)]
            yield [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    elif _AS_JOINT.search(text):
        yield _AS_JOINT.split(text, maxsplit=1)
    else:
        # "What share of the whole is the part?" and "…more in May than in April?" name the second operand first.
        is_share, moves = asked.task is Task.SHARE, asked.task in (Task.CHANGE, Task.PERCENT_CHANGE)
        for pattern in (_PART_JOINT, _WHOLE_JOINT) if is_share else (_JOINT,):
            for joint in list(pattern.finditer(text, len("what is the")))[:MOST_JOINTS]:
                pair = [text[: joint.start()], text[joint.end() :]]
                is_reversed = pattern is _PART_JOINT or (moves and joint[0].strip(" ,") not in ("and", "to"))
                if pattern is not _WHOLE_JOINT or not re.search(r"what (?!is|was|were|are)", text):
                    yield pair[::-1] if is_reversed else pair
