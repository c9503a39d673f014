"""A clause in the finder's index, with what stands around it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile

from workbench.ask.lookup.limits import limiting
from workbench.claims import Statement
from workbench.documents import Span
from workbench.evidence import Clause
from workbench.evidence.index import ScopeIndex

# A document may be one paragraph, and an event is told within a few sentences of what started it.
REACH = 4


@dataclass(frozen=True)
class Entry:
    index: ScopeIndex[Clause] = field(compare=False)
    row: int

    @property
    def clause(self) -> Clause:
        return self.index.locate(self.row)[1]

    @property
    def span(self) -> Span:
        assert self.clause.span
        return self.clause.span

    @property
    def statement(self) -> Statement:
        assert self.clause.statement
        return self.clause.statement

    @property
    def limiting(self) -> list[Clause]:
        """The exceptions, conditions and extensions that stand outside the clause."""
        part = self.index.part_of(self.row)
        return limiting(self.index.parts[part].units, self.row - int(self.index.starts[part]))

    def beside(self, step: int) -> Clause | None:
        """The clause before (-1) or after (1) it in its document."""
        return None if self.row + max(step, 0) in self.index.starts else self.index.locate(self.row + step)[1]

    @property
    def paragraph(self) -> list["Entry"]:
        """Itself included, in the order of the text."""
        return self._run(lambda row, other: other.paragraph == self.clause.paragraph and abs(row - self.row) <= REACH)

    @property
    def table(self) -> list["Entry"]:
        """The rows under the same header."""
        return self._run(lambda _, other: bool(other.statement and other.statement.context == self.statement.context))

    def _run(self, belongs: Callable[[int, Clause], bool]) -> list["Entry"]:
        part = self.index.part_of(self.row)
        first, end = self.index.starts[part : part + 2]
        sides = (range(self.row - 1, first - 1, -1), range(self.row, end))
        rows = sorted(row for side in sides for row in takewhile(lambda r: belongs(r, self.index.locate(r)[1]), side))
        return [entry for row in rows if (entry := Entry(self.index, row)).clause.statement]
