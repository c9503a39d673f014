"""Finds, for a requirement, the fact to hold against it: a figure, a date, or the time between two events."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from workbench.ask.working.figures import clauses_around
from workbench.ask.working.index import Entry, Shelf
from workbench.ask.working.moments import Moment, elapsed, moments_of
from workbench.ask.working.steps import Verdict
from workbench.ask.working.verdicts import is_binding, limits_of, verdict_on
from workbench.ask.working.wording import Terms, terms, with_kin
from workbench.text.quantities import Bound, Quantity, QuantityKind

MOST_FACTS = 10
# Two events of one story stand this many statements apart at most, unless the rule names the first.
STORY_REACH = 2
# The share of a rule's starting event ("of the invoice date") that a moment elsewhere must name.
LEAST_ANCHOR = 0.5

_ANCHOR = re.compile(
    r"['’]?s?\s(?:\w+\s){0,2}?(?P<word>of|after|from|following|before|prior to|ahead of)\s(?P<event>[^,;.]+)"
)
_RULE_WORDS = terms("within least most later no not more less exceed maximum minimum day hour month year week")


@dataclass(frozen=True, eq=False)
class Pairing:
    requirement: Entry
    limit: Quantity
    fact: Entry
    found: Quantity
    """What is held against the limit."""
    fit: float
    """How well the words right beside the figures agree, from 0 to 1."""
    between: tuple[Moment, Moment] | None = None
    shown: Quantity | None = None
    """The time between the two moments."""

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_on(self.found, self.limit)

    @property
    def entries(self) -> list[Entry]:
        """Where the fact stands, in the order of events."""
        return list(dict.fromkeys(moment.entry for moment in self.between)) if self.between else [self.fact]

    @cached_property
    def terms(self) -> Terms:
        return frozenset().union(*(entry.terms for entry in self.entries))

    @property
    def text(self) -> str:
        return " ".join(entry.statement.text for entry in self.entries)


def topic(entry: Entry) -> Terms:
    """Its terms without figures and the words of limits."""
    return frozenset(each for each in entry.terms - _RULE_WORDS if not each[0].isdigit())


def pairings(requirement: Entry, said: Terms, shelf: Shelf) -> Iterator[Pairing]:
    """Every fact near in wording that one of the requirement's limits could be held against."""
    limits = limits_of(requirement.statement)
    wanted = said | topic(requirement)
    for limit, clause in zip(limits, clauses_around(requirement.statement.text, limits), strict=True):
        about = (terms(clause) - _RULE_WORDS) | said
        for fact in shelf.nearest(wanted, MOST_FACTS, lambda entry, limit=limit: _figures(entry, limit)):  # type: ignore[misc]
            figures = _figures(fact, limit) if fact is not requirement else []
            for found, words in zip(figures, _clauses(fact, figures), strict=True):
                own = terms(words)
                fit = (shelf.coverage(about, own) + shelf.coverage(said, terms(clause))) / 2
                yield Pairing(requirement, limit, fact, found, fit)
        if limit.kind in (QuantityKind.DURATION, QuantityKind.FREQUENCY):
            yield from _intervals(requirement, limit, said, shelf)


def _figures(entry: Entry, limit: Quantity) -> list[Quantity]:
    found = [each for each in entry.statement.limits if not each.weak or each.kind is QuantityKind.FREQUENCY]
    if limit.kind is QuantityKind.DATE:
        days = [
            each.quantity.model_copy(update={"value": int(f"{each.day:%Y%m%d}"), "unit": "day"})
            for each in moments_of(entry)
            if each.quantity.kind is QuantityKind.DATE
        ]
        return days if limit.unit != "day of year" else [each for each in found if each.kind is limit.kind]
    if entry.statement.values and limit.kind is QuantityKind.MONEY:
        money = {"kind": limit.kind, "unit": limit.unit}
        priced = [cell for cell in entry.statement.values if terms(cell.column) & with_kin(terms("cost total"))]
        found = [
            q.model_copy(update=money) if not q.unit and any(cell.start <= q.start < cell.end for cell in priced) else q
            for q in found
        ]
    return [each for each in found if each.comparable(limit)]


def _clauses(entry: Entry, figures: list[Quantity]) -> list[str]:
    cells = entry.statement.values
    if len(cells) > 2:
        return [
            next(
                (
                    f"{cell.column} {cells[0].slice(entry.statement.text)}"
                    for cell in cells
                    if cell.start <= each.start < cell.end
                ),
                "",
            )
            for each in figures
        ]
    return clauses_around(entry.statement.text, figures) if figures else []


def _intervals(requirement: Entry, limit: Quantity, said: Terms, shelf: Shelf) -> Iterator[Pairing]:
    text = requirement.statement.text
    recurs = limit.kind is QuantityKind.FREQUENCY
    if recurs:
        longest = {"kind": QuantityKind.DURATION, "value": limit.period / (limit.value or 1), "bound": Bound.AT_MOST}
        if limit.value != 1 or limit.bound is not Bound.AT_LEAST:
            return
        limit = limit.model_copy(update=longest)
    anchor = _ANCHOR.match(text, limit.end)
    event = terms(anchor["event"]) if anchor else frozenset()
    act = (terms(text[: limit.start]) - _RULE_WORDS) | (said - event)
    looks_ahead = limit.bound in (Bound.AT_LEAST, Bound.MORE_THAN) and not recurs
    entries = shelf.nearest(said | topic(requirement), MOST_FACTS, moments_of) + shelf.nearest(event, 3, moments_of)
    near = dict.fromkeys(each for entry in entries for each in entry.neighbours(1) if not is_binding(each.statement))
    moments = [moment for entry in near for moment in moments_of(entry)]
    anchors = {each: shelf.coverage(event, each.terms, each.entry.setting) for each in moments}
    acts = {each: shelf.coverage(act, each.terms, each.entry.terms) for each in moments}
    for start in moments:
        for end in (each for each in moments if each.instant >= start.instant and each is not start):
            anchored, acted = (end, start) if looks_ahead else (start, end)
            one_story = end.entry in start.entry.neighbours(STORY_REACH)
            if one_story or (anchors[anchored] >= LEAST_ANCHOR and acts[acted]):
                shown, found = elapsed(start, end, limit.unit)
                fit = (anchors[anchored] + acts[acted]) / 2 if event else acts[acted]
                yield Pairing(requirement, limit, acted.entry, found, fit - 0.1 * (not one_story), (start, end), shown)
