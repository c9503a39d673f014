"""Hands a question to the kind of table work that it asks for."""

from collections.abc import Sequence

from workbench.ask.steps import LONGEST_QUESTION, unit_asked
from workbench.ask.tables.calculation import calculate
from workbench.ask.tables.filters import from_register
from workbench.ask.tables.labelled_amounts import figures_near
from workbench.ask.tables.line_items import from_line_items
from workbench.ask.tables.operands import pick_operands
from workbench.ask.tables.question import Role, Task, read_question
from workbench.ask.tables.register import registers_near
from workbench.documents import Reading
from workbench.evidence import Finder
from workbench.results.working import Working


def from_tables(question: str, readings: Sequence[Reading], finder: Finder) -> Working | None:
    """None when the question asks nothing of a table, or its rows or figures are not surely known.

    Where the finder's embedder cannot be had, shared words alone decide, and less is answered.
    """
    question = " ".join(question.split())
    if len(question) > LONGEST_QUESTION or (asked := read_question(question)).task is Task.NOTHING:
        return None
    registers = registers_near(question, readings)
    working = from_line_items(asked, readings) or from_register(asked, registers, readings, finder)
    if working or asked.operation is None or not asked.keys(Role.CUE):
        return working
    pool = [figure for register in registers for figure in register.figures]
    figures = pick_operands(asked, pool + figures_near(asked.subject, readings, finder))
    return calculate(asked.operation, figures, unit_asked(question)) if figures else None
