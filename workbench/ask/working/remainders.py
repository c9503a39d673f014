"""Answers how many are left when a sentence gives a whole and a part: "of 40 samples, 37 passed"."""

import re

from workbench.ask.working.calculation import calculate
from workbench.ask.working.figures import Figure, sentence_figures
from workbench.ask.working.filters import COUNT
from workbench.ask.working.index import Shelf
from workbench.ask.working.question import Operation
from workbench.ask.working.wording import Terms, terms, with_kin
from workbench.results.working import Working
from workbench.text.quantities import QuantityKind

# The share of the question's words that the sentence must hold.
LEAST_COVERAGE = 0.55

_DENIED = re.compile(r"(?i)\b(?:not?|never|without|free (?:of|from)|lack\w*|fail\w*|miss(?:ed|ing))\b|n['’]t\b")
_REST = re.compile(r"(?i)\b(?:remain\w*|rest|left|outstanding|yet to)\b")
_PART_FIRST = re.compile(r"\s(?:[\w-]+\s)?(?:out\s)?of\s(?:the\s|those\s|its\s|our\s|their\s)?")
_PART_AFTER = re.compile(r".*\bof (?:which|whom|these|those)\W+(?:only\s)?")
_OF_THE_WHOLE = re.compile(r"(?i)\bof (?:the |its |our |their )?$")
_OF_THEM = re.compile(r"\sof (?:which|whom|them|these|those)\b")
_OPPOSITES = [
    terms(pair) for pair in ("late time", "open closed", "open resolved", "rejected accepted", "rejected approved")
]
_FRAME = terms("not no never without fail miss remain rest left outstanding yet still didn don weren wasn haven number")


def remainder(question: str, shelf: Shelf) -> Working | None:
    """Only when the question asks for the opposite of the part. The part itself is looked up."""
    if not COUNT.search(question):
        return None
    said = terms(question)
    for entry in shelf.nearest(said - _FRAME, 2, sentence_figures):
        counts = [each for each in sentence_figures(entry) if each.quantity.kind is QuantityKind.NUMBER]
        text = entry.statement.text
        if len(counts) != 2 or not (described := _described_part(text, *counts)):
            continue
        opposed = _opposed(said, terms(described))
        if shelf.coverage(said - _FRAME - opposed, entry.terms, entry.setting) < LEAST_COVERAGE:
            continue
        flips = bool(_DENIED.search(question) or _REST.search(question)) ^ bool(_DENIED.search(described))
        is_about_part = (said - _FRAME) & with_kin(terms(described)) or opposed or re.search(r"(?i)fail", question)
        if flips ^ bool(opposed) and is_about_part:
            return calculate(Operation.DIFFERENCE, counts)
    return None


def _described_part(text: str, first: Figure, second: Figure) -> str:
    """What the sentence says of the part; empty unless one number is a part of the other."""
    one, other = first.quantity, second.quantity
    gap, after = text[one.end : other.start], text[other.end :]
    if one.value < other.value:
        return f"{text[: one.start]} {after}" if _PART_FIRST.fullmatch(gap) else ""
    is_part = _PART_AFTER.fullmatch(gap) or _OF_THE_WHOLE.search(text, 0, one.start) or _OF_THEM.match(after)
    return after if is_part else ""


def _opposed(said: Terms, described: Terms) -> Terms:
    return frozenset().union(*(pair for pair in _OPPOSITES if pair & (said - described) and pair & (described - said)))
