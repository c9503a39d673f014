"""The model-labelled training examples, and the documents that they were written on.

A line of `pairs/` has a true statement and its false twin. It names its public clause by the file and by offsets in
that file's plain text, so it holds none of the public words and does not depend on how our readers cut the file.
"""

import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lxml import etree, html

from workbench.documents import Range, Reading
from workbench.reading.files import read_file
from workbench.settings.reading import ReadingSettings

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Twins:
    true: str
    false: str
    kind: str
    """The false one's fault."""
    refuted: bool
    """Whether the source contradicts the false one, or merely leaves it open."""
    style: str
    """"claim", "rule" (of a checklist), or for two documents "terms", "record", "fact", "plain" or "plan"."""
    against: str
    """The source's words that the false one gets wrong."""
    group: str
    """Examples of one group are never on both sides of a split."""
    document: str = ""
    quotes: tuple[str, ...] = ()
    text: str = ""
    """The other sentence, for an example that needs no document."""
    lookalike: str = ""


def examples(data: Path) -> Iterator[Twins]:
    for file in sorted((HERE / "pairs").glob("*.jsonl")):
        for number, line in enumerate(map(json.loads, file.read_text(encoding="utf-8").splitlines())):
            document = line.get("document", "")
            source = plain_text(data, document) if document else line["text"]
            yield Twins(
                true=line["true"],
                false=line["false"],
                kind=line["kind"],
                refuted=line["label"] == "refuted",
                style=line["style"],
                against=source[slice(*line["against"])] if "against" in line else "",
                group=document or f"{file.stem}:{number // 10}",
                document=document,
                quotes=tuple(source[start:end] for start, end in line.get("clauses", ())),
                text=line.get("text", ""),
                lookalike=line.get("lookalike", ""),
            )


@cache
def plain_text(data: Path, document: str) -> str:
    if document.startswith("cuad-"):
        return _contracts(data)[document]
    if document.endswith(".html"):
        return str(html.fromstring(_file(data, document).read_bytes()).text_content())
    if document.endswith(".docx"):
        return "".join(etree.fromstring(zipfile.ZipFile(_file(data, document)).read("word/document.xml")).itertext())
    return _file(data, document).read_text(encoding="utf-8")


@cache
def reading_of(data: Path, document: str) -> Reading:
    if document.startswith("cuad-"):
        return as_reading(f"{document}.txt", plain_text(data, document).encode())
    return as_reading(document, _file(data, document).read_bytes())


def as_reading(name: str, content: bytes) -> Reading:
    read = read_file(content, name, ReadingSettings(), language="en")
    return Reading.of(read, id=name, document_id=name, name=Path(name).stem, reader_version=0)


def places(words: str, text: str) -> list[Range]:
    """Where the words stand, going by letters and digits alone."""
    letters, offsets = _letters(text)
    wanted = "".join(filter(str.isalnum, words))
    found = re.finditer(re.escape(wanted), letters) if wanted else ()
    return [Range(start=offsets[each.start()], end=offsets[each.end() - 1] + 1) for each in found]


@cache
def _letters(text: str) -> tuple[str, list[int]]:
    offsets = [at for at, character in enumerate(text) if character.isalnum()]
    return "".join(text[at] for at in offsets), offsets


def _file(data: Path, document: str) -> Path:
    own = HERE / "texts" / document
    return own if own.exists() else data / "training" / document


@cache
def _contracts(data: Path) -> dict[str, str]:
    lines = (data / "sets/cuad-training/documents.jsonl").read_bytes().splitlines()
    return {row["id"]: row["text"] for row in map(json.loads, lines)}
