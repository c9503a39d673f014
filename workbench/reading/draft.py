"""Lays a reader's blocks end to end as one text, and keeps every offset right while it does."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate

from workbench.documents import Block, BlockKind, Content, Mark, MarkKind, Table
from workbench.reading.limits import MOST_BLOCKS, check_characters, check_limit
from workbench.reading.words import Words

BLOCK_BREAK = "\n\n"
CELL_BREAK = " | "
_ROWS = (BlockKind.TABLE_HEADER, BlockKind.TABLE_ROW)


def comment_label(number: int) -> str:
    return f"[Comment {number}]"


class Draft:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.marks: list[Mark] = []
        self.tables: list[Table] = []
        self.warnings: list[str] = []
        self.last_clause = ""
        """The latest label such as "5." or "5.1", which tells the next one from a decimal number."""
        self.last_capital = ""
        """The latest label such as "B.", which tells the next one from an initial."""
        self.quote_depth = 0
        """While a reader is within the earlier mail that a mail quotes, how many replies deep that is."""
        self._pieces: list[str] = []
        self._comments = 0

    @property
    def text(self) -> str:
        return BLOCK_BREAK.join(self._pieces)

    def add(self, kind: BlockKind, words: str, *, label: str = "", depth: int = 0, marks: Iterable[Mark] = ()) -> Block:
        """Append a block as its label, a space and its words. The offsets of `marks` count from the words."""
        start = self.blocks[-1].end + len(BLOCK_BREAK) if self.blocks else 0
        piece = f"{label} {words}" if label and words else label or words
        shift = start + len(piece) - len(words)
        if self.quote_depth and kind not in _ROWS:
            sign = ">" * self.quote_depth + " "
            kind, label, depth, piece, shift = BlockKind.PARAGRAPH, "", 0, sign + piece, shift + len(sign)
        block = Block(start=start, end=start + len(piece), kind=kind, label=label, depth=depth)
        check_characters(block.end)
        check_limit(len(self.blocks) + 1, MOST_BLOCKS, "paragraphs and rows")
        if self.quote_depth:
            self.marks.append(Mark(kind=MarkKind.QUOTED_MAIL, start=start, end=block.end))
        self.marks += [Mark(kind=mark.kind, start=mark.start + shift, end=mark.end + shift) for mark in marks]
        self.blocks.append(block)
        self._pieces.append(piece)
        if label[:1].isdigit():
            self.last_clause = label
        elif label[:1].isupper():
            self.last_capital = label
        return block

    def add_comment(self, words: Words, label: str = "") -> Block:
        """Append a remark from the margin. `label` is the call that ends the paragraph which it is on."""
        self._comments += 1
        label = label or comment_label(self._comments)
        block = self.add(BlockKind.FOOTNOTE, words.text, label=label, marks=words.marks)
        self.marks.append(Mark(kind=MarkKind.COMMENT, start=block.start, end=block.end))
        return block

    def add_row(self, cells: list[str], kind: BlockKind = BlockKind.TABLE_ROW) -> list[int]:
        """Append a table row, and return where each cell starts."""
        start = self.add(kind, CELL_BREAK.join(cells)).start
        return list(accumulate((len(cell) + len(CELL_BREAK) for cell in cells[:-1]), initial=start))

    def as_words(self) -> Words:
        """All of it on one line, as a table cell holds it. An inner table stands in brackets, its rows apart."""
        text, shifts = "", []
        is_row = [False, *(block.kind in _ROWS for block in self.blocks), False]
        for n, (block, piece) in enumerate(zip(self.blocks, self._pieces, strict=True)):
            after_row, row, before_row = is_row[n : n + 3]
            apart = (row and after_row) or (text[-1:].isdigit() and piece[:1].isdigit() and not row)
            text += ("; " if apart else " " * bool(n)) + "[" * (row and not after_row)
            shifts.append(len(text) - block.start)
            text += piece + "]" * (row and not before_row)
        starts = [block.start for block in self.blocks]
        moved = ((mark, shifts[bisect_right(starts, mark.start) - 1]) for mark in self.marks)
        return Words(text, tuple(Mark(kind=m.kind, start=m.start + by, end=m.end + by) for m, by in moved))

    def content(self, *, title: str = "", language: str | None = None) -> Content:
        return Content(
            text=self.text,
            title=title,
            language=language,
            blocks=tuple(self.blocks),
            tables=tuple(self.tables),
            marks=tuple(sorted(self.marks, key=lambda mark: mark.start)),
            warnings=tuple(dict.fromkeys(self.warnings)),
        )
