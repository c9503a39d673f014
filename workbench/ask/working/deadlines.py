"""Works out a deadline: models point to the period and to the day from which it runs, and code counts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from math import log

from workbench.ask.degrees import takes_the_greater
from workbench.ask.form import Form, Kind
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.lookup.choosing import TORN
from workbench.ask.lookup.limits import EXTENDS, added_period
from workbench.ask.scope import overlap
from workbench.ask.steps import input_of
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.events import Events, is_a_promise
from workbench.ask.working.index import StatementIndex
from workbench.ask.working.inputs import exact_figures, rules_for
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.moments import in_words, marks_in
from workbench.ask.working.pairing import starting_event
from workbench.ask.working.verdicts import counts_back
from workbench.evidence import Clause
from workbench.results.working import ComputedStep, Input, Sentence, Working
from workbench.text.modality import modal_cues
from workbench.text.quantities import Quantity, QuantityKind, find_quantities

# Stands in where the question gives a time and no day. It is never shown.
ANY_DAY = date(2001, 1, 1)
# Below these log-odds of the reader's, a clause's period is for something else than the question's deadline.
LEAST_ODDS = -3.0
# Between near clauses, what the logarithm of a share is worth in those log-odds.
ODDS_PER_SHARE = 2.0

# A term runs from its start, with no "of" or "after" behind its length.
_BEGINS = re.compile(r"\b(?:commenc\w+|begin\w*|start\w*|effective|from)(?: on| as of)? $")
# After a sentence that gives the day, "How long do we have?" asks for a date. "How long did it last?" does not.
_UNTIL_WHEN = re.compile(r"\. How long (?:do|must|can|may|should|will)\b")
_DAY_AFTER = re.compile(r"(?i) (?:business |working |calendar )?day(?= (?:after|following)\b)")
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


def from_a_given_day(form: Form, lookup: Lookup, events: Events, calendar: Calendar) -> Working | None:
    """For "We were told on 9 May. By when must we object?"."""
    starts = given_moments(form)
    if not starts:
        return None
    times = [each for each in form.figures if each.kind in (QuantityKind.DATE, QuantityKind.TIME)]
    if not (rules := rules_for(form.without(times), Kind.LENGTH, periods, lookup)):
        return None
    # A clause that answers with its period goes before one that only has a period.
    odds = {each: max(map(each.odds_of, periods(each.clause))) for each in rules if each.share >= TORN * rules[0].share}
    rule = max(odds, key=lambda each: odds[each] + ODDS_PER_SHARE * log(each.share))
    if odds[rule] < LEAST_ODDS:
        return None
    if added_period(rule.clause):  # It counts from the end of the period that it extends.
        rule = next((each for each in rules if rule.clause in lookup.limiting(each)), rule)
    counts, doubt = [], ""
    for start, period in _paired(starts, rule, Meaning(lookup.scope.models)):
        # Notice runs forward from the day it is given, and back from the event that it announces.
        is_notice = counts_back(period, rule.clause.text)
        back = is_notice and not events.shows(form.question, f"Someone was notified on {start.shown}")
        counts.append(_counted(start, period, calendar, back=back))
        # Notice that runs forward starts on the day it is given, and not at the event that the clause names.
        event = starting_event(rule.clause.text, period) if back == is_notice else None
        if event and not events.shows(form.question, f"{event[0].upper()}{event[1:]}: {start.shown}"):
            doubt = f", but only if “{event}” falls on what you gave"
    working = _working(rule.clause, [each for each in counts if each], calendar, doubt) if all(counts) else None
    extending = next(filter(added_period, [*lookup.limiting(rule), rule.clause]), None)
    if working and extending and counts[0] and not counts[1:] and EXTENDS.search(form.question):
        return _extended(working, counts[0], extending, calendar)
    return working


def from_a_recorded_day(
    form: Form, candidates: Sequence[Candidate], index: StatementIndex, events: Events
) -> Working | None:
    """For "When is the deposit due back?", where the answer has a period and a record dates its starting event."""
    # `modal_cues` takes "when must" for the start of a condition.
    asks_for_a_duty = bool(modal_cues(form.question)) or "must" in form.question.split()
    rule = next((each.clause for each in candidates if periods(each.clause) or not asks_for_a_duty), None)
    if rule is None or form.kind is not Kind.DATE or given_moments(form) or len(periods(rule)) != 1:
        return None
    [period] = periods(rule)
    days = [each for each in rule.quantities if each.day]
    if len(days) == 1 and _starts_the_term(rule, days[0].start, days[0].text, form, events):
        start = _Start(days[0].day, None, "the start", input_of(rule, days[0], "The start"))
    else:
        defined = _DEFINED_DAY.finditer(rule.text)
        named = (each[0] for each in defined if _starts_the_term(rule, each.start(), each[0], form, events))
        event = starting_event(rule.text, period) or next(named, None)
        # With two invoices and no word of which is meant, the rule alone is the answer.
        if not event or not (moment := events.dated(event, form.question, index)):
            return None
        start = _Start(moment.day, moment.clock, event, moment.as_input())
    # The rule may come second only to a promise, or to the record of its own starting event, which share its words.
    first = candidates[0]
    is_the_start = start.recorded and overlap(start.recorded.span, first.span)
    if rule is not first.clause and not (is_the_start or is_a_promise(first.clause)):
        return None
    count = _counted(start, period, index.calendar, back=counts_back(period, rule.text))
    return _working(rule, [count], index.calendar) if count else None


def given_moments(form: Form) -> list[_Start]:
    asks_until_when = form.kind is Kind.LENGTH and _UNTIL_WHEN.search(form.question)
    marks = marks_in(form.question, form.figures) if form.kind is Kind.DATE or asks_until_when else []
    return [_Start(day, clock, words) for _, day, clock, words in marks if day or clock]


def periods(clause: Clause) -> list[Quantity]:
    """ "The third business day after" is counted as three business days."""
    found = exact_figures(clause, QuantityKind.DURATION)
    for nth in exact_figures(clause, QuantityKind.ORDINAL):
        if days := _DAY_AFTER.match(clause.text, nth.end):
            place = {"start": nth.start, "end": days.end(), "text": clause.text[nth.start : days.end()]}
            found += [each.model_copy(update=place) for each in find_quantities(f"{nth.value}{days[0]}s")]
    return found


def _starts_the_term(rule: Clause, at: int, day: str, form: Form, events: Events) -> bool:
    """Whether a term begins on the day that stands at this offset, and the question asks for its end."""
    [period] = periods(rule)
    if not (_BEGINS.search(rule.text, 0, at) and _ASKS_FOR_THE_END.search(form.question)):
        return False
    # The first alone is also said of a trial period, and the second of a price that is fixed for a time.
    claims = (f"The term is {period.text}", f"It ends {period.text} after {day}")
    return all(events.shows(rule.text, claim) for claim in claims)


def _paired(starts: Sequence[_Start], rule: Candidate, meaning: Meaning) -> list[tuple[_Start, Quantity]]:
    """Each period that can be counted, with the given moment that is nearest in meaning to the event that starts it."""
    every, text = periods(rule.clause), rule.clause.text
    added = [each.start for each in [added_period(rule.clause)] if each]
    if len(starts) == 1:
        return [(starts[0], max(every, key=lambda each: (each.start not in added, rule.odds_of(each))))]
    events = {period: event for period in every if (event := starting_event(text, period))}
    return [
        (max(starts, key=lambda start: meaning.nearness(event, start.words)), period)
        for period, event in events.items()
        if len(events) <= len(starts) or period is max(events, key=rule.odds_of)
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
    is_counted = added and clause.span == working.inputs[0].span and added.start == count.period.start
    if added is None or is_counted or count.back or count.start.day is None:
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
