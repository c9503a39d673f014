"""What lies on a sheet beside its cells: comments, text boxes, check boxes, pictures and charts."""

from collections.abc import Iterator

from lxml import etree

from workbench.documents import BlockKind
from workbench.reading.draft import Draft
from workbench.reading.drawings import A, shape_paragraphs
from workbench.reading.gaps import Gap
from workbench.reading.office import Package
from workbench.reading.symbols import box
from workbench.reading.words import Words, tidy

_GAPS = {"{*}pic": Gap.PICTURE, f"{A}graphicData": Gap.DIAGRAM}
# An anchor lists a column, an offset, a row and an offset for the top left corner, then the same for the bottom right.
ANCHOR_FIELDS = 8


def add_objects(draft: Draft, package: Package, sheet_part: str, sheet_name: str) -> None:
    for drawing in map(package.xml, package.related(sheet_part, "drawing")):
        for anchor in drawing:
            if anchor.find(".//{*}compatExt") is not None:  # A second copy of a check box.
                continue
            gaps = [gap.mark for tag, gap in _GAPS.items() if anchor.find(f".//{tag}") is not None]
            for words in [*shape_paragraphs(anchor), *gaps]:
                draft.add(BlockKind.PARAGRAPH, words)
    if package.related(sheet_part, "oleObject") or package.related(sheet_part, "package"):
        draft.add(BlockKind.PARAGRAPH, Gap.UNKNOWN.mark)
    for cell, words in _comments(package, sheet_part):
        draft.add_comment(Words(f"On cell {cell} of “{sheet_name}”: {words}"))


def _comments(package: Package, sheet_part: str) -> Iterator[tuple[str, str]]:
    """A thread is also saved as a note for older programs, behind a paragraph of Microsoft's."""
    threads = [each for part in package.related(sheet_part, "threadedComment") for each in package.xml(part)]
    notes = [each for part in package.related(sheet_part, "comments") for each in package.xml(part).iter("{*}comment")]
    threaded = {each.get("ref") for each in threads}
    for comment in [*threads, *(note for note in notes if note.get("ref") not in threaded)]:
        if words := _text(comment.find("{*}text")):
            yield comment.get("ref", ""), words


def check_boxes(package: Package, sheet_part: str) -> Iterator[tuple[int, int, str]]:
    """Each check box or option button with its caption, after the row (from 1) and the column (from 0) under it."""
    for part in package.related(sheet_part, "vmlDrawing"):
        for control in package.xml(part, recover=True).iter("{*}ClientData"):
            anchor = [int(n) for n in (control.findtext("{*}Anchor") or "").split(",") if n.strip().isdecimal()]
            if control.get("ObjectType") in ("Checkbox", "Radio") and len(anchor) == ANCHOR_FIELDS:
                caption = _text(next(control.itersiblings("{*}textbox", preceding=True), None))
                ticked = (control.findtext("{*}Checked") or "").strip() == "1"
                yield (anchor[2] + anchor[6]) // 2 + 1, anchor[0], f"{box(ticked)} {caption}".strip()


def _text(element: etree._Element | None) -> str:
    return "" if element is None else tidy("".join(map(str, element.itertext())))
