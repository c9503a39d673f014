"""What Claim Workbench does, verb by verb. Each runs inline, and blocks until it is done."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from workbench.documents import Document, Edition, Reading
from workbench.errors import checked
from workbench.graph.parsing import checked_answer, parse_graph
from workbench.graph.report import Report
from workbench.graph.validation import validate
from workbench.library.comparison import Comparison, compare
from workbench.library.intake import DEFAULT_SOURCE, Filing, Upload
from workbench.library.names import checked_language
from workbench.library.results import ResultKind
from workbench.library.versions import Day, checked_day, day_or_today
from workbench.parts import Parts
from workbench.progress import Progress, silent
from workbench.search import SearchResult
from workbench.sources.acts import find_act
from workbench.sources.fetching import Fetched, fetch_act
from workbench.sources.publications_office import PublicationsOffice


class Workbench(Parts):
    """One tenant's cases and documents, kept in a home folder. Threads may share it.

    Without `case`, a verb works on the shared library. With it, on that case and the shared library.
    """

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
        filing = checked(
            Filing,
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
        self,
        upload: Upload,
        filing: Filing,
        *,
        case: str | None = None,
        claims: None = None,
        progress: Progress = silent,
    ) -> Document:
        return self.intake.add(self.cases.start(case), upload, filing, progress)

    def fetch(self, act: str, language: str = "en", *, case: str | None = None, progress: Progress = silent) -> Fetched:
        """Get an EU act, by short name or CELEX number, with its consolidated versions and their dates."""
        add = partial(self.add_upload, case=case)
        with PublicationsOffice(self.settings.law, self.settings.reading.max_bytes) as office:
            return fetch_act(find_act(act), checked_language(language), office, add, progress)

    def read(self, document_id: str, *, case: str | None = None) -> Reading:
        """A version's live text and structure."""
        return self.catalogue.reading(self.document(document_id, case))

    def documents(self, *, case: str | None = None) -> list[Document]:
        """Every version of every document."""
        return self.catalogue.versions(self.cases.get(case))

    def compare(self, before_id: str, after_id: str, *, case: str | None = None) -> Comparison:
        """What changed between two versions, provision by provision."""
        return compare(self.read(before_id, case=case), self.read(after_id, case=case))

    def remove(self, document_id: str, *, case: str | None = None) -> None:
        """Remove the document, with all its versions, and blank its words wherever they were kept."""
        for version in self.upkeep.remove(self.document(document_id, case)):
            self.searcher.forget(version.reading_id)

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
        limits, day = self.settings.graph, day_or_today(as_of)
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

    def search(
        self,
        query: str,
        top_k: int = 5,
        document_ids: Sequence[str] | None = None,
        *,
        case: str | None = None,
        page: int | None = None,
        as_of: Day = None,
        embed: bool = True,
        progress: Progress = silent,
    ) -> SearchResult:
        """The passages that best fit the query. With `embed` off, what has no vectors yet is searched by keyword."""
        readings = self.readings(case, document_ids, day_or_today(as_of))
        return self.searcher.search(query, readings, top_k=top_k, page=page, embed=embed, progress=progress)

    def embed(self, document_id: str, *, case: str | None = None, progress: Progress = silent) -> None:
        self.searcher.embed(self.read(document_id, case=case), progress)

    def is_embedded(self, document_id: str) -> bool:
        return self.searcher.is_embedded(self.read(document_id))
