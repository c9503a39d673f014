"""A sentence that stands alone, and what code can read from it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

from pydantic import computed_field

from workbench.claims import grammar
from workbench.documents import Range, Record, Span
from workbench.text import modality as modal
from workbench.text.modality import Modality
from workbench.text.numbers import NumberStyle
from workbench.text.quantities import Quantity, Scale, cell_quantities, find_quantities


# No `Record`: a register has these by the hundred thousand, and a slotted class takes a fraction of the memory.
@dataclass(frozen=True, slots=True)
class RowValue:
    """A table cell. The offsets are where its words stand in the row's stand-alone `text`."""

    start: int
    end: int
    column: str
    number: Decimal | None = None
    day: date | None = None
    scale: Scale | None = None

    def slice(self, text: str) -> str:
        return text[self.start : self.end]


class Assertion(Record):
    """All but `text` and `values` is worked out on first use and then kept, so never copy one with another text."""

    text: str
    """Stands alone: a point has its lead-in, a row its headers, and labels are dropped. Never evidence itself."""
    values: tuple[RowValue, ...] = ()
    """A table row's cells that are not empty."""
    number_style: NumberStyle = NumberStyle.UNKNOWN
    """How its document writes numbers."""

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def modality(self) -> Modality:
        return Modality.STATEMENT if self.values else modal.modality(self.text)

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def party(self) -> str | None:
        """Who must, may or will act, as written but without an article: "Supplier". None in a passive."""
        return None if self.values else grammar.party(self.text)

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        """With offsets in `text`. A bare number in a row takes the unit that its header names."""
        if not self.values:
            return tuple(find_quantities(self.text, style=self.number_style))
        return tuple(
            quantity
            for cell in self.values
            for quantity in cell_quantities(
                self.text, Range(start=cell.start, end=cell.end), cell.column, cell.number, cell.day, cell.scale
            )
        )

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def conditions(self) -> tuple[str, ...]:
        """Each from its cue to the end of its clause: "if delivery is late"."""
        found = grammar.clauses(self.text, modal.conditions(self.text))
        return tuple(words for words in found if not any(words in exception for exception in self.exceptions))

    @computed_field  # type: ignore[prop-decorator]
    @cached_property
    def exceptions(self) -> tuple[str, ...]:
        return grammar.clauses(self.text, modal.exceptions(self.text))

    @cached_property
    def undertaking(self) -> Modality:
        """Its modality where "will" binds as "shall" does."""
        return modal.undertaking(self.text) if "will" in self.text and not self.values else self.modality

    @cached_property
    def limits(self) -> tuple[Quantity, ...]:
        """The quantities as what is allowed: under "must not weigh more than 900 kg", at most 900 kg."""
        if self.modality is not Modality.MUST_NOT:
            return self.quantities
        return tuple(q.negated() if grammar.is_forbidden(self.text, q) else q for q in self.quantities)


class StatementKind(StrEnum):
    SENTENCE = "sentence"
    ITEM = "item"
    """The first sentence of a list's point."""
    LEAD_IN = "lead_in"
    """Opens a list, and says little without it. Each point repeats it."""
    ROW = "row"
    FOOTNOTE = "footnote"
    FRAGMENT = "fragment"
    """No sentence: a caption, an address, a signature line."""


class Statement(Assertion):
    id: str
    kind: StatementKind
    span: Span
    quote: str
    """The stored text at `span`."""
    context: tuple[Span, ...] = ()
    """Where the rest of `text` stands: lead-ins from the outermost, words that close the list, a table's header."""
    headings: tuple[str, ...] = ()
    """The headings above it, from the outermost."""
    section: str = ""
    """Its provision with any pinpoint ("Article 19(4)(a)", "Clause 5.1"), or else its nearest heading."""
    page_no: int | None = None

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""
