"""Finds, for a requirement, the fact to hold against it: a figure, a date, or the time between two events."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import permutations

from workbench.ask.steps import TOTAL_ROW, clauses_around
from workbench.ask.working.index import Entry, StatementIndex
from workbench.ask.working.moments import Moment, elapsed, moments_of
from workbench.ask.working.verdicts import is_binding, is_stated, verdict_on
from workbench.ask.working.wording import Terms, terms
from workbench.results.working import Verdict
from workbench.text.quantities import Bound, Quantity, QuantityKind

MOST_FACTS, MOST_MOMENTS = 20, 60
# The share of a rule's starting event ("of the invoice date") that a moment elsewhere must name.
LEAST_ANCHOR = 0.5
# The share of the rule's act that the other moment must name, when the two stand in different paragraphs.
LEAST_ACT = 0.2
# What it costs two moments to come from different paragraphs.
APART = 0.35

_ANCHOR = re.compile(
    r"['’]?s?\s(?:\w+\s){0,2}?(?P<word>of|after|from|following|before|prior to|ahead of)\s(?P<event>[^,;.]+)"
)
_SECOND_LIMIT = re.compile(r" (?:and|or|but) (?:\w+ ){0,3}?(?:not? later than|within) ")
_WORST_FIRST = (Verdict.VIOLATED, Verdict.NOT_EVALUABLE, Verdict.SATISFIED)
LONGEST_TABLE = 400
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
    among: int = 1
    """Of how many rows of a table the fact is the worst."""

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_on(self.found, self.limit, self.requirement.statement)

    @property
    def fact_is_rule(self) -> bool:
        """Whether the fact says what must or may be, and not what was."""
        return not self.between and (is_binding(self.fact.statement) or self.found.bound is not Bound.EXACT)

    @property
    def is_floor(self) -> bool:
        return self.limit.bound in (Bound.AT_LEAST, Bound.MORE_THAN)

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


def starting_event(text: str, period: Quantity) -> str | None:
    """ "The invoice date" in "within 30 days of the invoice date"."""
    anchor = _ANCHOR.match(text, period.end)
    return _SECOND_LIMIT.split(anchor["event"])[0].strip() if anchor else None


def pairings(requirement: Entry, limits: list[Quantity], said: Terms, index: StatementIndex) -> Iterator[Pairing]:
    """Every fact near in wording that one of the requirement's limits could be held against."""
    for limit, clause in zip(limits, clauses_around(requirement.statement.text, limits), strict=True):
        about = (terms(clause) - _RULE_WORDS) | said
        named = index.coverage(said, terms(f"{clause} {limit.text}") if limits[1:] else requirement.terms)
        columns = set()
        for fact in index.widely(said | topic(requirement), MOST_FACTS, partial(_figures, limit=limit)):
            figures = _figures(fact, limit) if fact is not requirement else []
            for found, own in zip(figures, clauses_around(fact.statement.text, figures), strict=True):
                column = _column_of(fact, found)
                fit = (index.coverage(about, terms(column or own)) + named) / 2
                if not column:
                    yield Pairing(requirement, limit, fact, found, fit)
                elif (fact.statement.context, column) not in columns:
                    columns.add((fact.statement.context, column))
                    yield from _worst_row(Pairing(requirement, limit, fact, found, fit), said or about, index)
        if limit.kind is QuantityKind.DURATION:
            yield from _intervals(requirement, limit, said, index)


def _column_of(row: Entry, quantity: Quantity) -> str:
    """Empty for a sentence, and for a row that is only a label and its value."""
    cells = row.statement.values if row.statement.values[2:] else ()
    return next((cell.column for cell in cells if cell.start <= quantity.start < cell.end), "")


def _worst_row(pairing: Pairing, said: Terms, index: StatementIndex) -> Iterator[Pairing]:
    """Of the rows that fit the question equally, since a rule binds them all."""
    document, column = pairing.fact.document, _column_of(pairing.fact, pairing.found)
    table = next(each for each in document.reading.tables if each.overlaps(pairing.fact.statement.span))
    rows = document.entries_at(table) if len(table.rows) <= LONGEST_TABLE else []
    fits = {row: index.coverage(said, row.terms) for row in rows if not TOTAL_ROW.match(row.statement.quote)}
    best = max(fits.values(), default=0)
    fitting = [
        replace(pairing, fact=row, found=found)
        for row in fits
        for found in _figures(row, pairing.limit)
        if fits[row] == best and _column_of(row, found) == column
    ]
    fitting.sort(key=lambda each: each.found.in_unit(each.limit.unit) or each.found.value, reverse=not pairing.is_floor)
    if fitting:
        yield replace(min(fitting, key=lambda each: _WORST_FIRST.index(each.verdict)), among=len(fitting))


def _figures(entry: Entry, limit: Quantity) -> list[Quantity]:
    if limit.day:
        days = (each for each in moments_of(entry) if each.quantity.kind is QuantityKind.DATE)
        return [each.quantity.model_copy(update={"value": int(f"{each.day:%Y%m%d}"), "unit": "day"}) for each in days]
    return [each for each in entry.statement.limits if is_stated(each, entry.statement) and each.comparable(limit)]


def _intervals(requirement: Entry, limit: Quantity, said: Terms, index: StatementIndex) -> Iterator[Pairing]:
    """From the event that starts the period to the act, or from the act to the event that it must precede."""
    words = starting_event(requirement.statement.text, limit) or ""
    event, about = terms(words), topic(requirement) | said
    act = about - event | terms(requirement.statement.text[: limit.start]) & event
    entries = index.nearest(about, MOST_FACTS, moments_of) + index.nearest(event, 3, moments_of)
    near = {each: each.paragraph for entry in entries for each in entry.paragraph if not is_binding(each.statement)}
    moments = [moment for entry in near for moment in moments_of(entry)][:MOST_MOMENTS]
    anchors = {each: index.coverage(event, terms(each.clause), each.entry.setting) for each in moments}
    acts = {each: index.coverage(act, terms(each.clause), each.entry.terms) for each in moments}
    for start, end in permutations(moments, 2):
        anchored, acted = (end, start) if limit.bound in (Bound.AT_LEAST, Bound.MORE_THAN) else (start, end)
        one_story = end.entry in near[start.entry] and not start.entry.statement.values
        two_rows = start.entry is not end.entry and start.entry.statement.values and end.entry.statement.values
        is_anchored = anchors[anchored] >= LEAST_ANCHOR and acts[acted] > max(acts[anchored], LEAST_ACT)
        if end.instant >= start.instant and ((one_story and acts[acted]) or (is_anchored and not two_rows)):
            shown, found = elapsed(start, end, limit.unit, index.calendar)
            fit = (anchors[anchored] + acts[acted]) / 2 if event else acts[acted]
            fit += min(index.coverage(about, each.entry.terms) for each in (start, end)) - APART * (not one_story)
            yield Pairing(requirement, limit, acted.entry, found, fit, (start, end), shown)
