"""The live text of a paragraph: tracked insertions are in; what is deleted, struck out or hidden is out."""

from collections import Counter
from collections.abc import Iterator

from workbench.documents import MarkKind
from workbench.reading.word.colours import is_camouflaged
from workbench.reading.word.styles import Element, Styles, W, is_on, value, whole
from workbench.reading.words import Run, raised

INSERTED, DELETED, STRUCK, HIDDEN = "inserted", "deleted", "struck", "hidden"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

# Word gives sizes in half points. Type of one point is a speck.
LARGEST_SPECK = 2

_REMOVED = (f"{W}del", f"{W}moveFrom")
_ADDED = (f"{W}ins", f"{W}moveTo")
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": " ", f"{W}cr": " ", f"{W}noBreakHyphen": "-"}
_NOTE_CALLS = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
# The symbols that change a statement's meaning, in the fonts that have their own codes for them.
_SYMBOLS = {
    "Symbol": {0x3C: "<", 0x3E: ">", 0xA3: "≤", 0xB3: "≥", 0xB9: "≠", 0xB1: "±", 0xB4: "×", 0x2D: "−", 0x25: "%"},
    "Wingdings": {0xA8: "☐", 0x6F: "☐", 0xFE: "☑", 0xFD: "☒", 0x78: "☒", 0xFC: "✓", 0xFB: "✗"},
}


class Runs:
    def __init__(self, styles: Styles) -> None:
        self.seen: Counter[str] = Counter()
        """How often text was inserted, deleted, struck out or hidden."""
        self.notes: dict[tuple[str, str | None], str] = {}
        """The label of each note that live text calls, by its kind and id, in the order of the calls."""
        self.text_boxes: list[Element] = []
        self._styles = styles
        self._called: Counter[str] = Counter()
        self._fields: list[bool] = []
        """For each open field, whether its code is still being read. Only its result is text."""

    def of(self, element: Element, style: str | None, mark: MarkKind | None = None) -> Iterator[Run]:
        for child in element:
            if child.tag == f"{W}r":
                yield from self._run(child, style, mark)
            elif child.tag in _REMOVED:
                self.seen[DELETED] += 1
                if any((words.text or "").strip() for words in child.iter(f"{W}delText", f"{W}t")):
                    yield Run("", MarkKind.PENDING_INSERTION)  # Words replaced by nothing: the mark is empty.
            elif child.tag in _ADDED:
                self.seen[INSERTED] += 1
                yield from self.of(child, style, MarkKind.PENDING_INSERTION)
            elif str(child.tag).endswith("}t"):  # In an equation.
                yield Run(f"{child.text or ''} ", mark)
            elif child.tag not in (f"{W}pPr", f"{W}sdtPr", FALLBACK):
                yield from self.of(child, style, mark)

    def fate(self, properties: Element | None, style: str | None) -> str | None:
        """Why text with these properties is not live, if it is not."""
        for name, fate in (("vanish", HIDDEN), ("strike", STRUCK), ("dstrike", STRUCK)):
            if is_on(self._styles.of_run(properties, style, name)):
                return fate
        return None

    def _is_illegible(self, properties: Element | None, style: str | None) -> bool:
        size = whole(self._styles.of_run(properties, style, "sz"), LARGEST_SPECK + 1)
        return size <= LARGEST_SPECK or is_camouflaged(properties, style, self._styles)

    def _run(self, run: Element, style: str | None, mark: MarkKind | None) -> Iterator[Run]:
        properties = run.find(f"{W}rPr")
        fate = self.fate(properties, style)
        if not fate and self._is_illegible(properties, style):
            # People pad a line with white or tiny spaces, which still part its words.
            yield Run(" " * any(map(str.isspace, run.findtext(f"{W}t") or "")))
            fate = HIDDEN
        for child in run:
            if child.tag == f"{W}fldChar":
                yield from self._field(child, live=not fate)
            elif child is properties or any(self._fields):
                continue
            elif fate:
                self.seen[fate] += bool(child.tag == f"{W}t" and (child.text or "").strip())
            elif child.tag == f"{W}t":
                is_raised = self._styles.of_run(properties, style, "vertAlign") == "superscript"
                yield Run(raised(child.text or "") if is_raised else child.text or "", mark)
            elif child.tag in _CHARACTERS:
                yield Run(_CHARACTERS[child.tag], mark)
            elif child.tag in _NOTE_CALLS:
                yield Run(self._call(_NOTE_CALLS[child.tag], child.get(f"{W}id")), MarkKind.NOTE_CALL)
            elif child.tag == f"{W}sym":
                yield Run(_symbol(child), mark)
            else:
                self.text_boxes += _text_boxes(child)

    def _field(self, character: Element, *, live: bool) -> Iterator[Run]:
        step = character.get(f"{W}fldCharType")
        if step == "begin":
            box = character.find(f"{W}ffData/{W}checkBox")
            if box is not None and live:
                checked = value(box, "checked")
                yield Run("☒" if is_on(value(box, "default") if checked is None else checked) else "☐")
            self._fields.append(True)
        elif self._fields:
            self._fields[-1:] = [False] if step == "separate" else []

    def end_paragraph(self) -> None:
        """A field whose end was lost must not swallow the rest of the document."""
        self._fields = [False] * len(self._fields)

    def _call(self, kind: str, note_id: str | None) -> str:
        self._called[kind] += 1
        return self.notes.setdefault((kind, note_id), f"[{'E' * (kind == 'endnote')}{self._called[kind]}]")


def _symbol(symbol: Element) -> str:
    codes = {f"{code:02X}": shown for code, shown in _SYMBOLS.get(symbol.get(f"{W}font", ""), {}).items()}
    return codes.get(symbol.get(f"{W}char", "")[-2:].upper(), "\N{REPLACEMENT CHARACTER}")


def _text_boxes(element: Element) -> Iterator[Element]:
    """A drawing is saved twice, the second time for older programs."""
    if element.tag == f"{W}txbxContent":
        yield element
    elif element.tag != FALLBACK:
        for child in element:
            yield from _text_boxes(child)
