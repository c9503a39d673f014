"""Answers from a register: which rows match, how many do, and what a column of theirs adds up to."""

import re
from enum import Enum, auto

from workbench.ask.working.conditions import Condition, Filter, Word
from workbench.ask.working.degrees import extreme, points_up
from workbench.ask.working.index import Shelf
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.question import Asked, Operation
from workbench.ask.working.register import WORD, Column, Holds, UnclearError, register_of
from workbench.ask.working.tallies import column_total, distinct_values, matching_rows, spread
from workbench.ask.working.wording import Terms, money_terms, terms, with_kin, without_years
from workbench.results.working import Working

MOST_REGISTERS = 8
# A word that no column has may still stand for one, as "expire" does for "end date".
LEAST_NEARNESS = 0.33

COUNT = re.compile(
    r"(?i)\bhow many\b|\b(?:what is|what's|give) the (?:total )?(?:number|count) of\b|^(?:count|number of)\b"
)
_LIST = re.compile(
    r"""
      \b which \b (?! \s+ (?:is|was|years?)\b )
    | ^ (?: please\s )? (?: list | name | show | identify | give\sme | find ) \b
    | ^ what \s (?= (?:\w+\s){0,2} \w+s \s (?<!\bis\s) (?<!\bwas\s) (?<!\bdoes\s) ) (?! is | was | does )
    | ^ any \b | ^ (?: are | is ) \s there \s any \b | ^ (?: do | does | are | is ) \s any \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
ENTRIES = terms("entry row record item line one piece thing position")
# These join a thing to its value or to its register, and add no condition of their own.
LINKING = terms(
    """list listed show shown name named appear contain include record recorded register registered table log sheet
    schedule spreadsheet rated marked classed classified flagged categorised located based situated carry fall
    come still currently now already yet ever all only across overall total number count give find identify
    according set stand due separate individual status level type either but combined together altogether add up
    sum average mean aggregate put get go make done take out look after under relate concern cover involve belong
    refer apply difference use handle itemized itemised"""
)
_PRICED = re.compile(r"(?i)\bhow much\b|\b(?:comes? to|adds? up|sum of|total (?:for|of))\b")
_ALSO_ASKS = re.compile(r"(?i)\b(?:and|with) (?:what|how|their|its)\b")
_QUANTITY = with_kin(terms("quantity")) | terms("number count")
_DISTINCT = terms("different distinct unique")
_MONEY = money_terms()


class Wanted(Enum):
    ROWS = auto()
    COUNT = auto()
    AMOUNT = auto()
    SPREAD = auto()


def from_register(question: str, asked: Asked | None, shelf: Shelf, meaning: Meaning) -> Working | None:
    adds = asked is not None and asked.operation in (Operation.SUM, Operation.AVERAGE)
    opening = COUNT.search(question) or (None if adds else _LIST.search(question))
    if asked and asked.operation is Operation.DIFFERENCE and {True, False} <= set(map(extreme, WORD.findall(question))):
        wanted, opening = Wanted.SPREAD, None
    elif opening or adds:
        wanted = Wanted.COUNT if COUNT.search(question) else Wanted.ROWS if opening else Wanted.AMOUNT
    else:
        return None
    said = terms(question)
    answers: list[tuple[int, Working]] = []
    for table in shelf.tables(said, MOST_REGISTERS):
        register = register_of(table)
        if not register.is_plain or len(register.rows) < 2:
            continue
        reading = Filter(question, register, meaning)
        try:
            working = _answer(reading, wanted, asked if adds else None, opening.end() if opening else None, shelf)
        except UnclearError:
            continue
        if working:
            answers.append((len(said & table.vocabulary) + len(said & table.document.name), working))
    best = max((score for score, _ in answers), default=0)
    leading = [working for score, working in answers if score == best]
    return leading[0] if len({working.computed[-1].result for working in leading}) == 1 else None


def _answer(reading: Filter, wanted: Wanted, asked: Asked | None, head_at: int | None, shelf: Shelf) -> Working | None:
    register = reading.register
    setting = register.indexed.caption | register.indexed.document.name
    reading.read()
    reading.read_parts_of_values(setting | ENTRIES | LINKING)
    head = _head(reading.words, head_at)
    setting |= _called(reading, shelf)
    compared = {condition.column for condition in reading.conditions}
    free = [each for each in reading.named if each not in compared and each.holds is Holds.AMOUNTS]
    if reading.extreme:
        free = [each for each in free if each is not reading.extreme[0]]
    target = _target(reading, wanted, head, free) if wanted in (Wanted.COUNT, Wanted.AMOUNT) else None
    if not _is_explained(reading, head, setting, target):
        return None
    rows, conditions = reading.rows()
    if reading.spreads or wanted is Wanted.SPREAD:
        return spread(reading, rows) if reading.spreads and wanted is Wanted.SPREAD else None
    if wanted is Wanted.COUNT and terms(reading.question) & _DISTINCT:
        return distinct_values(reading, head, rows, conditions)
    # An amount that is named and not compared, as in "high-value orders", is a condition that was not understood.
    if (free and not target and not _ALSO_ASKS.search(reading.question)) or any(
        _is_asked_for(each, reading, head) for each in reading.conditions
    ):
        return None
    picks_one = len(rows) == 1 and not reading.extreme and all(each.is_value for each in reading.conditions)
    if picks_one and (target or any(each.column.is_distinct for each in reading.conditions)):
        return None
    if target and not conditions and not (without_years(target.terms) or (asked and asked.is_explicit)):
        return None
    if target:
        totals = register.reading.line_item_totals
        has_total = register.has_total or (totals is not None and totals.stated_total is not None)
        is_printed = has_total and not conditions and not (asked and (asked.is_explicit or asked.cue != "total"))
        return None if is_printed or not target.name else column_total(reading, target, rows, conditions, asked)
    if wanted is Wanted.AMOUNT or (wanted is Wanted.ROWS and not conditions):
        return None
    if wanted is Wanted.COUNT and not _counts_rows(reading, head, setting):
        return None
    return matching_rows(reading, rows, conditions)


def _called(reading: Filter, shelf: Shelf) -> Terms:
    """The question's unused words that a sentence about the register has too: "the log lists each spill"."""
    name = terms(reading.register.reading.name)
    unused = frozenset(word.key for word in reading.unused if word.key)
    about = shelf.nearest(name, 3, lambda entry: name <= entry.terms and not entry.statement.values) if unused else []
    return unused & frozenset().union(*(entry.terms for entry in about))


def _head(words: list[Word], start: int | None) -> list[Word]:
    """What is asked for: the words after "which" or "how many", up to a plural or a small word."""
    head: list[Word] = []
    for word in words if start is not None else ():
        if word.start < (start or 0) or (not head and (not word.key or word.text == "all")):
            continue
        if not word.key or len(head) == 3:
            break
        head.append(word)
        if word.text.endswith("s"):
            break
    return head


def _target(reading: Filter, wanted: Wanted, head: list[Word], free: list[Column]) -> Column | None:
    """The column to add up. "How many trays" asks for their quantity, and "what did they cost" for their amount."""
    amounts = [each for each in reading.register.columns if each.holds is Holds.AMOUNTS]
    keys = frozenset(word.key for word in head)
    said = terms(reading.question)
    if wanted is Wanted.COUNT:
        is_row = bool(head) and head[-1].key in ENTRIES - _QUANTITY
        if (
            not free
            and not is_row
            and (keys - ENTRIES or keys & _QUANTITY)
            and (reading.conditions or keys & _QUANTITY)
        ):
            free = [each for each in amounts if each.terms & with_kin(terms("quantity")) and not each.terms & _MONEY]
        free = [each for each in free if each.terms & keys] or free
    elif not free or all(each.terms & terms("unit") for each in free):
        free = [each for each in amounts if with_kin(each.terms) & said - terms("unit")]
        if said & _MONEY or _PRICED.search(reading.question):
            free = [
                each
                for each in amounts
                if each.terms & (_MONEY | terms("total")) or (each.like and each.like.kind == "money")
            ]
            free = [each for each in free if not each.terms & terms("unit price rate") or each.terms <= said] or free
    if len(free) > 1:
        free = sorted(free, key=lambda each: len(each.terms & said), reverse=True)
        if len(free[0].terms & said) == len(free[1].terms & said):
            raise UnclearError
    return free[0] if free else None


def _is_explained(reading: Filter, head: list[Word], setting: Terms, target: Column | None) -> bool:
    """Every word must be a condition, a column, the register's name, or near in meaning to a column that is used."""
    used = [condition.column for condition in reading.conditions] + ([target] if target else [])
    used += [reading.extreme[0]] if reading.extreme else []
    known = with_kin(setting.union(*(column.terms for column in used), reading.register.columns[0].terms))
    is_named = any(column in reading.named for column in used)
    for word in reading.unused:
        if word.key in known | ENTRIES | LINKING | _DISTINCT or (word in head[-1:] and is_named):
            continue
        if reading.spreads and points_up(word.text) is not None:
            continue
        names = [column.name for column in used] + ([reading.register.reading.name] if word in head else [])
        if (
            word.text.isdigit()
            or not used
            or max(reading.meaning.nearness(word.text, each) for each in names) < LEAST_NEARNESS
        ):
            return False
    return True


def _is_asked_for(condition: Condition, reading: Filter, head: list[Word]) -> bool:
    """In "which board approves…", a board is asked for, and not the rows that mention one in passing."""
    naming = [each for each in reading.register.columns if each.holds is Holds.WORDS]
    return (
        not condition.is_whole
        and condition.column not in naming[:2]
        and condition.is_value
        and reading.words[condition.first] in head[-1:]
    )


def _counts_rows(reading: Filter, head: list[Word], setting: Terms) -> bool:
    """Whether the things to count are the rows. In a table of meals by month, "how many meals" are not."""
    register = reading.register
    keys = frozenset(word.key for word in head if word.key)
    naming = [each for each in register.columns if each.holds is Holds.WORDS][:2]
    if keys & ENTRIES:
        return bool(reading.conditions or terms(reading.question) & setting)
    for column in register.columns:
        if column.terms and column.terms <= with_kin(keys) and column.holds is Holds.WORDS:
            is_first = column.index == 0 and len(set(column.texts.values())) * 2 > len(column.texts)
            is_whole_list = is_first and terms(reading.question) & setting
            return bool(
                column.is_distinct
                or is_whole_list
                or (reading.conditions and _is_distinct_among(column, reading.rows()[0]))
            )
    is_matrix = len(register.columns) > 2 and all(each.holds is Holds.AMOUNTS for each in register.columns[1:])
    about = setting.union(*(column.terms for column in naming))
    return not is_matrix and bool(reading.conditions or (head and head[-1].key in with_kin(about)))


def _is_distinct_among(column: Column, rows: list[int]) -> bool:
    return len({column.texts[row] for row in rows}) == len(rows)
