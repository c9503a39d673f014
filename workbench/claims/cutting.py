"""Cuts a text's blocks into sentences and rows, and words each so that it stands alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from workbench.claims.assertion import RowValue, StatementKind
from workbench.claims.grammar import FINITE_VERB
from workbench.documents import Block, BlockKind, Cell, Content, Range, Table
from workbench.text.quantities import cell_scale
from workbench.text.sentences import sentences

# Every point repeats its lead-in, so an endless one would cost its length times theirs.
LONGEST_LEAD_IN = 1200
MOST_FRAGMENT_WORDS = 12
LONGEST_CAPTION = 200

_WORD = re.compile(r"[^\W_]")
_ENDED = re.compile(r"[.!?;][\"'”’)\]]*(?:\s?\[[^\]]{1,30}\])*$")
_POINT_ENDS = re.compile(r"(?:[;,]\s(?:and/or|and|or|but)|[;,])$")
_GAP_BEFORE_STOP = re.compile(r" (?=[.,;:](?: |$))")
_ANNOUNCES = re.compile(r"\b(?:follow(?:s|ing)|below|namely|these)\b", re.IGNORECASE)
_AWAITS_MORE = re.compile(r"\b(?:to|that|of|for|by|shall|must|may|not)$")
_EMPTY_LEAD_IN = re.compile(
    r"""
      (?: here | below ) (?: \s+is | \s+are | ['’]s ) \b [^\d]{0,80}
    | (?: in \s+ | the \s+ )? (?: (?:key|main|executive|short) \s+ )?
      (?: summary | short | brief | points | findings | takeaways | conclusions? | details | notes? | answer | whereas )
      (?: \s+ (?:is|are) )? (?: \s+ as \s+ follows )?
    | [^\d]{0,120} \b (?: agreed? \s+ as \s+ follows | following \s+ definitions \s+ (?:shall\s+)? apply )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OPEN_ENDINGS = ":—–-"
_ASIDE = (BlockKind.FURNITURE, BlockKind.FOOTNOTE)


@dataclass(frozen=True, slots=True)
class Piece:
    kind: StatementKind
    start: int
    end: int
    text: str
    headings: tuple[str, ...]
    context: tuple[Range, ...] = ()
    values: tuple[RowValue, ...] = ()


@dataclass
class _Cutter:
    content: Content
    pieces: list[Piece] = field(default_factory=list)
    headings: list[Block] = field(default_factory=list)
    titles: tuple[str, ...] = ()
    header: tuple[Range, ...] = ()
    caption: str = ""
    """The last short block that was no part of a table."""
    open_blocks: list[tuple[int, int]] = field(default_factory=list)
    """The depth of each block that a point may continue, and the index of its last piece."""
    points: list[int] = field(default_factory=list)
    """The pieces of the current list that carry a lead-in."""

    def heading(self, block: Block) -> None:
        self.headings = [*(above for above in self.headings if above.depth < block.depth), block]
        self.titles = tuple(self.words(above.start, above.end) for above in self.headings)
        self.open_blocks, self.points = [], []

    def row(self, block: Block, table: Table | None, cells: Sequence[Cell]) -> None:
        text, values = "", []
        columns, label = table.columns if table else (), cells[0].slice(self.content.text) if cells else ""
        caption = f"{table.name}, {self.caption}" if table else ""
        for at, (column, cell) in enumerate(zip(columns, cells, strict=False)):
            if words := self.words(cell.start, cell.end):
                text += ("; " if text else "") + (f"{column.rstrip(':')}: " if column else "")
                start, text = len(text), text + words
                scale = None if cell.number is None else cell_scale(caption, columns, at, label)
                values.append(RowValue(start, len(text), column, cell.number, cell.day, scale))
        text = text or self.words(block.start, block.end)
        if _WORD.search(text):
            text = text if _ENDED.search(text[-8:]) else f"{text}."
            row = Piece(StatementKind.ROW, block.start, block.end, text, self.titles, self.header, tuple(values))
            self.pieces.append(row)
        self.open_blocks, self.points = [], []

    def prose(self, block: Block) -> None:
        first = len(self.pieces)
        for place in sentences(self.content.without_note_calls, block.words_start, block.end):
            if _WORD.search(words := self.words(place.start, place.end)):
                self.pieces.append(Piece(_kind(block, words), place.start, place.end, words, self.titles))
        if len(self.pieces) == first or block.kind is BlockKind.FOOTNOTE:
            return
        if block.kind is BlockKind.ITEM:
            self.open_blocks = [(depth, index) for depth, index in self.open_blocks if depth < block.depth]
            self._continue(first)
        else:
            self._close_list(first, block)
            self.open_blocks, self.points = [], []
        self.open_blocks.append((block.depth, len(self.pieces) - 1))

    def words(self, start: int, end: int) -> str:
        return _GAP_BEFORE_STOP.sub("", " ".join(self.content.without_note_calls[start:end].split()))

    def _continue(self, index: int) -> None:
        """Give a point's first sentence the words that lead into it."""
        point = self.pieces[index] = replace(self.pieces[index], kind=StatementKind.ITEM)
        if not self.open_blocks:
            return
        above = self.open_blocks[-1][1]
        lead_in = self.pieces[above]
        if _ENDED.search(lead_in.text[-40:]) and not (point.text[0].islower() and _ANNOUNCES.search(lead_in.text)):
            return
        if lead_in.kind is StatementKind.ITEM and lead_in.text[-1] not in _OPEN_ENDINGS and point.text[0].isupper():
            # A bullet with bullets under it says something of its own, unless it is a mere caption.
            if FINITE_VERB.search(lead_in.text):
                return
        else:
            self.pieces[above] = replace(lead_in, kind=StatementKind.LEAD_IN)
        opening = lead_in.text.rstrip(f"{_OPEN_ENDINGS} .;")
        if _EMPTY_LEAD_IN.fullmatch(opening):
            return
        if len(opening) > LONGEST_LEAD_IN:
            opening = f"… {opening[-LONGEST_LEAD_IN:].partition(' ')[2]}"
        announced = _ANNOUNCES.search(opening.rpartition(":")[2]) and not _AWAITS_MORE.search(opening[-12:])
        runs_on = point.text[0].islower() and opening.count(" ") > 1 and not announced
        context = (*lead_in.context, Range(start=lead_in.start, end=lead_in.end))
        self.pieces[index] = replace(point, text=f"{opening}{' ' if runs_on else ': '}{point.text}", context=context)
        self.points.append(index)

    def _close_list(self, index: int, block: Block) -> None:
        """In "Whoever (a) …, or (b) …, shall pay", the last words finish each point."""
        tail = self.pieces[index]
        if not self.points or block.label or not tail.text[0].islower():
            return
        if not self.pieces[self.points[-1]].text.endswith((",", ";")) or len(tail.text) > LONGEST_LEAD_IN:
            return
        place = Range(start=tail.start, end=tail.end)
        for at in self.points:
            point = self.pieces[at]
            if point.kind is StatementKind.ITEM:
                text = f"{_without_joiner(point.text)}, {tail.text}"
                self.pieces[at] = replace(point, text=text, context=(*point.context, place))
        self.pieces[index] = replace(tail, kind=StatementKind.LEAD_IN)


def cut(content: Content) -> Iterator[Piece]:
    """Every sentence and table row, in the order of the text. Headings, headers and furniture are context only."""
    cutter = _Cutter(content)
    rows = {row[0].start: (table, row) for table in content.tables for row in table.rows if row}
    before = None
    for block in content.blocks or [Block(start=0, end=len(content.text), kind=BlockKind.PARAGRAPH)]:
        if block.kind is BlockKind.HEADING:
            cutter.heading(block)
        elif block.kind is BlockKind.TABLE_HEADER:
            stacked = cutter.header if before is BlockKind.TABLE_HEADER else ()
            cutter.header = (*stacked, Range(start=block.start, end=block.end))
        elif block.kind is BlockKind.TABLE_ROW:
            cutter.row(block, *rows.get(block.start, (None, ())))
        elif block.kind is not BlockKind.FURNITURE:
            cutter.prose(block)
        if block.kind not in (BlockKind.TABLE_HEADER, BlockKind.TABLE_ROW, *_ASIDE):
            cutter.header = ()
            cutter.caption = block.slice(content.text) if block.end - block.start <= LONGEST_CAPTION else ""
        before = block.kind
    for piece in cutter.pieces:
        yield replace(piece, text=_finished(piece.text)) if piece.kind is StatementKind.ITEM else piece


def _kind(block: Block, words: str) -> StatementKind:
    if block.kind is BlockKind.FOOTNOTE:
        return StatementKind.FOOTNOTE
    count = words.count(" ") + 1
    worded = count > MOST_FRAGMENT_WORDS or FINITE_VERB.search(words) or (count > 1 and _ENDED.search(words[-40:]))
    return StatementKind.SENTENCE if worded else StatementKind.FRAGMENT


def _without_joiner(text: str) -> str:
    joiner = _POINT_ENDS.search(text, max(0, len(text) - len("; and/or")))
    return text[: joiner.start()] if joiner else text


def _finished(text: str) -> str:
    text = _without_joiner(text)
    return text if _ENDED.search(text[-40:]) or text.endswith(":") else f"{text}."
