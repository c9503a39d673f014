"""Acts as EUR-Lex serves them, from the Official Journal or consolidated.

Their classes are first rewritten as ordinary HTML; their ids then say where each provision stands. The oldest acts
have neither, and are read like any other page.
"""

import re
from collections.abc import Iterator

from workbench.documents import Block, BlockKind, Content, Provision, ProvisionKind
from workbench.reading.openers import says_something
from workbench.reading.parts import parts_of
from workbench.reading.visibility import drop_unseen
from workbench.reading.web_page import Element, Page
from workbench.reading.words import tidy

# Files from before 2020 have the same classes without the "oj-".
_HEADING_LEVELS = {
    **dict.fromkeys(("doc-ti", "title-doc-first", "title-doc-last", "title-annex-1", "title-annex-2"), 1),
    **dict.fromkeys(("ti-section-1", "ti-section-2", "title-division-1", "title-division-2"), 2),
    **dict.fromkeys(("ti-art", "sti-art", "title-article-norm", "stitle-article-norm"), 4),
    **dict.fromkeys(("ti-grseq-1", "title-gr-seq-level-1"), 3),
    **dict.fromkeys(("title-gr-seq-level-2", "title-gr-seq-level-3"), 4),
}
_SECTION_LEVEL = 3
_MARKER = re.compile(r"[►▼]\s?[ABCM]\d*|◄")
_PROVISION_ID = re.compile(r"(art|rct|anx)_([0-9A-Za-z]+)")
_NOTE_LINK = re.compile(r"#(?:nt[rc]|(?:src\.)?E\d{4})")
_LANGUAGE = re.compile(r"(?:\d|— )([A-Z]{2})(?:\.| —)|^([A-Z]{2})$")


def is_act(root: Element) -> bool:
    marks = ("oj-doc-ti", "oj-ti-art", "ti-art", "title-article-norm")
    return any(paragraph.get("class") in marks for paragraph in root.iter("p"))


def read_act(root: Element) -> Content:
    page = Page()
    for emblem in [picture for part in _masthead(root) for picture in part.iter("img")]:
        emblem.set("alt", "")
    page.draft.warnings += drop_unseen(root)
    language = _language(root)
    _rewrite(root)
    page.read(root)
    content = page.draft.content(language=language)
    title = " ".join(content.blocks[index].slice(content.text) for index in page.anchors.get("tit_1", ()))
    return content.model_copy(update={"title": title, "provisions": tuple(_provisions(content, page.anchors))})


def _language(root: Element) -> str | None:
    places = [p for p in root.iter("p") if p.get("class") in ("oj-hd-lg", "hd-lg", "reference")]
    match = _LANGUAGE.search(tidy(places[0].text or "")) if places else None
    return match[1] or match[2] if match else root.get("lang")


def _rewrite(root: Element) -> None:
    for element in list(root.iter()):
        element.text = element.text and _MARKER.sub("", element.text)
        element.tail = element.tail and _MARKER.sub("", element.tail)
        classes = [name.removeprefix("oj-") for name in element.get("class", "").split()] or [""]
        if classes[0] in _HEADING_LEVELS:
            in_section = _HEADING_LEVELS[classes[0]] == 2 and any(
                ".sct_" in outer.get("id", "") for outer in element.iterancestors("div")
            )
            element.tag = f"h{_SECTION_LEVEL if in_section else _HEADING_LEVELS[classes[0]]}"
        elif classes[0] == "modref":
            element.clear(keep_tail=True)  # type: ignore[call-arg]
        elif classes[0] in ("note", "footnote"):
            element.set("role", "doc-footnote")
        elif classes[0] in ("super", "superscript"):
            element.tag = "sup"
        elif classes[0] == "grid-container":
            _as_point(element)
        elif element.tag == "a" and _NOTE_LINK.search(element.get("href", "")):
            _as_note_call(element)
    for part in _masthead(root):
        part.tag = "nav"


def _as_point(grid: Element) -> None:
    """A consolidated text lays a point out as two columns of a grid, where the Official Journal has a table."""
    columns = list(grid)
    if len(columns) == 2:
        row = grid.makeelement("tr")
        grid.tag = "table"
        grid.append(row)
        for column in columns:
            column.tag = "td"
            row.append(column)


def _as_note_call(link: Element) -> None:
    """Make the link hold the whole of "(1)". A consolidated text has the brackets outside it."""
    written = "".join(map(str, link.itertext()))
    call, before, parent = "".join(written.split()), link.getprevious(), link.getparent()
    assert parent is not None
    lead = ((parent.text if before is None else before.tail) or "").rstrip()
    tail = link.tail or ""
    if lead.endswith("(") and tail.lstrip().startswith(")"):
        call, tail = f"({call})", tail.lstrip()[1:]
        if before is None:
            parent.text = lead[:-1]
        else:
            before.tail = lead[:-1]
    elif written[:1].isspace():
        call = f" {call}"
    link.clear()
    link.text, link.tail = call, tail
    link.set("role", "doc-noteref")


def _masthead(root: Element) -> Iterator[Element]:
    """What stands before the act itself is the Journal's masthead, a list of amendments or the site's menus."""
    act = next((div for div in root.iter("div") if div.get("class") == "eli-container"), None)
    for inner in () if act is None else (act, *act.iterancestors()):
        yield from (earlier for earlier in inner.itersiblings(preceding=True) if earlier.tag != "head")


def _provisions(content: Content, anchors: dict[str, range]) -> Iterator[Provision]:
    named = [(places, match) for name, places in anchors.items() if places and (match := _PROVISION_ID.fullmatch(name))]
    reached = 0
    for places, match in sorted(named, key=lambda pair: (pair[0].start, -pair[0].stop)):
        if places.start < reached:  # An article that an amendment or an annex quotes.
            continue
        reached = places.stop
        blocks = list(content.blocks[places.start : places.stop])
        while len(blocks) > 1 and blocks[-1].kind is BlockKind.FOOTNOTE:
            blocks.pop()
        yield Provision(
            start=blocks[0].start,
            end=blocks[-1].end,
            kind=ProvisionKind(match[1]),
            number="I" if match[0] == "anx_1" and " " not in blocks[0].slice(content.text) else match[2],
            title=_title(blocks, content.text),
            parts=parts_of(blocks, content.text, depths_known=True),
        )


def _title(blocks: list[Block], text: str) -> str:
    titled = len(blocks) > 1 and not blocks[1].label and not says_something(blocks[1], text)
    return blocks[1].slice(text) if titled else ""
