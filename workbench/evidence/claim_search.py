"""Searches stored claims by their words and, when asked, by their meaning too."""

from collections.abc import Sequence

import numpy as np

from workbench.claims.extraction.results import Claim
from workbench.documents import DerivedStore, Reading, Record
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.evidence.index import Index, ScopeIndex
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress

# Sentences on unrelated topics reach about 0.2 with the default embedder.
LEAST_COSINE = 0.3


class ClaimHit(Record):
    document_id: str
    document_name: str
    claim: Claim
    score: float
    """From 0 to 1, against the other claims for this query."""


class ClaimHits(Record):
    hits: tuple[ClaimHit, ...]
    notices: tuple[str, ...] = ()
    """What was not searched, and why."""


def search_claims(
    query: str,
    stored: Sequence[tuple[Reading, Index[Claim] | None]],
    top_k: int,
    models: LocalModels | None,
    derived: DerivedStore,
    progress: Progress,
    embedder: str | None = None,
) -> ClaimHits:
    """Without `models`, only the words are searched."""
    if not isinstance(query, str) or not query.strip():
        raise WorkbenchError("query: it is empty. Type the words to look for.")
    if not isinstance(top_k, int) or top_k < 1:
        raise WorkbenchError("top_k: give 1 or more.")
    notices = [f"{r.name} has no stored claims. Rebuild them to search it." for r, index in stored if index is None]
    parts = [(reading, index) for reading, index in stored if index and index.units]
    scope = ScopeIndex([index for _, index in parts], derived)
    scores = scope.keywords.scores(query)
    scores = scores / (scores.max(initial=0) or 1)
    if models and parts:
        try:
            scores = (scores + _nearness(query, scope, models, derived, progress, embedder)) / 2
        except ModelUnavailableError as error:
            notices.append(f"Only the words were searched. {error}")
    hits = []
    for row in np.argsort(-scores, kind="stable")[: min(top_k, np.count_nonzero(scores))]:
        at, claim = scope.locate(row)
        reading, score = parts[at][0], float(scores[row])
        hits.append(ClaimHit(document_id=reading.document_id, document_name=reading.name, claim=claim, score=score))
    return ClaimHits(hits=tuple(hits), notices=tuple(notices))


def _nearness(
    query: str,
    scope: ScopeIndex[Claim],
    models: LocalModels,
    derived: DerivedStore,
    progress: Progress,
    embedder: str | None,
) -> Floats:
    asked = models.embed([query], model=embedder)[0]
    cosines = np.concatenate([part.embed(models, derived, progress, embedder) @ asked for part in scope.parts])
    return np.where(cosines >= LEAST_COSINE, np.minimum(cosines, 1), 0)
