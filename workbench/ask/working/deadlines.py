"""Works out a deadline: models point to the period and to the day from which it runs, and code counts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal

from workbench.ask.degrees import takes_the_greater
from workbench.ask.form import Form, Kind
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.lookup.limits import EXTENDS, added_period
from workbench.ask.steps import input_of
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.events import Events
from workbench.ask.working.inputs import exact_figures
from workbench.ask.working.moments import NEXT_DAY, in_words, marks_in
from workbench.ask.working.pairing import starting_event
from workbench.ask.working.pointing import Pointed, Pointer
from workbench.ask.working.verdicts import counts_back
from workbench.ask.working.wanted import is_like
from workbench.evidence import Clause
from workbench.results.working import ComputedStep, Input, Sentence, Working
from workbench.text.quantities import Quantity, QuantityKind, find_quantities

# Stands in where the question gives a time and no day. It is never shown.
ANY_DAY = date(2001, 1, 1)

# A term runs from its start, with no "of" or "after" behind its length.
_BEGINS = re.compile(r"\b(?:commenc\w+|begin\w*|start\w*|effective|from)(?: on| as of)? $")
_NTH = re.compile(r"(?i)( (?:business |working |calendar )?day)(?= (?:after|following|before|prior)\b)| anniversary")
_WHO_MUST = re.compile(r"\b(?:must|should|shall) ((?:the )?[A-Z]\w+(?: [A-Z]\w+)*) (?!be\b|receive|get|have)[a-z]")
_DEFINED_DAY = re.compile(r"the(?: [A-Z]\w+)* Date")
_ASKS_FOR_THE_END = re.compile(r"(?i)\b(?:ends?|expir\w+|runs? out|until|lapses?|last day)\b")


@dataclass(frozen=True)
class _Start:
    day: date | None
    clock: time | None
    words: str
    """What happened then."""
    recorded: Input | None = None
    """None where the question gives it."""

    @property
    def shown(self) -> str:
        return in_words(self.day, self.clock)


@dataclass(frozen=True)
class _Count:
    start: _Start
    period: Quantity
    back: bool
    end: datetime

    @property
    def shown(self) -> str:
        by_the_clock = self.start.clock is not None and self.period.unit in ("hour", "minute")
        if self.start.day:
            return in_words(self.end.date(), self.end.time() if by_the_clock else None)
        days = (self.end.date() - ANY_DAY).days
        day = {0: "the same day", 1: "the next day", -1: "the day before"}.get(days)
        return f"{self.end:%H:%M}, {day or f'{abs(days)} days ' + ('earlier' if days < 0 else 'later')}"

    def step(self, inputs: tuple[int, ...]) -> ComputedStep:
        digits = f"{self.end:%Y%m%d}" if self.start.day else str(self.end.hour * 60 + self.end.minute)
        return ComputedStep(
            expression=f"{self.start.shown} {'−' if self.back else '+'} {self.period.text}",
            inputs=inputs,
            given=() if self.start.recorded else (self.start.shown,),
            result=Decimal(digits),
            shown=self.shown,
        )


def from_a_given_day(form: Form, pointer: Pointer, events: Events, calendar: Calendar) -> Working | None:
    """For "We were told on 9 May 2025. By when must we object?"."""
    starts, lookup = given_moments(form), pointer.lookup
    times = [each for each in form.figures if each.kind in (QuantityKind.DATE, QuantityKind.TIME)]
    if not starts or _may_pass_midnight(starts, form.question):
        return None
    if not (pointed := pointer.point(form.without(times), Kind.LENGTH, periods)):
        return None
    rule = pointed[0].rule
    counts, doubt = [], ""
    for start, period in _paired(starts, pointed[0], lookup):
        # Notice runs forward from the day it is given, and back from the event that it announces.
        is_notice = counts_back(period, rule.clause.text)
        if (back := is_notice and is_like("notices", form.question, pointer.nli)) is None:
            return None
        counts.append(_counted(start, period, calendar, back=back))
        # Notice that runs forward starts on the day it is given, and not at the event that the clause names.
        event = starting_event(rule.clause.text, period) if back == is_notice else None
        if event and not events.shows(form.question, f"{event[0].upper()}{event[1:]}: {start.shown}"):
            doubt = f", but only if “{event}” falls on what you gave"
    if party := _another_party(rule, lookup):
        doubt += f", but the clause sets this period for {party}"
    working = _working(rule.clause, [each for each in counts if each], calendar, doubt) if all(counts) else None
    extending = next(filter(added_period, [*rule.limiting, rule.clause]), None)
    if working and extending and counts[0] and not counts[1:] and EXTENDS.search(form.question):
        return _extended(working, counts[0], extending, calendar)
    return working


def from_a_recorded_day(
    form: Form, pointer: Pointer, records: Lookup, events: Events, calendar: Calendar
) -> Working | None:
    """For "When is the deposit due back?", where the answer has a period and a record dates its starting event."""
    if form.kind is not Kind.DATE or given_moments(form):
        return None
    if not (pointed := pointer.point(form.question, Kind.LENGTH, periods)):
        return None
    rule, period = pointed[0].rule.clause, pointed[0].figure
    days = [each for each in rule.quantities if each.day]
    if len(days) == 1 and _starts_the_term(rule, period, days[0].start, days[0].text, form, events):
        start = _Start(days[0].day, None, "the start", input_of(rule, days[0], "The start"))
    else:
        defined = _DEFINED_DAY.finditer(rule.text)
        named = (each[0] for each in defined if _starts_the_term(rule, period, each.start(), each[0], form, events))
        event = starting_event(rule.text, period) or next(named, None)
        # With two invoices and no word of which is meant, the rule alone is the answer.
        if not event or not (moment := events.dated(event, form.question, records)):
            return None
        start = _Start(moment.day, moment.clock, event, moment.as_input())
    count = _counted(start, period, calendar, back=counts_back(period, rule.text))
    return _working(rule, [count], calendar) if count else None


def given_moments(form: Form) -> list[_Start]:
    marks = marks_in(form.question, form.figures) if form.may_ask_for(Kind.DATE) else []
    return [_Start(day, clock, words) for _, day, clock, words in marks if day or clock]


def periods(clause: Clause) -> list[Quantity]:
    """ "The third business day after" is three business days, and "every two years" two years. An extension is none."""
    found = [each for each in exact_figures(clause, QuantityKind.DURATION) if each != added_period(clause)]
    for often in (each for each in exact_figures(clause, QuantityKind.FREQUENCY) if each.value == 1 and not each.weak):
        found.append(often.model_copy(update={"kind": QuantityKind.DURATION, "value": often.period, "period": 1}))
    for nth in exact_figures(clause, QuantityKind.ORDINAL):
        if unit := _NTH.match(clause.text, nth.end):
            place = {"start": nth.start, "end": unit.end(), "text": clause.text[nth.start : unit.end()]}
            found += [each.model_copy(update=place) for each in find_quantities(f"{nth.value}{unit[1] or ' year'}s")]
    return found


def _another_party(rule: Candidate, lookup: Lookup) -> str | None:
    """Whom the clause binds, where the question asks what another of its document's parties must do."""
    party = rule.statement.party if rule.clause.statement else None
    actor = _WHO_MUST.search(Form(rule.question).asking)
    mentions = lookup.scope.parties[rule.index.part_of(rule.row)].glossary.mentions
    bound, asked = ([each.entity for each in mentions(words or "")] for words in (party, actor and actor[1]))
    return party if bound and asked and asked[0] not in bound else None


def _may_pass_midnight(starts: Sequence[_Start], question: str) -> bool:
    """Times without a day are counted as of one day, which 23:00 and then 01:00 are not."""
    clocks = [start.clock for start in starts if start.clock and not start.day]
    return len(clocks) > 1 and (clocks != sorted(clocks) or bool(NEXT_DAY.search(question)))


def _starts_the_term(rule: Clause, period: Quantity, at: int, day: str, form: Form, events: Events) -> bool:
    """Whether a term begins on the day that stands at this offset, and the question asks for its end."""
    if not (_BEGINS.search(rule.text, 0, at) and _ASKS_FOR_THE_END.search(form.question)):
        return False
    # The first alone is also said of a trial period, and the second of a price that is fixed for a time.
    claims = (f"The term is {period.text}", f"It ends {period.text} after {day}")
    return all(events.shows(rule.text, claim) for claim in claims)


def _paired(starts: Sequence[_Start], pointed: Pointed, lookup: Lookup) -> list[tuple[_Start, Quantity]]:
    """Each period that can be counted, with the given moment that is nearest in meaning to the event that starts it."""
    every, text = periods(pointed.rule.clause), pointed.rule.clause.text
    if len(starts) == 1:
        return [(starts[0], pointed.figure)]
    events = {period: event for period in every if (event := starting_event(text, period))}
    return [
        (max(starts, key=lambda start: lookup.nearness(event, start.words)), period)
        for period, event in events.items()
        if len(events) <= len(starts) or period == pointed.figure
    ]


def _counted(start: _Start, period: Quantity, calendar: Calendar, *, back: bool) -> _Count | None:
    if start.day is None and period.unit not in ("hour", "minute"):
        return None
    if start.clock is None and period.unit in ("hour", "minute") and (period.in_unit("day") or 0) % 1:
        return None
    end = calendar.shifted(datetime.combine(start.day or ANY_DAY, start.clock or time()), period, back=back)
    return _Count(start, period, back, end) if end else None


def _extended(working: Working, count: _Count, clause: Clause, calendar: Calendar) -> Working | None:
    """The question speaks of the extension, so the later day is the answer."""
    added = added_period(clause)
    if added is None or count.back or count.start.day is None:
        return working
    start = _Start(count.end.date(), count.start.clock and count.end.time(), "the first deadline", working.inputs[0])
    if (more := _counted(start, added, calendar, back=False)) is None:
        return None
    text = f"{more.shown}, if the extension applies: that is {added.text} after {count.shown}{calendar.note(added)}."
    first, *quoted = working.sentences
    without = first.model_copy(update={"text": f"Without it, {first.text}"})
    if clause.span != working.inputs[0].span:
        quoted.append(Sentence(text=f"“{clause.text}”", cites=(1,)))
    return Working(
        inputs=(*working.inputs, input_of(clause, added, "The extension")),
        computed=(*working.computed, more.step((0, 1))),
        sentences=(Sentence(text=text, cites=(0, 1)), without, *quoted),
    )


def _working(rule: Clause, counts: Sequence[_Count], calendar: Calendar, doubt: str = "") -> Working | None:
    if not counts:
        return None
    inputs: list[Input] = [input_of(rule, count.period, "The period") for count in counts]
    steps = [count.step((at,)) for at, count in enumerate(counts)]
    # Of two limits that both hold, the earlier binds.
    later = takes_the_greater(rule.text)
    count = (max if later else min)(counts, key=lambda each: each.end)
    if count.start.recorded:
        inputs.append(count.start.recorded)
        steps = [count.step((0, 1))]
    if counts[1:]:
        expression = f"The {'later' if later else 'earlier'} of {' and '.join(each.shown for each in counts)}"
        steps.append(count.step(tuple(range(len(counts)))).model_copy(update={"expression": expression}))
    source = f" ({count.start.words})" if count.start.recorded else ", which you gave"
    side = "before" if count.back else "after"
    article = "the " * (f"the {count.period.text} {side}" in rule.text.replace("following", "after"))
    text = f"{count.shown}{doubt}: that is {article}{count.period.text} {side} {count.start.shown}"
    sentences = [Sentence(text=f"{text}{source}{calendar.note(count.period)}.", cites=tuple(range(len(inputs))))]
    if count.start.day and not calendar.is_working_day(count.end.date()):
        sentences.append(Sentence(text="That is not a working day. Check whether the date then moves.", cites=(0,)))
    for other in (each for each in counts if each is not count):
        text = f"The other limit, {other.period.text} from {other.start.shown}, is {other.shown}."
        sentences.append(Sentence(text=text, cites=(counts.index(other),)))
    if later is not None and not counts[1:]:
        sentences.append(Sentence(text="The clause sets a second limit, which was not counted.", cites=(0,)))
    sentences.append(Sentence(text=f"“{rule.text}”", cites=(0,)))
    return Working(inputs=tuple(inputs), computed=tuple(steps), sentences=tuple(sentences))
