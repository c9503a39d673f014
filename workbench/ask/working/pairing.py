"""Lists what a limit could be held against: a figure, a date, or the time between two events."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

from workbench.ask.degrees import extreme, takes_the_greater
from workbench.ask.lookup import Entry, Lookup
from workbench.ask.steps import LONGEST_TABLE, TOTAL_ROW
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.moments import Moment, elapsed, is_dated, moments_of
from workbench.ask.working.verdicts import counts_back, is_binding, is_stated, limits_of, verdict_on
from workbench.claims import Statement
from workbench.claims.terms import Entity, EntityKind
from workbench.results.working import Verdict
from workbench.text.quantities import Bound, Quantity, QuantityKind
from workbench.text.stems import stems, words

MOST_RECORDS, MOST_STARTS = 5, 3

_ANCHOR = re.compile(r"['’]?s?\s(?:\w+\s){0,2}?(?:of|after|from|following|before|prior to|ahead of)\s([^,;.]+)")
_SECOND_LIMIT = re.compile(r" (?:and|or|but) (?:\w+ ){0,3}?(?:not? later than|within) ")
_FLOORS = (Bound.AT_LEAST, Bound.MORE_THAN)
_WORST_FIRST = (Verdict.VIOLATED, Verdict.NOT_EVALUABLE, Verdict.SATISFIED)


@dataclass(frozen=True, eq=False)
class Pairing:
    rule: Entry
    limit: Quantity
    fact: Entry
    figure: Quantity
    """As it stands in the fact: an amount, or when the act was done."""
    found: Quantity
    """What is held against the limit."""
    between: tuple[Moment, Moment] | None = None
    """In the order of time."""
    shown: Quantity | None = None
    """The time between the two moments."""
    among: int = 1
    """Of how many rows of a table the fact is the worst."""
    unread: int = 0
    """How many more of its rows have nothing to hold against the limit."""

    @cached_property
    def verdict(self) -> Verdict:
        verdict = verdict_on(self.found, self.limit, self.rule.statement)
        has_a_time = any(each.kind is QuantityKind.TIME for each in self.rule.statement.quantities)
        turns_on_the_hour = has_a_time and self.limit.day and self.limit.day == self.found.day
        return Verdict.NOT_EVALUABLE if verdict is Verdict.SATISFIED and (self.unread or turns_on_the_hour) else verdict

    @property
    def fact_is_rule(self) -> bool:
        """Whether the fact says what must or may be, and not what was."""
        return not self.between and (is_binding(self.fact.statement) or self.found.bound is not Bound.EXACT)

    @property
    def is_timed(self) -> bool:
        return bool(self.between or self.limit.day)

    @property
    def anchor(self) -> Moment | None:
        """The event from which the period runs."""
        return self.between and self.between[self.between[0].quantity is self.figure]

    @property
    def entries(self) -> list[Entry]:
        """Where the fact stands."""
        return list(dict.fromkeys(moment.entry for moment in self.between)) if self.between else [self.fact]

    @property
    def column(self) -> str:
        """Empty for a sentence, and for a row that is only a label and its value."""
        return column_of(self.fact.statement, self.figure)


def starting_event(text: str, period: Quantity) -> str | None:
    """ "The invoice date" in "within 30 days of the invoice date"."""
    anchor = _ANCHOR.match(text, period.end)
    return _SECOND_LIMIT.split(anchor[1])[0].strip() if anchor else None


def column_of(row: Statement, figure: Quantity) -> str:
    return next((cell.column for cell in row.values if row.values[2:] and cell.start <= figure.start < cell.end), "")


def pairings(rule: Entry, limit: Quantity, question: str, lookup: Lookup, calendar: Calendar) -> Iterator[Pairing]:
    """With the records that the finder puts nearest to the question, and to the rule."""
    is_timed = limit.kind in (QuantityKind.DURATION, QuantityKind.DATE)

    def may_show(said: Statement) -> bool:
        return said is not rule.statement and bool(_figures(said, limit) or (is_timed and is_dated(said)))

    near = (lookup.nearest(text, may_show, MOST_RECORDS) for text in dict.fromkeys((question, rule.clause.wording)))
    event = starting_event(rule.statement.text, limit) if limit.kind is QuantityKind.DURATION else None
    starts = lookup.nearest(f"{event} {question}", is_dated, MOST_STARTS) if event else []
    for fact in dict.fromkeys(entry for entries in near for entry in entries):
        yield from _with(rule, limit, fact, starts, calendar)


def worst_row(pairing: Pairing, question: str, calendar: Calendar) -> Pairing | None:
    """A rule binds all of a table's rows that the question names as well as this one. None if that cannot be told."""
    if not pairing.column:
        return pairing
    rows = [each for each in pairing.fact.table if not TOTAL_ROW.match(each.clause.quote)]
    if pairing.fact not in rows or len(rows) > LONGEST_TABLE:
        return None if pairing.fact in rows else pairing
    asked, anchor = set(stems(question)), pairing.anchor
    named = asked & set(stems(pairing.fact.clause.text))
    starts = [anchor.entry] if anchor and anchor.entry != pairing.fact else []

    def place(each: Pairing) -> tuple[str, object]:
        start = each.anchor
        in_row = start and start.entry == each.fact
        return each.column, start and (column_of(start.entry.statement, start.quantity) if in_row else start.entry)

    bound = [row for row in rows if named <= set(stems(row.clause.text))]
    alike = [
        each
        for row in bound
        for each in _with(pairing.rule, pairing.limit, row, starts, calendar)
        if place(each) == place(pairing)
    ]
    is_floor = pairing.limit.bound in _FLOORS
    # "The lightest crate" is not the one that a ceiling fits worst.
    if alike[1:] and any(
        extreme(word) is is_floor for word in set(words(question)) - set(words(pairing.rule.clause.text))
    ):
        return None
    alike.sort(key=lambda each: each.found.in_unit(each.limit.unit) or each.found.value, reverse=not is_floor)
    worst, read = min(alike, key=lambda each: _WORST_FIRST.index(each.verdict)), {each.fact for each in alike}
    return replace(worst, among=len(read), unread=len(bound) - len(read))


def binds_another_party(pairing: Pairing, question: str, lookup: Lookup) -> bool:
    """Whether the question or the record names the "Supplier" of another contract, and not that of the rule's own."""
    rule, every = pairing.rule, lookup.scope.parties
    own = every[rule.index.part_of(rule.row)].glossary
    told = " ".join([question, *(each.clause.text for entry in pairing.entries for each in entry.paragraph)])

    # "Nimbus must…" does not bind Cirrus, of whom its document says nothing. A plural is no name.
    firm, actor = rule.statement.party or "", pairing.fact.statement.text.split()[0]
    is_a_name = firm.istitle() and rule.statement.text.startswith(firm) and stems(firm) != stems(firm[:-1])
    if is_a_name and firm not in told and f" {actor} " in question:
        wordings = rule.index.parts[rule.index.part_of(rule.row)].wordings
        if not any(actor in wording for wording in wordings):
            return True

    def is_named(party: Entity, other: Entity) -> bool:
        names = {party.name, *party.aliases} - {other.name, *other.aliases}
        return any(re.search(rf"\b{re.escape(name)}(?!\w)", told) for name in names)

    return any(
        is_named(other, mention.entity) and not is_named(mention.entity, other)
        for mention in own.mentions(rule.statement.text)[:1]
        for named in every
        for other in named.glossary.entities
        if other.kind is EntityKind.ORGANISATION and set(other.aliases) & set(mention.entity.aliases)
        if not any(other.name == each.name for each in own.entities) and mention.entity.name not in other.aliases
    )


def turns_on_another_limit(pairing: Pairing, lookup: Lookup, calendar: Calendar) -> bool:
    """Whether the same fact breaks a limit that holds as well, or keeps one that would be enough."""
    said, own = pairing.rule.statement, pairing.limit
    either = takes_the_greater(said.text)
    all_hold = either is not None or _SECOND_LIMIT.search(said.text)
    is_enough = either is not None and either != (own.bound in _FLOORS)
    for limit in (each for each in limits_of(said) if each != own):
        if all_hold or (limit.bound in _FLOORS) != (own.bound in _FLOORS):
            held = _with(pairing.rule, limit, pairing.fact, pairing.entries, calendar)
            same, event = [each for each in held if each.figure == pairing.figure], starting_event(said.text, limit)
            if event:
                same.sort(key=lambda each: -lookup.nearness(event, each.anchor.words) if each.anchor else 0)
            if same and same[0].verdict is not pairing.verdict:
                return pairing.verdict is (Verdict.VIOLATED if is_enough else Verdict.SATISFIED)
    return False


def _with(rule: Entry, limit: Quantity, fact: Entry, starts: Sequence[Entry], calendar: Calendar) -> Iterator[Pairing]:
    for figure in _figures(fact.statement, limit):
        yield Pairing(rule, limit, fact, figure, figure)
    acts = moments_of(fact) if is_dated(fact.statement) else []
    for act in acts if limit.day else ():
        day = {"kind": QuantityKind.DATE, "value": int(f"{act.day:%Y%m%d}"), "unit": "day"}
        yield Pairing(rule, limit, fact, act.quantity, act.quantity.model_copy(update=day))
    if limit.kind is not QuantityKind.DURATION:
        return
    # One row's date starts no period for another row.
    beside = [each for each in dict.fromkeys([*fact.paragraph, *starts]) if each != fact and is_dated(each.statement)]
    others = [moment for each in beside if not (each.clause.cells and fact.clause.cells) for moment in moments_of(each)]
    for act, anchor in product(acts, [*acts, *others]):
        first, last = (act, anchor) if counts_back(limit, rule.statement.text) else (anchor, act)
        if act is not anchor and first.instant <= last.instant:
            shown, found = elapsed(first, last, limit.unit, calendar)
            yield Pairing(rule, limit, fact, act.quantity, found, (first, last), shown)


def _figures(said: Statement, limit: Quantity) -> list[Quantity]:
    return [each for each in said.limits if not limit.day and is_stated(each, said) and each.comparable(limit)]
