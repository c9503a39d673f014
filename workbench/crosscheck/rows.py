"""Holds two tables' rows against each other, where they have the same part number, reference or name."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from workbench.crosscheck.compared import ComparedDocument
from workbench.crosscheck.verdicts import Verdict, either_way
from workbench.evidence import Clause
from workbench.evidence.registers import Column
from workbench.results.crosscheck import Basis, Channel, FindingKind
from workbench.text.quantities import Quantity, QuantityKind
from workbench.text.stems import stems

# An estimate of how often code is right about which row and column are meant. The figures are certain.
SAME_KEY = 0.9


class _Table(NamedTuple):
    columns: list[Column]
    clauses: dict[int, Clause]
    """By the table's rows."""


def row_against_row(one: ComparedDocument, other: ComparedDocument) -> Iterator[Verdict]:
    for mine, theirs in product(_tables(one), _tables(other)):
        yield from _differences(mine.columns, theirs.columns, mine.clauses, theirs.clauses)


def _tables(document: ComparedDocument) -> Iterator[_Table]:
    reading, taking_part = document.reading, (document.clauses[row] for row in document.rows)
    by_start = {each.statement.span.start: each for each in taking_part if each.statement and each.cells}
    for table in reading.tables if by_start else ():
        blocks = enumerate(reading.block_at(cells[0].start) for cells in table.rows)
        clauses = {row: by_start[block.start] for row, block in blocks if block and block.start in by_start}
        named = (at for at, name in enumerate(table.columns) if name)
        yield _Table([Column(reading, table, at, list(clauses)) for at in named], clauses)


def _differences(
    one: list[Column], other: list[Column], mine: dict[int, Clause], theirs: dict[int, Clause]
) -> Iterator[Verdict]:
    shared = {(a, b): a.keys.keys() & b.keys.keys() for a in one for b in other}
    if not any(shared.values()):
        return
    key, other_key = max(shared, key=lambda columns: len(shared[columns]))
    twins = [(x, twin) for x in one if (twin := _twin(x, other)) and _twin(twin, one) is x]
    for value in sorted(shared[key, other_key]):
        row, other_row = key.keys[value], other_key.keys[value]
        a, b = mine[row], theirs[other_row]
        filled = [(x, y) for x, y in twins if row in x.figures and other_row in y.figures]
        clashes = [(x, y) for x, y in filled if _clash(x.figures[row], y.figures[other_row])]
        if clashes and _may_be_one(value, (one, row), (other, other_row)):
            marked = [x.texts[row] for x, _ in clashes], [y.texts[other_row] for _, y in clashes]
            subject = f"{key.texts[row]}, {' and '.join(x.name for x, _ in clashes)}"
            explanation = either_way(a, "; ".join(marked[0]), b, "; ".join(marked[1]))
            channels = frozenset([Channel.TOKEN])
            yield Verdict(FindingKind.CONTRADICTION, a, b, SAME_KEY, Basis.RULE, explanation, marked, channels, subject)


def _twin(column: Column, others: list[Column]) -> Column | None:
    """The column of the same name, or else the one that only adds a word: "Unit price" and "Fixed unit price"."""
    own, theirs = _terms(column), {each: _terms(each) for each in others}
    same = [each for each, terms in theirs.items() if terms == own]
    wider = [each for each, terms in theirs.items() if terms and (terms < own or own < terms)]
    return found[0] if own and len(found := same or wider) == 1 else None


def _terms(column: Column) -> frozenset[str]:
    """Without a unit in brackets, which the figures carry."""
    return frozenset(stems(column.name.partition("(")[0]))


def _clash(x: Quantity, y: Quantity) -> bool:
    """Where only one header names the currency, the other means it too."""
    if QuantityKind.NUMBER in (x.kind, y.kind):
        bare = {"kind": QuantityKind.NUMBER, "unit": ""}
        x, y = x.model_copy(update=bare), y.model_copy(update=bare)
    return x.excludes(y)


def _may_be_one(key: str, *rows: tuple[list[Column], int]) -> bool:
    """Two tables may each number their rows R1, R2 and so on, so their other words must have something in common."""
    worded = [" ".join(each.texts[row] for each in table if not each.figures) for table, row in rows]
    mine, theirs = (set(stems(text)) - set(stems(key)) for text in worded)
    return " " in key or key.isalpha() or not mine or not theirs or bool(mine & theirs)
