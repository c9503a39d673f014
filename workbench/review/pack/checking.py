"""Checks an audit pack, with no database and no model."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, computed_field

from workbench.documents import Content, Document, Record
from workbench.errors import UnreadableFileError, WorkbenchError
from workbench.library import history
from workbench.library.results import FullResult, alterations
from workbench.review import signing
from workbench.review.pack import layout
from workbench.review.pack.layout import PackedCase, PackedHistory, PackedSource
from workbench.review.pack.quotes import Quotes
from workbench.store.archives import opened
from workbench.text.counting import counted
from workbench.text.hashing import digest

Parsed = TypeVar("Parsed", bound=BaseModel)
# What a file manager leaves when a pack is unpacked, looked at and zipped again.
_LITTER = re.compile(r"^__MACOSX/(?:.*/)?\._[^/]*$|(?:^|/)(?:\.DS_Store|Thumbs\.db|desktop\.ini)$")
_SCHEMA = re.compile(rb'"schema":\s*"claim-workbench\.manifest\.v(\d{1,6})"')
_UNREADABLE = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
UNSEALED = "The reports: this pack does not seal them with its history, so only its fingerprint shows a change to them."


class PackCheck(Record):
    fingerprint: str | None
    """None when the pack has lost its manifest."""
    compared: bool
    """A fingerprint that was kept elsewhere was given. Without one, a pack that was forged as a whole would pass."""
    case: str | None = None
    signed_by: str | None = None
    signed_at: str | None = None
    files: int
    entries: int = 0
    quotes: int = 0
    """Those that were sliced from the packed texts, and agree with them."""
    problems: tuple[str, ...]
    unchecked: tuple[str, ...] = ()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def intact(self) -> bool:
        return not self.problems

    @computed_field  # type: ignore[prop-decorator]
    @property
    def headline(self) -> str:
        if self.problems:
            return f"ALTERED: {counted(len(self.problems), 'problem')}."
        state = f"signed by {self.signed_by}" if self.signed_by else "a DRAFT, not signed"
        events, quotes = counted(self.entries, "history event"), counted(self.quotes, "quote")
        if UNSEALED in self.unchecked:
            return f"The reports were not checked. The record holds, with {events} and {quotes}. The case is {state}."
        return f"No change found in {counted(self.files, 'file')}, {events} and {quotes}. The case is {state}."


@dataclass(frozen=True)
class _Files:
    sizes: list[tuple[str, int]]
    read: Callable[[str], bytes]
    litter: tuple[str, ...] = ()


def check_pack(path: str | Path, fingerprint: str | None = None) -> PackCheck:
    """A ZIP, or the folder that it was unpacked to. One that cannot be read raises; an altered one is a result."""
    path, kept = Path(path), None if fingerprint is None else "".join(fingerprint.split()).lower()
    if kept is not None and not re.fullmatch("[0-9a-f]{64}", kept):
        raise WorkbenchError("fingerprint: give the 64 letters and digits that were shown when the pack was exported.")
    with _files(path) as files:
        if beyond := layout.beyond_limits([size for _, size in files.sizes]):
            raise UnreadableFileError(f"{path.name} unpacks to {beyond}, which no audit pack does. It was not opened.")
        return _Check(path, _from_their_root(files)).against(kept)


@contextmanager
def _files(path: Path) -> Iterator[_Files]:
    if not path.is_dir():
        with opened(path) as archive:
            yield _Files([(m.filename, m.file_size) for m in archive.infolist() if not m.is_dir()], archive.read)
        return
    try:
        found = (file for file in path.rglob("*") if file.is_file())
        sizes = [(f.relative_to(path).as_posix(), f.stat().st_size) for f in islice(found, layout.MOST_FILES + 1)]
        yield _Files(sizes, lambda name: (path / name).read_bytes())
    except OSError as error:
        raise UnreadableFileError(f"{path.name} cannot be read ({error.strerror}). Give the pack's ZIP.") from error


def _from_their_root(files: _Files) -> _Files:
    """Zipping an unpacked pack again puts it all in one folder."""
    sizes = [(name, size) for name, size in files.sizes if not _LITTER.search(name)]
    tops = {name.partition("/")[:2] for name, _ in sizes}
    root = "".join(next(iter(tops))) if len(tops) == 1 and all(slash for _, slash in tops) else ""
    litter = tuple(sorted(name for name, _ in files.sizes if _LITTER.search(name)))
    within = [(name.removeprefix(root), size) for name, size in sizes]
    return _Files(within, lambda name: files.read(root + name), litter)


class _Check:
    def __init__(self, path: Path, files: _Files) -> None:
        self._path, self._read, self._litter = path, files.read, files.litter
        self._names = Counter(name for name, _ in files.sizes)
        self._problems: list[str] = []

    def against(self, kept: str | None) -> PackCheck:
        manifest = self._read(layout.MANIFEST) if layout.MANIFEST in self._names else None
        self._refuse_strangers(manifest or b"")
        fingerprint = None if manifest is None else digest(manifest)
        if kept and kept != fingerprint:
            self._problems.append("Its fingerprint is not the one that was kept: it is another pack, or was rewritten.")
        self._hashes(manifest)
        case, packed = self._parsed(layout.CASE, PackedCase), self._parsed(layout.HISTORY, PackedHistory)
        found = {}
        try:
            found = self._record(case, list(packed.entries)) if case and packed else {}
        except _UNREADABLE:
            self._problems.append("Its record is not in the form in which a pack is written.")
        if packed and packed.seal:
            reports = {name: self._bytes(name) or b"" for name in layout.REPORTS}
            if packed.seal != layout.seal_of(packed.entries, reports) and not self._problems:
                self._problems.append(f"One of {', '.join(layout.REPORTS)} is not as it was sealed with the history.")
        elif not kept:
            found["unchecked"] = (*found.get("unchecked", ()), UNSEALED)
        if self._litter:
            added = f"A file manager seems to have added what is no part of the pack: {', '.join(self._litter)}."
            found["unchecked"] = (*found.get("unchecked", ()), added)
        return PackCheck(
            fingerprint=fingerprint,
            compared=bool(kept),
            files=len(self._names),
            problems=tuple(dict.fromkeys(self._problems)),
            **found,
        )

    def _refuse_strangers(self, manifest: bytes) -> None:
        named = _SCHEMA.search(manifest)
        if named and int(named[1]) > layout.VERSION:
            raise UnreadableFileError(f"{self._path.name} was written by a newer release. Upgrade to check it.")
        if not named and not {layout.CASE, layout.HISTORY} <= set(self._names):
            raise UnreadableFileError(f"{self._path.name} is no audit pack. Give a file that `workbench export` wrote.")

    def _hashes(self, manifest: bytes | None) -> None:
        if manifest is None:
            return self._problems.append(f"{layout.MANIFEST} was removed.")
        try:
            listed = json.loads(manifest)["sha256"]
            as_written = layout.manifest(listed) == manifest
        except _UNREADABLE:
            return self._problems.append(f"{layout.MANIFEST} was changed, and cannot be read.")
        if not as_written:
            self._problems.append(f"{layout.MANIFEST} was changed.")
        for name in sorted({*layout.ALWAYS, *listed, *self._names}):
            if name not in self._names:
                self._problems.append(f"{name} was removed.")
            elif self._names[name] > 1:
                self._problems.append(f"{name} was added a second time.")
            elif name not in listed:
                self._problems += [f"{name} was added."] * (name != layout.MANIFEST)
            elif digest(self._read(name)) != listed[name]:
                self._problems.append(f"{name} was changed.")
        return None

    def _bytes(self, name: str) -> bytes | None:
        if name in self._names:
            return self._read(name)
        self._problems.append(f"{name} was removed.")
        return None

    def _parsed(self, name: str, record: type[Parsed]) -> Parsed | None:
        data = self._bytes(name)
        try:
            return None if data is None else record.model_validate(json.loads(data))
        except _UNREADABLE:
            self._problems.append(f"{name} cannot be read.")
            return None

    def _record(self, case: PackedCase, chain: list[history.Entry]) -> dict[str, Any]:
        """What still shows when someone has mended the manifest after their change."""
        self._problems += [*history.breaks(case.case_id, chain, case.masked_notes), *case.breaks]
        signature = signing.standing_signature(chain)
        self._problems += _against_signature(case, chain, signature)
        documents = {document.id: document for document in map(Document.model_validate, case.state["documents"])}
        readings = {id_: text for s in case.sources for id_, text in self._source(s, documents[s.document_id]).items()}
        there = {*case.withheld, *(source.document_id for source in case.sources)}
        self._problems += [
            f"The source “{documents[i].name}” is missing." for i in case.state["cited"] if i not in there
        ]
        names = sorted(name for name in self._names if name.startswith(layout.RESULTS))
        results = [result for name in names if (result := self._parsed(name, FullResult))]
        self._problems += alterations(
            chain, results, case.withheld_results if case.withheld else (), case.masked_results
        )
        quotes = Quotes(readings, documents, case.withheld)
        quotes.check(results, chain, (*case.withheld_results, *case.masked_results))
        masked = [
            f"The note of history entry {n} lacks withheld words, and was not compared." for n in case.masked_notes
        ]
        self._problems += quotes.problems
        return {
            "case": case.state["case"] and str(case.state["case"]),
            "signed_by": signature and signature.actor,
            "signed_at": signature and signature.at,
            "entries": len(chain),
            "quotes": quotes.agreeing,
            "unchecked": (*quotes.unchecked(), *masked),
        }

    def _source(self, source: PackedSource, document: Document) -> dict[str, Content]:
        readings, stored = {}, []
        for reading in source.readings:
            structure, text = self._bytes(reading.structure), self._bytes(reading.text)
            if structure is None or text is None:
                continue
            stored.append((reading.id, reading.reader_version, structure.decode(errors="replace")))
            if content := self._parsed(reading.structure, Content):
                readings[reading.id] = content.model_copy(update={"text": text.decode(errors="replace")})
                if content.text.encode() != text:
                    self._problems.append(f"{reading.text} is not the text that was checked.")
        if (file := self._bytes(source.file)) is not None:
            self._problems += signing.source_breaks(document, file, stored)
        return readings


def _against_signature(case: PackedCase, chain: list[history.Entry], signature: history.Entry | None) -> Iterator[str]:
    if case.signature != (signature and signature.number):
        yield signing.DISAGREE
    elif signature:
        if case.state != signature.details:
            yield f"{layout.CASE} is not what was signed."
        if any(entry.event != signing.EXPORTED for entry in chain if entry.number > signature.number):
            yield "The history goes on after the signature."
    if chain and (chain[0].details or {}).get("name") != case.state["case"]:
        yield "The history is that of another case."
