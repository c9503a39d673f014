"""Hands a question to the kind of table work that it asks for."""

from collections.abc import Sequence

from workbench.ask.form import Form
from workbench.ask.steps import unit_asked
from workbench.ask.tables.calculation import calculate
from workbench.ask.tables.filters import from_register
from workbench.ask.tables.index import StatementIndex
from workbench.ask.tables.line_items import from_line_items
from workbench.ask.tables.lists import from_list
from workbench.ask.tables.operands import pick_operands
from workbench.ask.tables.question import Asked, read_question
from workbench.ask.tables.remainders import remainder
from workbench.ask.tables.wording import terms
from workbench.documents import Reading
from workbench.models.local import LocalModels
from workbench.results.working import Working
from workbench.text.quantities import Bound, QuantityKind

# A longer text is more than one question, and the ways to read it grow with its words.
LONGEST_QUESTION = 400


def from_tables(question: str, readings: Sequence[Reading], models: LocalModels | None) -> Working | None:
    """None when the question asks nothing of a table, or its rows or figures are not surely known."""
    question = " ".join(question.split())
    if len(question) > LONGEST_QUESTION:
        return None
    index, asked = StatementIndex(readings, models), read_question(question)
    return (
        from_line_items(question, index)
        or from_register(question, asked, index)
        or (_from_figures(Form(question), asked, index) if asked else None)
        or remainder(question, index)
        or from_list(question, index)
    )


def _from_figures(form: Form, asked: Asked, index: StatementIndex) -> Working | None:
    """The operands are the documents' alone, so a sum or a count that the question gives would be left out."""
    figures = None if any(each.kind is QuantityKind.MONEY for each in form.figures) else pick_operands(asked, index)
    named = frozenset().union(*(each.terms | each.setting for each in figures or ()))
    counts = (each for each in form.figures if each.kind is QuantityKind.NUMBER and each.bound is Bound.EXACT)
    given = (each for each in counts if not form.question.endswith("the ", 0, each.start))
    if not figures or not all(terms(each.text) <= named for each in given):
        return None
    return calculate(asked.operation, figures, unit_asked(form.question))
