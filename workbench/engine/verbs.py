"""What Claim Workbench does, verb by verb. Each runs inline, and blocks until it is done."""

import copy
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from workbench.access.secrets import Vault
from workbench.checklists import Watcher
from workbench.checklists.saved import SavedChecklists
from workbench.checklists.suppliers import Added, SupplierFile, add_all, apart_from, files_at
from workbench.claims import forget
from workbench.claims.extractor import BY_SETTINGS
from workbench.claims.results import ExtractionOptions
from workbench.documents import Document, Reading
from workbench.engine.as_graph import graph_of
from workbench.engine.checks import Checks
from workbench.engine.indexes import Indexes
from workbench.engine.llm import LlmConnection
from workbench.engine.lookups import Lookups
from workbench.engine.runs import Runs
from workbench.errors import checked
from workbench.evidence import Finder, Search, SearchResult
from workbench.library.cases import Cases
from workbench.library.catalogue import Catalogue
from workbench.library.comparison import Comparison, compare
from workbench.library.examples import Examples
from workbench.library.intake import DEFAULT_SOURCE, Filing, Intake, Upload
from workbench.library.names import checked_language
from workbench.library.rereading import Rereader
from workbench.library.results import Results
from workbench.library.upkeep import Upkeep
from workbench.library.versions import Day, checked_day, day_or_today
from workbench.models.chat.counters import offer_counters
from workbench.models.local import LocalModels
from workbench.progress import Progress, silent
from workbench.requests import AskRequest, ChecklistRequest, CrossCheckRequest, Rule, VerifyRequest
from workbench.results.answer import Answer
from workbench.results.checklist import Checklist
from workbench.results.crosscheck import CrossCheck
from workbench.results.graph import Report
from workbench.results.memo import Memo, MemoClaim
from workbench.results.stored import ResultKind
from workbench.review import Reviews
from workbench.review.context import ReviewContext
from workbench.settings import Settings, load_settings
from workbench.sources.acts import find_act
from workbench.sources.extracts import Extract, extract_of
from workbench.sources.fetching import Fetched, fetch_act
from workbench.sources.publications_office import PublicationsOffice
from workbench.sources.shelf import address_in
from workbench.store.database import Database

DEFAULT_TENANT = "default"


class Workbench:
    """One tenant's cases and documents, kept in a home folder. Threads may share it.

    Without `case`, a verb works on the shared library. With it, on that case and the shared library.
    """

    def __init__(
        self, home: str | Path | None = None, *, tenant: str = DEFAULT_TENANT, settings: Settings | None = None
    ) -> None:
        self.settings = settings or load_settings()
        self.home = Path(home or self.settings.home).expanduser().absolute()
        address = self.settings.database_url
        self.database = Database.at(address.get_secret_value()) if address else Database.in_home(self.home)
        self.vault = Vault(self.settings, self.home)
        self.vault.encrypt_saved_keys(self.database)
        self.models = LocalModels(self.settings.models)
        offer_counters(self.settings.claims.monitoring)
        self._lock = threading.Lock()
        self._tenants: dict[tuple[str, bool], Workbench] = {}
        self._open_tenant(tenant)

    def _open_tenant(self, tenant: str) -> None:
        settings, models = self.settings, self.models
        self.cases = Cases(self.database, tenant)
        self.catalogue = catalogue = Catalogue(self.cases)
        self.intake = Intake(catalogue, settings.reading)
        self.rereader = Rereader(catalogue, settings.reading)
        self.upkeep = Upkeep(catalogue)
        self.results = Results(self.cases)
        self.checklists = SavedChecklists(catalogue, settings.crosscheck.max_requirements)
        self.examples = Examples(catalogue)
        self.llm = LlmConnection(settings.chat, self.cases, self.vault)
        self.lookups = Lookups(settings, catalogue, self.rereader, self.results, self.checklists)
        finder, searcher = Finder(models, catalogue), Search(models, catalogue)
        self.checks = Checks(settings, models, catalogue, self.examples, finder, searcher, self.llm.client)
        self.indexes = Indexes(self.lookups, self.checks)
        review = ReviewContext(settings, self.cases, catalogue, self.results)
        self.runs = Runs(self.cases, self.lookups, self.checks, self.results, review)
        self.reviews = Reviews(review, self.runs.again)
        self._tenants[tenant, self.database.writable] = self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        for tenant in self._tenants.values():
            tenant.llm.close()
        self.database.close()

    def for_tenant(self, tenant: str, *, writable: bool = True) -> "Workbench":
        """Another tenant's view of the same database. It closes with this one."""
        with self._lock:
            if (tenant, writable) not in self._tenants:
                Cases(self.database, tenant)  # Makes the tenant's shared library, which a viewer could not.
                view = copy.copy(self)
                view.database = self.database if writable else self.database.read_only()
                view._open_tenant(tenant)
            return self._tenants[tenant, writable]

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
        new_version: bool = False,
        extract_claims: bool | None = None,
        claims_mode: str | None = None,
        claims_per_passage: int | None = None,
        progress: Progress = silent,
    ) -> Document:
        """Read a file and keep it. Under a name that is taken it is a new version, unless `separate` is set.

        One that shares almost no text with that document is refused, unless `new_version` is set.
        The last three keywords override the settings for claim extraction, unless they are None.
        """
        choice = ExtractionOptions.of(claims_mode, claims_per_passage)
        options = {"restricted": restricted, "separate": separate, "new_version": new_version}
        filing = Filing.of(source_id, name, language, jurisdiction, valid_from, valid_to, **options)
        upload = Upload.from_path(path, self.settings.reading)
        return self.add_upload(upload, filing, case=case, claims=extract_claims, choice=choice, progress=progress)

    def add_upload(
        self,
        upload: Upload,
        filing: Filing,
        *,
        case: str | None = None,
        claims: bool | None = None,
        choice: ExtractionOptions = BY_SETTINGS,
        progress: Progress = silent,
    ) -> Document:
        """The document can be quoted as soon as it is stored, while its claims are still being extracted."""
        document = self.intake.add(self.cases.start(case), upload, filing, progress)
        self.indexes.on_add(document, claims, choice, progress)
        return document

    def fetch(self, act: str, language: str = "en", *, case: str | None = None, progress: Progress = silent) -> Fetched:
        """Get an EU act, by short name or CELEX number, with its consolidated versions and their dates."""
        add = partial(self.add_upload, case=case)
        with PublicationsOffice(self.settings.law, self.settings.reading.max_bytes) as office:
            return fetch_act(find_act(act), checked_language(language), office, add, progress)

    def read(self, document_id: str, *, case: str | None = None) -> Reading:
        """A version's live text and structure, unless its owner has restricted it."""
        return self.lookups.current_reading(document_id, case)

    def provision(
        self,
        reference: str,
        source_id: str | None = None,
        language: str | None = None,
        jurisdiction: str | None = None,
        *,
        case: str | None = None,
        as_of: Day = None,
    ) -> Extract:
        """The text that a reference such as `DORA:art_19` names."""
        address = address_in(reference, source_id, language, jurisdiction)
        return extract_of(self.lookups.shelf(case, day_or_today(as_of)).serve(address))

    def documents(self, *, case: str | None = None) -> list[Document]:
        """Every version of every document."""
        return self.catalogue.versions(self.cases.get(case))

    def compare(self, before_id: str, after_id: str, *, case: str | None = None) -> Comparison:
        """What changed between two versions, provision by provision."""
        return compare(self.read(before_id, case=case), self.read(after_id, case=case))

    def remove(self, document_id: str, *, case: str | None = None) -> None:
        """Remove the document, with all its versions, and blank its words wherever they were kept."""
        for version in self.upkeep.remove(self.lookups.document(document_id, case)):
            forget(version.reading_id)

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
        return self.runs.graph(graph, answer, self.settings.graph, case, as_of, revises, progress)

    def check_support(
        self, report_id: str, *, case: str | None = None, strategy: str | None = None, progress: Progress = silent
    ) -> Report:
        """A revision of a report, with a model's suggestion on whether each conclusion is supported."""
        return self.runs.support(self.lookups.result(report_id, ResultKind.GRAPH, case), strategy, progress)

    def verify(
        self,
        text_or_list_of_claims: str | Sequence[str],
        document_ids: Sequence[str] | None = None,
        *,
        case: str | None = None,
        as_of: Day = None,
        mode: str | None = None,
        strategy: str | None = None,
        top_k: int | None = None,
        nli_model: str | None = None,
        claims_concurrency: int | None = None,
        meanings: Mapping[str, str] | None = None,
        title: str | None = None,
        revises: str | None = None,
        progress: Progress = silent,
        on_claim: Callable[[MemoClaim], None] | None = None,
    ) -> Memo:
        """Judge each claim of a memo, or of a list, against the documents, and bind what it quotes and cites."""
        request = checked(
            VerifyRequest,
            text=text_or_list_of_claims,
            document_ids=document_ids,
            as_of=checked_day("as_of", as_of),
            mode=mode,
            strategy=strategy,
            top_k=top_k,
            nli_model=nli_model,
            claims_concurrency=claims_concurrency,
            meanings=meanings or {},
        )
        return self.runs.with_replies(
            case, revises, lambda runs: runs.memo(request, case, revises, progress, title, on_claim)
        )

    def ask(
        self,
        question: str,
        document_ids: Sequence[str] | None = None,
        *,
        case: str | None = None,
        revises: str | None = None,
        progress: Progress = silent,
        on_text: Callable[[str], None] | None = None,
        **options: Any,
    ) -> Answer:
        """Answer from the documents, with citations and a proof. `options` are the fields of `AskRequest`."""
        request = AskRequest.of(question, document_ids=document_ids, **options)
        return self.runs.with_replies(
            case, revises, lambda runs: runs.answer(request, case, revises, progress, on_text)
        )

    def cross_check(
        self,
        document_ids: Sequence[str] | None,
        *,
        case: str | None = None,
        lang: str | None = None,
        revises: str | None = None,
        progress: Progress = silent,
    ) -> CrossCheck:
        """Find where the documents contradict one another, and where one shows that another's obligation was met."""
        request = checked(CrossCheckRequest, document_ids=document_ids, lang=lang)
        return self.runs.cross_check(request, case, revises, progress)

    def checklist(
        self,
        requirements: str | Sequence[str | Rule | Mapping[str, Any]],
        document_ids: Sequence[str] | None = None,
        *,
        suppliers: Mapping[str, Sequence[str]] | None = None,
        left_out: Sequence[str] = (),
        case: str | None = None,
        revises: str | None = None,
        progress: Progress = silent,
        on_cell: Watcher | None = None,
    ) -> Checklist:
        """Hold suppliers against a saved checklist, a reference such as `DORA:art_30(2)`, a document, or sentences.

        Each of `document_ids` is a supplier of its own. `suppliers` and `left_out` are as `add_suppliers` gives them.
        """
        given = {"document_ids": document_ids, "suppliers": suppliers, "left_out": left_out}
        request = checked(ChecklistRequest, requirements=requirements, **given)
        return self.runs.with_replies(
            case, revises, lambda runs: runs.checklist(request, case, revises, progress, on_cell)
        )

    def add_suppliers(
        self,
        files: Sequence[str | Path | SupplierFile],
        *,
        case: str | None = None,
        same_suppliers: bool = False,
        progress: Progress = silent,
    ) -> Added:
        """Add files, folders and ZIP files. The files of one folder are one supplier's.

        With `same_suppliers`, a folder that is named like an earlier supplier brings that one's new versions.
        """
        found = files_at(files, self.settings.reading)
        if not same_suppliers:
            found = apart_from(self.catalogue.versions(self.cases.start(case), with_shared=False), found)
        return add_all(found, partial(self.add_upload, case=case, claims=False), progress)

    def as_graph(self, result_id: str, part: str | None = None) -> Report:
        """Open a memo or one section of it, an answer, or one finding of a cross-check as a claim graph."""
        kept = self.results.get(result_id)
        graph, as_of = graph_of(self.lookups, kept, part)
        return self.runs.own_graph(graph, None, kept.case, as_of)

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
        readings = self.lookups.readings(case, document_ids, day_or_today(as_of))
        return self.checks.searcher.search(query, readings, top_k=top_k, page=page, embed=embed, progress=progress)
