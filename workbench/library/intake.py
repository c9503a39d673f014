"""Takes a file into a case: as a new document, as a new version of one, or not at all when it is there already."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from itertools import count
from os import PathLike
from pathlib import Path, PureWindowsPath

from sqlalchemy import ColumnElement, Connection, delete, select

from workbench.documents import Content, Document, Edition, Record
from workbench.errors import UnreadableFileError, WorkbenchError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.catalogue import Catalogue
from workbench.library.names import checked_language, checked_name, folded_name
from workbench.library.readings import store_reading
from workbench.library.upkeep import Upkeep
from workbench.library.versions import check_dates
from workbench.progress import Progress
from workbench.reading.files import READER_VERSION, read_file
from workbench.settings.reading import ReadingSettings
from workbench.store import tables
from workbench.store.database import insert_missing
from workbench.text.hashing import derived_id, digest

DEFAULT_SOURCE = "documents"


class Upload(Record):
    file_name: str
    data: bytes

    @classmethod
    def from_path(cls, path: str | Path, limits: ReadingSettings) -> "Upload":
        if not isinstance(path, str | PathLike) or "\0" in str(path):
            raise WorkbenchError("path: give a file's path.")
        file = Path(path)
        try:
            if file.stat().st_size > limits.max_bytes:
                raise UnreadableFileError(
                    f"{file.name} is larger than {limits.max_bytes / 1024**2:g} MB. "
                    "Split it, or raise WORKBENCH_READING_MAX_BYTES."
                )
            return cls(file_name=file.name, data=file.read_bytes())
        except OSError as error:
            raise WorkbenchError(f"path: {file} cannot be opened ({error.strerror}). Give a file's path.") from error

    @property
    def default_name(self) -> str:
        return PureWindowsPath(self.file_name).stem


class Filing(Record):
    """Under what a file is kept."""

    source_id: str = DEFAULT_SOURCE
    name: str | None = None
    language: str | None = None
    jurisdiction: str | None = None
    edition: Edition | None = None
    restricted: bool = False
    separate: bool = False
    """When the name is taken, make another document, such as "contract (2)", rather than a new version."""


class Intake:
    def __init__(self, catalogue: Catalogue, limits: ReadingSettings) -> None:
        self._catalogue = catalogue
        self._upkeep = Upkeep(catalogue)
        self._limits = limits

    def namesakes(self, case: Case, upload: Upload, filing: Filing) -> list[Document]:
        """The versions that hold this file's name. Empty when the name is free, or the very file is there."""
        filing = _checked(filing, upload)
        if self._already_there(case, upload, filing):
            return []
        return self._catalogue.where(*_named(case, filing.source_id, filing.name or ""))

    def add(self, case: Case, upload: Upload, filing: Filing, progress: Progress) -> Document:
        filing = _checked(filing, upload)
        known = self._already_there(case, upload, filing)
        if known is None or self._catalogue.reading(known).reader_version < READER_VERSION:
            known = self._read_and_store(case, upload, filing, known, progress)
        return self._refiled(known, filing)

    def _refiled(self, document: Document, filing: Filing) -> Document:
        """What a filing says of a file that is there already holds too. What it leaves unsaid stays as it was."""
        if filing.restricted and not document.restricted:
            document = self._upkeep.restrict(document)
        if filing.jurisdiction not in (None, document.jurisdiction):
            document = self._upkeep.set_jurisdiction(document, filing.jurisdiction)
        # A fetch that found out nothing does not replace what an earlier one did.
        if filing.edition and (not document.edition or filing.edition.model_dump(exclude={"celex"}, exclude_none=True)):
            document = self._upkeep.set_edition(document, filing.edition)
        return document

    def _read_and_store(
        self, case: Case, upload: Upload, filing: Filing, known: Document | None, progress: Progress
    ) -> Document:
        language = known.language if known else filing.language
        content = read_file(upload.data, upload.file_name, self._limits, progress, language=language)
        if language is None and known is None and not filing.separate:
            content = _among_namesakes(
                content, self._catalogue.where(*_named(case, filing.source_id, filing.name or ""))
            )
        with self._catalogue.cases.changing(case) as connection:
            series_id = known.series_id if known else _series(connection, case, filing, content.language or "")
            version_id = _store_version(connection, case, series_id, upload, filing)
            reading_id = store_reading(connection, version_id, content, READER_VERSION)
        document = self._catalogue.document(version_id)
        self._catalogue.remember(document, reading_id, content, READER_VERSION)
        return document

    def _already_there(self, case: Case, upload: Upload, filing: Filing) -> Document | None:
        names = re.escape(folded_name(filing.name or "")) + (r"(?: \(\d+\))?" if filing.separate else "")
        same_bytes = self._catalogue.where(
            tables.documents.c.case_id == case.id,
            tables.documents.c.source_id == filing.source_id,
            tables.versions.c.sha256 == digest(upload.data),
        )
        fitting = (v for v in same_bytes if filing.language in (None, v.language))
        return next((version for version in fitting if re.fullmatch(names, folded_name(version.name))), None)


def batch_filings(uploads: Collection[Upload], filing: Filing) -> list[Filing]:
    """A filing for each upload, such that two files of one batch are always two documents."""
    seen: set[str] = set()
    filings = []
    for upload in uploads:
        name = folded_name(filing.name or upload.default_name)
        filings.append(filing.model_copy(update={"separate": True}) if name in seen else filing)
        seen.add(name)
    return filings


def _among_namesakes(content: Content, namesakes: Collection[Document]) -> Content:
    """A failed or wrong guess at a new version's language must not leave the old version in force unnoticed."""
    languages = {version.language for version in namesakes}
    if not languages or content.language in languages:
        return content
    if content.language is None and len(languages) == 1:
        return content.model_copy(update={"language": languages.pop()})
    warning = (
        f"Its language ({content.language or 'not known'}) is not that of the document with this name, so it is kept "
        "beside that one. If it is a new version, remove it and add it again with that document's language."
    )
    return content.model_copy(update={"warnings": (*content.warnings, warning)})


def _checked(filing: Filing, upload: Upload) -> Filing:
    check_dates(filing.edition)
    tidy = {
        "source_id": checked_name("source_id", filing.source_id),
        "name": checked_name("name", upload.default_name if filing.name is None else filing.name),
        "language": filing.language and checked_language(filing.language),
        "jurisdiction": filing.jurisdiction and checked_name("jurisdiction", filing.jurisdiction).upper(),
    }
    return filing.model_copy(update={field: value or None for field, value in tidy.items()})


def _named(case: Case, source_id: str, name: str) -> list[ColumnElement[bool]]:
    documents = tables.documents.c
    return [documents.case_id == case.id, documents.source_id == source_id, documents.folded_name == folded_name(name)]


def _series(connection: Connection, case: Case, filing: Filing, language: str) -> str:
    """The id of the document that the file belongs to, made when missing."""
    documents = tables.documents

    def holder(name: str) -> str | None:
        # A separate document needs a name that no language holds, or its references would be ambiguous.
        same_language = [] if filing.separate else [documents.c.language == language]
        taken = select(documents.c.id).where(*_named(case, filing.source_id, name), *same_language)
        found: str | None = connection.scalar(taken)
        return found

    name = filing.name or ""
    if filing.separate and holder(name):
        name = next(other for n in count(2) if not holder(other := f"{name} ({n})"))
    if series_id := holder(name):
        return series_id
    row = {"case_id": case.id, "source_id": filing.source_id, "folded_name": folded_name(name), "language": language}
    # A document whose language was corrected keeps the id that its first language gave it.
    ids = (derived_id("ser", row, attempt) for attempt in count())
    return next(
        id_
        for id_ in ids
        if insert_missing(connection, documents, id=id_, name=name, jurisdiction=filing.jurisdiction, **row)
    )


def _store_version(connection: Connection, case: Case, series_id: str, upload: Upload, filing: Filing) -> str:
    sha256 = digest(upload.data)
    version_id = derived_id("doc", series_id, sha256)
    edition = filing.edition and filing.edition.model_dump(mode="json")
    if insert_missing(
        connection,
        tables.versions,
        id=version_id,
        document_id=series_id,
        reading_id="",
        file_name=PureWindowsPath(upload.file_name).name,
        sha256=sha256,
        recorded_at=datetime.now(UTC),
        edition=edition,
        restricted=filing.restricted,
        receipt={},
    ):
        insert_missing(connection, tables.files, version_id=version_id, data=upload.data)
        connection.execute(delete(tables.tombstones).where(tables.tombstones.c.version_id == version_id))
        name = connection.scalar(select(tables.documents.c.name).where(tables.documents.c.id == series_id))
        history.append(connection, case.id, "document_added", document_id=version_id, name=name, sha256=sha256)
    return version_id
