"""Finds the clauses on a requirement's topic.

Clauses resemble other clauses far more than they resemble a requirement. So beside the finder's own signals, a clause
is held against the clause types that the requirement asks about, and against the examples that come with it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from workbench.claims import StatementKind
from workbench.documents import Record
from workbench.evidence.clause_types import ClauseTypes, fitted_types, unit
from workbench.evidence.clauses import Clause
from workbench.evidence.finder import Ranking, Scope, Shortlist
from workbench.evidence.keywords import Rows
from workbench.evidence.ranker import fitted_ranker, signals
from workbench.evidence.term_vectors import rarities, term_counts, weighted
from workbench.models.linear import fitted, softmax
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats

FITTED = Path(__file__).with_name("topics.json")
# The best clauses by their type, and as many by the examples, join the finder's shortlist.
SHORTLIST = 8
# As many of that shortlist are kept, since each costs the slower embedder a reading.
KEPT = 32
RANKED = 8
MOST_TYPES = 4
# The reranker reads the best by the requirement's own words. Its log-odds for the others are taken to be its lowest.
RERANKED, LEAST_RELEVANCE = 12, -11.5
# Log-odds below this all mean the same: a clause of another type.
LEAST_LOG_ODDS = -6.0
# A type that has few examples gives its real clauses less than even odds.
LIKELY_LOG_ODDS = -1.5


class TopicWeights(Record):
    types: tuple[float, ...]
    """For `ClauseTypes.signals`."""
    clauses: dict[str, float]
    """For `TopicScope.signals`. Both give log-odds against there being none that fits."""
    fitted_on: dict[str, str | int]


@dataclass(frozen=True)
class Examples:
    counts: csr_array
    vectors: Floats
    fine: Floats

    @classmethod
    def of(cls, clauses: Sequence[str], models: LocalModels) -> "Examples":
        fine = models.embed(clauses, model=models.settings.question_embedder, kind="passage")
        return cls(term_counts(clauses), models.embed(clauses, kind="passage"), fine)


@dataclass(frozen=True)
class Topic:
    """What a requirement is about. It is worked out once, for all documents."""

    text: str
    vector: Floats
    fine: Floats
    """By the slower embedder."""
    types: Floats
    """The chance of each clause type. What is left of 1 is that of a topic that was never learned."""
    plainness: float
    """Near 1 for a requirement that asks for a type of clause, and lower the more it asks besides."""
    examples: Examples
    counter_examples: Examples


@dataclass(frozen=True)
class TopicRanking:
    ranking: Ranking
    presence: float
    """The chance that the documents have any clause on the topic."""
    of_another_type: Sequence[float]
    """For each ranked clause, how much nearer it is to some other type than to the topic's."""


class TopicFinder:
    def __init__(
        self, models: LocalModels, types: ClauseTypes | None = None, weights: TopicWeights | None = None
    ) -> None:
        self.models, self.types, self.weights = models, types or fitted_types(), weights or fitted(TopicWeights, FITTED)

    @property
    def calibrated(self) -> bool:
        """Whether the types were learned with these embedders. With others, only the finder's own order is known."""
        return f"{self.models.settings.embedder} {self.models.settings.question_embedder}" == self.types.embedder

    def topic(self, text: str, examples: Sequence[str] = (), counter_examples: Sequence[str] = ()) -> Topic:
        vector = self.models.embed([text])[0]
        fine = self.models.embed([text], model=self.models.settings.question_embedder)[0]
        shown = Examples.of(examples, self.models), Examples.of(counter_examples, self.models)
        if not self.calibrated:
            return Topic(text, vector, fine, np.zeros(len(self.types.names), np.float32), 0, *shown)
        chances = _softmax_with_none(self.types.signals(text, vector, fine) @ np.array(self.weights.types, np.float32))
        nearness = np.where(self.types.wording_types == chances.argmax(), self.types.wording_vectors @ fine, 0)
        return Topic(text, vector, fine, chances, float(nearness.max()), *shown)

    def by_type(self, topic: Topic, scope: Scope) -> Floats:
        """For every clause, how much it looks like the topic's type. It costs little, however large the scope."""
        likeliest = np.argsort(-topic.types)[:MOST_TYPES]
        log_odds = np.vstack([self.types.of_clauses(part)[:, likeliest] for part in scope.index.parts])
        return _of_any(log_odds, topic.types[likeliest] / max(float(topic.types.sum()), 1e-6))


class TopicScope:
    """One party's documents. Only the clauses that `counts` accepts can be found."""

    def __init__(self, finder: TopicFinder, scope: Scope, counts: Callable[[Clause], bool] = lambda _: True) -> None:
        self._finder, self._scope, types = finder, scope, finder.types
        self._clauses = [clause for part in scope.index.parts for clause in part.units]
        self._allowed = np.array([counts(clause) for clause in self._clauses], dtype=bool)
        terms = term_counts(clause.wording for clause in self._clauses)
        # "Personal data" is rare in contracts, and tells nothing within a data processing agreement.
        self._rarity = np.sqrt(types.rarity * rarities(terms))
        self._terms = weighted(terms, self._rarity)
        self._headings = weighted(term_counts(clause.heading for clause in self._clauses), self._rarity)
        self._log_odds = np.maximum(types.log_odds(terms), LEAST_LOG_ODDS)
        self._vectors = np.zeros((len(self._clauses), len(types.mean)), np.float32)
        for start, vectors in zip(scope.index.starts, scope.vectors if finder.calibrated else (), strict=False):
            if vectors is not None:
                self._vectors[start : start + len(vectors)] = types.whitened(vectors)
        self._centred = unit(self._vectors - (centre := self._vectors.mean(0)))
        self._centre = centre

    def find(self, topic: Topic, statement: str) -> TopicRanking:
        """`statement` is the requirement as the judge is to read it."""
        listed = self._scope.shortlist(statement, vector=topic.vector)
        if not self._finder.calibrated:
            ranking = self._scope.rank(statement, listed)
            kept = [at for at, row in enumerate(ranking.rows) if self._allowed[row]]
            rows, chances = [ranking.rows[at] for at in kept], [ranking.chances[at] for at in kept]
            return TopicRanking(Ranking(self._scope, statement, listed, rows, chances), 0.5, [0] * len(rows))
        candidates, found = self.signals(topic, listed)
        if not len(candidates):
            return TopicRanking(Ranking(self._scope, statement, listed, [], []), 0, [])
        scores = sum(weight * found[name] for name, weight in self._finder.weights.clauses.items())
        best = np.argsort(-np.asarray(scores), kind="stable")[:RANKED]
        top = np.asarray(scores, np.float32)[best]
        ranking = Ranking(self._scope, statement, listed, candidates[best].tolist(), softmax(top).tolist())
        nearness = self._scope.fine_vectors(ranking.rows) @ self._finder.types.fine_centres.T
        of_another_type = (nearness.max(1, keepdims=True) - nearness) @ topic.types
        return TopicRanking(ranking, float(_softmax_with_none(top).sum()), of_another_type.tolist())

    def of_type(self, name: str) -> list[Clause]:
        """The clauses that are likely to be of that type, in the order of the text."""
        log_odds = self._log_odds[:, list(self._finder.types.names).index(name)]
        return [self._clauses[row] for row in np.flatnonzero(self._allowed & (log_odds >= LIKELY_LOG_ODDS))]

    def signals(self, topic: Topic, listed: Shortlist) -> tuple[Rows, dict[str, Floats]]:
        """The candidates, and what speaks for each. A signal is 0 where what it needs is not known."""
        types, typed = self._finder.types, float(topic.types.sum())
        shares = topic.types / max(typed, 1e-6)
        by_type = _of_any(self._log_odds, shares)
        like, unlike = self._likeness(topic.examples), self._likeness(topic.counter_examples)
        leads = (by_type, like["terms"] + like["meaning"])
        kept = listed.rows[np.argsort(-self._scope.first_scores(listed))[:KEPT]]
        rows = np.unique([*kept, *(row for scores in leads if scores.any() for row in np.argsort(-scores)[:SHORTLIST])])
        rows = rows[self._allowed[rows]].astype(np.int32)
        if not len(rows):
            return rows, {}
        count = len(topic.examples.vectors)
        taught, few, one = float(count > 0), float(shares @ types.sizes**-0.5), np.ones(len(rows), np.float32)
        around = np.maximum(*(by_type[np.clip(rows + step, 0, len(by_type) - 1)] for step in (-1, 1)))
        of_type = {"terms": by_type[rows], "meaning": self._vectors[rows] @ (shares @ types.centres), "any": one}
        of_examples = {name: scores[rows] for name, scores in like.items()} | {"any": one}
        fine = self._scope.fine_vectors(rows.tolist())
        of_type["fine meaning"] = fine @ (shares @ types.fine_centres)
        to_examples = fine @ topic.examples.fine.T if count else np.zeros((len(rows), 1), np.float32)
        for name, scores in (("mean", to_examples.mean(1)), ("nearest", to_examples.max(1))):
            of_examples |= {f"fine {name}": scores, f"fine {name}, against the best": scores - scores.max()}
        own = self._own_signals(topic, listed, rows) | {"fine meaning": (near := fine @ topic.fine)}
        own["fine meaning, against the best"] = near - near.max()
        rejected = (unlike["nearest_terms"] - like["nearest_terms"])[rows].clip(0)
        groups: dict[str, tuple[float, dict[str, Floats]]] = {
            "own": (1, own),
            "own, unaided": ((1 - typed) * (1 - taught), own),
            "type": (typed, of_type | {"neighbours": around}),
            "type, of few examples": (typed * few, of_type),
            "type, plainly asked": (typed * topic.plainness, of_type),
            "examples": (taught, of_examples),
            "examples, by their number": (float(np.log(max(count, 1))), of_examples),
            "examples, beside a type": (taught * typed, of_examples),
            "counter-examples": (1, {"nearer": rejected, "much nearer": rejected**2}),
        }
        return rows, {
            f"{group}: {name}": share * scores for group, (share, of) in groups.items() for name, scores in of.items()
        }

    def _own_signals(self, topic: Topic, listed: Shortlist, rows: Rows) -> dict[str, Floats]:
        """Those that go by the requirement's own words."""
        types, clauses = self._finder.types, [self._clauses[row] for row in rows]
        found = signals(rows, self._scope.index, listed.words, listed.cosines, listed.query, topic.text)
        first = fitted_ranker().first_scores(found)
        terms, vector = weighted(term_counts([listed.query]), self._rarity).T, types.whitened(topic.vector)
        likeliest = self._log_odds[rows].argmax(1)
        typical = self._log_odds[rows].max(1) - LEAST_LOG_ODDS
        best, relevance = np.argsort(-first, kind="stable")[:RERANKED], np.zeros(len(rows), np.float32)
        relevance[best] = self._scope.reranked(listed.query, rows[best].tolist()) - LEAST_RELEVANCE
        return {
            "finder": first - first.max(),
            "reranker": relevance,
            "reranker, against the best": relevance - relevance.max(),
            "terms": (self._terms[rows] @ terms).toarray()[:, 0],
            "heading": (self._headings[rows] @ terms).toarray()[:, 0],
            "meaning": listed.cosines[rows],
            "distinct meaning": self._vectors[rows] @ vector,
            "of any type": typical,
            "of a related type": typical * (types.centres @ vector)[likeliest],
            "length": np.log([len(clause.quote) + 20 for clause in clauses], dtype=np.float32),
            "lead-in": np.array([clause.kind is StatementKind.LEAD_IN for clause in clauses], np.float32),
            "fragment": np.array([clause.kind is StatementKind.FRAGMENT for clause in clauses], np.float32),
            "any": np.ones(len(rows), np.float32),
        }

    def _likeness(self, examples: Examples) -> dict[str, Floats]:
        """Of every clause to the examples' mean, and to the nearest of them."""
        if not len(examples.vectors):
            none = np.zeros(len(self._clauses), np.float32)
            return dict.fromkeys(("terms", "nearest_terms", "meaning", "nearest_meaning"), none)
        terms, vectors = weighted(examples.counts, self._rarity), self._finder.types.whitened(examples.vectors)
        by_terms = (self._terms @ terms.T).toarray()
        by_meaning = self._centred @ unit(vectors - self._centre).T
        return {
            "terms": by_terms.sum(1) / max(float((terms @ terms.T).sum()) ** 0.5, 1e-6),
            "nearest_terms": by_terms.max(1),
            "meaning": by_meaning.sum(1) / max(float(np.linalg.norm(unit(vectors - self._centre).sum(0))), 1e-6),
            "nearest_meaning": by_meaning.max(1),
        }


def _of_any(log_odds: Floats, shares: Floats) -> Floats:
    """Of two types that a topic may be about, a clause need be of only one."""
    scores: Floats = np.log(np.exp(log_odds) @ shares + np.exp(LEAST_LOG_ODDS)) - LEAST_LOG_ODDS
    return scores


def _softmax_with_none(log_odds: Floats) -> Floats:
    return softmax(np.append(log_odds, np.float32(0)))[:-1]
