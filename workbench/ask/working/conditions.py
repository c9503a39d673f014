"""Reads a reviewer's words as conditions on the columns of one register."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from workbench.ask.working.degrees import MEASURES, compared, extreme
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.register import (
    LONGEST_VALUE,
    WORD,
    YES,
    Column,
    Holds,
    Register,
    UnclearError,
    is_absent,
    key_of,
)
from workbench.ask.working.verdicts import limit_in_words
from workbench.ask.working.wording import Terms, money_terms, terms, with_kin
from workbench.text.quantities import Bound, Quantity, QuantityKind, cell_scale, find_quantities

# A denial reaches this many words ahead: "not yet been rated as high".
DENIAL_REACH = 6
# A word of the register's own name names a column only with this share of the column's name.
LEAST_OF_NAME = 0.5
# A column's name stands this many words before its comparison at most.
NAME_REACH = 3
# A column is the one meant when it leads the next by this much, in named words or in nearness of meaning.
LEAD_BY_NAME, LEAD_BY_MEANING = 0.1, 0.08

_DENIAL = re.compile(r"not?|never|without|lack\w*|missing|outside|except|excluding|neither|other|\w+n['’]t")
_HAVING = re.compile(r"\b(?:ha(?:s|ve|d)|with)\s(?:an?\s|any\s)?$")
_LISTING = re.compile(r"(?i),|\b(?:and|n?or)\b")
_KINDS_OF_REGISTER = terms("register log table list sheet tracker schedule inventory")
_DATE_CUES = {"since": Bound.AT_LEAST, "from": Bound.AT_LEAST, "until": Bound.AT_MOST}
_UNIT_WORDS = terms("eur usd gbp chf day month year hour kg pct percent date no id")
_MONEY = money_terms()


@dataclass
class Word:
    text: str
    key: str | None
    start: int
    end: int
    is_used: bool = False


@dataclass
class Condition:
    column: Column
    rows: set[int]
    words: str
    first: int
    """The index of its first word in the question."""
    is_value: bool = False
    is_denied: bool = False
    is_whole: bool = False
    """Whether the question names a cell's whole value."""
    mentioned: frozenset[int] = frozenset()
    """Rows whose cell is not the value, but has it among other words."""


@dataclass
class Filter:
    """A question as read against a register. Words that no condition or column accounts for stay unused."""

    question: str
    register: Register
    meaning: Meaning
    words: list[Word] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    named: list[Column] = field(default_factory=list)
    """The columns that the question names, in its order."""
    extreme: tuple[Column, Callable[..., object], str] | None = None

    spreads: bool = False
    """Whether a second extreme is named, as in "from the lowest to the highest"."""
    expected: int | None = None
    """How many rows the question says there are: "the four open findings"."""

    def read(self) -> None:
        self.words = [Word(m[0], key_of(m[0]), *m.span()) for m in WORD.finditer(self.question)]
        self._read_name()
        self._read_whole_values(lambda keys: len(keys) > 1 or not keys[0].isalpha())
        for quantity in find_quantities(self.question):
            self._read_comparison(compared(quantity, self.question))
        self._read_whole_values(lambda keys: True)
        self._read_columns()
        self._read_extreme()
        self.conditions.sort(key=lambda condition: condition.first)

    def read_parts_of_values(self, ignored: Terms) -> None:
        """Words that only a part of a cell has: "trays" for "Steel tray, deep"."""
        for at, word in enumerate(self.words):
            holders = [each for each in self.register.columns if word.key in each.rows_by_word]
            if word.is_used or word.key in ignored or not holders or self._ends_a_column_name(at):
                continue
            column, end = self._nearest_named(holders, at), at + 1
            rows = set(column.rows_by_word[word.key or ""])
            while end < len(self.words) and (more := rows & column.rows_by_word.get(self.words[end].key or "", set())):
                rows, end = more, end + 1
            said = self.question[word.start : self.words[end - 1].end]
            self._add(column, rows, f"with “{said}”", at, end, is_value=True)
        # In "the highest rate to the dollar", what trails the superlative describes the measure and picks no rows.
        marks = [at for at, word in enumerate(self.words) if self.extreme and extreme(word.text) is not None]
        if marks and any(each.is_value and not each.is_whole and each.first > marks[0] + 2 for each in self.conditions):
            raise UnclearError
        self.conditions.sort(key=lambda condition: condition.first)

    @property
    def unused(self) -> list[Word]:
        return [word for word in self.words if word.key and not word.is_used]

    def rows(self) -> tuple[list[int], str]:
        """The matching rows, and the conditions in words. Values of one column are alternatives."""
        groups: list[tuple[set[int], str]] = []
        for before, condition in zip([None, *self.conditions], self.conditions, strict=False):
            between = {word.text.lower() for word in self.words[before.first : condition.first]} if before else set()
            same = before is not None and self._are_listed(before, condition)
            if before and same and before.is_denied and not condition.is_denied:
                groups[-1] = groups[-1][0] - condition.rows, f"{groups[-1][1]} or {condition.words}"
            elif before and same and not condition.is_denied:
                groups[-1] = groups[-1][0] | condition.rows, f"{groups[-1][1]} or {condition.words}"
            elif before and self._is_alternative(condition) and "and" not in between:
                groups[-1] = groups[-1][0] | condition.rows, f"{groups[-1][1]} or {_in_words(condition)}"
            else:
                groups.append((condition.rows, _in_words(condition)))
        rows = [row for row in self.register.rows if all(row in matching for matching, _ in groups)]
        said = [words for _, words in groups]
        if self.extreme and not self.spreads:
            column, pick, word = self.extreme
            values = {row: column.value(row) for row in rows if row in column.quantities}
            rows = [row for row, value in values.items() if value == pick(values.values())]
            said.append(f"the {word} {column.name}")
        if self.expected not in (None, len(rows)):
            raise UnclearError
        return rows, " and ".join(said)

    def _are_listed(self, first: Condition, second: Condition) -> bool:
        """Whether they are two values of one column, as in "red or amber"."""
        gap = self.question[self.words[first.first].end : self.words[second.first].start]
        return first.column is second.column and first.is_value and second.is_value and bool(_LISTING.search(gap))

    def _ends_a_column_name(self, at: int) -> bool:
        """Whether the word only rounds off the name of a column that is compared, as in "an age limit of 9"."""
        before = self.words[at - 1].key if at else None
        self.words[at].is_used = any(before in each.column.terms for each in self.conditions if not each.is_value)
        return self.words[at].is_used

    def _read_name(self) -> None:
        """In "the claims log", "claims" names no column."""
        names = self.register.indexed.document.name | terms(self.register.indexed.table.name)
        for word, following in pairwise(self.words):
            if word.key in names and following.key in _KINDS_OF_REGISTER:
                word.is_used = following.is_used = True

    def _is_alternative(self, condition: Condition) -> bool:
        previous = max(each.first for each in self.conditions if each.first < condition.first)
        return any(word.text.lower() == "or" and not word.is_used for word in self.words[previous : condition.first])

    def _read_whole_values(self, is_due: Callable[[tuple[str, ...]], bool]) -> None:
        keyed = [(at, word.key) for at, word in enumerate(self.words) if word.key]
        for length in range(LONGEST_VALUE, 0, -1):
            for run in zip(*(keyed[n:] for n in range(length)), strict=False):
                keys = tuple(key for _, key in run)
                holders = [each for each in self.register.columns if keys in each.rows_by_value]
                first, last = run[0][0], run[-1][0]
                is_taken = any(word.is_used for word in self.words[first : last + 1])
                if holders and is_due(keys) and not is_taken and not (length == 1 and self._is_grammar(first)):
                    column = self._nearest_named(holders, first)
                    rows = column.rows_by_value[keys]
                    others = column.mentioning(keys)
                    # A code in a list of codes is the value. A word among words may be denied or qualified there.
                    is_code = length == 1 and not keys[0].isalpha()
                    said = self.words[first].text if is_code else column.texts[min(rows)]
                    self._add(column, rows | others if is_code else set(rows), said, first, last + 1, is_value=True)
                    self.conditions[-1].is_whole = True
                    self.conditions[-1].mentioned = frozenset(
                        row for row in others if said.casefold() in column.texts[row].casefold()
                    )

    def _is_grammar(self, at: int) -> bool:
        """A bare number is read as a quantity, and "no" or "other" as a denial."""
        text = self.words[at].text
        return (text.isdigit() and not (at and self.words[at - 1].key in self.register.columns[0].terms)) or bool(
            _DENIAL.fullmatch(text)
        )

    def _read_comparison(self, quantity: Quantity) -> None:
        start, end = (
            min(quantity.start, (quantity.cue or quantity).start),
            max(quantity.end, (quantity.cue or quantity).end),
        )
        places = [at for at, word in enumerate(self.words) if start < word.end and word.start < end]
        in_header = any(quantity.text in column.name for column in self.register.columns)
        if quantity.weak or in_header or not places or any(self.words[at].is_used for at in places):
            return
        first = places[0]
        if quantity.kind is QuantityKind.DATE and first and (cue := _DATE_CUES.get(self.words[first - 1].text.lower())):
            quantity, first = (
                quantity.model_copy(update={"bound": cue if quantity.upper is None else Bound.EXACT}),
                first - 1,
            )
        fitting = [column for column in self.register.columns if column.like and _fits(quantity, column)]
        same_unit = [column for column in fitting if column.like and quantity.unit and column.like.unit]
        if quantity.bound is Bound.EXACT and quantity.upper is None and not same_unit:
            counts_rows = first and self.words[first - 1].text in ("the", "all")
            fitting = [column for column in fitting if self._naming(column, first) and not counts_rows]
            if not fitting:
                self._read_expected_count(quantity, places)
                return
        named = [column for column in fitting if self._naming(column, first)]
        column = self._nearest_named(
            [each for each in named if each in same_unit] or named or same_unit or fitting, first
        )
        rows = {row for row, cell in column.quantities.items() if _meets(cell, quantity, column)}
        self._add(column, rows, limit_in_words(quantity), first, places[-1] + 1)
        # In "leases that end in May", "end" names the column and is not the status "Ended".
        for word in self.words[max(0, first - NAME_REACH) : first]:
            if word.key in column.terms and not word.is_used:
                word.is_used = True
                self.named += [] if column in self.named else [column]

    def _read_expected_count(self, quantity: Quantity, places: list[int]) -> None:
        if quantity.kind is QuantityKind.NUMBER and places[0] and self.words[places[0] - 1].text in ("the", "all"):
            self.expected = int(quantity.value)
            for at in places:
                self.words[at].is_used = True

    def _read_columns(self) -> None:
        """A column that is named and not compared is asked for, or else asks whether its cell says yes."""
        for at, word in enumerate(self.words):
            holders = [each for each in self.register.columns if word.key in each.terms]
            if word.is_used or not holders:
                continue
            said = frozenset(other.key for other in self.words if other.key)
            shares = {each: len(each.terms & said) / len(each.terms - (_UNIT_WORDS - said)) for each in holders}
            column = max(holders, key=lambda each: (shares[each], any(c.column is each for c in self.conditions)))
            word.is_used = True
            if word.key in self.register.indexed.caption and shares[column] < LEAST_OF_NAME:
                continue
            is_compared = any(condition.column is column for condition in self.conditions)
            if column in self.named or (not is_compared and list(shares.values()).count(shares[column]) > 1):
                continue
            self.named.append(column)
            if is_compared:
                continue
            present = {row for row, text in column.texts.items() if not is_absent(text)}
            is_had = self._denial(at) or _HAVING.search(self.question, 0, word.start)
            if column.holds is Holds.AMOUNTS and is_had:
                self._add(column, {row for row, cell in column.quantities.items() if cell.value}, "above 0", at, at + 1)
            elif column.holds is Holds.ANSWERS:
                self._add(column, {row for row in present if column.texts[row].lower() in YES}, "yes", at, at + 1)
            elif self._denial(at) or (is_had and len(present) < len(column.texts)):
                self._add(column, present, "given", at, at + 1)

    def _read_extreme(self) -> None:
        for at, word in enumerate(self.words):
            upward = extreme(word.text)
            if upward is None or word.is_used:
                continue
            if self.extreme:
                word.is_used = self.spreads = True
                continue
            column = self._nearest_named([column for column in self.register.columns if column.like], at)
            is_dated = column.holds is Holds.DATES
            # The oldest has the highest age, and the earliest date.
            upward ^= is_dated and word.text.lower() in MEASURES["age"]
            names = ("earliest", "latest") if is_dated else ("lowest", "highest")
            self.extreme, word.is_used = (column, max if upward else min, names[upward]), True

    def _add(self, column: Column, rows: set[int], said: str, first: int, end: int, *, is_value: bool = False) -> None:
        for word in self.words[first:end]:
            word.is_used = True
        denial = self._denial(first)
        if denial:
            denial.is_used = True
            # An amount that is not given is not known to fail a comparison. A date that is not given never came.
            known = column.quantities if column.holds is Holds.AMOUNTS and said != "given" else column.texts
            rows, said = set(known) - rows, f"not {said}"
        self.conditions.append(Condition(column, rows, said, first, is_value, is_denied=bool(denial)))

    def _denial(self, at: int) -> Word | None:
        starts = {condition.first for condition in self.conditions}
        for n in reversed(range(max(0, at - DENIAL_REACH), at)):
            word = self.words[n]
            if n in starts or word.text.lower() in ("and", "but", "or"):
                return None
            if _DENIAL.fullmatch(word.text.lower()) and not word.is_used:
                return word
        return None

    def _naming(self, column: Column, at: int) -> float:
        """How fully and how near to a word the question names a column."""
        score = 0.0
        for each in column.terms:
            kin = with_kin([each])
            nearness = [
                (1 if word.key == each else 0.6) / (1 + 0.15 * abs(n - at))
                for n, word in enumerate(self.words)
                if word.key in kin
            ]
            score += max(nearness, default=0) * (0.3 if each in _UNIT_WORDS else 1)
        return score / len(column.terms) ** 0.25 if column.terms else 0.0

    def _nearest_named(self, columns: list[Column], at: int) -> Column:
        if len(columns) == 1:
            return columns[0]
        measures: list[tuple[Callable[[Column], float], float]] = [
            (lambda column: self._naming(column, at), LEAD_BY_NAME),
            (lambda column: self.meaning.nearness(self.question, column.name), LEAD_BY_MEANING),
        ]
        for measure, lead in measures if columns else ():
            best, second, *_ = sorted(columns, key=measure, reverse=True)
            if measure(best) - measure(second) >= lead:
                return best
        raise UnclearError


def _in_words(condition: Condition) -> str:
    return f"{condition.column.name} {condition.words}".replace("not yes", "no").strip()


def _fits(quantity: Quantity, column: Column) -> bool:
    like = column.like
    if like is None or (quantity.kind is QuantityKind.DATE) != (column.holds is Holds.DATES):
        return False
    if quantity.kind is QuantityKind.DATE:
        return quantity.unit in ("day", "month", "year")
    if quantity.kind is QuantityKind.MONEY and not like.unit:
        return bool(column.terms & _MONEY)
    return not quantity.unit or not like.unit or like.comparable(quantity)


def _meets(cell: Quantity, wanted: Quantity, column: Column) -> bool:
    like = column.like if column.like and column.like.unit else wanted
    table = column.table.table
    scale = cell_scale(table.name, table.columns, column.index, "")
    # A bare "over 5" is in the table's own millions, and "over EUR 5 million" is not.
    if scale and (wanted.kind is QuantityKind.MONEY or wanted.value >= scale.factor):
        cell = cell.model_copy(update={"value": cell.value * scale.factor})
    cell, wanted = (
        each if each.unit else each.model_copy(update={"kind": like.kind, "unit": like.unit}) for each in (cell, wanted)
    )
    if cell.satisfies(wanted) == cell.excludes(wanted):
        raise UnclearError
    return cell.satisfies(wanted)
