"""Answers how many are left when a sentence gives a whole and a part: "of 40 samples, 37 passed"."""

import re

from workbench.ask.steps import Operation
from workbench.ask.tables.calculation import calculate
from workbench.ask.tables.filters import COUNT, counted_things
from workbench.ask.tables.index import Entry, StatementIndex
from workbench.ask.tables.labelled_amounts import Figure, sentence_figures
from workbench.ask.tables.wording import terms, with_kin
from workbench.results.working import Working
from workbench.text.quantities import Bound, QuantityKind

MOST_SENTENCES = 8

_DENIED = re.compile(r"(?i)\b(?:not?|never|without|free|lack\w*|remain\w*|left|yet|\w+n['’]t)\b")
_FAILED = re.compile(r"(?i)\bfail\w*( to\b)?")
_PART_FIRST = re.compile(r"\s(?:[\w-]+\s)?(?:out\s)?of\s(?:the\s|those\s|its\s|our\s|their\s)?")
_PART_AFTER = re.compile(r".*\bof (?:which|whom|these|those)\W+(?:only\s)?")
_OF_THE_WHOLE = re.compile(r"(?i)\bof (?:the |its |our |their )?$")
_OF_THEM = re.compile(r"\sof (?:which|whom|them|these|those)\b")


def remainder(question: str, index: StatementIndex) -> Working | None:
    """Only when the question asks for the opposite of the part. The part itself is looked up."""
    entries = index.nearest(terms(question), MOST_SENTENCES, _counts) if COUNT.search(question) else []
    fitting = [entry for entry in entries if _gives_the_opposite(entry, question)]
    if len({tuple(sorted(each.value for each in _counts(entry))) for entry in fitting}) != 1:
        return None
    return calculate(Operation.DIFFERENCE, _counts(fitting[0]))


def _counts(entry: Entry) -> list[Figure]:
    """Empty unless it has just two, and both are exact."""
    counts = [each for each in sentence_figures(entry) if each.quantity.kind is QuantityKind.NUMBER]
    return counts if len(counts) == 2 and all(each.quantity.bound is Bound.EXACT for each in counts) else []


def _gives_the_opposite(entry: Entry, question: str) -> bool:
    """Whether it has all the question's words, and affirms of its part what the question denies, or the reverse."""
    part = _as_denial(_said_of_the_part(entry))
    asked = _as_denial(COUNT.sub("", question))
    said, of_part = (terms(_DENIED.sub("", text)) for text in (asked, part))
    is_about_part = (said - counted_things(question)) & with_kin(of_part)
    is_opposite = bool(_DENIED.search(asked)) != bool(_DENIED.search(part))
    return bool(is_opposite and is_about_part) and said <= with_kin(entry.terms | entry.setting | of_part)


def _as_denial(text: str) -> str:
    return _FAILED.sub(lambda failed: "not" if failed[1] else "not pass", text)


def _said_of_the_part(entry: Entry) -> str:
    """Empty unless one number is a part of the other."""
    text, (one, other) = entry.statement.text, (each.quantity for each in _counts(entry))
    gap, after = text[one.end : other.start], text[other.end :]
    if one.value < other.value:
        return f"{text[: one.start]} {after}" if _PART_FIRST.fullmatch(gap) else ""
    is_part = _PART_AFTER.fullmatch(gap) or _OF_THE_WHOLE.search(text, 0, one.start) or _OF_THEM.match(after)
    return after if is_part else ""
