"""Quantities that need care because their words have other uses: "a month", "a third", "second", "one"."""

import re
from decimal import Decimal

from workbench.text.quantities.amounts import Prose
from workbench.text.quantities.bounds import bound_before
from workbench.text.quantities.numerals import CARDINALS, ORDINALS
from workbench.text.quantities.quantity import Quantity
from workbench.text.quantities.units import QuantityKind, unit_at

LOOK_BACK = 12

_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
_FRACTION = re.compile(
    rf"""
      (?P<count> one | two | three | four | nine ) [-\s] (?P<part> {"|".join(_DENOMINATORS)} )
      (?: (?<!quarter) s \b | s? (?= \s+of\b ) )                # two thirds, three quarters of
    | (?: an? \s )? (?P<single> (?<=a\s) (?:{"|".join(_DENOMINATORS)}) | half ) (?= \s+of\b )   # a third of, half of
    """,
    re.VERBOSE,
)
_PART_OF_A = re.compile(r"(?P<half>half)[-\s](?:an?\s)?|(?:a\s|one[-\s]|(?P<three>three)[-\s])quarters?\sof\san?\s")
_ORDINAL = re.compile(
    rf"""
    (?: (?P<digits> [0-9]{{1,4}} ) (?: st | nd | rd | th )
      | (?: (?P<tens> [a-z]+ty ) [-\s] )? (?P<word> {"|".join(ORDINALS)} )
    ) \b
    (?! [-‑\s] (?: part(?:y|ies) | countr(?:y|ies) | persons? | (?:sub)?paragraphs? | sentence | indent ) \b )
    """,
    re.VERBOSE,
)
_BEFORE_SPAN = re.compile(r"\b(?:for|after|of|takes?|took|lasts?|lasted)\s+$")
_AFTER_SPAN = re.compile(r"['’]s\b|\s+(?:ago|later|earlier|after|before|in\s+advance)\b")
_BEFORE_PRONOUN = re.compile(r"\b(?:no|any|the|this|that|each|every|which|new|another)[-\s]$")
_AFTER_PRONOUN = re.compile(r"[-‑](?!to\b)|['’]s|\s+(?:another|of|hand|who|that|which|can|may|must|should)\b")


def article_at(prose: Prose, at: int, end: int) -> Quantity | None:
    """The "a month" of "within a month", but not of "£5 a month" or "a day of rest"; and "a third of"."""
    lowered = prose.lowered
    found = unit_at(prose.text, lowered, end + 1) if lowered[end : end + 1].isspace() else None
    if fraction := fraction_at(prose, at):
        return fraction
    if found is None or found[0].kind is not QuantityKind.DURATION or found[0].name == "second":
        return None
    unit, stop = found
    spans = _BEFORE_SPAN.search(lowered, max(0, at - LOOK_BACK), at) or _AFTER_SPAN.match(lowered, stop)
    if not spans and not bound_before(lowered, 0, at, unit.kind):
        return None
    return Quantity(start=at, end=stop, kind=unit.kind, value=Decimal(1), unit=unit.name)


def fraction_at(prose: Prose, at: int) -> Quantity | None:
    """A share in words, as a percentage; or a part of a unit of time, such as "a quarter of an hour"."""
    part = _PART_OF_A.match(prose.lowered, at)
    if part and (found := unit_at(prose.text, prose.lowered, part.end())) and found[0].kind is QuantityKind.DURATION:
        value = Decimal("0.5" if part["half"] else "0.75" if part["three"] else "0.25")
        return Quantity(start=at, end=found[1], kind=found[0].kind, value=value, unit=found[0].name)
    match = _FRACTION.match(prose.lowered, at)
    if match is None:
        return None
    value = Decimal(100 * CARDINALS.get(match["count"], 1)) / _DENOMINATORS[match["part"] or match["single"]]
    return Quantity(start=at, end=match.end(), kind=QuantityKind.PERCENT, value=value, unit="%", weak=True)


def ordinal_at(prose: Prose, at: int) -> Quantity | None:
    match = _ORDINAL.match(prose.lowered, at)
    # "A thirty-second delay" is far commoner than a thirty-second anything else.
    if match is None or (match["tens"] and match["word"] == "second"):
        return None
    value = int(match["digits"] or CARDINALS.get(match["tens"], 0) + ORDINALS[match["word"]])
    weak = match["word"] is not None and value <= 2
    return Quantity(start=at, end=match.end(), kind=QuantityKind.ORDINAL, value=Decimal(value), weak=weak)


def is_pronoun(prose: Prose, start: int, end: int) -> bool:
    """Whether this is the "one" of "no one", "one of them" or "one-off"."""
    lowered = prose.lowered
    return lowered[start:end] == "one" and bool(
        _BEFORE_PRONOUN.search(lowered, max(0, start - LOOK_BACK), start) or _AFTER_PRONOUN.match(lowered, end)
    )
