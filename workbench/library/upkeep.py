"""What a document's owner can change about it afterwards, down to removing it."""

from datetime import UTC, datetime

from pydantic import JsonValue
from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError

from workbench.documents import Document, Edition
from workbench.errors import ConflictError
from workbench.library import history
from workbench.library.blanking import Blanking, Removal, apply, removal_of
from workbench.library.catalogue import RENAMED, Catalogue
from workbench.library.names import checked_language, checked_name, folded_name
from workbench.library.readings import store_reading
from workbench.library.versions import check_dates
from workbench.store import tables
from workbench.store.database import insert_missing, upsert


class Upkeep:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._cases = catalogue.cases

    def set_edition(self, document: Document, edition: Edition | None) -> Document:
        check_dates(edition)
        if edition == document.edition:
            return document
        return self._change_version(
            document, "edition_set", edition=edition.model_dump(mode="json") if edition else None
        )

    def confirm_edition(self, document: Document, reviewer: str) -> Document:
        """A reviewer vouches that this is the text that applies between its dates."""
        confirmed = {"confirmed_by": checked_name("reviewer", reviewer)}
        return self.set_edition(document, (document.edition or Edition()).model_copy(update=confirmed))

    def restrict(self, document: Document, restricted: bool = True) -> Document:
        return self._change_version(document, "restriction_set", restricted=restricted)

    def restrict_source(self, source_id: str, restricted: bool = True) -> None:
        """Withhold every document of a source, in every case, or release them."""
        table, row = tables.restricted_sources, {"tenant_id": self._cases.tenant, "source_id": source_id}
        with self._cases.changing(self._cases.shared) as connection:
            if restricted:
                insert_missing(connection, table, **row)
            else:
                connection.execute(delete(table).filter_by(**row))
            history.append(
                connection, self._cases.shared.id, "source_restriction_set", source_id=source_id, restricted=restricted
            )

    def withdrew_since(self, moment: datetime) -> bool:
        """Whether any of the tenant's documents has been restricted, released or removed since then."""
        entries = tables.history.c
        events = ("restriction_set", "source_restriction_set", "document_removed")
        query = select(entries.number).join_from(tables.history, tables.cases).filter_by(tenant_id=self._cases.tenant)
        with self._cases.database.read() as connection:
            since = query.where(entries.event.in_(events), entries.at > moment.isoformat()).limit(1)
            return connection.scalar(since) is not None

    def set_jurisdiction(self, document: Document, jurisdiction: str | None) -> Document:
        code = checked_name("jurisdiction", jurisdiction).upper() if jurisdiction else None
        case = self._cases.get(document.case)
        with self._cases.changing(case) as connection:
            connection.execute(update(tables.documents).filter_by(id=document.series_id).values(jurisdiction=code))
            history.append(connection, case.id, "jurisdiction_set", document_id=document.id, jurisdiction=code)
        return self._catalogue.document(document.id)

    def rename(self, document: Document, name: str) -> Document:
        """Give all its versions another name. A graph that cites the former one still finds it."""
        name, case = checked_name("name", name), self._cases.get(document.case)
        if name == document.name:
            return document
        renamed = update(tables.documents).filter_by(id=document.series_id)
        try:
            with self._cases.changing(case) as connection:
                connection.execute(renamed.values(name=name, folded_name=folded_name(name)))
                history.append(connection, case.id, RENAMED, document_id=document.id, name=name, former=document.name)
        except IntegrityError as error:
            raise ConflictError(f"name: there is already a “{name}” in this source. Choose another name.") from error
        return self._catalogue.document(document.id)

    def correct_language(self, document: Document, language: str) -> Document:
        code = checked_language(language)
        case = self._cases.get(document.case)
        readings = [self._catalogue.reading(version) for version in self._catalogue.versions_of(document)]
        try:
            with self._cases.changing(case) as connection:
                connection.execute(update(tables.documents).filter_by(id=document.series_id).values(language=code))
                for reading in readings:
                    corrected = reading.model_copy(update={"language": code})
                    store_reading(connection, reading.document_id, corrected, reading.reader_version)
                history.append(connection, case.id, "language_set", document_id=document.id, language=code)
        except IntegrityError as error:
            raise ConflictError(
                f"language: there is already a “{document.name}” in {code}. Add this file as a new version of that one."
            ) from error
        return self._catalogue.document(document.id)

    def preview_removal(self, document: Document) -> Removal:
        blanking = Blanking(self._catalogue, self._catalogue.versions_of(document))
        with self._cases.database.read() as connection:
            return removal_of(blanking.plan(connection), blanking.plan_checklists(connection)[1])

    def remove(self, document: Document) -> list[Document]:
        """Remove all versions of the document and blank its words wherever they were kept. Their hashes stay."""
        case = self._cases.get(document.case)
        versions = self._catalogue.versions_of(document)
        blanking = Blanking(self._catalogue, versions)
        with self._cases.database.read() as connection:
            affected = [plan.case.id for plan in blanking.plan(connection)]
        with self._cases.changing(case) as connection:
            cases = tables.cases.c
            connection.execute(select(cases.id).where(cases.id.in_(affected)).order_by(cases.id).with_for_update())
            for change in blanking.plan_checklists(connection)[0]:
                connection.execute(change)
            # The deletion waits for a result that is being kept, so that the second plan sees it.
            connection.execute(delete(tables.documents).filter_by(id=document.series_id))
            plans = blanking.plan(connection)
            if signed := removal_of(plans).signed:
                raise ConflictError(
                    f"“{document.name}” is cited by the signed case “{signed[0]}”. Erase that case first."
                )
            for plan in plans:
                apply(connection, plan)
            for version in versions:
                stone = {"name": version.name, "sha256": version.sha256}
                row = {"version_id": version.id, "case_id": case.id, "removed_at": datetime.now(UTC)}
                upsert(connection, tables.tombstones, **row, **stone)
                history.append(connection, case.id, "document_removed", None, document_id=version.id, **stone)
        self._catalogue.forget()
        self._cases.database.forget_deleted()
        return versions

    def _change_version(self, document: Document, event: str, **values: JsonValue) -> Document:
        case = self._cases.get(document.case)
        with self._cases.changing(case) as connection:
            connection.execute(update(tables.versions).filter_by(id=document.id).values(values))
            history.append(connection, case.id, event, None, document_id=document.id, **values)
        return self._catalogue.document(document.id)
