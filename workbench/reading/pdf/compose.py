"""From pages of lines to content: the body in reading order, then the footnotes, then the running lines."""

import re
from collections.abc import Sequence
from itertools import groupby

from workbench.documents import BlockKind, Content, Mark, MarkKind, PageRange
from workbench.reading.draft import CELL_BREAK, Draft
from workbench.reading.labels import split_label
from workbench.reading.lines import finish, is_initial
from workbench.reading.pdf import word_boxes
from workbench.reading.pdf.contents import contents_entries
from workbench.reading.pdf.grids import Grid
from workbench.reading.pdf.headings import heading_levels
from workbench.reading.pdf.lines import Line, Page
from workbench.reading.pdf.margins import NOTE_LABEL, body_size, take_footnotes, take_furniture
from workbench.reading.pdf.order import in_reading_order
from workbench.reading.pdf.paragraphs import Flow
from workbench.reading.pdf.shapes import mark_loose_pictures
from workbench.reading.pdf.spelling import Speller
from workbench.reading.pdf.table_regions import with_tables
from workbench.reading.tables import Entry, add_table
from workbench.reading.words import Words

# In points: labels this close to each other are equally indented.
INDENT_STEP = 9
TYPED_RULE = re.compile(r"[-=_][-=_ ]{4,}")


def compose(pages: Sequence[Page], *, title: str = "") -> Content:
    size = body_size(pages)
    furniture = take_furniture(pages)
    furniture += mark_loose_pictures(pages)
    for page in pages:
        page.lines = in_reading_order([line for line in page.lines if not TYPED_RULE.fullmatch(line.text)])
    notes = [live for note in take_footnotes(pages, size) if (live := [line for line in note if line.text])]
    lines = [line for page in pages for line in page.lines]
    contents = contents_entries(pages)
    ocr_pages = frozenset(page.number for page in pages if page.by_ocr)
    labels = [(note[0].page_no, label[1] or label[2]) for note in notes if (label := NOTE_LABEL.match(note[0].text))]
    sheet = _Sheet(Speller([*lines, *(line for note in notes for line in note)], labels))

    parts = _parts(with_tables(pages, contents), contents, ocr_pages)
    levels = iter(heading_levels([part for part in parts if isinstance(part, list)], size))
    for part in parts:
        if isinstance(part, Grid):
            sheet.add_table(part)
            furniture += part.repeated_headers
        elif part[-1] in contents:
            next(levels)
            sheet.add(BlockKind.FURNITURE, part)
        else:
            sheet.add_paragraph(part, next(levels))
    for note in notes:
        sheet.add_footnote(note)
    for page in pages:
        furniture += page.watermarks
        for line in page.comments:
            sheet.add_comment(line)
    for line in sorted(furniture, key=lambda line: line.page_no):
        sheet.add(BlockKind.FURNITURE, [line])
    return sheet.content(title, len(pages), ocr_pages)


def _parts(body: list[Line | Grid], contents: set[Line], ocr_pages: frozenset[int]) -> list[list[Line] | Grid]:
    """The paragraphs and the tables, in order."""
    flow = Flow([line for line in body if isinstance(line, Line)], ocr_pages)
    parts: list[list[Line] | Grid] = []
    lines: list[Line] = []
    for part in body:
        if isinstance(part, Line):
            lines.append(part)
        else:
            parts += [*flow.paragraphs(lines, contents), part]
            lines = []
    return [*parts, *flow.paragraphs(lines, contents)]


class _Sheet:
    """A draft that remembers which printed line each stretch of its text came from."""

    def __init__(self, speller: Speller) -> None:
        self._speller = speller
        self._draft = Draft()
        self._heading = ""
        """The words of the latest block if it is a heading, which then names a table."""
        self._pieces: list[tuple[int, Line]] = []

    def add(self, kind: BlockKind, lines: Sequence[Line], *, label: str = "", depth: int = 0) -> None:
        """The label is one only if the lines, once spelled, open with it."""
        text, marks, pieces = self._speller.spell(lines)
        self._heading = text if kind is BlockKind.HEADING else ""
        label = label if f"{text} ".startswith(f"{label} ") else ""
        cut = len(label) + 1 if label else 0
        start = self._draft.add(kind, text[cut:], label=label, depth=depth).start
        self._draft.marks += [Mark(kind=mark.kind, start=start + mark.start, end=start + mark.end) for mark in marks]
        self._pieces += [(start + offset, line) for offset, line in pieces]

    def add_paragraph(self, lines: Sequence[Line], level: int) -> None:
        first = lines[0]
        label = "" if first.opens_raised else split_label(first.text, after=self._draft.last_clause)[0]
        if not label and first.gaps[:1] in ((1,), (2,)) and first.text[: first.gaps[0]].isdecimal():
            label = split_label(first.text.replace(" ", "\t", 1))[0]
        if is_initial(label, self._draft):
            label = ""
        if level:
            self.add(BlockKind.HEADING, lines, label=label, depth=level)
        else:
            self.add(BlockKind.PARAGRAPH, lines, label=label, depth=round(first.left / INDENT_STEP) if label else 0)

    def add_table(self, grid: Grid) -> None:
        draft = self._draft
        rows = [[self._speller.spell(cell) for cell in row] for row in [*grid.header, *grid.rows]]
        first = len(draft.blocks)
        entries = [[Entry(cell.text, tuple(cell.marks)) for cell in row] for row in rows]
        add_table(draft, entries, name=self._heading, header_rows=len(grid.header))
        self._heading = ""
        if grid.names and not grid.header:
            names = tuple(self._speller.spell(cell).text for cell in grid.names)
            draft.tables[-1] = draft.tables[-1].model_copy(update={"columns": names})
        for block, row in zip(draft.blocks[first:], rows, strict=True):
            start = block.start
            for cell in row:
                self._pieces += [(start + offset, line) for offset, line in cell.pieces]
                start += len(cell.text) + len(CELL_BREAK)

    def add_footnote(self, lines: Sequence[Line]) -> None:
        first = lines[0]
        raised = first.raised[0][1] if first.raised and first.raised[0][0] == 0 else 0
        match = NOTE_LABEL.match(first.text[:raised] or first.text)
        if not match:
            self.add(BlockKind.FOOTNOTE, lines)
            return
        # The label is a line of its own, since the page may have no space between it and the first word.
        label = first.cut(0, len(match[0].rstrip()))
        label.raised = ()
        rest = len(first.text) - len(first.text[match.end() :].lstrip())
        words = [first.cut(rest, len(first.text))] if rest < len(first.text) else []
        self.add(BlockKind.FOOTNOTE, [label, *words, *lines[1:]], label=label.text)

    def add_comment(self, line: Line) -> None:
        block = self._draft.add_comment(Words(line.text))
        self._pieces.append((block.words_start, line))

    def content(self, title: str, page_count: int, ocr_pages: frozenset[int]) -> Content:
        length = self._draft.blocks[-1].end if self._draft.blocks else 0
        turns = [(next(run)[0], page_no) for page_no, run in groupby(self._pieces, lambda piece: piece[1].page_no)]
        ends = [*(start for start, _ in turns), length][1:]
        pages = [
            PageRange(page_no=page_no, start=start, end=end) for (start, page_no), end in zip(turns, ends, strict=True)
        ]
        self._draft.marks += [
            Mark(kind=MarkKind.OCR, start=p.start, end=p.end) for p in pages if p.page_no in ocr_pages
        ]
        placed = {"pages": tuple(pages), "page_count": page_count, "boxes": word_boxes.pack(self._pieces)}
        return finish(self._draft, title=title).model_copy(update=placed)
