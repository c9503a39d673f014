"""Answers that code works out: arithmetic, counts, filters over registers, and rules held against facts."""

from workbench.ask.working.query import RowQuery, select_rows
from workbench.ask.working.routing import rules_bearing_on, work_out
from workbench.ask.working.steps import ComputedStep, Input, InputKind, RuleStep, Sentence, Verdict, Working

__all__ = [
    "ComputedStep",
    "Input",
    "InputKind",
    "RowQuery",
    "RuleStep",
    "Sentence",
    "Verdict",
    "Working",
    "rules_bearing_on",
    "select_rows",
    "work_out",
]
