"""Hands a question to the kind of working that it asks for."""

from collections.abc import Sequence

from workbench.ask.form import Form
from workbench.ask.lookup import Candidate, Lookup
from workbench.ask.tables import from_tables
from workbench.ask.working.amounts import from_given_figures, given_figures
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.deadlines import from_a_given_day, from_a_recorded_day, given_moments
from workbench.ask.working.events import Events
from workbench.ask.working.index import StatementIndex
from workbench.ask.working.intervals import time_between
from workbench.ask.working.margins import margin
from workbench.ask.working.rules import check_rule, rules_at
from workbench.documents import Reading, Span
from workbench.judge import Judge
from workbench.models.local import LocalModels
from workbench.results.working import RuleStep, Working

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
    form, index = Form(question), StatementIndex(readings, models, calendar)
    return (
        from_tables(question, readings, judge.finder)
        or check_rule(form, index, Events(judge))
        or margin(form, index, Events(judge))
        or time_between(question, index, Events(judge))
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
