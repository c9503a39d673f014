"""Answers that code works out: deadlines, amounts, and rules held against facts."""

from workbench.ask.working.calendar import Calendar
from workbench.ask.working.inputs import with_limits
from workbench.ask.working.routing import from_given_facts, from_recorded_facts, gives_facts, rules_bearing_on, work_out

__all__ = [
    "Calendar",
    "from_given_facts",
    "from_recorded_facts",
    "gives_facts",
    "rules_bearing_on",
    "with_limits",
    "work_out",
]
