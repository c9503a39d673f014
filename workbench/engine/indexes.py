"""What is derived from documents and can be made again: their stored claims and their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.claims.results import Extraction, ExtractionOptions
from workbench.documents import Document
from workbench.engine.checks import Checks
from workbench.engine.lookups import Lookups
from workbench.evidence.claim_store import ClaimHits, Rebuilt
from workbench.library.versions import today
from workbench.progress import Progress, silent


@dataclass(frozen=True)
class Indexes:
    lookups: Lookups
    checks: Checks

    def on_add(self, document: Document, claims: bool | None, choice: ExtractionOptions, progress: Progress) -> None:
        if not document.withheld:
            self.checks.claim_store().on_add(self.lookups.catalogue.reading(document), claims, choice, progress)

    def claims(self, document_id: str) -> Extraction | None:
        """A version's stored claims, entities and defined terms. None when none were extracted."""
        return self.checks.claim_store().get(self.lookups.current_reading(document_id).id)

    def search_claims(
        self, query: str, top_k: int = 10, document_ids: Sequence[str] | None = None, *, case: str | None = None
    ) -> ClaimHits:
        return self.checks.claim_store().search(query, self.lookups.readings(case, document_ids, today()), top_k)

    def rebuild_claims(
        self,
        policy: str = "all",
        document_ids: Sequence[str] | None = None,
        *,
        case: str | None = None,
        progress: Progress = silent,
    ) -> list[Rebuilt]:
        """Extract anew for the documents whose claims are `missing` or `stale`, or for `all`."""
        return self.checks.claim_store().rebuild(self.lookups.readings(case, document_ids, today()), policy, progress)

    def embed(self, document_id: str, *, case: str | None = None, progress: Progress = silent) -> None:
        self.checks.searcher.embed(self.lookups.current_reading(document_id, case), progress)

    def is_embedded(self, document_id: str) -> bool:
        return self.checks.searcher.is_embedded(self.lookups.current_reading(document_id))
