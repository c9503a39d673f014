"""A Word document's paragraphs, tables and notes, as they would stand with every tracked change accepted."""

import posixpath
import re
from collections.abc import Iterator

from workbench.documents import BlockKind, Content, Mark, MarkKind
from workbench.errors import UnreadableFileError
from workbench.reading.attachments import Attach, Attachment
from workbench.reading.contrast import MAY_NOT_SHOW
from workbench.reading.draft import Draft
from workbench.reading.drawings import FALLBACK, shape_paragraphs
from workbench.reading.gaps import Gap
from workbench.reading.labels import split_label
from workbench.reading.lines import finish
from workbench.reading.office import DAMAGED, Package, open_package
from workbench.reading.openers import LONGEST_TITLE
from workbench.reading.symbols import BOXES
from workbench.reading.tables import MOST_CELLS, WIDEST_SPAN, Entry, Merge, add_table, check_cells, has_header
from workbench.reading.word.numbering import LEVELS, Numbering
from workbench.reading.word.overlays import overlays
from workbench.reading.word.runs import CAMOUFLAGED, DELETED, HIDDEN, INSERTED, STRUCK, Runs, is_unknown
from workbench.reading.word.styles import Element, Styles, W, is_on, value, whole
from workbench.reading.words import Run, Words, join_runs, tidy
from workbench.settings.reading import ReadingSettings

# A cell with more paragraphs than this frames a part of the document; it is no value in a table.
MOST_PARAGRAPHS_IN_CELL = 20

_HEADING_STYLE = re.compile(r"heading ([1-9])")
_CONTENTS_STYLE = re.compile(r"toc |table of figures")
_NAMED_LABEL = re.compile(r"[^\W\d]{4,} \S+")
_WARNINGS = {
    INSERTED: "It has tracked insertions that nobody has accepted. They were read, and are marked as pending.",
    DELETED: "It has tracked deletions. The deleted text was left out, and cannot be quoted.",
    STRUCK: "Struck-out text was left out, and cannot be quoted.",
    HIDDEN: "Hidden text was left out, and cannot be quoted.",
    CAMOUFLAGED: MAY_NOT_SHOW,
}


def read_word(data: bytes, limits: ReadingSettings, attach: Attach) -> Content:
    with open_package(data, limits) as package:
        main = next(iter(package.related("", "officeDocument")), None)
        body = package.xml(main).find(f"{W}body") if main else None
        if main is None or body is None:
            raise UnreadableFileError(DAMAGED)

        def parts(relation: str) -> list[Element]:
            return [package.xml(name) for name in package.related(main, relation)]

        styles = Styles(parts("styles"))
        story = _Story(styles, Numbering(parts("numbering"), styles), Runs(styles, overlays(body)))
        story.add(body)
        _add_linked(story, package, main, attach)
        story.add_notes([*parts("footnotes"), *parts("endnotes")])
        story.add_comments(parts("comments"))
        story.runs.in_margin = True
        for words in dict.fromkeys(story.words_of(part).text for part in [*parts("header"), *parts("footer")]):
            if words:
                story.draft.add(BlockKind.FURNITURE, words)
        story.draft.warnings += _warnings(story)
        # Word's language setting is the author's keyboard as often as the text's language, so it is not used.
        return finish(story.draft, title=tidy(package.core_property("title")))


def _add_linked(story: "_Story", package: Package, main: str, attach: Attach) -> None:
    """A diagram's words, without the arrows that join them, and the files that are embedded."""
    targets = package.targets(main)
    mentions = ((key, link.get(key)) for link in story.runs.links for key in map(str, link.keys()))
    for name in dict.fromkeys(targets[id_] for key, id_ in mentions if key.endswith(("}dm", "}id")) and id_ in targets):
        if name in package.related(main, "diagramData"):
            story.draft.add(BlockKind.FOOTNOTE, f"Words in a diagram: {'; '.join(shape_paragraphs(package.xml(name)))}")
        elif not name.endswith(".bin"):
            attach(Attachment(posixpath.basename(name), package.archive.read(name)))


def _warnings(story: "_Story") -> Iterator[str]:
    yield from (warning for fate, warning in _WARNINGS.items() if story.runs.seen[fate])
    if story.numbering.unknown_formats:
        yield "Some automatic numbers are spelled out or in another script. They were read as plain figures."
    for words in dict.fromkeys(story.runs.watermarks):
        yield f"Its pages carry the watermark “{tidy(words)}”."


def _within(element: Element, *names: str) -> Iterator[Element]:
    """The nearest descendants with these names, through content controls and tracked insertions."""
    tags = [W + name for name in names]
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in (f"{W}del", f"{W}moveFrom", FALLBACK):
            yield from _within(child, *names)


def _blocks(container: Element) -> Iterator[Element]:
    """Paragraphs, tables, files that Word merges in when it opens the document, and whatever else may show."""
    for child in container:
        if child.tag in (f"{W}p", f"{W}tbl", f"{W}altChunk") or is_unknown(child):
            yield child
        elif child.tag not in (f"{W}del", f"{W}moveFrom", FALLBACK) and not str(child.tag).endswith("Pr"):
            yield from _blocks(child)


class _Story:
    """One flow of paragraphs and tables: the body, a cell or a note."""

    def __init__(self, styles: Styles, numbering: Numbering, runs: Runs) -> None:
        self.draft = Draft()
        self.styles, self.numbering, self.runs = styles, numbering, runs
        self._heading = ""
        self._label = ""
        """One that stood in a cell of its own, and waits for the words beside it."""

    def words_of(self, container: Element) -> Words:
        inner = _Story(self.styles, self.numbering, self.runs)
        inner.add(container)
        return inner.draft.as_words()

    def add(self, container: Element) -> None:
        runs: list[Run] = []
        opening = None
        elements = list(_blocks(container))
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if element.tag == f"{W}tbl":
                self._add_table(element)
                continue
            if element.tag != f"{W}p":
                self.draft.add(BlockKind.PARAGRAPH, Gap.UNKNOWN.mark)
                self.runs.links.append(element)
                continue
            style = value(element, "pPr/pStyle")
            runs += self.runs.of(element, style)
            self.runs.end_paragraph()
            # Where the mark that ends a paragraph is deleted or hidden, it runs on into the next.
            removed = any(value(element, f"pPr/rPr/{name}") is not None for name in ("del", "moveFrom"))
            hidden = self.runs.fate(element.find(f"{W}pPr/{W}rPr"), style) == HIDDEN
            if (removed or hidden) and not any(run.text for run in runs):
                runs = []  # A paragraph that goes whole changes nothing in the next.
            if opening is None and (runs or not (removed or hidden)):
                opening = element
            if opening is not None and not ((removed or hidden) and following is not None and following.tag == f"{W}p"):
                self._add_paragraph(opening, runs)
                runs, opening = [], None
                floating, self.runs.floating = self.runs.floating, []
                for part in floating:
                    if isinstance(part, str):
                        self.draft.add(BlockKind.PARAGRAPH, tidy(part))
                    else:
                        self.add(part)

    def _add_paragraph(self, paragraph: Element, runs: list[Run]) -> None:
        words = join_runs(runs)
        if not words.text and paragraph.find(f"{W}pPr/{W}sectPr") is not None:
            return  # Word shows a section break here, and no number.
        label, depth = self.numbering.count(paragraph)
        if not words.text:
            return
        if label in BOXES:
            label, runs = "", [Run(f"{label} "), *runs]
            words = join_runs(runs)
        if self._label:
            label, self._label = label or self._label, ""
        if not label:
            label = split_label("".join(run.text for run in runs), after=self.draft.last_clause)[0]
            label = label if f"{words.text} ".startswith(f"{label} ") else ""
            words, depth = words.last(max(0, len(words.text) - len(label) - 1)) if label else words, 0
        style = (self.styles.inherited(value(paragraph, "pPr/pStyle"), "name") or "").lower()
        level = self._heading_level(paragraph, style) or (depth if _NAMED_LABEL.fullmatch(label) else 0)
        if _CONTENTS_STYLE.match(style):
            kind, depth = BlockKind.FURNITURE, 0
        elif level and _is_title(words.text):
            label, words = (label, words) if label else words.split_heading()
            kind, depth, self._heading = BlockKind.HEADING, level, words.text
        else:
            kind, depth = BlockKind.PARAGRAPH, depth if label else 0
        # After the paragraph, since in the middle of a sentence or a figure it would be in a reader's way.
        calls, self.runs.comment_calls = self.runs.comment_calls, []
        text, marks = words.text, list(words.marks)
        for call in calls:
            marks.append(Mark(kind=MarkKind.NOTE_CALL, start=len(text) + 1, end=len(text) + 1 + len(call)))
            text += f" {call}"
        self.draft.add(kind, text, label=label, depth=depth, marks=marks)

    def _heading_level(self, paragraph: Element, style: str) -> int:
        named = _HEADING_STYLE.fullmatch(style)
        by_name = int(named[1]) - 1 if named else 0 if style == "title" else LEVELS
        outline = whole(self.styles.of_paragraph(paragraph, "outlineLvl"), by_name)
        return outline + 1 if outline < LEVELS else 0

    def _add_table(self, table: Element) -> None:
        rows = [row for row in _within(table, "tr") if value(row, "trPr/del") is None]
        cells = [[cell for cell in _within(row, "tc") if value(cell, "tcPr/cellDel") is None] for row in rows]
        if cells and all(len(row) == 2 and self._is_label(row[0]) for row in cells):
            for number, words in cells:
                self._label = _typed(number) or self.numbering.count(next(_within(number, "p")))[0]
                self.add(words)
            self._label = ""
            return
        is_frame = any(len(cell.findall(f"{W}p")) > MOST_PARAGRAPHS_IN_CELL for row in cells for cell in row)
        if is_frame or len(rows) < 2 or max(map(len, cells)) < 2:
            for cell in (cell for row in cells for cell in row):
                self.add(cell)
            return
        grid: list[list[Entry]] = []
        for row, own in zip(rows, cells, strict=True):
            line = [Entry()] * min(WIDEST_SPAN, whole(value(row, "trPr/gridBefore"), 0))
            for cell in own:
                entry = Entry(*self.words_of(cell))
                if value(cell, "tcPr/vMerge") in ("", "continue") and grid and len(grid[-1]) > len(line):
                    entry = grid[-1][len(line)]._replace(merged=Merge.DOWN)
                span = min(WIDEST_SPAN, whole(value(cell, "tcPr/gridSpan"), 1))
                line += [entry, *[entry._replace(merged=Merge.ACROSS)] * (span - 1)]
            grid.append(line)
            check_cells(len(line) * len(grid), MOST_CELLS)
        declared = next((n for n, row in enumerate(rows) if not is_on(value(row, "trPr/tblHeader"))), 0)
        add_table(self.draft, grid, name=self._heading, header_rows=declared or (None if has_header(grid) else 0))

    def _is_label(self, cell: Element) -> bool:
        """Contracts are often laid out as a table, with each clause's number in a cell of its own."""
        paragraphs = list(_within(cell, "p"))
        if len(paragraphs) != 1:
            return False
        if typed := _typed(cell):
            return split_label(typed) == (typed, "")
        return self.styles.of_paragraph(paragraphs[0], "numPr/numId") not in (None, "0")

    def add_notes(self, parts: list[Element]) -> None:
        """Only those that live text calls: a deleted sentence takes its footnote with it."""
        notes = {(str(note.tag).removeprefix(W), note.get(f"{W}id")): note for part in parts for note in part}
        for key, label in list(self.runs.notes.items()):
            if key in notes and (words := self.words_of(notes[key])).text:
                self.draft.add(BlockKind.FOOTNOTE, words.text, label=label, marks=words.marks)

    def add_comments(self, parts: list[Element]) -> None:
        comments = {comment.get(f"{W}id"): comment for part in parts for comment in part}
        for key, label in list(self.runs.comments.items()):
            if key in comments and (words := self.words_of(comments[key]).text):
                author = tidy(comments[key].get(f"{W}author", ""))
                self.draft.add_comment(Words(f"{author}: {words}" if author else words), label)


def _typed(cell: Element) -> str:
    return tidy("".join(words.text or "" for words in _within(cell, "t")))


def _is_title(words: str) -> bool:
    """Contracts put whole clauses in heading styles, to have them numbered."""
    is_sentence = words.endswith((";", ":", ",", " and", " or")) or (
        words.rstrip("]”").endswith(".") and not _is_title_case(words)
    )
    return len(words) <= LONGEST_TITLE and not is_sentence and not words[0].islower()


def _is_title_case(words: str) -> bool:
    return all(len(word) <= 4 or not word.islower() for word in words.split()) and len(words.split()) <= 12
