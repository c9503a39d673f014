"""Hands a question to the kind of working that it asks for."""

from collections.abc import Sequence

from workbench.ask.working.steps import RuleStep, Working
from workbench.documents import DerivedStore, Reading, Span
from workbench.models.local import LocalModels


def work_out(question: str, readings: Sequence[Reading], models: LocalModels, derived: DerivedStore) -> Working | None:
    """The answer with its steps. None when the question needs no working, or its inputs are not surely known."""
    return None


def rules_bearing_on(
    spans: Sequence[Span], readings: Sequence[Reading], models: LocalModels, derived: DerivedStore
) -> list[RuleStep]:
    """The few rules whose requirement or fact lies in the spans, violated ones first."""
    return []
