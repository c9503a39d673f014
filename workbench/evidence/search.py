"""The search itself: named places first, then passages ranked by words and meaning."""

from collections.abc import Sequence

import numpy as np

from workbench.claims.passages import Passage, passages
from workbench.claims.reading_cache import cached_by_reading
from workbench.documents import DerivedStore, Range, Reading
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.evidence import passage_ranking as ranking
from workbench.evidence.hits import hit
from workbench.evidence.index import Index, ScopeIndex
from workbench.evidence.places import named_places, rows_at
from workbench.evidence.search_results import FoundBy, SearchMode, SearchResult, UnreadPages
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent

LONGEST_QUERY = 10_000
MOST_HITS = 1000


@cached_by_reading
def passage_index(reading: Reading) -> Index[Passage]:
    found = passages(reading)
    return Index(found, [passage.wording(reading.text) for passage in found], reading)


class Search:
    """Safe to share between threads."""

    def __init__(self, models: LocalModels, derived: DerivedStore) -> None:
        self._models = models
        self._derived = derived

    def passages(self, reading: Reading) -> Sequence[Passage]:
        return passage_index(reading).units

    def embed(self, reading: Reading, progress: Progress = silent) -> None:
        """Compute and store the reading's vectors, unless they are stored. Raises `ModelUnavailableError`."""
        passage_index(reading).embed(self._models, self._derived, progress)

    def is_embedded(self, reading: Reading) -> bool:
        index = passage_index(reading)
        return not index.units or index.vectors(self._models, self._derived) is not None

    def search(
        self,
        query: str,
        readings: Sequence[Reading],
        *,
        top_k: int = 5,
        page: int | None = None,
        embed: bool = True,
        progress: Progress = silent,
    ) -> SearchResult:
        """With `embed` false, no passage's vector is computed, and a document without them is ranked on its words."""
        query = checked_query(query, top_k, page)
        readings = sorted({reading.id: reading for reading in readings}.values(), key=lambda r: (r.name, r.id))
        scope = ScopeIndex([passage_index(reading) for reading in readings], self._derived)
        notices: list[str] = []
        in_scope = _on_page(page, readings, scope, notices)
        keywords = scope.keywords.match(query).scores
        cosines, mode = self._cosines(query, scope, embed, progress, notices)
        scores = ranking.first_scores(keywords, cosines, in_scope, scope.starts)
        places = named_places(query, readings, scope, np.where(in_scope, np.maximum(scores, 0), -1))
        named = list(places.rows)[:top_k]
        rows = [row for row in ranking.best_rows(scores, max(top_k, ranking.RERANKED)) if row not in places.rows]
        relevance = {}
        if mode is not SearchMode.KEYWORDS and len(named) < top_k:
            relevance = self._rerank(query, rows, scope, scores, progress, notices)
        hits = []
        for row in [*named, *sorted(rows, key=lambda row: -scores[row])][:top_k]:
            at, passage = scope.locate(row)
            within: list[Range] = [place for place in readings[at].pages if place.page_no == page]
            if row in places.rows:
                within += filter(None, [places.rows[row]])
                found_by, score = FoundBy.REFERENCE, 1.0
            else:
                found_by, score = FoundBy.WORDS if keywords[row] else FoundBy.MEANING, float(scores[row])
            hits.append(hit(readings[at], passage, within, found_by, score, relevance.get(row)))
        return SearchResult(
            query=query,
            hits=tuple(hits),
            mode=mode,
            reranked=bool(relevance),
            notices=tuple(dict.fromkeys(notices + places.notices)),
            unread_pages=_unread(page, readings),
        )

    def _cosines(
        self, query: str, scope: ScopeIndex[Passage], embed: bool, progress: Progress, notices: list[str]
    ) -> tuple[Floats, SearchMode]:
        """Each passage's nearness to the query in meaning; NaN where it has no vector."""
        cosines, models = np.full(scope.size, np.nan, dtype=np.float32), self._models
        parts = {start: part for start, part in zip(scope.starts, scope.parts, strict=False) if part.units}
        try:
            for part in parts.values() if embed else ():
                part.embed(models, self._derived, progress)
            found = {at: held for at in parts if (held := parts[at].vectors(models, self._derived)) is not None}
            if found:
                models.embed([], progress=progress)  # Only a download or loading is worth a bar.
                asked = models.embed([query])[0]
                for start, vectors in found.items():
                    cosines[start : start + len(vectors)] = vectors @ asked
        except ModelUnavailableError as error:
            notices.append(f"This search ran on keywords alone. {error}")
            return cosines, SearchMode.KEYWORDS
        waiting = [part.name for start, part in parts.items() if start not in found]
        if not found:
            why = "no document in it is prepared for search by meaning yet"
            notices.append(f"This search ran on keywords alone: {why}." if waiting else "There is no text to search.")
            return cosines, SearchMode.KEYWORDS
        if waiting:
            notices.append(f"Searched on keywords alone, until prepared for search by meaning: {', '.join(waiting)}.")
        return cosines, SearchMode.MIXED if waiting else SearchMode.HYBRID

    def _rerank(
        self,
        query: str,
        rows: list[int],
        scope: ScopeIndex[Passage],
        scores: Floats,
        progress: Progress,
        notices: list[str],
    ) -> dict[int, float]:
        """Blends the reranker's opinion into the rows' `scores`, and returns that opinion of the rows it read."""
        read = rows[: ranking.RERANKED]
        if not read:
            return {}
        try:
            wordings = [scope.wording(row) for row in read]
            logits = self._models.rerank(query, wordings, max_tokens=ranking.RERANKER_TOKENS, progress=progress)
        except ModelUnavailableError as error:
            notices.append(f"The hits are in a rougher order than usual. {error}")
            return {}
        # The rest get its lowest opinion, and so stay behind.
        scores[rows] = ranking.with_reranker(scores[rows], np.pad(logits, (0, len(rows) - len(read)), "minimum"))
        return dict(zip(read, (0.5 + 0.5 * np.tanh(logits / 2)).tolist(), strict=True))


def checked_query(query: str, top_k: int, page: int | None = None) -> str:
    if not isinstance(query, str) or not query.strip():
        raise WorkbenchError("query: give some words to search for.")
    if len(query) > LONGEST_QUERY:
        raise WorkbenchError(f"query: it has {len(query):,} characters. Shorten it to {LONGEST_QUERY:,} at most.")
    if not isinstance(top_k, int) or not 1 <= top_k <= MOST_HITS:
        raise WorkbenchError(f"top_k: give a whole number from 1 to {MOST_HITS}.")
    if page is not None and (not isinstance(page, int) or page < 1):
        raise WorkbenchError("page: give a page number, counting from 1.")
    return " ".join(query.encode(errors="replace").decode().split())


def _on_page(
    page: int | None, readings: Sequence[Reading], scope: ScopeIndex[Passage], notices: list[str]
) -> ranking.Mask:
    in_scope = np.full(scope.size, page is None)
    if page is not None:
        for at, reading in enumerate(readings):
            for place in (place for place in reading.pages if place.page_no == page):
                in_scope[rows_at(scope, at, place)] = True
        if not in_scope.any():
            notices.append(f"No document in this search has text on a page {page}.")
    return in_scope


def _unread(page: int | None, readings: Sequence[Reading]) -> tuple[UnreadPages, ...]:
    return tuple(
        UnreadPages(document_id=reading.document_id, document_name=reading.name, pages=pages)
        for reading in readings
        if (pages := tuple(number for number in reading.unread_pages if page in (None, number)))
    )
