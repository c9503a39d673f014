"""Answers from a register: which rows match, how many do, and what a column of theirs adds up to."""

import re
from contextlib import suppress

from workbench.ask.steps import Operation
from workbench.ask.tables.conditions import Filter
from workbench.ask.tables.index import StatementIndex
from workbench.ask.tables.question import ADDING, Asked
from workbench.ask.tables.register import Column, Holds, Register, UnclearError
from workbench.ask.tables.tallies import column_total, different_values, matching_rows
from workbench.ask.tables.wording import MONEY, Terms, terms, with_kin, without_years
from workbench.results.working import Working

MOST_REGISTERS = 8
# A word that no column has may still stand for one, as "expire" does for "end date".
LEAST_NEARNESS = 0.33

COUNT = re.compile(r"(?i)\bhow many\b|\bthe (?:total )?(?:number|count) of\b|^(?:count|number of)\b")
_LIST = re.compile(r"(?i)\bwhich\b(?! (?:is|was|years?)\b)|^(?:list|name|show|(?:are|is) there any|any)\b")
# What is asked for: the words after "which" or "how many", up to a plural.
_HEAD = re.compile(r"(?i)(?: (?:of|the|all|me))*((?: [\w-]+){0,2}? [\w-]{3,}s\b| [\w-]+)")
_DIFFERENT = terms("different distinct unique")
ENTRIES = terms("entry row record item line one piece")
# These join a thing to its value or to its register, and add no condition of their own.
LINKING = terms(
    """list listed show shown name appear contain include record recorded register table log sheet schedule rated
    marked located based come still currently now yet all only across overall total number count give due status
    level type but combined together altogether add up sum average mean relate concern cover involve under"""
)


def from_register(question: str, asked: Asked | None, index: StatementIndex) -> Working | None:
    """`asked` is any calculation that the question asks for."""
    adding = asked if asked and asked.operation in ADDING else None
    opening = COUNT.search(question) or (None if adding else _LIST.search(question))
    if not (opening or adding) or (asked and asked.operation is Operation.DIFFERENCE):
        return None
    head, said, answers = _head(question, opening), terms(question), []
    for table in index.tables(said, MOST_REGISTERS):
        register = table.kept(Register)
        if register.is_plain and len(register.rows) > 1:
            with suppress(UnclearError):
                reading = Filter(question, register, index.meaning, register.setting | ENTRIES | LINKING)
                if working := _answer(reading, head, adding, _called(register, index)):
                    answers.append((len(said & table.vocabulary) + len(said & table.document.name), working))
    best = max((score for score, _ in answers), default=0)
    leading = [working for score, working in answers if score == best]
    return leading[0] if len({working.computed[-1].result for working in leading}) == 1 else None


def counted_things(question: str) -> Terms:
    """The noun after "how many". Empty for any other question."""
    return _head(question, COUNT.search(question))


def _head(question: str, opening: re.Match[str] | None) -> Terms:
    named = _HEAD.match(question, opening.end()) if opening else None
    return terms(named[1].split()[-1]) if named else frozenset()


def _called(register: Register, index: StatementIndex) -> Terms:
    """The words of the sentences about a register, which say what its rows are: "the log lists each spill"."""
    name = terms(register.reading.name)
    about = index.nearest(name, 3, lambda entry: name <= entry.terms and not entry.statement.values)
    return frozenset().union(*(entry.terms for entry in about))


def _answer(reading: Filter, head: Terms, adding: Asked | None, called: Terms) -> Working | None:
    register, counts = reading.register, bool(COUNT.search(reading.question))
    if counts and terms(reading.question) & _DIFFERENT:
        return _count_of_values(reading, head, called)
    adds = not head & (ENTRIES | register.things) if counts else adding is not None
    target = _column_to_add(reading, counts=counts) if adds else None
    if not _is_explained(reading, head, target, called):
        return None
    rows, conditions = reading.rows()
    if target:
        is_explicit = adding is not None and adding.is_explicit
        is_printed = register.has_total and not (adding and adding.operation is Operation.AVERAGE)
        if not conditions and not is_explicit and (is_printed or not without_years(target.terms)):
            return None
        return column_total(register, target, rows, conditions, adding.operation if adding else Operation.SUM)
    # A question that names one row by its id asks for something in that row.
    if len(rows) == 1 and any(each.is_distinct and not each.like for each in reading.columns):
        return None
    is_asked = _counts_rows(reading, head) if counts else conditions and not adding
    return matching_rows(reading, rows, conditions) if is_asked else None


def _count_of_values(reading: Filter, head: Terms, called: Terms) -> Working | None:
    said = terms(reading.question)
    named = [each for each in reading.register.columns if each.holds is Holds.WORDS and each.terms & head]
    named = [each for each in named if each.terms <= said] or named
    if len(named) != 1 or not _is_explained(reading, head, named[0], called | _DIFFERENT):
        return None
    return different_values(reading.register, named[0], *reading.rows())


def _column_to_add(reading: Filter, *, counts: bool) -> Column | None:
    """The amounts that the question names and does not compare, or else those that say what a row costs."""
    said = frozenset(word.key for word in reading.unused)
    free = [each for each in reading.register.columns if each.holds is Holds.AMOUNTS and each not in reading.columns]
    fitting = [each for each in free if each.terms & (said - LINKING) and not each.terms <= reading.register.things]
    if not fitting and not counts and (said & MONEY or said <= ENTRIES | LINKING | reading.register.setting):
        priced = [each for each in free if each.terms & (MONEY | terms("total"))]
        fitting = [each for each in priced if not each.terms & terms("unit price rate")]
    most = max((len(each.terms & said) for each in fitting), default=0)
    fitting = [each for each in fitting if len(each.terms & said) == most]
    if fitting[1:]:
        raise UnclearError
    return fitting[0] if fitting else None


def _is_explained(reading: Filter, head: Terms, target: Column | None, called: Terms) -> bool:
    """Every word must be a condition, the register's name, or the name or near meaning of a column that is used."""
    register = reading.register
    used = [*reading.columns, *([target] if target else [])]
    named = frozenset().union(*(each.terms for each in used))
    known = with_kin(register.setting | register.things | named | called) | ENTRIES | LINKING
    # "Which have an owner?" is a condition, where some have none.
    gapped = (each.terms for each in register.columns if len(each.filled) < len(register.rows))
    known -= frozenset().union(*gapped) - named - head - register.setting - ENTRIES - LINKING
    for word in reading.unused:
        if word.key in known or (word.key in head and terms(reading.question) & named):
            continue
        names = [each.name for each in used] + [register.reading.name] * (word.key in head)
        is_exact = not word.text.isalpha() or any(word.key in each.terms for each in register.columns)
        if is_exact or all(reading.meaning.nearness(word.text, name) < LEAST_NEARNESS for name in names):
            return False
    return True


def _counts_rows(reading: Filter, head: Terms) -> bool:
    """Whether the things to count are the rows. Beside a quantity, or in a table of meals by month, they are not."""
    columns, said = reading.register.columns, terms(reading.question)
    if head & ENTRIES:
        return bool(reading.columns or said & reading.register.setting)
    is_matrix = len(columns) > 2 and all(each.holds is Holds.AMOUNTS for each in columns[1:])
    if is_matrix or any(each.terms & with_kin(terms("quantity")) for each in columns):
        return False
    # "How many owners" asks for fewer than the rows, where an owner has several.
    rows = reading.rows()[0]
    named = (each for each in columns if each.terms and each.terms <= with_kin(head))
    if any(len({each.texts[row] for row in rows}) < len(rows) for each in named):
        return False
    return bool(reading.columns or head & with_kin(reading.register.setting | reading.register.things))
