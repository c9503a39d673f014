"""Looks up a tenant's documents, their files and their readings."""

import threading
from collections.abc import Sequence
from datetime import date, datetime

from cachetools import LRUCache
from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.exc import IntegrityError

from workbench.documents import Content, Document, Reading
from workbench.errors import NotFoundError, WorkbenchError
from workbench.library.cases import Case, Cases
from workbench.library.versions import by_document, current
from workbench.store import tables
from workbench.store.database import upsert

# About 20,000 pages. Their structure takes some twenty times the text's memory.
CACHED_CHARACTERS = 50_000_000
RENAMED = "document_renamed"

_documents, _versions, _cases, _readings = tables.documents, tables.versions, tables.cases, tables.readings
_source_restricted = exists().where(
    tables.restricted_sources.c.tenant_id == _cases.c.tenant_id,
    tables.restricted_sources.c.source_id == _documents.c.source_id,
)
_LISTING = (
    select(
        _versions,
        _versions.c.document_id.label("series_id"),
        _cases.c.name.label("case"),
        _source_restricted.label("source_restricted"),
        *_documents.c["source_id", "name", "language", "jurisdiction"],
    )
    .select_from(_versions.join(_documents).join(_cases))
    .order_by(_documents.c.folded_name, _documents.c.id, _versions.c.recorded_at)
)


class Catalogue:
    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        self._database = cases.database
        self._readings: LRUCache[str, Reading] = LRUCache(
            CACHED_CHARACTERS, getsizeof=lambda reading: min(len(reading.text), CACHED_CHARACTERS)
        )
        self._lock = threading.Lock()

    def where(self, *conditions: ColumnElement[bool]) -> list[Document]:
        with self._database.read() as connection:
            rows = connection.execute(_LISTING.where(_cases.c.tenant_id == self.cases.tenant, *conditions)).mappings()
            return [Document.model_validate({**row, "language": row["language"] or None}) for row in rows]

    def versions(self, case: Case, *, with_shared: bool = True) -> list[Document]:
        """Every version of every document that the case can cite."""
        return self.where(self._citable(case) if with_shared else _documents.c.case_id == case.id)

    def named(self, case: Case, folded_name: str) -> list[list[Document]]:
        """The versions of each document of that name which the case can cite."""
        return by_document(self.where(self._citable(case), _documents.c.folded_name == folded_name))

    def series_with(self, case: Case, version_id: str) -> list[Document]:
        """All versions of that version's document, oldest first. Empty where the case cannot cite it."""
        other = _versions.alias()
        series_id = select(other.c.document_id).where(other.c.id == version_id).scalar_subquery()
        return next(iter(by_document(self.where(self._citable(case), _documents.c.id == series_id))), [])

    def jurisdictions(self, case: Case, source_id: str) -> list[str]:
        """Those of a source's documents, in order. Each is one step in an index, however many documents have it."""
        code, codes = _documents.c.jurisdiction, set()
        with self._database.read() as connection:
            for place in {case.id, self.cases.shared.id}:
                lowest = select(func.min(code)).filter_by(case_id=place, source_id=source_id)
                found = ""
                while found := connection.scalar(lowest.where(code > found)):
                    codes.add(found)
        return sorted(codes)

    def _citable(self, case: Case) -> ColumnElement[bool]:
        return _documents.c.case_id.in_({case.id, self.cases.shared.id})

    def former_names(self, case: Case) -> list[tuple[str, str]]:
        """Each name that a document which the case can cite once had, with the id of one of its versions."""
        entries = tables.history.c
        query = select(entries.details).where(
            entries.case_id.in_({case.id, self.cases.shared.id}), entries.event == RENAMED
        )
        with self._database.read() as connection:
            return [(details["former"], details["document_id"]) for details in connection.scalars(query)]

    def versions_of(self, document: Document) -> list[Document]:
        """All versions of the same document, oldest first."""
        return by_document(self.where(_documents.c.id == document.series_id))[0]

    def document(self, document_id: str, case: Case | None = None) -> Document:
        """One version. With a case, only one that the case can cite."""
        return self._named([document_id], case)[0]

    def scope(
        self, case: Case, document_ids: Sequence[str] | None, day: date, recorded_by: datetime | None = None
    ) -> list[Document]:
        """The versions that a check may use: those named, or else each document as it stood on that day."""
        if document_ids is None:
            known = [v for v in self.versions(case) if recorded_by is None or v.recorded_at <= recorded_by]
            chosen = [current(versions, day) for versions in by_document(known)]
            return [version for version in chosen if not version.withheld]
        if isinstance(document_ids, str) or not document_ids:
            raise WorkbenchError("document_ids: give a list of at least one id, or None for all documents.")
        named = self._named(list(dict.fromkeys(document_ids)), case)
        if withheld := next((version for version in named if version.withheld), None):
            raise WorkbenchError(f"document_ids: “{withheld.name}” is restricted. Leave it out, or have it released.")
        return named

    def _named(self, ids: list[str], case: Case | None) -> list[Document]:
        places = [self._citable(case)] if case else []
        found = {version.id: version for version in self.where(_versions.c.id.in_(map(str, ids)), *places)}
        if missing := [id_ for id_ in ids if id_ not in found]:
            raise NotFoundError(self._why_missing(str(missing[0])))
        return [found[id_] for id_ in ids]

    def _why_missing(self, document_id: str) -> str:
        tombstones = tables.tombstones
        query = select(tombstones).join(_cases).where(_cases.c.tenant_id == self.cases.tenant)
        with self._database.read() as connection:
            if gone := connection.execute(query.where(tombstones.c.version_id == document_id)).first():
                return f"“{gone.name}” was removed on {gone.removed_at:%d %B %Y}. Add it again to use it."
        return f"document_id: there is no document “{document_id}” here. Use an id that `add` gave, and its case."

    def file(self, document: Document) -> bytes:
        with self._database.read() as connection:
            data = connection.scalar(select(tables.files.c.data).where(tables.files.c.version_id == document.id))
        if data is None:
            raise NotFoundError(self._why_missing(document.id))
        return bytes(data)

    def reading(self, document: Document, reading_id: str | None = None) -> Reading:
        """The version's latest reading, or the earlier one that a span names."""
        reading_id = reading_id or document.reading_id
        with self._lock:
            cached = self._readings.get(reading_id)
        if cached and (cached.document_id, cached.name) == (document.id, document.name):
            return cached
        with self._database.read() as connection:
            query = select(_readings).where(_readings.c.id == reading_id, _readings.c.version_id == document.id)
            row = connection.execute(query).first()
        if row is None:
            raise NotFoundError(self._why_missing(document.id))
        return self.remember(document, reading_id, Content.model_validate_json(row.content), row.reader_version)

    def remember(self, document: Document, reading_id: str, content: Content, reader_version: int) -> Reading:
        reading = Reading.of(
            content, id=reading_id, document_id=document.id, name=document.name, reader_version=reader_version
        )
        with self._lock:
            self._readings[reading_id] = reading
        return reading

    def forget(self) -> None:
        with self._lock:
            self._readings.clear()

    def get(self, reading_id: str, key: str) -> bytes | None:
        """With `put`, the `DerivedStore`."""
        derived = tables.derived
        query = select(derived.c.data).where(derived.c.reading_id == reading_id, derived.c.key == key)
        with self._database.read() as connection:
            return connection.execute(query).scalar()

    def put(self, reading_id: str, key: str, data: bytes) -> None:
        if not self._database.writable:
            return  # A viewer's search works it out, and leaves the keeping to the next reviewer.
        try:
            with self._database.write() as connection:
                upsert(connection, tables.derived, reading_id=reading_id, key=key, data=data)
        except IntegrityError as error:
            raise NotFoundError("A document was removed while it was being worked on. Try again.") from error
