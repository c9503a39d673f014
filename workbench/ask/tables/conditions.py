"""Reads a reviewer's words as conditions on the columns of one register."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from workbench.ask.degrees import extreme
from workbench.ask.steps import limit_in_words
from workbench.ask.tables.question import Asked, Word
from workbench.ask.tables.register import LONGEST_VALUE, YES, Column, Holds, Register, UnclearError
from workbench.ask.tables.wording import DENIAL, name_terms, terms
from workbench.errors import ModelUnavailableError
from workbench.evidence import Finder
from workbench.text.quantities import Bound, Quantity, QuantityKind, find_quantities

# A denial reaches this many words ahead: "not yet been rated as high".
DENIAL_REACH = 6
# A column's name stands this many words before its comparison at most.
NAME_REACH = 3
# A column is the one meant when it leads the next by this much, in named words or in nearness of meaning.
LEAD = 0.08

# A figure after one of these is not meant exactly, so its comparison was not understood.
_COMPARING = ("since", "from", "until", "than", "over", "under", "within", "last", "past")
_AGES = ("oldest", "youngest", "newest")
_LISTING = re.compile(r"(?i),|\b(?:and|n?or)\b")


@dataclass(frozen=True)
class Condition:
    column: Column
    rows: set[int]
    words: str
    first: int
    """The index of its first word in the question."""
    is_denied: bool
    mentioned: set[int]
    """Rows whose cell is not the value, but has it among other words."""


class Filter:
    """A question as read against a register. Raises `UnclearError`. Words that are no condition stay unused."""

    def __init__(self, asked: Asked, register: Register, finder: Finder) -> None:
        self.asked, self.register, self._finder = asked, register, finder
        self.question, self.words = asked.question, asked.words
        self._used: set[Word] = set()
        self.conditions: list[Condition] = []
        self.columns: list[Column] = []
        """Those that select rows."""
        self.extreme: tuple[Column, bool] | None = None
        """The column of which the highest (True) or the lowest is asked for."""
        self._expected: int | None = None
        own_name = name_terms(register.reading) | terms(register.table.name)
        names = frozenset().union(*(column.terms for column in register.columns))
        for word, kind in pairwise(self.words):  # In "the incident log", "incident" is no cell's value.
            if word.key in own_name and not kind.is_telling and kind.key not in (None, *names) and kind.text[-1] != "s":
                self._used.add(word)
        self._read_values(lambda keys: len(keys) > 1 or not keys[0].isalpha())
        for quantity in _quantities(asked.question):
            self._read_comparison(quantity)
        self._read_values(lambda keys: True)
        self._read_answers_and_extreme()
        names |= register.setting | {word.key or "" for word in self.words if not word.is_telling}
        self._read_values(lambda keys: keys[0] not in names, in_part=True)
        self._join_alternatives()
        # "Or" and the month of May are filler as words, and may yet not be dropped.
        left = [word.text for word in self.words[1:] if word not in self._used]
        if any(text in ("or", "May") or DENIAL.fullmatch(text) for text in left):
            raise UnclearError

    @property
    def unused(self) -> list[Word]:
        return [word for word in self.words if word.key and word not in self._used]

    def nearness(self, text: str, names: list[str]) -> list[float]:
        """In meaning. Without the embedder all is 0."""
        try:
            return self._finder.cosines(text, names).tolist() if names else []
        except ModelUnavailableError:
            return [0.0] * len(names)

    def rows(self) -> tuple[list[int], str]:
        """The matching rows, and the conditions in words."""
        rows = [row for row in self.register.rows if all(row in each.rows for each in self.conditions)]
        said = [f"{each.column.name} {each.words}".replace("not yes", "no").strip() for each in self.conditions]
        if self.extreme:
            column, upward = self.extreme
            values = {row: column.value(row) for row in rows if row in column.quantities}
            best = (max if upward else min)(values.values(), default=None)
            rows = [row for row, value in values.items() if value == best]
            names = ("earliest", "latest") if column.holds is Holds.DATES else ("lowest", "highest")
            said.append(f"the {names[upward]} {column.name}")
        if self._expected not in (None, len(rows)):
            raise UnclearError
        return rows, " and ".join(dict.fromkeys(said))

    def _read_values(self, is_due: Callable[[tuple[str, ...]], bool], *, in_part: bool = False) -> None:
        """Runs of words that are a cell's value, or a part of one: "trays" for "Steel tray, deep". Longest first."""
        keyed = [(at, word.key) for at, word in enumerate(self.words) if word.key]
        for length in range(LONGEST_VALUE, 0, -1):
            for run in zip(*(keyed[n:] for n in range(length)), strict=False):
                keys, first = tuple(key for _, key in run), run[0][0]
                words = self.words[first : run[-1][0] + 1]
                said = self.question[words[0].start : words[-1].end]
                if self._used.intersection(words) or not is_due(keys) or said.isdigit() or DENIAL.fullmatch(said):
                    continue
                holders = [c for c in self.register.columns if keys in c.rows_by_value or (in_part and c.having(keys))]
                # The column "Criticality" has the stem of its value "Critical".
                if not holders or any(said.casefold() == each.name.casefold() for each in holders):
                    continue
                column = self._nearest_named(holders, first)
                # A code in a list of codes is the value. A word among words may be denied or qualified there.
                if in_part or (length == 1 and not keys[0].isalpha()):
                    self._add(column, column.having(keys), f"with “{said}”" if in_part else said, words)
                    continue
                rows = column.rows_by_value[keys]
                value = column.texts[min(rows)]
                # What was "opened in 2025" need not be "Open" now.
                is_dated = any(each.column.holds is Holds.DATES for each in self.conditions)
                if is_dated and said.endswith("ed") and not value.lower().endswith("ed"):
                    raise UnclearError
                others = {row for row in column.having(keys) if value.casefold() in column.texts[row].casefold()}
                self._add(column, rows, value, words, others)

    def _read_comparison(self, quantity: Quantity) -> None:
        places = (quantity, quantity.cue or quantity)
        start, end = min(each.start for each in places), max(each.end for each in places)
        words = [word for word in self.words if start < word.end and word.start < end]
        in_header = any(quantity.text in column.name for column in self.register.columns)
        if quantity.weak or in_header or not words or self._used.intersection(words):
            return
        first = self.words.index(words[0])
        before = self.words[max(0, first - NAME_REACH) : first]
        fitting = [each for each in self.register.columns if _fits(quantity, each)]
        if quantity.kind is QuantityKind.MONEY:  # Bare numbers may be anything.
            fitting = [each for each in fitting if each.unit or each.has_line_amounts or self._naming(each, first)]
        if quantity.bound is Bound.EXACT and quantity.upper is None:
            preceding = before[-1].text.lower() if before else ""
            if preceding in ("the", "all") and quantity.kind is QuantityKind.NUMBER:  # "the four open findings"
                self._expected = int(quantity.value)
                self._used.add(words[0])
                return
            if preceding in _COMPARING:
                raise UnclearError
            fitting = [each for each in fitting if self._naming(each, first) or (quantity.unit and each.unit)]
            if not fitting:
                return
        named = [column for column in fitting if self._naming(column, first)]
        same_unit = [column for column in named or fitting if quantity.unit and column.unit]
        column = self._nearest_named(same_unit or named or fitting, first)
        # No row is both "in 2024 and 2025", so that is not what was meant.
        if quantity.bound is Bound.EXACT and column in self.columns and "or" not in (word.text for word in before):
            raise UnclearError
        rows = {row for row in column.quantities if _meets(column, row, quantity)}
        self._add(column, rows, limit_in_words(quantity), words)
        # In "an end date after May", both words name the column, and "end" is not the status "Ended".
        # In "open findings older than 30 days", "open" picks rows, though a column be called "days open".
        things = self.register.setting | self.register.things
        values = ChainMap(*(each.rows_by_value for each in self.register.columns))
        for at, word in enumerate(before):
            qualifies_rows = any(each.key in things - column.terms for each in before[at + 1 :])
            continues_name = at and before[at - 1].key in column.terms and (word.key,) not in values
            if (word.key in column.terms and not qualifies_rows) or continues_name:
                self._used.add(word)

    def _read_answers_and_extreme(self) -> None:
        columns = self.register.columns
        for at, word in enumerate(self.words):
            asking = [each for each in columns if each.holds is Holds.ANSWERS and word.key in each.terms]
            if word in self._used or any(word.key in each.terms for each in self.columns):
                continue
            if asking:
                column = self._nearest_named(asking, at)
                self._add(column, {row for row, text in column.texts.items() if text.lower() in YES}, "yes", [word])
            elif (upward := extreme(word.text)) is not None:
                self._read_extreme(at, upward=upward)

    def _read_extreme(self, at: int, *, upward: bool) -> None:
        word, columns = self.words[at], [each for each in self.register.columns if each.like]
        following = {each.key for each in self.words[at + 1 : at + 2]}
        # "The most findings" asks for a count of rows by group, which no column holds.
        counts_rows = word.text in ("most", "fewest") and following & (self.register.setting | self.register.things)
        if self.extreme or (counts_rows and not any(following & each.terms for each in columns)):
            raise UnclearError
        if is_age := word.text in _AGES:
            columns = [each for each in columns if each.holds is Holds.DATES or each.terms & terms("age days")]
        column = self._nearest_named(columns, at)
        # The oldest has the highest age, and the earliest date.
        self.extreme = column, upward != (is_age and column.holds is Holds.DATES)
        self._used.add(word)
        self.columns.append(column)

    def _join_alternatives(self) -> None:
        """Values of one column that stand in a list, as in "red or amber", become one condition. So does "or"."""
        joined: list[Condition] = []
        for each in sorted(self.conditions, key=lambda condition: condition.first):
            last = joined[-1] if joined else each
            gap = self.question[self.words[last.first].end : self.words[each.first].start]
            between = [word for word in self.words[last.first : each.first] if word not in self._used]
            joints = {word.text for word in between} & {"and", "or"}
            if last.column is each.column and not each.column.like and not each.is_denied and _LISTING.search(gap):
                rows = last.rows - each.rows if last.is_denied else last.rows | each.rows
                joined[-1] = replace(last, rows=rows, words=f"{last.words} or {each.words}")
            elif joints == {"or"} and not last.is_denied:  # How far "not" reaches in "not A or B" cannot be told.
                words = f"{last.words} or {each.column.name} {each.words}"
                joined[-1] = replace(last, rows=last.rows | each.rows, words=words, mentioned=set())
            else:
                joined.append(each)
                continue
            self._used.update(word for word in between if word.text in ("or", "nor"))
        self.conditions = joined

    def _add(
        self, column: Column, rows: set[int], said: str, words: Sequence[Word], others: Iterable[int] = ()
    ) -> None:
        first = self.words.index(words[0])
        denial = self._denial(first)
        self._used.update([*words, denial] if denial else words)
        if denial:
            # An amount that is not given is not known to fail a comparison. A date that is not given never came.
            known = column.quantities if column.holds is Holds.AMOUNTS else column.texts
            rows, said = set(known) - rows, f"not {said}"
        self.columns.append(column)
        self.conditions.append(Condition(column, rows, said, first, bool(denial), set(others)))

    def _denial(self, at: int) -> Word | None:
        starts = {self.words[condition.first] for condition in self.conditions}
        for word in reversed(self.words[max(0, at - DENIAL_REACH) : at]):
            if word in starts or word.text.lower() in ("and", "but", "or"):
                return None
            if DENIAL.fullmatch(word.text) and word not in self._used:
                return word
        return None

    def _naming(self, column: Column, at: int) -> float:
        """How fully and how near to a word the question names a column."""
        named = (n for n, word in enumerate(self.words) if word.key in column.terms)
        return sum(1 / (1 + 0.15 * abs(n - at)) / len(column.terms) ** 0.25 for n in named)

    def _nearest_named(self, columns: list[Column], at: int) -> Column:
        if len(columns) == 1:
            return columns[0]
        scores = [self._naming(column, at) for column in columns]
        best = _leading(columns, scores) or _leading(columns, self.nearness(self.question, [c.name for c in columns]))
        if best is None:
            raise UnclearError
        return best


def _quantities(question: str) -> list[Quantity]:
    """The parser leaves the two dates of "between 2024 and 2025" apart. Here they are one range."""
    found: list[Quantity] = []
    for each in find_quantities(question):
        last = found[-1] if found else each
        is_range = question[: each.start].lower().endswith(f"between {last.text} and ".lower())
        if is_range and last.unit == each.unit and last.value < each.value:
            ends = {"end": each.end, "upper": each.value, "text": question[last.start : each.end]}
            found[-1] = last.model_copy(update=ends)
        else:
            found.append(each)
    return found


def _leading(columns: list[Column], scores: list[float]) -> Column | None:
    near = [column for column, score in zip(columns, scores, strict=True) if max(scores) - score < LEAD]
    return near[0] if len(near) == 1 else None


def _fits(quantity: Quantity, column: Column) -> bool:
    if column.like is None or (quantity.kind is QuantityKind.DATE) != (column.holds is Holds.DATES):
        return False
    return not quantity.unit or not column.unit or column.like.comparable(quantity)


def _meets(column: Column, row: int, wanted: Quantity) -> bool:
    like = column.like if column.like and column.unit else wanted
    cell, scale = column.quantities[row], column.scale(row)
    # A bare "over 5" is in the table's own millions, and "over EUR 5 million" is not.
    if scale and wanted.kind is QuantityKind.NUMBER and wanted.value < scale.factor:
        cell = cell.model_copy(update={"value": cell.value / scale.factor})
    cell, wanted = (
        each if each.unit else each.model_copy(update={"kind": like.kind, "unit": like.unit}) for each in (cell, wanted)
    )
    if cell.satisfies(wanted) == cell.excludes(wanted):
        raise UnclearError
    return cell.satisfies(wanted)
