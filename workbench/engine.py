"""`Workbench` wires the parts together and offers the verbs. Each runs inline, and blocks until it is done."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Self

from workbench.documents import Document, Edition, Reading
from workbench.graph.parsing import checked_answer, parse_graph
from workbench.graph.report import Report
from workbench.graph.validation import validate
from workbench.library.cases import Cases
from workbench.library.catalogue import Catalogue
from workbench.library.comparison import Comparison, compare
from workbench.library.intake import DEFAULT_SOURCE, Filing, Intake, Upload
from workbench.library.results import ResultKind, Results
from workbench.library.upkeep import Upkeep
from workbench.library.versions import checked_day, today
from workbench.progress import Progress, silent
from workbench.settings import Settings, load_settings
from workbench.sources.shelf import Shelf
from workbench.store.database import Database

Day = date | str | None


class Workbench:
    """One tenant's cases and documents, kept in a home folder. Threads may share it.

    Without `case`, a verb works on the shared library. With it, on that case and the shared library.
    """

    def __init__(
        self, home: str | Path | None = None, *, tenant: str = "default", settings: Settings | None = None
    ) -> None:
        self.settings = settings or load_settings()
        self.home = Path(home or self.settings.home).expanduser().absolute()
        self.database = Database.in_home(self.home)
        self.cases = Cases(self.database, tenant)
        self.catalogue = Catalogue(self.cases)
        self.intake = Intake(self.catalogue, self.settings.reading)
        self.upkeep = Upkeep(self.catalogue)
        self.results = Results(self.cases)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def add(
        self,
        path: str | Path,
        source_id: str = DEFAULT_SOURCE,
        name: str | None = None,
        language: str | None = None,
        *,
        case: str | None = None,
        jurisdiction: str | None = None,
        valid_from: Day = None,
        valid_to: Day = None,
        restricted: bool = False,
        separate: bool = False,
        progress: Progress = silent,
    ) -> Document:
        """Read a file and keep it. Under a name that is taken it is a new version, unless `separate` is set."""
        dates = Edition(valid_from=checked_day("valid_from", valid_from), valid_to=checked_day("valid_to", valid_to))
        filing = Filing(
            source_id=source_id,
            name=name,
            language=language,
            jurisdiction=jurisdiction,
            edition=dates if dates.valid_from or dates.valid_to else None,
            restricted=restricted,
            separate=separate,
        )
        return self.add_upload(Upload.from_path(path, self.settings.reading), filing, case=case, progress=progress)

    def add_upload(
        self, upload: Upload, filing: Filing, *, case: str | None = None, progress: Progress = silent
    ) -> Document:
        return self.intake.add(self.cases.start(case), upload, filing, progress)

    def read(self, document_id: str, *, case: str | None = None) -> Reading:
        """A version's live text and structure."""
        return self.catalogue.reading(self._document(document_id, case))

    def documents(self, *, case: str | None = None) -> list[Document]:
        """Every version of every document."""
        return self.catalogue.versions(self.cases.get(case))

    def compare(self, before_id: str, after_id: str, *, case: str | None = None) -> Comparison:
        """What changed between two versions, provision by provision."""
        return compare(self.read(before_id, case=case), self.read(after_id, case=case))

    def remove(self, document_id: str, *, case: str | None = None) -> None:
        """Remove the document, with all its versions, and blank its words wherever they were kept."""
        self.upkeep.remove(self._document(document_id, case))

    def validate(
        self,
        graph: Mapping[str, Any] | str,
        answer: str | None = None,
        *,
        case: str | None = None,
        as_of: Day = None,
        revises: str | None = None,
        progress: Progress = silent,
    ) -> Report:
        """Find each quote of a claim graph in its source, and work out how much each conclusion can carry."""
        limits, day = self.settings.graph, _day(as_of)
        parsed, answer = parse_graph(graph, limits), checked_answer(answer, limits)
        place = self.cases.start(case)
        report = validate(parsed, answer, self.shelf(case, day), day, limits, progress)
        request: dict[str, Any] = {"graph": report.graph, "answer": answer, "as_of": as_of and day.isoformat()}
        return self.results.keep(
            place,
            ResultKind.GRAPH,
            report,
            title=report.question,
            request=request,
            cites=report.cited_ids,
            revises=revises,
        )

    def shelf(self, case: str | None, day: date) -> Shelf:
        return Shelf(self.catalogue, self.cases.get(case), day, timedelta(days=self.settings.law.fresh_days))

    def readings(self, case: str | None, document_ids: Sequence[str] | None, as_of: Day = None) -> list[Reading]:
        scope = self.catalogue.scope(self.cases.get(case), document_ids, _day(as_of))
        return [self.catalogue.reading(document) for document in scope]

    def _document(self, document_id: str, case: str | None) -> Document:
        """An id alone is enough to open a document. With a case, it must be one that the case can cite."""
        return self.catalogue.document(document_id, None if case is None else self.cases.get(case))


def _day(as_of: Day) -> date:
    return checked_day("as_of", as_of) or today()
