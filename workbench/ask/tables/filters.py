"""Answers from a register: which rows match, how many do, and what a column of theirs adds up to."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from workbench.ask.steps import Operation
from workbench.ask.tables.conditions import Filter
from workbench.ask.tables.question import Asked, Task
from workbench.ask.tables.register import Column, Holds, Register, UnclearError
from workbench.ask.tables.tallies import column_total, different_values, matching_rows
from workbench.ask.tables.wording import Terms, name_terms, terms, without_years
from workbench.documents import Reading
from workbench.evidence import Finder
from workbench.results.working import Working
from workbench.text.quantities import QuantityKind

# A word that no column has may still stand for one, as "expire" does for "end date".
NEAR_A_COLUMN = 0.33
# Any two nouns are that near. "Suppliers" may stand for rows of vendors, and "employees" may not.
NEAR_THE_ROWS = 0.55
MOST_SENTENCES = 20

_TASKS = (Task.COUNT, Task.LIST, Task.DIFFERENT, Task.TOTAL, Task.SUM, Task.AVERAGE)


def from_register(
    asked: Asked, registers: Sequence[Register], readings: Sequence[Reading], finder: Finder
) -> Working | None:
    """From the register that has most of the question's words. None where two such disagree."""
    said, answers = terms(asked.question), []
    for register in registers if asked.task in _TASKS else ():
        with suppress(UnclearError):
            reading = Filter(asked, register, finder) if register.is_plain else None
            if reading and (working := _answer(reading, _called(reading, readings, finder))):
                answers.append((len(said & register.vocabulary) + len(said & name_terms(register.reading)), working))
    best = max((score for score, _ in answers), default=0)
    leading = [working for score, working in answers if score == best]
    return leading[0] if len({working.computed[-1].result for working in leading}) == 1 else None


def _called(reading: Filter, readings: Sequence[Reading], finder: Finder) -> Terms:
    """The question's plurals that a sentence uses of the register: "Each spill is entered in the incident log"."""
    name, plurals = reading.register.reading.name, " ".join(w.text for w in reading.unused if w.text.endswith("s"))
    if not (reading.columns and plurals):
        return frozenset()
    index = finder.clauses(readings)
    rows = np.argsort(-index.keywords.match(f"{name} {plurals}").scores, kind="stable")[:MOST_SENTENCES].tolist()
    said = (terms(clause.text) for _, clause in map(index.locate, rows) if not clause.cells)
    return terms(plurals) & frozenset().union(*(each for each in said if terms(name) <= each))


def _answer(reading: Filter, called: Terms) -> Working | None:
    register, task, head = reading.register, reading.asked.task, reading.asked.head
    target = _column_asked_for(reading)
    if head is None or not _is_explained(reading, target, called):
        return None
    rows, conditions = reading.rows()
    if task is Task.DIFFERENT:
        return different_values(register, target, rows, conditions) if target else None
    if target:
        # "The total" may be asked of a figure that is printed, and "in 2023" names no amount.
        is_printed = register.has_total and task is not Task.AVERAGE
        if not conditions and task is not Task.SUM and (is_printed or not without_years(target.terms)):
            return None
        return column_total(register, target, rows, conditions, reading.asked.operation or Operation.SUM)
    # A question that names one row by its id asks for something in that row.
    if len(rows) == 1 and any(each.is_distinct and not each.like for each in reading.columns):
        return None
    is_asked = _counts_rows(reading, rows) if task is Task.COUNT else task is Task.LIST and conditions
    return matching_rows(reading, rows, conditions) if is_asked else None


def _column_asked_for(reading: Filter) -> Column | None:
    """The one whose values are counted, or the amounts to add: those that are named, or else what a row costs."""
    register, task, head = reading.register, reading.asked.task, reading.asked.head
    said = frozenset(word.key for word in reading.unused)
    if head is None or task is Task.LIST:
        return None
    if task is Task.COUNT and (head.key in register.things or not head.is_telling):
        return None
    if task is Task.DIFFERENT:
        named = [each for each in register.columns if each.holds is Holds.WORDS and head.key in each.terms]
        fitting = [each for each in named if each.terms <= said] or named
    else:
        free = [each for each in register.columns if each.holds is Holds.AMOUNTS and each not in reading.columns]
        telling = {word.key for word in reading.unused if word.is_telling}
        fitting = [each for each in free if each.terms & telling and not each.terms <= register.things]
        if not fitting and task is not Task.COUNT and not {"many", "number"} & {*reading.asked.question.split()}:
            money = [each for each in free if not free[1:] and each.like and each.like.kind is QuantityKind.MONEY]
            # All the lines of an invoice are added as line items, which know its subtotals.
            costs = [each for each in free if each.has_line_amounts] or money if reading.columns else []
            fitting = [each for each in free if each.terms & said] or costs
    most = max((len(each.terms & said) for each in fitting), default=0)
    fitting = [each for each in fitting if len(each.terms & said) == most]
    if fitting[1:]:
        raise UnclearError
    return fitting[0] if fitting else None


def _is_explained(reading: Filter, target: Column | None, called: Terms) -> bool:
    """Every word must be a condition, the register's name, or the name or near meaning of a column that is used."""
    register, head = reading.register, reading.asked.head
    used = [*reading.columns, *([target] if target else [])]
    named = frozenset().union(*(each.terms for each in used))
    # "Which have an owner?" is a condition, where some have none.
    gapped = frozenset().union(*(each.terms for each in register.columns if len(each.filled) < len(register.rows)))
    known = register.setting | named | ((register.things | called) - gapped)
    for word in (each for each in reading.unused if each.is_telling and each.key not in known):
        is_exact = not word.text.isalpha() or any(word.key in each.terms for each in register.columns)
        things = [register.reading.name, *(each.name for each in register.naming_columns)] if word is head else []
        columns = [each.name.partition("(")[0] for each in used]
        is_near = any(each >= NEAR_A_COLUMN for each in reading.nearness(word.text, columns))
        if is_exact or not (is_near or any(each >= NEAR_THE_ROWS for each in reading.nearness(word.text, things))):
            return False
    return True


def _counts_rows(reading: Filter, rows: list[int]) -> bool:
    """Whether the things to count are the rows. Beside a quantity, or in a table of meals by month, they are not."""
    register, head = reading.register, reading.asked.head
    if head is None or not head.is_telling:
        return bool(reading.columns or terms(reading.asked.question) & register.setting)
    columns = register.columns
    is_matrix = len(columns) > 2 and all(each.holds is Holds.AMOUNTS for each in columns[1:])
    # Where "pumps" is a cell's value, a bare number beside it may say how many pumps the row stands for.
    may_be_several = head not in reading.unused and any(each.like and not each.unit for each in columns)
    if is_matrix or may_be_several or any(item.quantity for item in register.line_items):
        return False
    # "How many owners" asks for fewer than the rows, where an owner has several.
    if any(len({each.texts[row] for row in rows}) < len(rows) for each in columns if each.terms == {head.key}):
        return False
    return bool(reading.columns) or head.key in register.setting | register.things
