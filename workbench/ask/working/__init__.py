"""Answers that code works out: deadlines, amounts, and rules held against facts."""

from workbench.ask.working.calendar import Calendar
from workbench.ask.working.inputs import with_limits
from workbench.ask.working.routing import Worker

__all__ = ["Calendar", "Worker", "with_limits"]
