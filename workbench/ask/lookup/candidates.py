"""The finder's best clauses for a question, each with the words that the reader points to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from workbench.ask.fitted import linear
from workbench.ask.form import Kind
from workbench.ask.lookup.entries import Entry
from workbench.claims import Assertion, Statement, StatementKind
from workbench.documents import Range, Span
from workbench.evidence import Clause, Ranking, Scope
from workbench.evidence.clause_types import ClauseTypes
from workbench.evidence.finder import Shortlist
from workbench.evidence.ranker import fitted_ranker
from workbench.evidence.topics import Topic, TopicFinder
from workbench.models.linear import softmax
from workbench.models.reader import Pointing, read
from workbench.models.transformer import Floats
from workbench.progress import Progress, silent
from workbench.text.quantities import Quantity, QuantityKind
from workbench.text.stems import stems

# A question shares fewer words with its clause than a claim does, so more are compared with it, and more finely.
EMBEDDED, RERANKED = 32, 10
# What a cosine of the slower embedder is worth in the finder's log-odds.
FINE_WEIGHT = 30
READ = 5
# The clauses that look most like the type which a question is about are read too, if that type is this likely.
READ_BY_TYPE, LEAST_TYPED = 2, 0.15
# Between these cosines with a known wording, a question comes to ask for no more than a usual type of clause.
USUAL_WORDING = (0.55, 0.65)
# Beyond these log-odds the reader is simply sure, one way or the other.
SUREST = 12.0
# A text of no more clauses is about one subject, and how near all of it is to the question tells much.
SHORT_TEXT = 10
# From this mean cosine on it is on the question's subject. Nearer says nothing of whether it answers.
ON_THE_SUBJECT = 0.4

_TIMES = {QuantityKind.DURATION, QuantityKind.DATE, QuantityKind.TIME, QuantityKind.FREQUENCY}
_WANTED = {
    Kind.DATE: _TIMES,
    Kind.LENGTH: _TIMES,
    Kind.AMOUNT: {QuantityKind.MONEY, QuantityKind.PERCENT, QuantityKind.NUMBER, QuantityKind.MEASURE},
}


@dataclass(frozen=True, eq=False)
class Candidate(Entry):
    question: str
    """With the parties named as the clause names them."""
    pointing: Pointing
    """In `clause.wording`."""
    signals: dict[str, float]
    share: float = 0.0
    """Of the belief that one of those read is the answer."""
    chance: float = 0.0
    """That it answers the question, once the judge's model has read it."""

    @cached_property
    def words(self) -> str:
        """The reader's answer. It only points, and is never shown without its clause."""
        return self.pointing.best()[0].slice(self.clause.wording)

    def odds_of(self, figure: Quantity) -> float:
        """The reader's log-odds that one of the clause's figures is in the answer."""
        shift = len(self.clause.wording) - len(self.clause.text)
        return self.pointing.best(Range(start=figure.start + shift, end=figure.end + shift))[1]


@dataclass(frozen=True)
class Lookup:
    """Raises `ModelUnavailableError`."""

    scope: Scope
    within: Sequence[Span] = ()
    progress: Progress = silent
    types: ClauseTypes | None = None
    _vectors: dict[tuple[str, str], Floats] = field(default_factory=dict)

    def read(
        self, question: str, kind: Kind, keep: Callable[[Clause], object] = lambda clause: True
    ) -> list[Candidate]:
        """In the finder's order, with no shares yet."""
        index, finder = self.scope.index, TopicFinder(self.scope.models, self.types)
        if not index.size:
            return []
        topic = finder.topic(question)
        typed, by_type = float(topic.types.sum()), finder.by_type(topic, self.scope)
        listed = self.scope.shortlist(question, self.within, also=by_type)
        if not len(listed.rows):
            return []
        first, distinct = self.scope.first_scores(listed), dict[str, int]()
        for at in np.argsort(-first, kind="stable").tolist():
            clause = index.locate(int(listed.rows[at]))[1]
            # Copies of one text, as in an act and its consolidation, must not take all the room.
            if clause.kind is not StatementKind.LEAD_IN and keep(clause):
                distinct.setdefault(clause.wording, at)
        if not (usable := list(distinct.values())):
            return []
        typical = sorted(usable, key=lambda at: -by_type[listed.rows[at]])[: READ_BY_TYPE * (typed >= LEAST_TYPED)]
        usable = list(dict.fromkeys([*usable[:EMBEDDED], *typical]))
        fine = np.zeros(len(first), np.float32)
        fine[usable] = self.scope.fine_vectors(listed.rows[usable].tolist()) @ topic.fine
        usable.sort(key=lambda at: -first[at] - FINE_WEIGHT * fine[at])
        best = list(dict.fromkeys([*usable[:RERANKED], *typical]))
        rows, first, fine = listed.rows[best].tolist(), first[best], fine[best]
        relevance = self.scope.reranked(listed.query, rows)
        second = fitted_ranker().second_scores(first + FINE_WEIGHT * fine, relevance)
        order = np.argsort(-second, kind="stable")[:READ].tolist()
        order = list(dict.fromkeys([*order, *map(best.index, typical)]))
        asked = [self.scope.parties[index.part_of(rows[at])].in_statement(question) for at in order]
        pairs = [(wording, index.wording(rows[at])) for wording, at in zip(asked, order, strict=True)]
        found = []
        for at, wording, pointing in zip(order, asked, read(self.scope.models, pairs, self.progress), strict=True):
            clause = index.locate(rows[at])[1]
            signals = {"reranker": float(relevance[at]), "fine_meaning": float(fine[at])}
            signals |= {"typed": typed, "type": typed * float(by_type[rows[at]])}
            signals |= _of_type(topic, finder, self.scope.fine_vectors([rows[at]])[0])
            signals |= self._nearness(wording, rows[at], listed) | _answering(wording, kind, clause, pointing)
            found.append(Candidate(index, rows[at], wording, pointing, signals))
        return found

    def nearest(self, text: str, keep: Callable[[Statement], object], most: int) -> list[Entry]:
        """The whole statements that `keep` accepts, in the finder's order. The reader takes no part."""
        listed = self.scope.shortlist(text, self.within) if self.scope.index.size else None
        if listed is None or not len(listed.rows):
            return []
        first = dict(zip(listed.rows.tolist(), self.scope.first_scores(listed).tolist(), strict=True))
        entries = (Entry(self.scope.index, row) for row in sorted(first, key=lambda row: -first[row]))
        usable = [each for each in entries if each.clause.statement and keep(each.statement)][: EMBEDDED // 2]
        fine = self.meanings(text, usable)
        return sorted(usable, key=lambda each: -first[each.row] - FINE_WEIGHT * fine[each])[:most]

    def meanings(self, text: str, entries: Sequence[Entry]) -> dict[Entry, float]:
        """The text's cosine with each, by the slower embedder."""
        if not entries:
            return {}
        vector = self._vector(text, self.scope.models.settings.question_embedder)
        cosines = self.scope.fine_vectors([each.row for each in entries]) @ vector
        return dict(zip(entries, cosines.tolist(), strict=True))

    def nearness(self, first: str, second: str) -> float:
        """Of two short wordings, by the faster embedder."""
        model = self.scope.models.settings.embedder
        return float(self._vector(first, model) @ self._vector(second, model))

    def at(self, places: Sequence[Span]) -> list[Entry]:
        """The whole statements that the places touch, and those that limit them."""
        entries = (Entry(self.scope.index, row) for row in np.flatnonzero(self.scope.rows_within(places)).tolist())
        return [each for each in entries if each.clause.statement]

    def ranking(self, statement: str, candidates: Sequence[Candidate]) -> Ranking:
        """The candidates as the judge takes them."""
        rows, shares = [each.row for each in candidates], [each.share for each in candidates]
        return Ranking(self.scope, statement, self.scope.shortlist(statement, self.within), rows, shares)

    def _vector(self, text: str, model: str) -> Floats:
        if (model, text) not in self._vectors:
            self._vectors[model, text] = self.scope.models.embed([text], model=model)[0]
        return self._vectors[model, text]

    def _nearness(self, question: str, row: int, listed: Shortlist) -> dict[str, float]:
        index, asked = self.scope.index, set(stems(question))
        return {
            "meaning": float(listed.cosines[row]),
            "words": len(asked & set(stems(index.wording(row)))) / max(1, len(asked)),
            "short_text": float(short := min(1, SHORT_TEXT / index.size)),
            "short_text_meaning": short * min(float(listed.cosines[listed.rows].mean()), ON_THE_SUBJECT),
        }


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    if not candidates:
        return []
    model = linear("ranking")
    signals = np.array([[each.signals[name] for name in model.signals] for each in candidates], dtype=np.float32)
    shares = softmax(signals @ np.array(model.weights[0], dtype=np.float32)).tolist()
    shared = (replace(each, share=share) for each, share in zip(candidates, shares, strict=True))
    return sorted(shared, key=lambda each: -each.share)


def _of_type(topic: Topic, finder: TopicFinder, fine: Floats) -> dict[str, float]:
    """A clause of a neighbouring type has the question's words too, but it is nearer to that type's examples."""
    types = finder.types
    nearness = types.fine_centres @ fine if finder.calibrated else np.zeros_like(topic.types)
    return {
        "type_meaning": float(topic.types @ nearness),
        "other_type_meaning": float(topic.types.sum() * np.delete(nearness, topic.types.argmax()).max()),
        "usual": float(topic.types.sum() * np.interp(topic.plainness, USUAL_WORDING, (0, 1))),
        "few_examples": float(topic.types @ types.sizes**-0.5),
    }


def _answering(question: str, kind: Kind, clause: Clause, pointing: Pointing) -> dict[str, float]:
    place, odds = pointing.best()
    odds, wanted = max(-SUREST, min(odds, SUREST)), _WANTED.get(kind, set())

    def offers(figures: Sequence[Quantity]) -> bool:
        return any(each.kind in wanted and each.text.lower() not in question.lower() for each in figures)

    return {
        "reader": 0.0 if kind.is_closed else odds,
        "reader_on_yes_or_no": odds if kind.is_closed else 0.0,
        "yes_or_no": kind.is_closed,
        "points_to_figure": offers(Assertion(text=place.slice(clause.wording)).quantities),
        "lacks_figure": bool(wanted) and not offers(clause.quantities),
        "wants_figure": bool(wanted),
        "length": float(np.log(len(clause.text) + 20)),
    }
