"""A table as code reads it, and its rows against another table's rows or against the contract that a row stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from workbench.claims.extraction import Statement
from workbench.crosscheck.candidates import Field
from workbench.crosscheck.entries import Authority, Entry, Source, codes, is_reference, terms
from workbench.crosscheck.figures import Standing, clause_of, in_words, occasion, period_of, standing
from workbench.crosscheck.parties import OPENING
from workbench.crosscheck.verdicts import Verdict, either_way
from workbench.results.crosscheck import Basis, Channel, FindingKind
from workbench.text.quantities import Quantity, QuantityKind

# These are estimates of how often code is right about which row or column is meant. The figures are certain.
SAME_KEY, SAME_FIRM, OTHER_WORDS = 0.9, 0.7, 0.3
# A column with more values than this, or with nearly one for each row, holds names and not classes.
MOST_CLASSES, CLASS_SHARE = 30, 0.7

_UNITS = terms("eur gbp usd chf kg cm date no number total")
_PRICE = terms("cost charge fee price value pay amount rent premium principal sum")
_THE_CONTRACT = re.compile(
    r"(?i)\b(?:agreement|contract|services?|terms?|lease|order|licen[cs]e|engagement|loan|policy)\b"
)
_TIME_UNIT = re.compile(r"(?i)\b(hour|day|week|month|year)s\b")


@dataclass(eq=False)
class Column:
    name: str
    texts: dict[Entry, str]
    figures: dict[Entry, Quantity]

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.name) - _UNITS or terms(self.name)

    @cached_property
    def classes(self) -> dict[str, frozenset[str]]:
        """The values that recur in it, such as a tier or an approver, each with its stems."""
        values = Counter(self.texts.values())
        if self.figures or len(values) > min(MOST_CLASSES, CLASS_SHARE * len(self.texts)):
            return {}
        return {value: terms(value) for value in values}

    @cached_property
    def keys(self) -> dict[str, Entry]:
        """Its rows by their value, where that is a word or a code that no other row has."""
        rows = {text.casefold(): row for row, text in self.texts.items()}
        return rows if len(rows) == len(self.texts) and not self.figures else {}


@dataclass(eq=False)
class Register:
    rows: list[Entry]
    columns: list[Column]

    @cached_property
    def terms(self) -> frozenset[str]:
        """What the table as a whole is about."""
        first = self.rows[0]
        named = [first.heading, first.source.name, *(column.name for column in self.columns)]
        return terms(" ".join([*named, *(value for column in self.columns for value in column.classes)]))


def registers_of(source: Source) -> list[Register]:
    found = []
    rows = [entry for entry in source.entries if entry.is_row]
    for _, group in groupby(rows, key=lambda row: row.said.context if isinstance(row.said, Statement) else ()):
        table, columns = list(group), dict[str, Column]()
        for row in table:
            for cell in row.said.values:
                column = columns.setdefault(cell.column, Column(cell.column.replace("_", " "), {}, {}))
                column.texts[row] = cell.slice(row.text)
                filling = (each for each in row.figures if cell.start <= each.start < cell.end)
                if figure := next((each for each in filling if 2 * len(each.text) > cell.end - cell.start), None):
                    unit = _TIME_UNIT.search(column.name) if figure.kind is QuantityKind.NUMBER else None
                    timed = {"kind": QuantityKind.DURATION, "unit": unit[1].lower()} if unit else None
                    column.figures[row] = figure.model_copy(update=timed) if timed else figure
        found.append(Register(table, [column for column in columns.values() if column.name]))
    return found


def row_against_row(one: Register, other: Register, repeated: set[str]) -> Iterator[Verdict]:
    """Rows with the same part number, reference or name, column by column."""
    keyed = [(a, b) for a in one.columns for b in other.columns if a.keys.keys() & b.keys.keys()]
    if not keyed:
        return
    mine, theirs = max(keyed, key=lambda each: len(each[0].keys.keys() & each[1].keys.keys()))
    twins = [(x, twin) for x in one.columns if (twin := _twin(x, other)) and _twin(twin, one) is x and x is not mine]
    for key, a in mine.keys.items():
        b = theirs.keys.get(key)
        if b is None or a.key in repeated or b.key in repeated or not _may_be_one(key, a, b):
            continue
        figures = [(x.figures[a], y.figures[b]) for x, y in twins if a in x.figures and b in y.figures]
        if clashes := [(x, y) for x, y in (_in_one_unit(*each) for each in figures) if x.excludes(y)]:
            said = ["; ".join(in_words(row, each[side]) for each in clashes) for side, row in enumerate((a, b))]
            marked = [x.text for x, _ in clashes], [y.text for _, y in clashes]
            yield _conflict(a, b, SAME_KEY, f"{mine.texts[a]}: {either_way(a, said[0], b, said[1])}", marked)
        for x, y in twins:
            if x.classes and a in x.texts and b in y.texts and terms(x.texts[a]).isdisjoint(terms(y.texts[b])):
                explanation = f"{mine.texts[a]}, {x.name}: {either_way(a, x.texts[a], b, y.texts[b])}"
                if x.texts[a].casefold() != y.texts[b].casefold():
                    yield _conflict(a, b, OTHER_WORDS, explanation, ([x.texts[a]], [y.texts[b]]))


def row_against_contract(register: Register, other: Source, field: Field) -> Iterator[Verdict]:
    """A row that alone names a contract's party or number stands for that contract, and must repeat its figures."""
    rows: defaultdict[str, list[Entry]] = defaultdict(list)
    for row in register.rows:
        for name in {*field.cast.firms(row), *codes(row.text)}:
            rows[name].append(row)
    prose = [entry for entry in other.entries if not entry.is_row]
    opening = [each for each in prose if isinstance(each.said, Statement) and each.said.span.start < OPENING]
    own = {*codes(other.title), *(firm for each in opening for firm in field.cast.firms(each))}
    about: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in (each for each in prose if each.figures):
        for name in {
            *field.cast.firms(entry),
            *codes(entry.text),
            *(own if other.authority is Authority.CONTRACT else ()),
        }:
            about[name].append(entry)
    for name in sorted(rows.keys() & about.keys()):
        if len(rows[name]) == 1 and len(register.rows) > 1 and rows[name][0].key not in field.repeated:
            for column in register.columns:
                yield from _against_sentences(rows[name][0], column, about[name])


def _against_sentences(row: Entry, column: Column, sentences: list[Entry]) -> Iterator[Verdict]:
    cell = column.figures.get(row)
    found = [
        (standing(entry, figure, row, cell), entry, figure)
        for entry in sentences
        for figure in entry.figures
        if cell and figure.comparable(cell) and _fits(row, column, entry, figure)
    ]
    # Where several figures fit the column, which one it copies cannot be told.
    if cell and found and all(each is Standing.CLASH for each, _, _ in found):
        _, entry, figure = found[0]
        confidence = SAME_FIRM if all(figure.same_value(each) for _, _, each in found) else OTHER_WORDS
        explanation = either_way(entry, in_words(entry, figure), row, f"{cell.text} ({column.name})")
        yield _conflict(entry, row, confidence, explanation, ([figure.text], [cell.text]), Channel.ENTITY)


def _fits(row: Entry, column: Column, entry: Entry, figure: Quantity) -> bool:
    clause = clause_of(entry, figure)
    if figure.kind is QuantityKind.DATE and (wanted := occasion(row, column.figures[row])):
        return occasion(entry, figure) == wanted and bool(_THE_CONTRACT.search(entry.text))
    if column.terms & _PRICE and (period := period_of(row, column.figures[row])):
        return period == period_of(entry, figure) and bool(terms(clause) & _PRICE)
    return 2 * len(column.terms & terms(clause)) > len(column.terms)


def _twin(column: Column, other: Register) -> Column | None:
    """The column of the same name, or else the one that only adds a word: "Unit price" and "Fixed unit price"."""
    same = [each for each in other.columns if each.terms == column.terms]
    wider = [each for each in other.columns if min(each.terms, column.terms, key=len) == each.terms & column.terms]
    return found[0] if len(found := same or wider) == 1 and column.terms and found[0].terms else None


def _may_be_one(key: str, a: Entry, b: Entry) -> bool:
    """Two tables may each number their rows R1, R2 and so on."""
    mine, theirs = (row.terms - terms(row.caption) - terms(key) for row in (a, b))
    return not is_reference(key) or not mine or not theirs or bool(mine & theirs)


def _in_one_unit(x: Quantity, y: Quantity) -> tuple[Quantity, Quantity]:
    """Where only one header names the currency, the other means it too."""
    if x.kind is QuantityKind.NUMBER:
        return x.model_copy(update={"kind": y.kind, "unit": y.unit}), y
    return x, y.model_copy(update={"kind": x.kind, "unit": x.unit}) if y.kind is QuantityKind.NUMBER else y


def _conflict(
    a: Entry,
    b: Entry,
    confidence: float,
    explanation: str,
    marked: tuple[list[str], list[str]],
    channel: Channel = Channel.TOKEN,
) -> Verdict:
    basis = Basis.VALUES if channel is Channel.ENTITY else Basis.RULE
    return Verdict(FindingKind.CONTRADICTION, a, b, confidence, basis, explanation, marked, frozenset([channel]))
