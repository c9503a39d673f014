"""Finds, for a requirement, the fact to hold against it: a figure, a date, or the time between two events."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, cmp_to_key, partial

from workbench.ask.working.figures import LONGEST_TABLE, TOTAL_ROW, clauses_around
from workbench.ask.working.index import Entry, Shelf
from workbench.ask.working.moments import Moment, elapsed, moments_of
from workbench.ask.working.verdicts import is_binding, recurs, verdict_on
from workbench.ask.working.wording import Terms, terms, with_kin
from workbench.documents import Table
from workbench.results.working import Verdict
from workbench.text.quantities import Bound, Quantity, QuantityKind

MOST_FACTS = 20
# What it costs a cell that the question names another column of its row better.
NAMED_COLUMN = 0.6
# The share of a rule's starting event ("of the invoice date") that a moment elsewhere must name.
LEAST_ANCHOR = 0.5
# The share of the rule's act that the other moment must name, when the two stand in different paragraphs.
LEAST_ACT = 0.2
# What it costs two moments to come from different paragraphs.
APART = 0.35

_ANCHOR = re.compile(
    r"['’]?s?\s(?:\w+\s){0,2}?(?P<word>of|after|from|following|before|prior to|ahead of)\s(?P<event>[^,;.]+)"
)
_WORST_FIRST = (Verdict.VIOLATED, Verdict.NOT_EVALUABLE, Verdict.SATISFIED)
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
    """How many rows of a table the fact was picked from."""
    extreme: bool | None = None
    """True where the highest row was asked for, False the lowest; else the worst row was picked."""

    @cached_property
    def verdict(self) -> Verdict:
        return verdict_on(self.found, self.limit, self.requirement.statement)

    @property
    def fact_is_rule(self) -> bool:
        """Whether the fact says what must or may be, and not what was."""
        return not self.between and (is_binding(self.fact.statement) or self.found.bound is not Bound.EXACT)

    @property
    def entries(self) -> list[Entry]:
        """Where the fact stands, in the order of events."""
        return list(dict.fromkeys(moment.entry for moment in self.between)) if self.between else [self.fact]

    def has_the_fact_of(self, other: "Pairing") -> bool:
        return self.fact is other.fact and self.found.same_value(other.found)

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
    return anchor["event"].strip() if anchor else None


def pairings(
    requirement: Entry, limits: list[Quantity], said: Terms, shelf: Shelf, extreme: bool | None = None
) -> Iterator[Pairing]:
    """Every fact near in wording that one of the requirement's limits could be held against."""
    wanted = said | topic(requirement)
    for limit, clause in zip(limits, clauses_around(requirement.statement.text, limits), strict=True):
        about = (terms(clause) - _RULE_WORDS) | said
        named = shelf.coverage(said, terms(f"{clause} {limit.text}") if limits[1:] else requirement.terms)
        columns: dict[tuple[int, str], Pairing] = {}
        for fact in shelf.widely(wanted, MOST_FACTS, partial(_figures, limit=limit)):
            figures = _figures(fact, limit) if fact is not requirement else []
            for found, own in zip(figures, _clauses(fact, figures), strict=True):
                fit = (shelf.coverage(about, terms(own)) + named) / 2
                fit += (_column_fit(fact, found, said) + _column_fit(requirement, limit, said)) * NAMED_COLUMN
                pairing = Pairing(requirement, limit, fact, found, fit)
                if len(fact.statement.values) > 2 and said:
                    columns.setdefault((id(_table_of(fact)), _column_of(fact, found)), pairing)
                else:
                    yield pairing
        for pairing in columns.values():
            yield from _picked_row(pairing, said, shelf, extreme)
        if limit.kind in (QuantityKind.DURATION, QuantityKind.FREQUENCY):
            yield from _intervals(requirement, limit, said, shelf)


def _table_of(row: Entry) -> Table | None:
    return next((each for each in row.document.reading.tables if each.overlaps(row.statement.span)), None)


def _column_of(row: Entry, quantity: Quantity) -> str:
    return next((cell.column for cell in row.statement.values if cell.start <= quantity.start < cell.end), "")


def _column_fit(row: Entry, quantity: Quantity, said: Terms) -> float:
    """How far the question names the figure's column, less how far it names the best of the row's others."""
    shares = {
        each: (len(name & with_kin(said)) / len(name)) / 2 + len(name & said)
        for each in row.statement.quantities
        if (name := terms(_column_of(row, each)))
    }
    own = next((share for each, share in shares.items() if each.start == quantity.start), 0)
    return own - max(shares.values(), default=0)


def _picked_row(pairing: Pairing, said: Terms, shelf: Shelf, extreme: bool | None) -> Iterator[Pairing]:
    """Of the rows that fit the question equally, the one asked for or else the worst, since a rule binds them all."""
    table, column = _table_of(pairing.fact), _column_of(pairing.fact, pairing.found)
    if table is None or len(table.rows) > LONGEST_TABLE:
        return
    rows = [each for each in pairing.fact.document.entries_at(table) if not TOTAL_ROW.match(each.statement.quote)]
    fits = {row: shelf.coverage(said, row.terms) for row in rows}
    best = max(fits.values(), default=0)
    fitting = [
        replace(pairing, fact=row, found=found)
        for row in rows
        if fits[row] == best
        for found in _figures(row, pairing.limit)
        if _column_of(row, found) == column
    ]
    if fitting:
        upward = pairing.limit.bound not in (Bound.AT_LEAST, Bound.MORE_THAN) if extreme is None else extreme
        fitting.sort(key=cmp_to_key(lambda one, other: one.found.compare(other.found) or 0), reverse=upward)
        if extreme is None:
            fitting.sort(key=lambda each: _WORST_FIRST.index(each.verdict))
        yield replace(fitting[0], among=len(fitting), extreme=extreme)


def _figures(entry: Entry, limit: Quantity) -> list[Quantity]:
    found = [
        each
        for each in entry.statement.limits
        if (recurs(each, entry.statement) if each.kind is QuantityKind.FREQUENCY else not each.weak)
    ]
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
        names = " ".join(cell.slice(entry.statement.text) for cell in cells[:2])
        return [f"{_column_of(entry, each)} {names}" for each in figures]
    return clauses_around(entry.statement.text, figures) if figures else []


def _intervals(requirement: Entry, limit: Quantity, said: Terms, shelf: Shelf) -> Iterator[Pairing]:
    text = requirement.statement.text
    repeats = limit.kind is QuantityKind.FREQUENCY
    if repeats:
        longest = {"kind": QuantityKind.DURATION, "value": limit.period / (limit.value or 1), "bound": Bound.AT_MOST}
        if limit.value != 1 or limit.bound is not Bound.AT_LEAST:
            return
        limit = limit.model_copy(update=longest)
    anchor = _ANCHOR.match(text, limit.end)
    event = terms(anchor["event"]) if anchor else frozenset()
    act = (terms(text[: anchor.start("word") if anchor else len(text)]) - _RULE_WORDS) | (said - event)
    looks_ahead = limit.bound in (Bound.AT_LEAST, Bound.MORE_THAN) and not repeats
    entries = shelf.nearest(said | topic(requirement), MOST_FACTS, moments_of) + shelf.nearest(event, 3, moments_of)
    near = dict.fromkeys(each for entry in entries for each in entry.neighbours(1) if not is_binding(each.statement))
    moments = [moment for entry in near for moment in moments_of(entry)]
    anchors = {each: shelf.coverage(event, each.terms, each.entry.setting) for each in moments}
    acts = {each: shelf.coverage(act, each.terms, each.entry.terms) for each in moments}
    paragraphs = {entry: entry.paragraph for entry in near}
    for start in moments:
        for end in (each for each in moments if each.instant >= start.instant and each is not start):
            anchored, acted = (end, start) if looks_ahead else (start, end)
            one_story = end.entry in paragraphs[start.entry] and not start.entry.statement.values
            is_anchored = anchors[anchored] >= LEAST_ANCHOR and acts[acted] > acts[anchored]
            is_same_thing = start.entry is end.entry or not (
                start.entry.statement.values and end.entry.statement.values
            )
            if (one_story and (acts[acted] or anchors[acted])) or (
                is_anchored and is_same_thing and acts[acted] >= LEAST_ACT
            ):
                shown, found = elapsed(start, end, limit.unit, shelf.calendar)
                on_topic = min(shelf.coverage(topic(requirement) | said, each.entry.terms) for each in (start, end))
                fit = ((anchors[anchored] + acts[acted]) / 2 if event else acts[acted]) + on_topic
                yield Pairing(
                    requirement, limit, acted.entry, found, fit - APART * (not one_story), (start, end), shown
                )
