"""Holds two tables' rows against each other, where they have the same part number, reference or name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from workbench.crosscheck.compared import Compared
from workbench.crosscheck.verdicts import Verdict, either_way
from workbench.evidence import Clause
from workbench.results.crosscheck import Basis, Channel, FindingKind
from workbench.text.quantities import Quantity, QuantityKind
from workbench.text.stems import stems

# An estimate of how often code is right about which row and column are meant. The figures are certain.
SAME_KEY = 0.9


@dataclass(eq=False)
class _Column:
    name: str
    texts: dict[int, str] = field(default_factory=dict)
    figures: dict[int, Quantity] = field(default_factory=dict)

    @cached_property
    def terms(self) -> frozenset[str]:
        """Without a unit in brackets, which the figures carry."""
        return frozenset(stems(self.name.replace("_", " ").partition("(")[0]))

    @cached_property
    def keys(self) -> dict[str, int]:
        """Its rows by their value, where that is a word or a code that no other row has."""
        rows = {text.casefold(): row for row, text in self.texts.items()}
        return rows if len(rows) == len(self.texts) and not self.figures else {}


def row_against_row(one: Compared, other: Compared) -> Iterator[Verdict]:
    theirs = _tables(other)
    for table in _tables(one):
        for other_table in theirs:
            yield from _differences(table, other_table, one.clauses, other.clauses)


def _tables(document: Compared) -> list[list[_Column]]:
    clauses, found = document.clauses, []
    rows = [(row, said) for row in document.rows if (said := clauses[row].statement) and said.values]
    for _, table in groupby(rows, key=lambda each: each[1].context):
        columns: dict[str, _Column] = {}
        for row, said in table:
            for cell in (each for each in said.values if each.column):
                column = columns.setdefault(cell.column, _Column(cell.column))
                column.texts[row] = cell.slice(said.text)
                inside = (each for each in said.quantities if cell.start <= each.start < cell.end)
                if figure := next((each for each in inside if 2 * len(each.text) > cell.end - cell.start), None):
                    column.figures[row] = figure
        found.append(list(columns.values()))
    return found


def _differences(
    one: list[_Column], other: list[_Column], mine: Sequence[Clause], theirs: Sequence[Clause]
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


def _twin(column: _Column, others: list[_Column]) -> _Column | None:
    """The column of the same name, or else the one that only adds a word: "Unit price" and "Fixed unit price"."""
    same = [each for each in others if each.terms == column.terms]
    wider = [each for each in others if each.terms and (each.terms < column.terms or column.terms < each.terms)]
    return found[0] if column.terms and len(found := same or wider) == 1 else None


def _clash(x: Quantity, y: Quantity) -> bool:
    """Where only one header names the currency, the other means it too."""
    if QuantityKind.NUMBER in (x.kind, y.kind):
        bare = {"kind": QuantityKind.NUMBER, "unit": ""}
        x, y = x.model_copy(update=bare), y.model_copy(update=bare)
    return x.excludes(y)


def _may_be_one(key: str, *rows: tuple[list[_Column], int]) -> bool:
    """Two tables may each number their rows R1, R2 and so on, so their other words must have something in common."""
    worded = [" ".join(each.texts.get(row, "") for each in table if not each.figures) for table, row in rows]
    mine, theirs = (set(stems(text)) - set(stems(key)) for text in worded)
    return " " in key or key.isalpha() or not mine or not theirs or bool(mine & theirs)
