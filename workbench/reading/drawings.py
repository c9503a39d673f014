"""The words in the shapes, text boxes and diagrams that Word and Excel share."""

from collections.abc import Iterator

from lxml import etree

from workbench.reading.words import raised, tidy

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def shape_paragraphs(drawing: etree._Element) -> Iterator[str]:
    for paragraph in drawing.iter(f"{A}p"):
        if next(paragraph.iterancestors(FALLBACK), None) is None and (words := tidy("".join(map(_shown, paragraph)))):
            yield words


def _shown(run: etree._Element) -> str:
    words, properties = run.findtext(f"{A}t") or " " * (run.tag == f"{A}br"), run.find(f"{A}rPr")
    if properties is None:
        return words
    if properties.get("strike", "noStrike") != "noStrike":
        return ""
    return words if properties.get("baseline", "0")[:1] in "-0" else raised(words)
