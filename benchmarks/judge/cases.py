"""The labelled claims that the judge is fitted and measured on."""

import csv
import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbench.documents import Reading
from workbench.reading.files import read_file
from workbench.results.verification import Label
from workbench.settings.reading import ReadingSettings

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Case:
    set: str
    claim: str
    label: Label
    file_name: str
    source: bytes
    kind: str = ""

    @property
    def reading(self) -> Reading:
        return _read(self.file_name, self.source)


def public_cases(data: Path, name: str) -> list[Case]:
    """In a fixed, shuffled order. "Partly supported" and "irrelevant" count as not enough information."""
    folder = data / "sets" / name
    texts = {
        row["id"]: (row.get("text") or "\n\n".join(passage["text"] for passage in row["passages"])).encode()
        for row in map(json.loads, (folder / "documents.jsonl").read_bytes().splitlines())
    }
    rows = [json.loads(line) for line in (folder / "cases.jsonl").read_bytes().splitlines()]
    rows.sort(key=lambda row: hashlib.sha256(row["id"].encode()).digest())
    labels = {"supported": Label.SUPPORTED, "refuted": Label.REFUTED}
    return [
        Case(name, row["claim"], labels.get(row["label"], Label.NEI), f"{document}.md", texts[document])
        for row in rows
        for document in row["document_ids"]
    ]


def compliance_cases(data: Path, name: str = "compliance-claims") -> list[Case]:
    """Model-labelled claims about contracts, policies and acts, from the public data and from the tests."""
    with (HERE / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    sources = {
        name: ((ROOT if name.startswith("tests/") else data) / name).read_bytes() for name in {r["file"] for r in rows}
    }
    return [
        Case(name, row["claim"], Label(row["label"]), Path(row["file"]).name, sources[row["file"]], row["kind"])
        for row in rows
    ]


@cache
def _read(file_name: str, source: bytes) -> Reading:
    content = read_file(source, file_name, ReadingSettings(), language="en")
    return Reading.of(content, id=file_name, document_id=file_name, name=Path(file_name).stem, reader_version=0)
