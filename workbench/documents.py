"""The evidence model: what a file was read as, and how a place in it is named."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from functools import cache, cached_property
from typing import Protocol, Self

from pydantic import BaseModel, ConfigDict

from workbench.text.counting import counted


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class _CompactRecord(Record):
    """For records that come by the hundred thousand. Pydantic's set of the given fields is larger than they are."""

    def model_post_init(self, _: object) -> None:
        object.__setattr__(self, "__pydantic_fields_set__", _field_names(type(self)))


@cache
def _field_names(kind: type[Record]) -> set[str]:
    return set(kind.model_fields)


class Range(Record):
    """A half-open range of code points in some text."""

    start: int
    end: int

    def slice(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Range") -> bool:
        return self.start < other.end and other.start < self.end

    def holds(self, other: "Range") -> bool:
        return self.start <= other.start and other.end <= self.end


class Span(Range):
    """A range in the stored text of one immutable reading of a document version."""

    document_id: str
    reading_id: str


class PageRange(Range):
    """A page has several ranges when its footnotes or running headers were moved out of the flow."""

    page_no: int


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    """A point of a list, which continues the nearest block before it of smaller depth."""
    TABLE_HEADER = "table_header"
    TABLE_ROW = "table_row"
    FOOTNOTE = "footnote"
    FURNITURE = "furniture"
    """Printed, but no statement: running headers and footers, a table of contents."""


class Block(Range, _CompactRecord):
    """A heading, paragraph, point or table row. Its range includes its label, such as "5.1" or "(a)"."""

    kind: BlockKind
    label: str = ""
    depth: int = 0
    """A heading's level from 1; an item's nesting from 1; 0 for anything else."""

    @property
    def words_start(self) -> int:
        """Where the block's own words begin, after its label and one space."""
        return min(self.end, self.start + len(self.label) + 1) if self.label else self.start


class Part(Range):
    """A numbered paragraph or point of a provision, with all that it contains."""

    path: tuple[str, ...]
    """("1", "c") for paragraph 1, point (c)."""

    @property
    def pinpoint(self) -> str:
        return "".join(f"({step})" for step in self.path)


class ProvisionKind(StrEnum):
    ARTICLE = "art"
    RECITAL = "rct"
    ANNEX = "anx"
    CLAUSE = "cl"


class Provision(Range):
    """A citable unit, with its heading. Clauses nest: clause 5 holds clause 5.1."""

    kind: ProvisionKind
    number: str
    title: str = ""
    parts: tuple[Part, ...] = ()

    @property
    def key(self) -> str:
        """What follows the colon in a reference: `art_19`, `cl_5.1`."""
        return f"{self.kind}_{self.number}"

    @property
    def label(self) -> str:
        return f"{self.kind.name.capitalize()} {self.number}"

    def part(self, path: tuple[str, ...]) -> Part | None:
        return next((part for part in self.parts if part.path == path), None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell:
    """A table cell. Its range slices to the cell as displayed.

    It is no `Record`, which takes three times the memory: a sheet may have a million cells.
    """

    start: int
    end: int
    number: Decimal | None = None
    """The value behind a number: 0.995 for "99.5%", -12 for "(12)"."""
    day: date | None = None
    address: str = ""
    """Such as "B7", in a spreadsheet or a CSV file."""

    @property
    def place(self) -> Range:
        return Range(start=self.start, end=self.end)

    def slice(self, text: str) -> str:
        return text[self.start : self.end]


class Table(Range):
    name: str = ""
    """The sheet's name, or the caption or heading above."""
    columns: tuple[str, ...]
    """One name a column; stacked header rows are joined with a space. Empty where a column has none."""
    rows: tuple[tuple[Cell, ...], ...]
    """The rows below the header, each with one cell a column."""


class LineItem(_CompactRecord):
    description: str
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    amount: Decimal | None = None
    place: Range | None = None
    """Its row in the text; None when only an embedded e-invoice holds it."""


class LineItemTotals(Record):
    count: int
    sum: Decimal
    stated_total: Decimal | None = None
    stated_at: Range | None = None
    adds_up: bool | None = None
    """None when the document states no total for its lines."""


class MarkKind(StrEnum):
    OCR = "ocr"
    PENDING_INSERTION = "pending_insertion"
    NOTE_CALL = "note_call"
    """A footnote's mark in running text. A quote may have it or leave it out."""
    LINE_END_HYPHEN = "line_end_hyphen"
    """A word was broken here. The range is the hyphen where it was kept, and empty where it was dropped."""
    GAP = "gap"
    """Stands where the file has something that could not be read. No quote crosses it."""
    CAMOUFLAGED = "camouflaged"
    """Words that were read, though their colour or a picture may hide them."""
    UNSTYLED = "unstyled"
    """A web page's words, which a style sheet that is not in the file may hide or strike out."""
    QUOTED_MAIL = "quoted_mail"
    """An earlier mail's words, which the sender only quotes."""
    COMMENT = "comment"
    """A remark in the margin, kept as a footnote. It is no part of what the document says."""


class Mark(Range):
    kind: MarkKind


class Content(Record):
    """A file's live text and its structure. Blocks, pages, provisions and marks are sorted by their start."""

    text: str
    title: str = ""
    language: str | None = None
    """An ISO 639-1 code, from the file's metadata or else detected."""
    blocks: tuple[Block, ...] = ()
    pages: tuple[PageRange, ...] = ()
    page_count: int = 0
    unread_pages: tuple[int, ...] = ()
    provisions: tuple[Provision, ...] = ()
    tables: tuple[Table, ...] = ()
    line_items: tuple[LineItem, ...] = ()
    line_item_totals: LineItemTotals | None = None
    marks: tuple[Mark, ...] = ()
    boxes: bytes = b""
    """Where the words stand on their pages, packed by the reader that drew on page images."""
    warnings: tuple[str, ...] = ()

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    def page_at(self, offset: int) -> int | None:
        index = bisect_right(self.pages, offset, key=lambda page: page.start) - 1
        # What follows the last page is an attachment.
        return self.pages[index].page_no if index >= 0 and offset <= self.pages[-1].end else None

    def block_at(self, offset: int) -> Block | None:
        index = bisect_right(self.blocks, offset, key=lambda block: block.start) - 1
        return self.blocks[index] if index >= 0 else None

    def blocks_in(self, place: Range) -> tuple[Block, ...]:
        """Those that start in the range."""
        first, end = (bisect_left(self.blocks, at, key=lambda block: block.start) for at in (place.start, place.end))
        return self.blocks[first:end]

    def provision(self, key: str) -> Provision | None:
        """The first provision with this key, such as `art_19`, in any letter case."""
        return self._provisions_by_key.get(key.lower())

    def provision_at(self, offset: int) -> Provision | None:
        """The innermost provision that holds the offset."""
        index = bisect_right(self.provisions, offset, key=lambda provision: provision.start)
        return next((self.provisions[i] for i in reversed(range(index)) if offset < self.provisions[i].end), None)

    def is_marked(self, place: Range, kind: MarkKind) -> bool:
        return any(mark.overlaps(place) for mark in self._marks_by_kind[kind])

    @cached_property
    def without_note_calls(self) -> str:
        """The text with footnote marks blanked out, at the same offsets."""
        pieces, position = [], 0
        for call in self._marks_by_kind[MarkKind.NOTE_CALL]:
            pieces += [self.text[position : call.start], " " * (call.end - max(call.start, position))]
            position = max(position, call.end)
        return "".join(pieces) + self.text[position:]

    @cached_property
    def _provisions_by_key(self) -> dict[str, Provision]:
        return {provision.key.lower(): provision for provision in reversed(self.provisions)}

    @cached_property
    def _marks_by_kind(self) -> dict[MarkKind, list[Mark]]:
        return {kind: [mark for mark in self.marks if mark.kind is kind] for kind in MarkKind}


class Reading(Content):
    """Stored, immutable content: what spans point into."""

    id: str
    document_id: str
    """The id of the document version that was read."""
    name: str
    """The short name under which the document is cited."""
    reader_version: int

    @classmethod
    def of(cls, content: Content, *, id: str, document_id: str, name: str, reader_version: int) -> Self:
        fields = {field: getattr(content, field) for field in Content.model_fields}
        return cls(**fields, id=id, document_id=document_id, name=name, reader_version=reader_version)

    @property
    def unread_notices(self) -> list[str]:
        """One for a check's result, if any page could not be read."""
        pages = ", ".join(map(str, self.unread_pages))
        return [f"{self.name}: these pages could not be read: {pages}."] if pages else []

    def span(self, start: int, end: int) -> Span:
        return Span(document_id=self.document_id, reading_id=self.id, start=start, end=end)


class EditionState(StrEnum):
    UNTRACKED = "untracked"
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    SUPERSEDED = "superseded"
    REPEALED = "repealed"
    NOT_YET_IN_FORCE = "not_yet_in_force"


class Edition(Record):
    """What is known of a version's validity. A version without one is untracked."""

    valid_from: date | None = None
    valid_to: date | None = None
    """The last day on which this text applied."""
    celex: str | None = None
    act_in_force_from: date | None = None
    act_in_force_to: date | None = None
    act_in_force: bool | None = None
    fetched_on: date | None = None
    """The day on which the publisher's data said all this."""
    confirmed_by: str | None = None


class Receipt(Record):
    """What was and was not read of a file."""

    pages: int
    pages_by_ocr: tuple[int, ...]
    pages_not_read: tuple[int, ...]
    provisions: int
    tables: int
    line_items: int
    characters: int
    warnings: tuple[str, ...]

    @property
    def in_words(self) -> str:
        """Such as "8 pages read, 2 by OCR; not read: page 5; 14 provisions; 1 table"."""
        facts = []
        if self.pages:
            by_ocr = f", {len(self.pages_by_ocr)} by OCR" if self.pages_by_ocr else ""
            facts.append(f"{counted(self.pages - len(self.pages_not_read), 'page')} read{by_ocr}")
        if self.pages_not_read:
            facts.append(f"not read: page {', '.join(map(str, self.pages_not_read))}")
        found = {"provision": self.provisions, "table": self.tables, "line item": self.line_items}
        facts += [counted(count, noun) for noun, count in found.items() if count]
        return "; ".join(facts) or "read as running text"


class Document(Record):
    """One version of a document, as the library lists it."""

    id: str
    """Names this version. The same bytes, added to the same document, give the same id."""
    series_id: str
    """Names the document that this is a version of."""
    reading_id: str
    case: str | None
    source_id: str
    name: str
    language: str | None
    jurisdiction: str | None
    file_name: str
    sha256: str
    recorded_at: datetime
    edition: Edition | None
    restricted: bool
    source_restricted: bool
    receipt: Receipt

    @property
    def withheld(self) -> bool:
        """Its owner restricted this edition or its whole source, so no check may use its text."""
        return self.restricted or self.source_restricted


class DerivedStore(Protocol):
    """Keeps what can be rebuilt from a reading, such as vectors and claims. It goes when the document does."""

    def get(self, reading_id: str, key: str) -> bytes | None: ...

    def put(self, reading_id: str, key: str, data: bytes) -> None: ...
