"""The dated events of a text, and the time that passed between two of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial

from dateutil.relativedelta import relativedelta

from workbench.ask.lookup import Entry
from workbench.ask.steps import clauses_around, input_of, shortened
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.verdicts import is_binding
from workbench.claims import Statement
from workbench.results.working import Input
from workbench.text.quantities import Bound, Quantity, QuantityKind

# Room for " CET on " between a time and its date.
LONGEST_GAP = 14
MINUTES_A_DAY = 24 * 60
# A day without its year is put into another year than the last date's only if that brings it this near.
OVER_NEW_YEAR = timedelta(days=92)

NEXT_DAY = re.compile(r"(?i)\b(?:next|following) (?:day|morning|afternoon|evening)\b")
_ZONE = re.compile(r"\d:\d\d ?\(?(UTC|[A-Z]{2,3}T)\b([+-]\d+)?")
_HOURS = {"minute": Decimal(60), "hour": Decimal(3600)}


@dataclass(frozen=True, eq=False)
class Moment:
    entry: Entry
    quantity: Quantity
    day: date
    clock: time | None
    words: str
    """Those around its date."""

    @property
    def instant(self) -> datetime:
        return datetime.combine(self.day, self.clock or time())

    @property
    def in_words(self) -> str:
        return in_words(self.day, self.clock)

    def as_input(self) -> Input:
        return input_of(self.entry.statement, self.quantity, shortened(self.words))


def is_dated(said: Statement) -> bool:
    """Whether it may record when something happened."""
    return not is_binding(said) and any(each.kind in (QuantityKind.DATE, QuantityKind.TIME) for each in said.quantities)


def moments_of(entry: Entry) -> list[Moment]:
    """Each day that the statement names as a fact, with its time where one is given."""
    marks = marks_in(entry.statement.text, entry.statement.quantities, partial(_day_before, entry))
    return [Moment(entry, mark, day, clock, clause) for mark, day, clock, clause in marks if day]


def marks_in(
    text: str, quantities: Sequence[Quantity], earlier: Callable[[], date | None] = lambda: None
) -> list[tuple[Quantity, date | None, time | None, str]]:
    """Each date or time, with its day, its time and the words around it. `earlier` completes one that lacks a day."""
    exact = [each for each in quantities if each.bound is Bound.EXACT and each.upper is None]
    days = [each for each in exact if each.kind is QuantityKind.DATE and each.unit in ("day", "day of year")]
    clocks = [each for each in exact if each.kind is QuantityKind.TIME]
    paired = {
        day: clock
        for day in days
        for clock in clocks
        if max(day.start - clock.end, clock.start - day.end) <= LONGEST_GAP
        and not re.search(r"\b(?:and|to|until)\b", text[min(day.end, clock.end) : max(day.start, clock.start)])
    }
    marks = sorted([*days, *(each for each in clocks if each not in paired.values())], key=lambda each: each.start)
    last = next((each.day for each in days if each.day), None) or (earlier() if marks else None)
    found = []
    for mark, clause in zip(marks, clauses_around(text, marks), strict=True):
        day = mark.day or _completed(mark, last, clause)
        clock = mark if mark.kind is QuantityKind.TIME else paired.get(mark)
        found.append((mark, day, time(*divmod(int(clock.value) % MINUTES_A_DAY, 60)) if clock else None, clause))
        last = day or last
    return found


def in_words(day: date | None, clock: time | None) -> str:
    return " on ".join([*([f"{clock:%H:%M}"] if clock else []), *([f"{day.day} {day:%B %Y}"] if day else [])])


def elapsed(start: Moment, end: Moment, unit: str, calendar: Calendar) -> tuple[Quantity, Quantity]:
    """The time between two moments as it is shown, and as all that it may be where a day's time is not known."""
    days = (end.day - start.day).days
    zones = {zone for each in (start, end) for zone in _ZONE.findall(each.entry.statement.text)}
    if unit in _HOURS and start.clock and end.clock and len(zones) < 2:
        seconds = Decimal(int((end.instant - start.instant).total_seconds()))
        exact = _duration(seconds / _HOURS[unit], unit)
        return exact, exact
    if unit in (*_HOURS, "second"):
        # From the last minute of one day to the first of the other, and the other way round.
        least, most = (days - 1) * MINUTES_A_DAY + 1, (days + 1) * MINUTES_A_DAY - 1
        return _duration(days, "day"), _duration(max(least, 0), "minute").model_copy(update={"upper": Decimal(most)})
    if unit == "working day":
        exact = _duration(calendar.working_days(start.day, end.day), unit)
        # A Saturday is past the Friday, and short of the Monday.
        return exact, exact if calendar.is_working_day(end.day) else exact.model_copy(update={"upper": exact.value + 1})
    if unit in ("month", "quarter", "year"):
        gap = relativedelta(end.day, start.day)
        months = _duration(gap.years * 12 + gap.months, "month")
        if gap.days:
            return _duration(days, "day"), months.model_copy(update={"value": months.value + Decimal("0.5")})
        return months, months
    return _duration(days, "day"), _duration(days, "day")


def _duration(value: Decimal | int, unit: str) -> Quantity:
    return Quantity(start=0, end=0, kind=QuantityKind.DURATION, value=Decimal(value), unit=unit)


def _day_before(entry: Entry) -> date | None:
    """A time, or a day without its year, takes the rest from the last date in its paragraph."""
    earlier = entry.paragraph[: entry.paragraph.index(entry)]
    return next((q.day for each in reversed(earlier) for q in reversed(each.statement.quantities) if q.day), None)


def _completed(mark: Quantity, last: date | None, clause: str) -> date | None:
    if last is None:
        return None
    if mark.kind is QuantityKind.TIME:
        return last + timedelta(days=bool(NEXT_DAY.search(clause)))
    month, day = divmod(int(mark.value), 100)
    near: list[date] = [last + relativedelta(years=shift, month=month, day=day) for shift in (-1, 0, 1)]
    nearest = min(near, key=lambda each: abs(each - last))
    return nearest if nearest.year == last.year or abs(nearest - last) <= OVER_NEW_YEAR else None
