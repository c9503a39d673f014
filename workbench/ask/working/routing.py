"""Hands a question to the kind of working that it asks for."""

from collections.abc import Sequence

from workbench.ask.form import Form
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.working.amounts import from_given_figures, given_figures
from workbench.ask.working.calculation import calculate
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.deadlines import from_a_given_day, from_a_recorded_day, given_moments
from workbench.ask.working.events import Events
from workbench.ask.working.filters import from_register
from workbench.ask.working.index import StatementIndex
from workbench.ask.working.intervals import time_between
from workbench.ask.working.line_items import from_line_items
from workbench.ask.working.lists import from_list
from workbench.ask.working.margins import margin
from workbench.ask.working.operands import pick_operands
from workbench.ask.working.question import Asked, read_question, unit_asked
from workbench.ask.working.remainders import remainder
from workbench.ask.working.rules import check_rule, rules_at
from workbench.ask.working.wording import terms
from workbench.documents import Reading, Span
from workbench.judge import Judge
from workbench.models.local import LocalModels
from workbench.results.working import RuleStep, Working
from workbench.text.quantities import QuantityKind

# A longer text is more than one question, and the ways to read it grow with its words.
LONGEST_QUESTION = 400


def work_out(
    question: str,
    readings: Sequence[Reading],
    models: LocalModels | None,
    judge: Judge,
    calendar: Calendar | None = None,
) -> Working | None:
    """The answer with its steps. None when the question needs no working, or its inputs are not surely known.

    Each stage first reads the question alone, so one that asks for no working costs no look at the documents.
    """
    question = " ".join(question.split())
    if len(question) > LONGEST_QUESTION:
        return None
    form, index, asked = Form(question), StatementIndex(readings, models, calendar), read_question(question)
    return (
        from_line_items(question, index)
        or check_rule(form, index, Events(judge))
        or from_register(question, asked, index)
        or (_from_figures(form, asked, index) if asked else None)
        or margin(form, index, Events(judge))
        or time_between(question, index, Events(judge))
        or remainder(question, index)
        or from_list(question, index)
    )


def from_given_facts(form: Form, lookup: Lookup, judge: Judge, calendar: Calendar) -> Working | None:
    """A deadline or an amount, from what the question gives and a clause that the models point to."""
    if len(form.question) > LONGEST_QUESTION:
        return None
    return from_a_given_day(form, lookup, Events(judge), calendar) or from_given_figures(form, lookup)


def gives_facts(form: Form) -> bool:
    """Whether the question brings a day or a figure of its own, to which it wants a rule applied."""
    return bool(given_figures(form) or given_moments(form))


def from_recorded_facts(
    form: Form,
    found: Sequence[Candidate],
    readings: Sequence[Reading],
    models: LocalModels,
    judge: Judge,
    calendar: Calendar,
) -> Working | None:
    """The deadline that an answering clause sets, where the documents date the event that starts it."""
    return from_a_recorded_day(form, found, StatementIndex(readings, models, calendar), Events(judge))


def rules_bearing_on(
    spans: Sequence[Span], readings: Sequence[Reading], judge: Judge, calendar: Calendar | None = None
) -> list[RuleStep]:
    """The few rules whose requirement or fact lies in the spans, violated ones first."""
    return rules_at(spans, StatementIndex(readings, None, calendar), Events(judge))


def _from_figures(form: Form, asked: Asked, index: StatementIndex) -> Working | None:
    """The operands are the documents' alone, so a sum or a count that the question gives would be left out."""
    figures = None if any(each.kind is QuantityKind.MONEY for each in form.figures) else pick_operands(asked, index)
    named = frozenset().union(*(each.terms | each.setting for each in figures or ()))
    counts = (each for each in given_figures(form) if each.kind is QuantityKind.NUMBER)
    if not figures or not all(terms(each.text) <= named for each in counts):
        return None
    return calculate(asked.operation, figures, unit_asked(form.question))
