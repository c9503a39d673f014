"""Gives a version that an earlier release read a new reading, the first time that it is opened or checked."""

from workbench.documents import Content, Document
from workbench.errors import ConflictError, UnreadableFileError
from workbench.library.catalogue import Catalogue
from workbench.library.readings import store_reading
from workbench.reading.files import READER_VERSION, read_file
from workbench.settings.reading import ReadingSettings


class Rereader:
    def __init__(self, catalogue: Catalogue, limits: ReadingSettings) -> None:
        self._catalogue = catalogue
        self._limits = limits

    def renewed(self, version: Document) -> Document:
        """The version with today's reading. A signed case, and a viewer who may not write, keep the one they have."""
        cases = self._catalogue.cases
        if not self._is_outdated(version) or not cases.database.writable:
            return version
        version, case = self._catalogue.document(version.id), cases.get(version.case)
        if case.signed_at or not self._is_outdated(version):
            return version
        content = self._read_again(version)
        try:
            with cases.changing(case) as connection:
                reading_id = store_reading(connection, version.id, content, READER_VERSION)
        except ConflictError:  # The case was signed meanwhile.
            return version
        self._catalogue.remember(version, reading_id, content, READER_VERSION)
        return self._catalogue.document(version.id)

    def _is_outdated(self, version: Document) -> bool:
        return self._catalogue.reading(version).reader_version < READER_VERSION

    def _read_again(self, version: Document) -> Content:
        try:
            return read_file(self._catalogue.file(version), version.file_name, self._limits, language=version.language)
        except UnreadableFileError as error:
            earlier = self._catalogue.reading(version)
            warning = f"This is an earlier release's reading, since the file could not be read again. {error}"
            return earlier.model_copy(update={"warnings": (*earlier.warnings, warning)})
