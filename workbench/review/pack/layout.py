"""The files of a pack. Packs are kept for years, so a change here needs a new schema version beside the old."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from pydantic import Field

from workbench.documents import Record
from workbench.library.history import Entry
from workbench.text.hashing import digest

VERSION = 1
MANIFEST, CASE, HISTORY, ITEMS = "manifest.json", "case.json", "history.json", "items.json"
HTML, PDF, WORKBOOK = "report.html", "report.pdf", "report.xlsx"
WORD = "report.docx"
WORD_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
ALWAYS = (CASE, HISTORY, ITEMS, HTML, PDF, WORKBOOK)
# What is written from the record, and so cannot be compared with it. Release 0.1.0 had no Word file.
REPORTS = (PDF, HTML, WORD, WORKBOOK, ITEMS, CASE)
RESULTS = "results/"

# A pack is checked in memory, one file at a time.
MOST_FILES = 50_000
LARGEST_FILE = 256 * 1024**2
LARGEST_PACK = 2 * 1024**3
LONGEST_STEM = 40  # Windows still limits a whole path to 260 characters.


class PackedReading(Record):
    id: str
    reader_version: int
    text: str
    """The path of the text that spans point into: UTF-8, with offsets counted in code points."""
    structure: str
    """The path of the reading as it is stored, from which its id is made."""


class PackedSource(Record):
    document_id: str
    file: str
    readings: tuple[PackedReading, ...]


class PackedCase(Record):
    case_id: str
    exported_at: datetime
    exported_by: str | None
    release: str
    signature: int | None
    """The history entry of the signature that stands."""
    state: dict[str, Any]
    """In a signed pack, the details of that entry."""
    sources: tuple[PackedSource, ...]
    withheld: tuple[str, ...]
    """The ids of the versions that are left out."""
    withheld_results: tuple[str, ...]
    """Those whose body is left out, since it copies passages of such a version."""
    masked_results: tuple[str, ...] = ()
    """Those whose author repeated such a version's words. They lack their body, and those words in their request."""
    masked_notes: tuple[int, ...] = ()
    """The history entries whose notes lack such words."""
    breaks: tuple[str, ...]
    """What was wrong with the stored record when it was exported."""


class PackedHistory(Record):
    entries: tuple[Entry, ...]
    seal: str | None = None
    """Of the reports, by `seal_of`. Release 0.1.0 wrote none."""


def seal_of(chain: Sequence[Entry], reports: Mapping[str, bytes]) -> str:
    """Chains the reports to the last entry, as that is chained to the one before."""
    return digest([chain[-1].hash if chain else None, {name: digest(data) for name, data in reports.items()}])


def schema(kind: str) -> str:
    return f"claim-workbench.{kind}.v{VERSION}"


def as_json(kind: str, fields: Mapping[str, Any]) -> bytes:
    written = json.dumps({"schema": schema(kind), **fields}, indent=1, ensure_ascii=False)
    return f"{written}\n".encode(errors="backslashreplace")  # Half a surrogate pair becomes JSON's own escape.


def manifest(hashes: Mapping[str, str]) -> bytes:
    """It has one spelling only, so that an edit to the manifest itself shows too."""
    return as_json("manifest", {"sha256": dict(sorted(hashes.items()))})


def beyond_limits(sizes: list[int]) -> str | None:
    if len(sizes) > MOST_FILES:
        return f"more than {MOST_FILES:,} files"
    if max(sizes, default=0) > LARGEST_FILE:
        return f"a file of more than {LARGEST_FILE // 1024**2} MB"
    return f"more than {LARGEST_PACK // 1024**3} GB" if sum(sizes) > LARGEST_PACK else None


def plain_stem(name: str, otherwise: str) -> str:
    """A name that every file system and unpacking program leaves as it is."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"[A-Za-z0-9]+", letters))[:LONGEST_STEM].strip("-") or otherwise


def plain_suffix(file_name: str) -> str:
    suffix = PurePosixPath(file_name).suffix.lower()
    return suffix if re.fullmatch(r"\.[a-z0-9]{1,8}", suffix) else ""


class Pack(Record):
    file_name: str
    fingerprint: str
    """The SHA-256 of its manifest, to be kept elsewhere."""
    signed: bool
    withheld: tuple[str, ...]
    """The names of the sources that it leaves out."""
    breaks: tuple[str, ...]
    """What is wrong with the stored record. The report says so too, and the pack will not pass its check."""
    data: bytes = Field(exclude=True, repr=False)
