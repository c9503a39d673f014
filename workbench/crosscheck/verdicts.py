"""What was made of a pair, and how that becomes a finding."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.claims.extraction import Statement
from workbench.crosscheck.entries import Entry
from workbench.crosscheck.sides import as_side
from workbench.documents import Range
from workbench.results.crosscheck import Basis, Channel, Finding, FindingKind, Side
from workbench.text.diffs import Change, word_diff

LEAD_FROM, FINDING_FROM, SURE_FROM = 0.2, 0.5, 0.7
# Where less of a quote is the same as the other, marking the rest would mark nearly all of it.
LEAST_SAME = 0.5


@dataclass(frozen=True)
class Verdict:
    kind: FindingKind
    a: Entry
    b: Entry
    confidence: float
    basis: Basis
    explanation: str
    marked: tuple[Sequence[str], Sequence[str]] = ((), ())
    """The words of each side that the explanation is about."""
    channels: frozenset[Channel] = frozenset()
    repeats: bool = False
    """One rule against each of several rows is as many conflicts."""


def sorted_out(verdicts: Iterable[Verdict]) -> tuple[list[Verdict], list[Verdict]]:
    """The findings and the leads, contradictions first and the surest first.

    A statement conflicts with one statement of another document, and a duty is met by one. Its weaker pairs there are
    the same conflict again or another subject, so they are leads at most.
    """
    findings: list[Verdict] = []
    leads: list[Verdict] = []
    seen: set[frozenset[Entry]] = set()
    taken: set[tuple[Entry, str]] = set()
    for verdict in sorted(verdicts, key=lambda each: (each.confidence < FINDING_FROM, *_order(each))):
        a, b, sides = verdict.a, verdict.b, frozenset((verdict.a, verdict.b))
        if verdict.confidence < LEAD_FROM or sides in seen:
            continue
        seen.add(sides)
        conflict = verdict.kind is FindingKind.CONTRADICTION
        places = {(one, other.source.id) for one, other in ((a, b), (b, a))[: 1 + conflict] if not one.is_row}
        if not verdict.repeats and places & taken:
            leads += [verdict] if conflict and verdict.confidence >= FINDING_FROM else []
        elif verdict.confidence >= FINDING_FROM:
            findings.append(verdict)
            taken |= places
        else:
            leads.append(verdict)
    return findings, sorted(leads, key=_order)


def as_finding(verdict: Verdict) -> Finding:
    a, b = side_of(verdict.a, verdict.marked[0]), side_of(verdict.b, verdict.marked[1])
    if verdict.kind is FindingKind.CONTRADICTION and not any(verdict.marked):
        a, b = (
            one.model_copy(update={"differing": _differing(one.quote, other.quote)}) for one, other in ((a, b), (b, a))
        )
    return Finding(
        kind=verdict.kind,
        explanation=verdict.explanation,
        basis=verdict.basis,
        confidence=round(verdict.confidence, 2),
        a=a,
        b=b,
        channels=tuple(channel for channel in Channel if channel in verdict.channels),
    )


def side_of(entry: Entry, marked: Sequence[str] = ()) -> Side:
    assert isinstance(entry.said, Statement)
    places = (_place_of(words, entry.said.quote) for words in marked)
    return as_side(entry.said, entry.source.name, sorted(filter(None, places), key=lambda place: place.start))


def _place_of(words: str, quote: str) -> Range | None:
    """None for words that stand in a lead-in."""
    found = re.search(r"(?<![\w.,])" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)", quote)
    return Range(start=found.start(), end=found.end()) if found and words.strip() else None


def _differing(quote: str, other: str) -> tuple[Range, ...]:
    places, at = [], len(quote) - len(quote.lstrip())
    for run in word_diff(other, quote):
        if run.change is Change.ADDED:
            places.append(Range(start=at, end=at + len(run.text.rstrip())))
        at += 0 if run.change is Change.REMOVED else len(run.text)
    return tuple(places) if sum(place.end - place.start for place in places) <= (1 - LEAST_SAME) * len(quote) else ()


def _order(verdict: Verdict) -> tuple[bool, float, list[tuple[str, int]]]:
    sides = sorted((entry.source.name, entry.position) for entry in (verdict.a, verdict.b))
    return verdict.kind is FindingKind.SUPPORT, -round(verdict.confidence, 2), sides


def either_way(a: Entry, here: str, b: Entry, there: str) -> str:
    """Such as "30 days in Order, but 45 days in Invoice."."""
    return f"{here[:1].upper()}{here[1:]} in {a.source.name}, but {there} in {b.source.name}."
