"""Answers how much time passed between two events that the documents date."""

import re

from workbench.ask.lookup import Lookup
from workbench.ask.steps import unit_asked, with_unit
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.events import Events
from workbench.ask.working.moments import Moment, elapsed
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.modality import modal_cues
from workbench.text.quantities import Quantity

_BETWEEN = re.compile(r"(?i)\bhow (?:many|long|much time)\b.*?\b(?:between|from) (.+?) (?:and|to|until) (.+?)\W*$")


def time_between(question: str, lookup: Lookup, events: Events, calendar: Calendar) -> Working | None:
    """For "How many days passed between the letter and the price rise?"."""
    asked, unit = _BETWEEN.search(question), unit_asked(question)
    if asked is None or not (unit or re.search(r"(?i)how (?:long|much time)", question)) or modal_cues(question):
        return None
    start = events.dated(asked[1], asked[1], lookup)
    end = events.dated(asked[2], asked[2], lookup) if start else None
    if start is None or end is None or start.instant >= end.instant:
        return None
    shown, _ = elapsed(start, end, unit or ("hour" if start.clock and end.clock else "day"), calendar)
    step = interval_step(start, end, shown, (0, 1))
    text = f"It is {step.shown} from {start.in_words} to {end.in_words}{calendar.note(shown)}."
    inputs = (start.as_input(), end.as_input())
    return Working(inputs=inputs, computed=(step,), sentences=(Sentence(text=text, cites=(0, 1)),))


def interval_step(start: Moment, end: Moment, length: Quantity, inputs: tuple[int, ...]) -> ComputedStep:
    shown = with_unit(length.value, length.unit, length.kind)
    expression = f"Time from {start.in_words} to {end.in_words}"
    return ComputedStep(expression=expression, inputs=inputs, result=length.value, shown=shown)
