"""Turns the ids and names in a call into the documents, results and requirements that its case may use."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import chain, count

from workbench.checklists import Requirements
from workbench.checklists.saved import SavedChecklists
from workbench.documents import Document, Reading, Span
from workbench.errors import ForbiddenError, NotFoundError, WorkbenchError
from workbench.library.catalogue import Catalogue
from workbench.library.names import checked_name, folded_name
from workbench.library.rereading import Rereader
from workbench.library.results import Result, Results
from workbench.library.versions import today
from workbench.requests import Rule
from workbench.results.stored import ResultKind
from workbench.settings import Settings
from workbench.sources.shelf import LibraryShelf


@dataclass(frozen=True)
class Lookups:
    settings: Settings
    catalogue: Catalogue
    rereader: Rereader
    results: Results
    checklists: SavedChecklists

    def unrestricted_reading(self, document_id: str, reading_id: str | None = None) -> Reading:
        """A version's reading, unless its owner has withheld it."""
        document = self.catalogue.document(document_id)
        if document.withheld:
            raise ForbiddenError(f"“{document.name}” is restricted. Ask its owner to release it.")
        return self.catalogue.reading(document, reading_id)

    def current_reading(self, document_id: str, case: str | None = None) -> Reading:
        """As this release reads the version."""
        return self.unrestricted_reading(self.rereader.renewed(self.document(document_id, case)).id)

    def reading_at(self, span: Span) -> Reading:
        return self.unrestricted_reading(span.document_id, span.reading_id)

    def case_of(self, document_ids: Iterable[str]) -> str | None:
        """The case of the first of these documents that is in one."""
        return next(filter(None, (self.catalogue.document(id_).case for id_ in document_ids)), None)

    def compared(self, document_ids: Sequence[str] | None, case: str | None) -> list[Reading]:
        readings = self.readings(case, document_ids, today())
        if len(readings) < 2:
            raise WorkbenchError("document_ids: a cross-check needs two or more different documents.")
        return readings

    def document(self, document_id: str, case: str | None = None) -> Document:
        """An id alone is enough to open a document. With a case, it must be one that the case can cite."""
        return self.catalogue.document(document_id, None if case is None else self.catalogue.cases.get(case))

    def result(self, result_id: str, kind: ResultKind, case: str | None = None) -> Result:
        kept = self.results.get(result_id)
        if kept.kind is not kind or (case is not None and kept.case != self.catalogue.cases.get(case).name):
            raise NotFoundError(
                f"id: there is no {kind.replace('_', '-')} “{result_id}” here. Check the id and the case."
            )
        return kept

    def readings(self, case: str | None, document_ids: Sequence[str] | None, day: date) -> list[Reading]:
        scope = self.catalogue.scope(self.catalogue.cases.get(case), document_ids, day)
        return [self.catalogue.reading(self.rereader.renewed(document)) for document in scope]

    def shelf(self, case: str | None, day: date) -> LibraryShelf:
        fresh_for = timedelta(days=self.settings.law.fresh_days)
        return LibraryShelf(self.catalogue, self.rereader, self.catalogue.cases.get(case), day, fresh_for)

    def requirements(self, given: str | Sequence[str | Rule], case: str | None = None) -> Requirements:
        return Requirements.at(
            given, self.checklists, self.catalogue, self.catalogue.cases.get(case), self.shelf(case, today())
        )

    def suppliers(
        self, document_ids: Sequence[str] | None, named: Mapping[str, Sequence[str]] | None, case: str | None
    ) -> dict[str, list[Reading]]:
        """A document that is given alone is a supplier, under its own name."""
        columns = [
            (checked_name("suppliers", n), self.readings(case, ids, today())) for n, ids in (named or {}).items()
        ]
        alone = self.readings(case, document_ids, today()) if document_ids is not None or not named else []
        found: dict[str, list[Reading]] = {}
        for name, readings in [*columns, *((reading.name, [reading]) for reading in alone)]:
            taken, names = set(map(folded_name, found)), chain([name], (f"{name} ({n})" for n in count(2)))
            found[next(each for each in names if folded_name(each) not in taken)] = readings
        return found
