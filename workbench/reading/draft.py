"""Lays a reader's blocks end to end as one text, and keeps every offset right while it does."""

from bisect import bisect_right
from collections.abc import Iterable

from workbench.documents import Block, BlockKind, Content, Mark, Range, Table
from workbench.reading.words import Words

BLOCK_BREAK = "\n\n"
CELL_BREAK = " | "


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
        self._pieces: list[str] = []

    @property
    def text(self) -> str:
        return BLOCK_BREAK.join(self._pieces)

    def add(self, kind: BlockKind, words: str, *, label: str = "", depth: int = 0, marks: Iterable[Mark] = ()) -> Block:
        """Append a block as its label, a space and its words. The offsets of `marks` count from the words."""
        start = self.blocks[-1].end + len(BLOCK_BREAK) if self.blocks else 0
        piece = f"{label} {words}" if label and words else label or words
        block = Block(start=start, end=start + len(piece), kind=kind, label=label, depth=depth)
        shift = block.words_start
        self.marks += [Mark(kind=mark.kind, start=mark.start + shift, end=mark.end + shift) for mark in marks]
        self.blocks.append(block)
        self._pieces.append(piece)
        if label[:1].isdigit():
            self.last_clause = label
        elif label[:1].isupper():
            self.last_capital = label
        return block

    def add_row(self, cells: list[str], kind: BlockKind = BlockKind.TABLE_ROW) -> list[Range]:
        """Append a table row, and return where each cell stands."""
        start = self.add(kind, CELL_BREAK.join(cells)).start
        places = []
        for cell in cells:
            places.append(Range(start=start, end=start + len(cell)))
            start += len(cell) + len(CELL_BREAK)
        return places

    def as_words(self) -> Words:
        """All of it on one line, as a table cell holds it."""
        starts = [block.start for block in self.blocks]
        marks = []
        for mark in self.marks:
            shift = (bisect_right(starts, mark.start) - 1) * (len(BLOCK_BREAK) - 1)
            marks.append(Mark(kind=mark.kind, start=mark.start - shift, end=mark.end - shift))
        return Words(" ".join(self._pieces), tuple(marks))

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
