"""Searches stored claims by their words and, when asked, by their meaning too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import TypeAdapter, ValidationError

from workbench.claims.extraction.results import Claim, Extraction
from workbench.documents import DerivedStore, Reading, Record
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress
from workbench.search.keywords import KeywordIndex, Terms
from workbench.search.vectors import STORED_AS
from workbench.text.hashing import digest

WORDS_KEY = "claims:words"
VECTORS_KEY = "claims:vectors"
# Sentences on unrelated topics reach about 0.2 with the default embedder.
LEAST_COSINE = 0.3

_TERMS = TypeAdapter(list[Terms])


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


@dataclass
class _Scope:
    key: list[tuple[str, str]]
    parts: list[tuple[Reading, Sequence[Claim]]]
    rows: list[tuple[Reading, Claim]]
    words: KeywordIndex
    notices: list[str]
    vectors: Floats | None = None


class ClaimLookup:
    """Word lists and vectors are made on first use, and stored under a hash of the claims that they are for."""

    def __init__(self, models: LocalModels, derived: DerivedStore, embedder: str | None) -> None:
        self._models = models
        self._embedder = embedder or models.settings.embedder
        self._derived = derived
        self._last: _Scope | None = None

    def search(
        self,
        query: str,
        stored: Sequence[tuple[Reading, bytes | None]],
        parse: Callable[[bytes | None], Extraction | None],
        *,
        top_k: int,
        by_vector: bool,
        progress: Progress,
    ) -> ClaimHits:
        if not isinstance(query, str) or not query.strip():
            raise WorkbenchError("query: it is empty. Type the words to look for.")
        if not isinstance(top_k, int) or top_k < 1:
            raise WorkbenchError("top_k: give 1 or more.")
        key = [(reading.id, digest(data or b"")) for reading, data in stored]
        scope = self._last
        if scope is None or scope.key != key:
            scope = self._last = self._scope(key, [(reading, parse(data)) for reading, data in stored])
        notices = list(scope.notices)
        scores = scope.words.scores(query)
        scores = scores / (scores.max(initial=0) or 1)
        if by_vector and scope.rows:
            try:
                scores = (scores + self._nearness(query, scope, progress)) / 2
            except ModelUnavailableError as error:
                notices.append(f"Only the words were searched. {error}")
        hits = []
        for row in np.argsort(-scores, kind="stable")[: min(top_k, np.count_nonzero(scores))]:
            reading, claim = scope.rows[row]
            score = float(scores[row])
            hits.append(ClaimHit(document_id=reading.document_id, document_name=reading.name, claim=claim, score=score))
        return ClaimHits(hits=tuple(hits), notices=tuple(notices))

    def index_words(self, reading: Reading, claims: Sequence[Claim]) -> list[Terms]:
        terms = [Terms.of(claim.text, reading.language) for claim in claims]
        self._derived.put(reading.id, WORDS_KEY, _stamp(claims) + _TERMS.dump_json(terms))
        return terms

    def vectors(self, reading: Reading, claims: Sequence[Claim], progress: Progress) -> Floats:
        stamp = _stamp(claims, self._embedder)
        data = self._stamped(reading, VECTORS_KEY, stamp)
        if data is None:
            texts, stage = [claim.text for claim in claims], f"Preparing the claims of {reading.name} for search"
            vectors = self._models.embed(texts, model=self._embedder, kind="passage", progress=progress, stage=stage)
            data = vectors.astype(STORED_AS).tobytes()
            self._derived.put(reading.id, VECTORS_KEY, stamp + data)
        return np.frombuffer(data, STORED_AS).reshape(len(claims), -1 if claims else 0).astype(np.float32)

    def forget(self) -> None:
        self._last = None

    def _scope(self, key: list[tuple[str, str]], found: Sequence[tuple[Reading, Extraction | None]]) -> _Scope:
        parts: list[tuple[Reading, Sequence[Claim]]] = [(r, each.claims) for r, each in found if each and each.claims]
        return _Scope(
            key=key,
            parts=parts,
            rows=[(reading, claim) for reading, claims in parts for claim in claims],
            words=KeywordIndex([terms for reading, claims in parts for terms in self._words(reading, claims)]),
            notices=[f"{r.name} has no stored claims. Rebuild them to search it." for r, each in found if each is None],
        )

    def _words(self, reading: Reading, claims: Sequence[Claim]) -> list[Terms]:
        try:
            return _TERMS.validate_json(self._stamped(reading, WORDS_KEY, _stamp(claims)) or b"")
        except ValidationError:
            return self.index_words(reading, claims)

    def _nearness(self, query: str, scope: _Scope, progress: Progress) -> Floats:
        if scope.vectors is None:
            scope.vectors = np.concatenate([self.vectors(reading, claims, progress) for reading, claims in scope.parts])
        cosines: Floats = scope.vectors @ self._models.embed([query], model=self._embedder, kind="query")[0]
        return np.where(cosines >= LEAST_COSINE, np.minimum(cosines, 1), 0)

    def _stamped(self, reading: Reading, key: str, stamp: bytes) -> bytes | None:
        data = self._derived.get(reading.id, key)
        return data[len(stamp) :] if data and data.startswith(stamp) else None


def _stamp(claims: Sequence[Claim], model: str = "") -> bytes:
    return digest([model, *(claim.text for claim in claims)]).encode()
