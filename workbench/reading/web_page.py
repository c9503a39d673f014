"""HTML to blocks: the words that a browser would show, with the labels that it would put before list items."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from bs4.dammit import EncodingDetector
from lxml import etree

from workbench.documents import BlockKind, Content, Mark, MarkKind
from workbench.errors import UnreadableFileError
from workbench.reading.decoding import decode
from workbench.reading.draft import Draft
from workbench.reading.labels import System, counts, letters, roman, split_label
from workbench.reading.limits import check_elements, count_elements
from workbench.reading.lines import add_text, finish
from workbench.reading.tables import Entry, SpanningCell, add_table, has_header, spread_cells
from workbench.reading.visibility import CAMOUFLAGED, drop_unseen, links_styles
from workbench.reading.words import Run, Words, join_runs, raised, tidy

Element: TypeAlias = etree._Element

UNSTYLED = (
    "Its style sheets are not in the file, and may hide or strike out any of its text, so no quote of it is settled. "
    "Print the page to PDF to add it as it shows."
)

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"}
    | {"fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "p"}
    | {"section", "summary", "tbody", "td", "tfoot", "th", "thead", "tr", *_HEADINGS}
)
# The roles are those of the Digital Publishing module of ARIA.
_KIND_OF_ROLE = {"doc-footnote": BlockKind.FOOTNOTE, "doc-endnote": BlockKind.FOOTNOTE} | dict.fromkeys(
    ("doc-toc", "doc-pageheader", "doc-pagefooter", "navigation"), BlockKind.FURNITURE
)
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([a-z-]+)")
_LIST_TYPES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "none": "none"} | {
    "lower-roman": "i",
    "upper-roman": "I",
}
_LINE_BREAK = Run("\n")
_QUOTATION_MARKS = "‘“„«'\" "


def parse_html(text: str) -> Element:
    """The page's tree. No DTD, entity or address is ever loaded."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = text.encode(errors="replace")
    check_elements(count_elements(markup))
    root = etree.fromstring(markup + b"\n<p></p>", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise UnreadableFileError("It is nested too deeply. Print it to PDF, and add that.")
    return root


def parse_saved_page(data: bytes) -> Element:
    return parse_html(decode(data, EncodingDetector.find_declared_encoding(data, is_html=True)))


def links_in(data: bytes) -> list[str]:
    return list(dict.fromkeys(filter(None, (link.get("href") for link in parse_saved_page(data).iter("a")))))


def joined_pages(pages: Sequence[bytes]) -> bytes:
    """One page with the first one's head and every body. It is in ASCII, which any declared encoding reads alike."""
    first, *others = map(parse_saved_page, pages)
    whole = next(first.iter("body"))
    for body in [body for root in others for body in root.iter("body")]:
        body.tag = "div"
        whole.append(body)
    return etree.tostring(first, method="html", encoding="ascii")


def read_page(root: Element, *, is_mail: bool = False) -> Content:
    """Mail programs load no linked style sheet, and those of EUR-Lex hide none of an old act's words."""
    page = Page(is_mail=is_mail)
    is_unstyled = links_styles(root) and not is_mail and not _is_old_act(root)
    page.draft.warnings += [UNSTYLED] * is_unstyled + drop_unseen(root)
    page.read(root)
    title = tidy(root.findtext("head/title") or "")
    content = finish(page.draft, title=title, language=root.get("lang") or root.get("xml:lang"))
    whole = [Mark(kind=MarkKind.UNSTYLED, start=0, end=len(content.text))] * is_unstyled
    return content.model_copy(update={"marks": (*whole, *content.marks)})


def _is_old_act(root: Element) -> bool:
    return root.find(".//div[@id='TexteOnly']") is not None


class Page:
    """Walks a tree into a draft. Items get their depth from how the page nests them."""

    def __init__(self, *, is_mail: bool = False) -> None:
        self.draft = Draft()
        self._is_mail = is_mail
        self.anchors: dict[str, range] = {}
        """For the first element with each id, the indexes of its blocks."""
        self._runs: list[Run] = []
        self._kind: BlockKind | None = None
        self._level = 0
        self._depth = 0
        self._label = ""
        """A label that waits for its words."""
        self._label_depth = 0
        self._heading = ""

    def read(self, element: Element) -> None:
        self._children(element, None)
        self._flush()
        self._flush_label()

    def _children(self, element: Element, mark: MarkKind | None) -> None:
        if element.text:
            self._runs.append(Run(element.text, _own_mark(element, mark)))
        for child in element:
            self._element(child, mark)
            if child.tail:
                self._runs.append(Run(child.tail, _own_mark(element, mark)))

    def _element(self, element: Element, mark: MarkKind | None) -> None:
        tag = element.tag
        if tag == "head":
            return
        if tag == "br":
            self._runs.append(_LINE_BREAK)
        elif tag in _BLOCKS:
            self._block(element, mark)
        elif tag in ("ol", "ul"):
            self._list(element, mark)
        elif tag == "table":
            self._table(element, mark)
        elif tag == "pre":
            self._flush()
            add_text(self.draft, _all_text(element))
        elif element.get("role") == "doc-noteref":
            self._runs.append(Run(_all_text(element), MarkKind.NOTE_CALL))
        elif tag == "sup":
            self._runs.append(_superscript(element, mark))
        else:
            self._children(element, MarkKind.PENDING_INSERTION if tag == "ins" else mark)

    def _block(self, element: Element, mark: MarkKind | None) -> None:
        self._flush()
        first, outer = len(self.draft.blocks), (self._kind, self._level)
        if element.tag in _HEADINGS and self._kind is None:
            self._kind, self._level = BlockKind.HEADING, _HEADINGS[element.tag]
        role = "navigation" if element.tag == "nav" else element.get("role", "")
        self._kind = _KIND_OF_ROLE.get(role, self._kind)
        quotes_mail = self._is_mail and element.tag == "blockquote"
        self.draft.quote_depth += quotes_mail
        self._children(element, mark)
        self._flush()
        self.draft.quote_depth -= quotes_mail
        if anchor := element.get("id"):
            self.anchors.setdefault(anchor, range(first, len(self.draft.blocks)))
        self._kind, self._level = outer

    def _item(self, label: str, element: Element, mark: MarkKind | None) -> None:
        self._flush()
        self._flush_label()
        self._depth += 1
        self._label, self._label_depth = label, self._depth
        self._block(element, mark)
        if counts(self._label)[0].system is System.BULLET:
            self._label = ""
        self._flush_label()
        self._depth -= 1

    def _list(self, element: Element, mark: MarkKind | None) -> None:
        self._flush()
        style = _LIST_STYLE.search(element.get("style", ""))
        form = _LIST_TYPES.get(style[1], "1") if style else element.get("type", "1")
        number = _whole(element.get("start"), 1)
        self._runs.append(Run(element.text or " ", mark))
        for child in element:
            if child.tag == "li":
                number = _whole(child.get("value"), number)
                self._item(_item_label(form, number) if element.tag == "ol" else "•", child, mark)
                number += 1
            else:
                self._depth += 1
                self._element(child, mark)
                self._depth -= 1
            self._runs.append(Run(child.tail or " ", mark))

    def _table(self, table: Element, mark: MarkKind | None) -> None:
        rows = _rows(table)
        if points := _points(rows):
            for label, cell in points:
                self._item(label, cell, mark)
        elif self._kind is None and _holds_data(table, rows):
            self._flush()
            self._flush_label()
            caption = table.find("caption")
            if caption is not None:
                self._block(caption, mark)
            grid = spread_cells([[_cell(cell, mark) for cell in row] for row in rows])
            in_head = sum(row[0].getparent().getparent().tag == "thead" for row in rows)  # type: ignore[union-attr]
            is_headed = all(cell.tag == "th" for cell in rows[0]) or has_header(grid)
            name = self._heading if caption is None else tidy(_all_text(caption))
            add_table(self.draft, grid, name=name, header_rows=in_head or (None if is_headed else 0))
        else:
            self._block(table, mark)

    def _flush(self) -> None:
        if not self._runs:
            return
        runs, self._runs = self._runs, []
        for line in [runs] if self._kind else _lines(runs):
            if (words := join_runs(line)).text:
                self._add(words)

    def _add(self, words: Words) -> None:
        if self._kind is None and not self._label and _is_label(words.text):
            self._label, self._label_depth = words.text, 0
            return
        label, depth = self._label, self._label_depth
        self._label = ""
        if not label:
            is_heading = self._kind is BlockKind.HEADING
            (label, words), depth = (
                words.split_heading() if is_heading else words.split_label(self.draft.last_clause),
                0,
            )
        if not depth:
            is_point = bool(label) and counts(label)[0].system not in (System.NUMBER, System.DOTTED)
            depth = self._depth + 1 if self._depth or is_point else 0
        kind = self._kind or (BlockKind.ITEM if depth else BlockKind.PARAGRAPH)
        if kind is BlockKind.HEADING:
            self._heading, depth = words.text, self._level
        elif kind is not BlockKind.ITEM:
            depth = 0
        self.draft.add(kind, words.text, label=label, depth=depth, marks=words.marks)

    def _flush_label(self) -> None:
        if self._label:
            self._add(Words(""))


def _own_mark(element: Element, inherited: MarkKind | None) -> MarkKind | None:
    return inherited or (None if element.get(CAMOUFLAGED) is None else MarkKind.CAMOUFLAGED)


def _all_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _superscript(element: Element, mark: MarkKind | None) -> Run:
    text = _all_text(element)
    is_call = any("#" in link.get("href", "") for link in element.iter("a"))
    return Run(raised(text), MarkKind.NOTE_CALL if is_call else mark)


def _lines(runs: list[Run]) -> Iterator[list[Run]]:
    """A `<br>` ends a block, unless the sentence plainly goes on after it."""
    line: list[Run] = []
    broken = False
    for run in runs:
        if broken and (start := run.text.lstrip()):
            broken = False
            if not start[0].islower() or split_label(start)[0]:
                yield line
                line = []
        broken = broken or run is _LINE_BREAK
        line.append(run)
    yield line


def _whole(value: str | None, default: int) -> int:
    return int(value) if value and value.isascii() and value.isdigit() and len(value) <= 4 else default


def _item_label(form: str, number: int) -> str:
    step = {"a": letters, "i": roman}.get(form.lower(), str)(number)
    return "" if form == "none" else f"{step.upper() if form.isupper() else step}."


def _is_label(text: str) -> bool:
    """An amendment's first label carries the quotation mark that opens it."""
    label, words = split_label(text.lstrip(_QUOTATION_MARKS)) if len(text) < 20 else ("", text)
    return bool(label) and not words


def _rows(table: Element) -> list[list[Element]]:
    """The table's own rows, through any sections or forms around them."""
    rows = []
    for child in table:
        if child.tag == "tr":
            rows.append([cell for cell in child if cell.tag in ("td", "th")])
        elif child.tag != "table":
            rows += _rows(child)
    return [row for row in rows if row]


def _points(rows: list[list[Element]]) -> list[tuple[str, Element]]:
    """The labels and cells of a table that only sets labels beside their words; else nothing."""
    points = []
    for *leading, cell in rows:
        label = "" if any(c.find(".//table") is not None for c in leading) else tidy(" ".join(map(_all_text, leading)))
        if not _is_label(label):
            return []
        points.append((label, cell))
    return points


def _holds_data(table: Element, rows: list[list[Element]]) -> bool:
    if len(rows) < 2 or max(map(len, rows)) < 2 or table.get("role") in ("presentation", "none"):
        return False
    if any(cell.tag == "th" for cell in rows[0]):
        return True
    return all(inner.tag == "table" and _points(_rows(inner)) for inner in table.iterdescendants("table", "h1", "h2"))


def _cell(cell: Element, mark: MarkKind | None) -> SpanningCell:
    if len(cell):
        page = Page()
        page._children(cell, mark)
        page._flush()
        page._flush_label()
        words = page.draft.as_words()
    else:
        words = join_runs([Run(cell.text or "", _own_mark(cell, mark))])
    return SpanningCell(Entry(*words), _whole(cell.get("colspan"), 1), _whole(cell.get("rowspan"), 1))
