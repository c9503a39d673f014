"""The one finder: which clauses bear on a statement?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.documents import DerivedStore, Reading, Span
from workbench.evidence.clauses import Clause, clause_index, pieces_of
from workbench.evidence.excerpts import ROOM_FOR_COMPLEMENTS, Excerpt, Selection
from workbench.evidence.index import Index, ScopeIndex
from workbench.evidence.keywords import Rows, WordMatches
from workbench.evidence.parties import Parties, parties
from workbench.evidence.ranker import fitted_ranker, signals
from workbench.models.linear import softmax
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent

# The best clauses by words, and as many by meaning, are ranked in full.
SHORTLIST = 25
RERANKED = 8
RERANKER_TOKENS = 192
# About ten minutes of embedding. In a longer document only the clauses with a statement's words are embedded.
MOST_EMBEDDED = 20_000
# A further clause completes the first when it has this share of the statement's words that are still missing;
# one that stands right beside it needs less.
LEAST_COMPLEMENT = 0.2
LEAST_NEIGHBOURING_COMPLEMENT = 0.1
# One from elsewhere in the document must be this likely itself, or it merely shares a word.
LEAST_COMPLEMENT_CHANCE = 0.03
MOST_COMPLEMENTS = 3
NEIGHBOURING = 4
# A recital binds nobody and retells its article without the conditions, so it ranks as fifty times less likely.
RECITAL_PENALTY = 4


class Finder:
    """Safe to share between threads. Raises `ModelUnavailableError` when its models cannot be had."""

    def __init__(self, models: LocalModels, derived: DerivedStore) -> None:
        self._models = models
        self._derived = derived

    @property
    def models(self) -> tuple[str, ...]:
        return self._models.settings.embedder, self._models.settings.reranker

    def scope(self, readings: Sequence[Reading], progress: Progress = silent) -> "Scope":
        return self._among([(clause_index(reading), parties(reading)) for reading in readings], progress)

    def clauses(self, readings: Sequence[Reading]) -> ScopeIndex[Clause]:
        """To be searched by words alone, which needs no model."""
        return ScopeIndex([clause_index(reading) for reading in readings], self._derived)

    def cosines(self, text: str, others: Sequence[str]) -> Floats:
        """How near in meaning each of the others is to the text."""
        vectors = self._models.embed([text, *others])
        cosines: Floats = vectors[1:] @ vectors[0]
        return cosines

    def given(self, premises: Sequence[Clause], named: Parties, progress: Progress = silent) -> "Scope":
        """Clauses from anywhere, or from nowhere. Nothing is stored of them."""
        pieces = [replace(piece, qualifiers=()) for premise in premises for piece in pieces_of(premise)]
        return self._among([(Index(pieces, [piece.wording for piece in pieces]), named)], progress)

    def _among(self, parts: Sequence[tuple[Index[Clause], Parties]], progress: Progress) -> "Scope":
        self._models.embed([], progress=progress)
        self._models.rerank("", [], progress=progress)
        vectors = [
            index.embed(self._models, self._derived, progress) if 0 < len(index.units) <= MOST_EMBEDDED else None
            for index, _ in parts
        ]
        scope = ScopeIndex([index for index, _ in parts], self._derived)
        return Scope(scope, [named for _, named in parts], vectors, self._models)


@dataclass(frozen=True)
class Shortlist:
    query: str
    rows: Rows
    signals: dict[str, Floats]
    words: WordMatches
    cosines: Floats
    """For every row of the scope."""
    allowed: NDArray[np.bool_]
    """Likewise: whether it is in the places that the statement cites, or limits them. With no citation, all are."""


@dataclass(frozen=True)
class Scope:
    """The clauses of one check's documents."""

    index: ScopeIndex[Clause]
    parties: Sequence[Parties]
    vectors: Sequence[Floats | None]
    models: LocalModels

    def find(self, statement: str, within: Sequence[Span] = ()) -> "Ranking":
        """With `within`, only clauses in those places are ranked and read, and the clauses that limit them."""
        return self.rank(statement, self.shortlist(statement, within))

    def shortlist(
        self, statement: str, within: Sequence[Span] = (), vector: Floats | None = None, also: Floats | None = None
    ) -> Shortlist:
        """The best rows by words and by meaning, and the best by the scores in `also`."""
        renamed = (named.in_statement(statement) for named in self.parties)
        query = next((each for each in renamed if each != statement), statement)
        words = self.index.keywords.match(query if len(self.parties) == 1 else f"{statement} {query}")
        allowed = self.rows_within(within) if within else np.ones(self.index.size, dtype=bool)
        by_words = _best(words.singles + words.pairs, allowed)
        cosines = self._cosines(self.models.embed([query])[0] if vector is None else vector, by_words)
        rows = np.union1d(by_words, _best(cosines, allowed)).astype(np.int32)
        rows = rows if also is None else np.union1d(rows, _best(also, allowed)).astype(np.int32)
        found = signals(rows, self.index, words, cosines, query, statement)
        return Shortlist(query, rows, found, words, cosines, allowed)

    def rank(self, statement: str, listed: Shortlist, *, rerank: bool = True) -> "Ranking":
        if not len(listed.rows):
            return Ranking(self, statement, listed, [], [])
        scores = self.first_scores(listed)
        best = np.argsort(-scores, kind="stable")[:RERANKED]
        rows, scores = listed.rows[best].tolist(), scores[best]
        if rerank and len(rows) > 1:
            scores = fitted_ranker().second_scores(scores, self.reranked(listed.query, rows))
        order = np.argsort(-scores, kind="stable")
        return Ranking(self, statement, listed, [rows[at] for at in order], softmax(scores)[order].tolist())

    def first_scores(self, listed: Shortlist) -> Floats:
        recitals = np.array([self.index.locate(int(row))[1].is_recital for row in listed.rows], dtype=np.float32)
        return fitted_ranker().first_scores(listed.signals) - RECITAL_PENALTY * recitals

    def reranked(self, query: str, rows: Sequence[int]) -> Floats:
        return self.models.rerank(query, [self.index.wording(row) for row in rows], max_tokens=RERANKER_TOKENS)

    def fine_vectors(self, rows: Sequence[int]) -> Floats:
        """By the slower embedder, which knows a question's or a rule's clause though they share no word."""
        return self.index.embed_some(rows, self.models, self.models.settings.question_embedder)

    def _cosines(self, vector: Floats, by_words: Rows) -> Floats:
        cosines = np.zeros(self.index.size, dtype=np.float32)
        for at, vectors in enumerate(self.vectors):
            start, end = self.index.starts[at : at + 2]
            if vectors is not None:
                cosines[start:end] = vectors @ vector
            elif rows := [int(row) for row in by_words if start <= row < end]:
                cosines[rows] = self.models.embed(list(map(self.index.wording, rows)), kind="passage") @ vector
        return cosines

    def rows_within(self, places: Sequence[Span]) -> NDArray[np.bool_]:
        allowed = np.zeros(self.index.size, dtype=bool)
        for start, part in zip(self.index.starts, self.index.parts, strict=False):
            first = part.units[0].span if part.units else None
            own = [place for place in places if first and place.reading_id == first.reading_id]
            for at, clause in enumerate(part.units if own else ()):
                if clause.span and any(clause.span.overlaps(place) for place in own):
                    allowed[[start + position for position in (at, *clause.qualifiers)]] = True
        return allowed


@dataclass(frozen=True)
class Ranking:
    """The likeliest clauses for one statement, the best first."""

    scope: Scope
    statement: str
    shortlist: Shortlist
    rows: Sequence[int]
    chances: Sequence[float]
    """They add up to 1: the finder does not say whether any clause decides."""

    @property
    def clauses(self) -> list[Clause]:
        return [self.scope.index.locate(row)[1] for row in self.rows]

    def nearness(self, row: int) -> float:
        return float(np.clip(self.shortlist.cosines[row], 0, 1))

    def excerpt(
        self, row: int, *, together: Sequence[int] = (), complements: bool = True, in_full: bool = False
    ) -> Excerpt:
        """The clause in this row with its context, and with the rows that must be read `together` with it."""
        index, words = self.scope.index, self.shortlist.words
        at = index.part_of(row)
        start, end = index.starts[at : at + 2]
        selection = Selection(index.parts[at].units, row - start, self.shortlist.allowed[start:end])
        for other in together:
            if start <= other < end:
                selection.add(other - start, 2 * ROOM_FOR_COMPLEMENTS)
        beside = range(max(start, row - NEIGHBOURING), min(end, row + NEIGHBOURING + 1))
        rivals = zip(self.rows, self.chances, self.clauses, strict=True)
        far = (other for other, chance, each in rivals if chance >= LEAST_COMPLEMENT_CHANCE and not each.is_recital)
        others = sorted({*beside, *(other for other in far if start <= other < end)}, key=lambda r: abs(r - row))
        needed = np.array([LEAST_NEIGHBOURING_COMPLEMENT if other in beside else LEAST_COMPLEMENT for other in others])
        held = words.held_by(others)
        for _ in range(MOST_COMPLEMENTS if complements else 0):
            missing = ~words.held_by([start + position for position in selection.positions]).any(0)
            margins = (held & missing) @ words.shares / needed
            candidates = (others[at] for at in np.argsort(-margins, kind="stable") if margins[at] >= 1)
            if not any(selection.add(other - start, ROOM_FOR_COMPLEMENTS) for other in candidates):
                break
        chance = self.chances[self.rows.index(row)] if row in self.rows else 0.0
        return selection.excerpt(self.statement, self.scope.parties[at], chance, in_full=in_full)


def _best(scores: Floats, allowed: NDArray[np.bool_]) -> Rows:
    rows = np.flatnonzero(allowed)
    if len(rows) > SHORTLIST:
        rows = rows[np.argpartition(-scores[rows], SHORTLIST)[:SHORTLIST]]
    return rows.astype(np.int32)
