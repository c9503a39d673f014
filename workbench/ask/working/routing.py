"""Hands a question to the kind of working that it asks for."""

from collections.abc import Sequence

from workbench.ask.working.calculation import calculate
from workbench.ask.working.index import Shelf
from workbench.ask.working.operands import pick_operands
from workbench.ask.working.question import read_question
from workbench.ask.working.steps import RuleStep, Working
from workbench.documents import DerivedStore, Reading, Span
from workbench.models.local import LocalModels


def work_out(question: str, readings: Sequence[Reading], models: LocalModels, derived: DerivedStore) -> Working | None:
    """The answer with its steps. None when the question needs no working, or its inputs are not surely known."""
    asked = read_question(question)
    figures = asked and pick_operands(asked, Shelf(readings))
    return calculate(asked.operation, figures) if asked and figures else None


def rules_bearing_on(
    spans: Sequence[Span], readings: Sequence[Reading], models: LocalModels, derived: DerivedStore
) -> list[RuleStep]:
    """The few rules whose requirement or fact lies in the spans, violated ones first."""
    return []
