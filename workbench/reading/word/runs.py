"""The live text of a paragraph: tracked insertions are in; what is deleted, struck out or hidden is out."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from workbench.documents import MarkKind
from workbench.reading.draft import comment_label
from workbench.reading.drawings import FALLBACK
from workbench.reading.gaps import BLACK_BAR, UNKNOWN_CHARACTER, Gap
from workbench.reading.symbols import NO_ANSWER, box, in_font, symbol_font
from workbench.reading.word.colours import is_blacked_out, is_camouflaged, may_be_camouflaged, meets_picture
from workbench.reading.word.overlays import Overlay
from workbench.reading.word.styles import Element, Styles, W, is_on, value, whole
from workbench.reading.words import Run, raised

INSERTED, DELETED, STRUCK, HIDDEN = "inserted", "deleted", "struck", "hidden"
CAMOUFLAGED = "camouflaged"

# Word gives sizes in half points. Type of one point is a speck.
LARGEST_SPECK = 2
# In half points too. Text that is lifted less is only being aligned.
LEAST_RAISE = 4

_REMOVED = (f"{W}del", f"{W}moveFrom")
_ADDED = (f"{W}ins", f"{W}moveTo")
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": " ", f"{W}cr": " ", f"{W}noBreakHyphen": "-"}
_NOTE_CALLS = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_DRAWINGS = ("drawing", "pict", "object", "AlternateContent")
_OFFICE = ("{http://schemas.openxmlformats.org/", "{http://schemas.microsoft.com/", "{urn:schemas-microsoft-com:")
# These fields save no result: Word draws them from their code.
_DRAWN_FIELD = re.compile(r"\s*(?:(?P<equation>EQ)|SYMBOL)\s", re.IGNORECASE)
# Everything else in a run shows something, and leaves a gap if it is not understood.
_SILENT = frozenset(
    W + name
    for name in (
        *("lastRenderedPageBreak", "softHyphen", "instrText", "delInstrText", "delText", "pgNum"),
        *("footnoteRef", "endnoteRef", "annotationRef", "separator", "continuationSeparator"),
    )
)


@dataclass
class _Field:
    in_code: bool = False
    """Only a field's result is text."""
    is_answered: bool = False
    """A box or a drop-down shows its own state, whatever result some program saved with it."""
    awaits_answer: bool = False
    code: str = ""


class Runs:
    def __init__(self, styles: Styles, overlays: Mapping[Element, Overlay]) -> None:
        self.seen: Counter[str] = Counter()
        """How often text was inserted, deleted, struck out, hidden or perhaps camouflaged."""
        self.notes: dict[tuple[str, str | None], str] = {}
        """The label of each note that live text calls, by its kind and id, in the order of the calls."""
        self.comments: dict[str | None, str] = {}
        """The label of each comment, by its id."""
        self.floating: list[Element | str] = []
        """Text boxes, and the words or gaps of drawings, that wait for the end of their paragraph."""
        self.comment_calls: list[str] = []
        self.watermarks: list[str] = []
        self.links: list[Element] = []
        """Mentions of the other parts that hold a diagram's words or an embedded file."""
        self.in_margin = False
        """Whether a header or a footer is being read, where a drawing is a logo."""
        self._styles = styles
        self._overlays = overlays
        self._overlay: Overlay | None = None
        self._called: Counter[str] = Counter()
        self._fields: list[_Field] = []

    def of(self, element: Element, style: str | None, mark: MarkKind | None = None) -> Iterator[Run]:
        if element.tag == f"{W}p":
            is_covered = not self.in_margin and meets_picture(element)
            self._overlay = Overlay.IN_FRONT if is_covered else self._overlays.get(element)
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
            elif _name(child) == "oMath":
                yield Run(_equation(child), mark)
            elif child.tag == f"{W}sdt" and (state := child.find(f"{W}sdtPr/{{*}}checkbox")) is not None:
                yield Run(
                    box(any(is_on(on) for tick in state.iter("{*}checked") for on in map(str, tick.values()))), mark
                )
            elif child.tag == f"{W}sdt" and _is_unfilled(child):
                yield Run(NO_ANSWER, mark)
            elif is_unknown(child):
                yield _gap(Gap.UNKNOWN)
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
        return size <= LARGEST_SPECK or (not self._overlay and is_camouflaged(properties, style, self._styles))

    def _may_not_show(self, run: Element, style: str | None) -> bool:
        has_words = bool((run.findtext(f"{W}t") or "").strip())
        return has_words and (self._overlay is Overlay.IN_FRONT or may_be_camouflaged(run, style, self._styles))

    def _run(self, run: Element, style: str | None, mark: MarkKind | None) -> Iterator[Run]:
        properties = run.find(f"{W}rPr")
        fate = self.fate(properties, style)
        if not fate and is_blacked_out(properties, style, self._styles):
            yield Run(BLACK_BAR if run.findtext(f"{W}t") else "")
            fate = HIDDEN
        elif not fate and self._is_illegible(properties, style):
            # People pad a line with white or tiny spaces, which still part its words.
            yield Run(" " * any(map(str.isspace, run.findtext(f"{W}t") or "")))
            fate = HIDDEN
        elif not fate and self._may_not_show(run, style):
            self.seen[CAMOUFLAGED] += 1
            mark = mark or MarkKind.CAMOUFLAGED
        for child in run:
            if child.tag == f"{W}fldChar":
                yield from self._field(child, live=not fate)
            elif child is properties:
                continue
            elif any(field.in_code for field in self._fields):
                self._fields[-1].code += child.text or ""
            elif fate:
                self.seen[fate] += bool(child.tag == f"{W}t" and (child.text or "").strip())
            elif child.tag == f"{W}t":
                if self._fields and (child.text or "").strip():
                    self._fields[-1].awaits_answer = False
                yield Run(self._shown(child.text or "", properties, style), mark)
            elif child.tag in _CHARACTERS:
                yield Run(_CHARACTERS[child.tag], mark)
            elif child.tag in _NOTE_CALLS:
                yield Run(self._call(_NOTE_CALLS[child.tag], child.get(f"{W}id")), MarkKind.NOTE_CALL)
            elif child.tag == f"{W}sym":
                yield Run(_symbol(child), mark)
            elif child.tag == f"{W}ruby":  # Words with their pronunciation above them.
                for base in child.iterfind(f"{W}rubyBase"):
                    yield from self.of(base, style, mark)
            elif child.tag == f"{W}commentReference":
                label = self.comments.setdefault(child.get(f"{W}id"), comment_label(len(self.comments) + 1))
                self.comment_calls.append(label)
            elif _name(child) in _DRAWINGS:
                yield from self._drawing(child, mark)
            elif child.tag not in _SILENT:
                yield _gap(Gap.UNKNOWN)

    def _shown(self, text: str, properties: Element | None, style: str | None) -> str:
        text = in_font(text, self._styles.font(properties, style))
        is_raised = self._styles.of_run(properties, style, "vertAlign") == "superscript"
        is_lifted = whole(self._styles.of_run(properties, style, "position"), 0) >= LEAST_RAISE
        return raised(text) if is_raised or is_lifted else text

    def _drawing(self, drawing: Element, mark: MarkKind | None) -> Iterator[Run]:
        """One that stands in the line leaves its gap there. One that floats comes after the paragraph."""
        parts = list(_shown_parts(drawing))
        boxes = [part for part in parts if part.tag == f"{W}txbxContent"]
        lettering = [words for part in parts if _name(part) == "textpath" and (words := part.get("string"))]
        self.floating += [*boxes, *lettering]
        self.watermarks += lettering if self.in_margin else []
        self.links += [part for part in parts if _name(part) in ("relIds", "OLEObject")]
        names = {_name(part) for part in parts}
        gap = _kind_of_drawing(parts, names)
        if gap is Gap.UNKNOWN and (emoji := drawing.findtext(f"{FALLBACK}/{W}t")):
            yield Run(emoji, mark)
        elif gap is None or (self.in_margin and gap in (Gap.PICTURE, Gap.DIAGRAM)):
            return
        elif "anchor" in names or any("position:absolute" in part.get("style", "") for part in parts):
            self.floating.append(gap.mark)
        else:
            yield _gap(gap)

    def _field(self, character: Element, *, live: bool) -> Iterator[Run]:
        step = character.get(f"{W}fldCharType")
        if step == "begin":
            answer = _answer(character.find(f"{W}ffData"))
            if answer and live:
                yield Run(answer)
            is_blank = character.find(f"{W}ffData/{W}textInput") is not None
            self._fields.append(_Field(in_code=True, is_answered=bool(answer), awaits_answer=is_blank))
        elif step == "separate" and self._fields:
            self._fields[-1].in_code = self._fields[-1].is_answered
        elif self._fields:
            field = self._fields.pop()
            if live and field.awaits_answer:
                yield Run(f" {NO_ANSWER} ")
            elif live and field.in_code and (drawn := _DRAWN_FIELD.match(field.code)):
                yield _gap(Gap.EQUATION if drawn["equation"] else Gap.CHARACTER)

    def end_paragraph(self) -> None:
        """A field whose end was lost must not swallow the rest of the document."""
        self._fields = [_Field() for _ in self._fields]

    def _call(self, kind: str, note_id: str | None) -> str:
        self._called[kind] += 1
        return self.notes.setdefault((kind, note_id), f"[{'E' * (kind == 'endnote')}{self._called[kind]}]")


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def is_unknown(element: Element) -> bool:
    """One that may show something, and that this reader has no way to read."""
    is_foreign = not str(element.tag).startswith(_OFFICE) and not len(element) and isinstance(element.tag, str)
    has_words = bool((element.text or "").strip()) and _name(element) != "fldData"
    return _name(element) in ("contentPart", "subDoc") or has_words or is_foreign


def _is_unfilled(control: Element) -> bool:
    """A drop-down or a text field that is empty, or still shows its prompt."""
    if not any(
        control.find(f"{W}sdtPr/{W}{kind}") is not None for kind in ("dropDownList", "comboBox", "text", "date")
    ):
        return False
    prompts = is_on(value(control, "sdtPr/showingPlcHdr"))
    return prompts or not any((words.text or "").strip() for words in control.iter(f"{W}t", f"{W}delText"))


def _gap(gap: Gap) -> Run:
    return Run(f" {gap.mark} ")


def _answer(form_field: Element | None) -> str:
    if form_field is None:
        return ""
    if (tick := form_field.find(f"{W}checkBox")) is not None:
        checked = value(tick, "checked")
        return box(is_on(value(tick, "default") if checked is None else checked))
    if (menu := form_field.find(f"{W}ddList")) is not None:
        entries = [entry.get(f"{W}val", "") for entry in menu.iterfind(f"{W}listEntry")]
        chosen = whole(value(menu, "result"), whole(value(menu, "default"), 0))
        return "".join(entries[chosen : chosen + 1]).strip() or NO_ANSWER
    return ""


def _symbol(symbol: Element) -> str:
    try:
        character = chr(int(symbol.get(f"{W}char", ""), 16))
    except (ValueError, OverflowError):
        return UNKNOWN_CHARACTER
    font = symbol.get(f"{W}font", "")
    return in_font(character, font) if symbol_font(font) or character >= "\u0100" else UNKNOWN_CHARACTER


def _equation(equation: Element) -> str:
    """Only one that is a plain row of signs, such as "≥ 99.5%", reads the same as text."""
    if all(_name(part) in ("r", "bookmarkStart", "bookmarkEnd") for part in equation):
        return "".join(words.text or "" for words in equation.iter("{*}t"))
    return f" {Gap.EQUATION.mark} "


def _shown_parts(element: Element) -> Iterator[Element]:
    """A drawing is saved twice, the second time for older programs. What a text box holds is read by itself."""
    if element.tag != FALLBACK:
        yield element
        for child in () if element.tag == f"{W}txbxContent" else element:
            yield from _shown_parts(child)


def _kind_of_drawing(parts: list[Element], names: set[str]) -> Gap | None:
    """None for one that is only text boxes, lines and plain shapes."""
    if "OLEObject" in names:
        return Gap.EQUATION if any(part.get("ProgID", "").startswith("Equation") for part in parts) else Gap.UNKNOWN
    if names & {"relIds", "chart", "wgp", "wpc", "group"}:
        return Gap.DIAGRAM
    if names & {"contentPart", "ink"}:
        return Gap.HANDWRITING
    if names & {"blip", "imagedata"}:
        return Gap.PICTURE
    return None if names & {"wsp", "shape", "rect", "roundrect", "oval", "line", "txbxContent"} else Gap.UNKNOWN
