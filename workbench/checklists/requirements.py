"""Finds the requirements that a checklist is asked to hold documents against."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.checklists.extraction import requirements_of
from workbench.checklists.lines import apart_from_headings, of_lines
from workbench.checklists.saved import SavedChecklists
from workbench.checklists.sheets import single_column
from workbench.documents import Reading
from workbench.errors import ForbiddenError, NotFoundError, WorkbenchError
from workbench.library.cases import Case
from workbench.library.catalogue import Catalogue
from workbench.library.intake import Upload
from workbench.reading.decoding import decode
from workbench.reading.files import READER_VERSION, read_file
from workbench.reading.labels import split_label
from workbench.requests import Rule
from workbench.results.checklist import Origin, Requirement
from workbench.settings.reading import ReadingSettings
from workbench.sources.shelf import LibraryShelf, split_reference
from workbench.sources.source import Address, Refusal

# DORA:art_30(2)(a)
_PINPOINTED = re.compile(r"(?P<reference>.+:\s?\w+_[^(\s]+)\s?(?P<pinpoint>(?:\(\w{1,6}\))+)")
_NONE_FOUND = "requirements: none was found there. Name a provision with points, or type them in."


@dataclass(frozen=True)
class Requirements:
    listed: Sequence[Requirement]
    saved: Origin | None = None
    headings: Sequence[str] = ()
    """The lines that were taken for headings, and left out."""

    def __post_init__(self) -> None:
        if not self.listed:
            raise WorkbenchError(_NONE_FOUND)

    @classmethod
    def at(
        cls,
        given: str | Sequence[str | Rule],
        saved: SavedChecklists,
        catalogue: Catalogue,
        case: Case,
        shelf: LibraryShelf,
    ) -> "Requirements":
        """A saved checklist's name, a document's id or name, a reference such as `DORA:art_30(2)`, or a list."""
        if not isinstance(given, str):
            return cls(_of_rules([Rule(text=each) if isinstance(each, str) else each for each in given]))
        if document := next((version for version in catalogue.versions(case) if version.id == given.strip()), None):
            if document.withheld:
                raise ForbiddenError(f"“{document.name}” is restricted. Ask its owner to release it.")
            return cls._as_read(requirements_of(catalogue.reading(document)))
        if found := saved.find(given):
            return cls(_of_rules(found.rules), Origin(name=found.name, version=found.version, document_id=found.source))
        return cls._as_read(_at_reference(given.strip(), shelf))

    @classmethod
    def in_file(cls, upload: Upload, limits: ReadingSettings) -> "Requirements":
        """The file is read and not kept, so no check can take it for evidence."""
        content = read_file(upload.data, upload.file_name, limits)
        if upload.file_name.lower().endswith(".csv") and (lines := single_column(decode(upload.data))):
            return cls._as_read(list(of_lines("\n".join(lines))))
        reading = Reading.of(content, id="", document_id="", name=upload.default_name, reader_version=READER_VERSION)
        return cls._as_read([each.model_copy(update={"source": None}) for each in requirements_of(reading)])

    @classmethod
    def typed(cls, text: str, limits: ReadingSettings) -> "Requirements":
        """One a line, or rows that were copied from a spreadsheet."""
        tabbed = ["\t" in split_label(line.strip())[1] for line in text.splitlines() if line.strip()]
        if 2 * sum(tabbed) > len(tabbed) > 1:
            return cls.in_file(Upload(file_name="pasted.tsv", data=text.encode(errors="replace")), limits)
        return cls._as_read(list(of_lines(text)))

    @classmethod
    def _as_read(cls, listed: Sequence[Requirement]) -> "Requirements":
        items, headings = apart_from_headings(listed)
        return cls(items, headings=headings)

    @property
    def notices(self) -> list[str]:
        headings = ", ".join(f"“{each}”" for each in self.headings)
        return [f"Taken for headings, and left out: {headings}."] if headings else []

    @property
    def rules(self) -> list[Rule]:
        return [Rule(text=each.text, label=each.label, examples=each.examples) for each in self.listed]

    @property
    def source(self) -> str | None:
        """The id of the document that they were taken from."""
        first = self.listed[0].source
        return first.document_id if first else self.saved.document_id if self.saved else None

    @property
    def title(self) -> str:
        first = self.listed[0].source
        return self.saved.name if self.saved else first.document_name if first else "a typed list"


def _of_rules(rules: Sequence[Rule]) -> list[Requirement]:
    return [Requirement(text=rule.text, label=rule.label, examples=rule.examples) for rule in rules if rule.text]


def _at_reference(given: str, shelf: LibraryShelf) -> list[Requirement]:
    pinpointed = _PINPOINTED.fullmatch(given)
    name, key = split_reference(pinpointed["reference"] if pinpointed else given)
    served = shelf.serve(Address(source_id=None, name=name, key=key))
    if isinstance(served, Refusal):
        raise NotFoundError(f"requirements: {served.reason}. {served.remedy}")
    start, end = served.ranges[0].start, served.ranges[-1].end
    if pinpointed:
        known = served.provision.parts if served.provision else ()
        part = next((part for part in known if part.pinpoint.lower() == pinpointed["pinpoint"].lower()), None)
        if part is None:
            raise NotFoundError(f"requirements: {served.reference} has no {pinpointed['pinpoint']}. Check the number.")
        start, end = part.start, part.end
    return requirements_of(served.reading, served.reading.span(start, end) if key else None)
