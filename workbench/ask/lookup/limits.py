"""The clauses that limit a clause or extend its period. An answer is not whole without them."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from workbench.documents import Reading, Span
from workbench.evidence import Clause
from workbench.evidence.clauses import clause_index
from workbench.text.quantities import Quantity, QuantityKind
from workbench.text.references import find_references

MOST_LIMITING = 2

EXTENDS = re.compile(r"(?i)\bexten(?:d|ds|ded|sion)\b")
_EXTENDS_BY = re.compile(rf"{EXTENDS.pattern}(?:[^.;]|\.\d){{0,80}}?\b(?:by|further|additional) (?:up to )?$")
_THAT_PERIOD = re.compile(r"(?i)\b(?:that|this|such) (?:period|deadline|time)\b")


def limiting(clauses: Sequence[Clause], at: int) -> list[Clause]:
    """Of one document's clauses. The extensions come first."""
    found = [*extensions(clauses, at), *(clauses[position] for position in clauses[at].qualifiers)]
    return list(dict.fromkeys(found))[:MOST_LIMITING]


def limiting_at(reading: Reading, place: Span) -> list[Clause]:
    clauses = clause_index(reading).units
    at = bisect_right(clauses, place.start, key=lambda each: each.span.start if each.span else 0) - 1
    span = clauses[at].span if at >= 0 else None
    return limiting(clauses, at) if span and span.overlaps(place) else []


def extensions(clauses: Sequence[Clause], at: int) -> list[Clause]:
    """Those that follow it and speak of its period, and those anywhere that name its provision."""
    rule = clauses[at]
    if not any(each.kind is QuantityKind.DURATION for each in rule.quantities):
        return []
    own = [(each.key, each.path) for each in find_references(rule.section)]
    return [
        clause
        for position, clause in enumerate(clauses)
        if position != at and "xten" in clause.text and EXTENDS.search(clause.text)
        if (position == at + 1 and (_THAT_PERIOD.search(clause.text) or clause.paragraph == rule.paragraph))
        or any((each.key, each.path) in own for each in find_references(clause.text))
        if added_period(clause) or _THAT_PERIOD.search(clause.text) or clause.paragraph != rule.paragraph
    ]


def added_period(clause: Clause) -> Quantity | None:
    """The 15 days of "may be extended by up to 15 days"."""
    periods = (each for each in clause.quantities if each.kind is QuantityKind.DURATION and each.upper is None)
    return next((each for each in periods if _EXTENDS_BY.search(clause.text, 0, each.start)), None)
