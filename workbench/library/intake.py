"""Takes a file into a case: as a new document, as a new version of one, or not at all when it is there already."""

import re
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from itertools import count
from os import PathLike
from pathlib import Path, PureWindowsPath

from sqlalchemy import ColumnElement, Connection, delete, select

from workbench.documents import Content, Document, Edition, Record
from workbench.errors import ConflictError, UnreadableFileError, WorkbenchError, checked
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.catalogue import Catalogue
from workbench.library.names import checked_language, checked_name, folded_name
from workbench.library.readings import store_reading
from workbench.library.upkeep import Upkeep
from workbench.library.versions import Day, check_dates, checked_day, current, today
from workbench.progress import Progress
from workbench.reading.files import READER_VERSION, read_file
from workbench.settings.reading import ReadingSettings
from workbench.store import tables
from workbench.store.database import UNSTORABLE, insert_missing
from workbench.text.hashing import derived_id, digest
from workbench.text.overlap import find_words, shared_share

DEFAULT_SOURCE = "documents"
# Unrelated agreements share a few runs of three words in a hundred. In a short text one edit breaks most runs, so
# single words are counted there, and a handful of words tells nothing.
LEAST_SHARED_RUNS, LEAST_SHARED_WORDS = 0.1, 0.3
SHORT_TEXT_WORDS, FEWEST_WORDS = 100, 6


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
    new_version: bool = False
    """The caller vouches that it is a version of the document with its name, however little text the two share."""

    @classmethod
    def of(
        cls,
        source_id: str,
        name: str | None,
        language: str | None,
        jurisdiction: str | None,
        valid_from: Day,
        valid_to: Day,
        **options: bool,
    ) -> "Filing":
        """Checks what a user gave."""
        dates = Edition(valid_from=checked_day("valid_from", valid_from), valid_to=checked_day("valid_to", valid_to))
        given = {"source_id": source_id, "name": name, "language": language, "jurisdiction": jurisdiction}
        return checked(cls, edition=dates if dates.valid_from or dates.valid_to else None, **given, **options)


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
        if known and filing.restricted and not known.restricted:
            raise ConflictError(
                f"restricted: {upload.file_name} is there already as “{known.name}”, which is not restricted, and "
                "adding it again changes nothing. Restrict it on the Documents page."
            )
        if known is None or self._catalogue.reading(known).reader_version < READER_VERSION:
            known = self._read_and_store(case, upload, filing, known, progress)
        if filing.edition and filing.edition.celex:
            return self._with_fetched_data(known, filing.edition, filing.jurisdiction)
        warnings = (*known.receipt.warnings, *not_applied(filing, known), *self._if_not_current(known))
        return known.model_copy(update={"receipt": known.receipt.model_copy(update={"warnings": warnings})})

    def _if_not_current(self, version: Document) -> tuple[str, ...]:
        """Whoever adds a file expects checks to use it, also when it is an earlier version that has come back."""
        used = current(self._catalogue.versions_of(version), today())
        warning = (
            f"This is not the current version of “{version.name}”: checks use the one added on "
            f"{used.recorded_at.astimezone():%Y-%m-%d}. To change that, set their dates on the Documents page."
        )
        return () if used.id == version.id else (warning,)

    def _with_fetched_data(self, document: Document, edition: Edition, jurisdiction: str | None) -> Document:
        """Fetching again renews what the publisher says. A fetch that found out nothing replaces nothing."""
        if jurisdiction not in (None, document.jurisdiction):
            document = self._upkeep.set_jurisdiction(document, jurisdiction)
        if not document.edition or edition.model_dump(exclude={"celex"}, exclude_none=True):
            document = self._upkeep.set_edition(document, edition)
        return document

    def _refuse_stranger(self, upload: Upload, content: Content, versions: Collection[Document]) -> None:
        """Another supplier's "contract.docx" must not take this one's place unnoticed."""
        words = find_words(content.text)
        if versions and not any(_related(words, find_words(self._catalogue.reading(v).text)) for v in versions):
            raise ConflictError(
                f"{upload.file_name} shares almost no text with “{next(iter(versions)).name}”, whose name it would "
                "take. If it is another document, give it another name, or add it with `separate` (--separate). If it "
                "is a new version, add it with `new_version` (--new-version)."
            )

    def _read_and_store(
        self, case: Case, upload: Upload, filing: Filing, known: Document | None, progress: Progress
    ) -> Document:
        language = known.language if known else filing.language
        content = read_file(upload.data, upload.file_name, self._limits, progress, language=language)
        if known is None and not filing.separate:
            namesakes = self._catalogue.where(*_named(case, filing.source_id, filing.name or ""))
            content = content if language else _among_namesakes(content, namesakes)
            if not filing.new_version:
                self._refuse_stranger(upload, content, [v for v in namesakes if v.language == content.language])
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
        filings.append(filing.model_copy(update={"separate": True, "new_version": False}) if name in seen else filing)
        seen.add(name)
    return filings


def not_applied(filing: Filing, document: Document) -> tuple[str, ...]:
    """A warning for each option of an upload that would have changed what was there already."""
    kept, given, warnings = document.edition or Edition(), filing.edition or Edition(), []
    if given.valid_from not in (None, kept.valid_from) or given.valid_to not in (None, kept.valid_to):
        warnings.append("This file was there already, so it keeps its dates. Change them on the Documents page.")
    if filing.jurisdiction and filing.jurisdiction.strip().upper() != document.jurisdiction:
        warnings.append(
            f"This document was there already, so its jurisdiction stays {document.jurisdiction or 'unset'}."
        )
    return tuple(warnings)


def _related(one: Sequence[re.Match[str]], other: Sequence[re.Match[str]]) -> bool:
    shorter = min(len(one), len(other))
    if shorter < SHORT_TEXT_WORDS:
        # Any long text has most common words, so there only runs tell.
        alike = max(len(one), len(other)) < 2 * SHORT_TEXT_WORDS and shared_share(one, other, 1) >= LEAST_SHARED_WORDS
        if alike or shorter < FEWEST_WORDS:
            return True
    return shared_share(one, other, 3) >= LEAST_SHARED_RUNS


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
    if filing.separate and filing.new_version:
        raise WorkbenchError("new_version: a file is a new version or a `separate` document, not both. Leave one out.")
    if UNSTORABLE.search(upload.file_name):
        raise WorkbenchError("file_name: it holds a NUL, or a byte that is no character. Rename the file.")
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
