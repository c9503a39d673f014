"""The report as a PDF, set in Roboto, which has the Latin, Greek and Cyrillic letters of every EU language."""

import threading
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from itertools import zip_longest
from typing import Any
from xml.sax.saxutils import escape

from font_roboto import font_files
from reportlab import platypus
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from workbench.review.pack import blocks
from workbench.review.pack.blocks import (
    Block,
    Heading,
    PageBreak,
    Paper,
    Run,
    Style,
    Table,
    Text,
    code_of,
    faint,
    strong,
    text,
)
from workbench.review.pack.cards import shortened
from workbench.text.counting import counted

REGULAR, BOLD = "Roboto", "RobotoBold"
MARGIN, FRAME_PADDING = 18 * mm, 6
WIDTH = A4[0] - 2 * MARGIN
LONGEST_RUNNING_TITLE = 60
# ReportLab lays out all the rest of a table again at each page break, so a long one is drawn as several.
ROWS_AT_ONCE = 200
LARGEST_GAP = 90 * mm
# A heading needs this much room, or it moves to the next page. A check's heading must stay with its first card.
ROOM = {1: 55 * mm, 2: LARGEST_GAP + 30 * mm}

_CARD = "card"
_BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=9.5, leading=13.5, textColor=blocks.INK, spaceAfter=7)
_CELL = ParagraphStyle("cell", _BODY, fontSize=8.5, leading=11.8, spaceAfter=0)
_TITLE = ParagraphStyle("title", _BODY, fontName=BOLD, fontSize=24, leading=29, spaceAfter=4)
_HEADINGS = {
    1: ParagraphStyle("part", _TITLE, fontSize=14, leading=18, textColor=blocks.ACCENT, spaceBefore=16, spaceAfter=6),
    2: ParagraphStyle("check", _TITLE, fontSize=11, leading=15, spaceBefore=12, spaceAfter=3),
}
_MARKUP = {
    Style.PLAIN: "{}",
    Style.STRONG: f'<font name="{BOLD}">{{}}</font>',
    Style.FAINT: f'<font color="{blocks.FAINT}">{{}}</font>',
    Style.MARKED: f'<font backColor="{blocks.MARKED}">{{}}</font>',
    Style.REMOVED: f'<font color="{blocks.STRUCK}"><strike>{{}}</strike></font>',
    Style.ADDED: f'<font color="{blocks.INSERTED}"><u>{{}}</u></font>',
}
_ARROWS = str.maketrans({"→": "->", "←": "<-"})
_one_at_a_time = threading.Lock()  # A font is shared, and is read from its file while a document is saved.


@cache
def _drawable() -> frozenset[str]:
    fonts = [TTFont(name, font_files[name]) for name in (REGULAR, BOLD)]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return frozenset(map(chr, set.intersection(*(set(font.face.charToGlyph) for font in fonts)))) | set("\n\r\t")


def as_pdf(paper: Paper) -> bytes:
    with _one_at_a_time:
        return _Typesetter(paper).pdf()


class _Typesetter:
    def __init__(self, paper: Paper) -> None:
        self._paper, self._drawable = paper, _drawable()
        self._coded: set[str] = set()

    def pdf(self) -> bytes:
        paper, file = self._paper, BytesIO()
        head = [
            self._paragraph(text(strong(paper.kind.upper())), ParagraphStyle("kind", _BODY, textColor=blocks.ACCENT)),
            self._paragraph(text(paper.title), _TITLE),
            self._paragraph(text(faint(paper.subtitle)), _BODY),
            platypus.HRFlowable(width="100%", thickness=1.5, color=blocks.ACCENT, spaceAfter=10),
        ]
        end = paper.blocks.index(PageBreak())
        first, rest = paper.blocks[:end], paper.blocks[end + 1 :]
        # A frame that shrinks cannot hold the conditional page breaks of headings.
        page = [f for block in first for f in self._flowables(block, None) if not isinstance(f, platypus.CondPageBreak)]
        story = [flowable for pair in zip_longest(rest, rest[1:]) for flowable in self._flowables(*pair)]
        if self._coded:
            notice = (
                f"This PDF’s font lacks {counted(len(self._coded), 'character')} of the text. Each stands as its "
                f"Unicode number, such as {code_of(min(self._coded))}. The file report.html shows them as written."
            )
            page.append(self._paragraph(text(faint(notice)), ParagraphStyle("notice", _CELL, spaceBefore=16)))
        margins = dict.fromkeys(("leftMargin", "rightMargin"), MARGIN - FRAME_PADDING)
        document = _Outlined(
            file,
            pagesize=A4,
            topMargin=MARGIN,
            bottomMargin=MARGIN,
            title=f"{paper.kind}: {paper.title} ({paper.standing})",
            author="",
            subject="",
            creator="Claim Workbench",
            lang="en",
            initialFontName=REGULAR,
            **margins,
        )
        one_page = platypus.KeepInFrame(0, 0, [*head, *page], mode="shrink")
        document.build(
            [one_page, *([platypus.PageBreak(), *story] if story else [])],
            onFirstPage=self._frame,
            onLaterPages=self._frame,
            canvasmaker=_PageCountCanvas,
        )
        return file.getvalue()

    def _plain(self, run: Run) -> str:
        shown = run.shown.translate(_ARROWS)
        missing = set(shown) - self._drawable
        self._coded |= missing
        return shown.translate({ord(character): code_of(character) for character in missing})

    def _paragraph(self, given: Text, style: ParagraphStyle) -> Any:
        runs = (_MARKUP[run.style].format(escape(self._plain(run)).replace("\n", "<br/>")) for run in given.runs)
        return platypus.Paragraph("".join(runs), style)

    def _flowables(self, block: Block, following: Block | None) -> Iterator[Any]:
        match block:
            case Heading():
                heading = self._paragraph(text(block.words), _HEADINGS[block.level])
                heading.outline = block
                room = ROOM[following.level] + 15 * mm if isinstance(following, Heading) else ROOM[block.level]
                yield from (platypus.CondPageBreak(room), heading)
            case Text(tone=None):
                yield self._paragraph(block, _BODY)
            case Text():
                box = [("BACKGROUND", (0, 0), (-1, -1), f"#{block.tone}"), *_padding(8, 6)]
                yield platypus.Table(
                    [[self._paragraph(block, _BODY)]], [WIDTH], style=box, hAlign="LEFT", splitInRow=1, spaceAfter=8
                )
            case Table():
                for first in range(0, len(block.rows), ROWS_AT_ONCE):
                    yield self._table(block, first)

    def _table(self, table: Table, first: int) -> Any:
        rows = [row for row in (table.head, *table.rows[first : first + ROWS_AT_ONCE]) if row]
        style = [
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("FONTNAME", (0, 0), (-1, -1), REGULAR),
            *([("BACKGROUND", (0, 0), (-1, 0), blocks.SHADE)] if table.head else []),
            ("LINEBELOW", (0, 0), (-1, -1), 0.4, blocks.RULE),
            *([("BOX", (0, 0), (-1, -1), 0.6, blocks.RULE)] if table.card else []),
            *_padding(5, 3),
        ]
        for y, row in enumerate(rows):
            style += [("BACKGROUND", (x, y), (x, y), f"#{cell.tone}") for x, cell in enumerate(row) if cell.tone]
        return _Table(
            [[self._paragraph(cell, _CELL) for cell in row] for row in rows],
            [WIDTH * share / 100 for share in table.widths],
            hAlign="LEFT",  # On a page that is shrunk to fit, a table is narrower than the text.
            style=style,
            repeatRows=int(bool(table.head)),
            spaceBefore=3,
            spaceAfter=9,
            ident=_CARD if table.card else None,
        )

    def _frame(self, canvas: Canvas, document: Any) -> None:
        baseline = MARGIN - 7 * mm
        canvas.saveState()
        canvas.setFillColor(blocks.FAINT)
        canvas.setFont(REGULAR, 8)
        title = shortened(self._plain(Run(self._paper.title)), LONGEST_RUNNING_TITLE)
        canvas.drawString(MARGIN, baseline, f"{self._paper.kind}: {title}")
        canvas.drawRightString(MARGIN + WIDTH - _PageCountCanvas.ROOM, baseline, f"Page {document.page} of ")
        canvas.doForm(_PageCountCanvas.FORM)
        canvas.setFont(BOLD, 9)
        canvas.setFillColor(blocks.STRUCK if self._paper.standing.isupper() else blocks.FAINT)
        canvas.drawRightString(MARGIN + WIDTH, A4[1] - MARGIN + 4 * mm, self._paper.standing)
        canvas.restoreState()


def _padding(across: int, down: int) -> list[tuple[Any, ...]]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down + 1}
    return [(f"{side}PADDING", (0, 0), (-1, -1), points) for side, points in sides.items()]


class _Table(platypus.Table):  # type: ignore[misc]
    """A card moves to the next page rather than break, and a row does too, unless that would leave a large gap."""

    def split(self, availWidth: float, availHeight: float) -> Any:
        roomy = availHeight > LARGEST_GAP
        if self.ident == _CARD and not roomy:
            return []
        self.splitInRow = int(roomy)
        return super().split(availWidth, availHeight)


class _Outlined(platypus.SimpleDocTemplate):  # type: ignore[misc]
    def afterFlowable(self, flowable: Any) -> None:
        if heading := getattr(flowable, "outline", None):
            key = str(id(flowable))
            self.canv.bookmarkPage(key)
            self.canv.addOutlineEntry(heading.words.shown, key, heading.level - 1)


class _PageCountCanvas(Canvas):  # type: ignore[misc]
    """Each page refers to one drawing of the number of pages, which is made last."""

    FORM, ROOM = "pages", 14

    def save(self) -> None:
        self.beginForm(self.FORM)
        self.setFont(REGULAR, 8)
        self.setFillColor(blocks.FAINT)
        self.drawString(MARGIN + WIDTH - self.ROOM, MARGIN - 7 * mm, str(self.getPageNumber() - 1))
        self.endForm()
        super().save()
