"""Hands a question to the kind of working that it asks for."""

from collections.abc import Sequence

from workbench.ask.form import Form
from workbench.ask.lookup import Lookup
from workbench.ask.steps import LONGEST_QUESTION
from workbench.ask.working.amounts import from_given_figures, given_figures
from workbench.ask.working.calendar import Calendar
from workbench.ask.working.deadlines import from_a_given_day, from_a_recorded_day, given_moments
from workbench.ask.working.events import Events
from workbench.ask.working.intervals import time_between
from workbench.ask.working.pointing import Pointer
from workbench.ask.working.rules import check_rule, rules_at
from workbench.documents import Span
from workbench.judge import Judge
from workbench.results.working import RuleStep, Working


class Worker:
    """Serves one question. Records are looked for in all of `records`. Raises `ModelUnavailableError`."""

    def __init__(self, form: Form, records: Lookup, judge: Judge, calendar: Calendar) -> None:
        self._form, self._records, self._events, self._calendar = form, records, Events(judge), calendar

    @property
    def gives_facts(self) -> bool:
        """Whether the question brings a day or a figure of its own, to which it wants a rule applied."""
        return bool(given_figures(self._form) or given_moments(self._form))

    def work_out(self, rules: Lookup) -> Working | None:
        """A verdict, a time, a deadline or an amount. `rules` is narrowed to where the question says to look."""
        form, records, events, calendar = self._form, self._records, self._events, self._calendar
        pointer = Pointer(rules, events.judge.nli)
        if len(form.question) > LONGEST_QUESTION:
            return None
        if held := check_rule(form, records, rules.within, events, calendar) or time_between(
            form.question, records, events, calendar
        ):
            return held
        working = (
            from_a_given_day(form, pointer, events, calendar)
            or from_a_recorded_day(form, pointer, records, events, calendar)
            or from_given_figures(form, pointer)
        )
        return working and pointer.with_rivals(working)

    def rules_at(self, spans: Sequence[Span]) -> list[RuleStep]:
        """The few rules whose requirement or fact lies in the spans, violated ones first."""
        return rules_at(self._records.at(spans), self._records, self._events, self._calendar)
