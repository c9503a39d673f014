"""Answers that code works out: arithmetic, counts, filters over registers, and rules held against facts."""

from workbench.ask.working.query import select_rows
from workbench.ask.working.routing import rules_bearing_on, work_out

__all__ = [
    "rules_bearing_on",
    "select_rows",
    "work_out",
]
