"""Finds the passages nearest to a claim, and the few ways of reading them that are worth a model's time."""

import hashlib
import io
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from workbench.claims.extraction import Assertion
from workbench.claims.judge.comparison import additions
from workbench.claims.judge.figures import states
from workbench.claims.judge.passages import Passage, phrases, terms, topic, without_roles
from workbench.documents import DerivedStore
from workbench.models.local import LocalModels
from workbench.models.transformer import Floats
from workbench.text.modality import Modality

# Only the passages that share most words with a claim are embedded, so a long act can be checked at once.
SHORTLIST = 16
# Small, since the passage that matters most for a wrong figure is the one that has another.
FIGURE_BONUS = 0.1
# Puts the clause that a claim restates before a long recital that has all the same words.
PHRASING_BONUS = 0.15
# What the NLI model reads of several passages together. Its cost grows with length, and its accuracy falls.
GROUP_WORDS = 130
MOST_IN_GROUP = 5
# A passage joins a group for the claim's words that it adds; this much of its nearness breaks ties.
NEARNESS_IN_GROUP = 0.5
NEIGHBOUR_BONUS = 0.1
# A passage that is less near than this share of the nearest seldom decides anything.
RIVAL_SHARE = 0.75
MOST_RIVALS = 2
# A rule is read with further passages where one adds a figure, a second part, or this share of the claim's words.
SECOND_PART = 0.35
SECOND_PART_AFTER_AND = 0.2


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    coverage: float
    """The share of the claim's words that it has, rare words counting more."""
    phrasing: float
    """The share of the claim's word pairs that it has."""
    similarity: float
    """The cosine of its vector and the claim's."""
    figures: float
    """The share of the claim's numbers and dates that it has."""

    @property
    def nearness(self) -> float:
        return (self.coverage + self.similarity) / 2 + PHRASING_BONUS * self.phrasing + FIGURE_BONUS * self.figures


Group = tuple[Candidate, ...]
"""Passages that are read as one premise. The first is the one that the others add to."""


@dataclass(frozen=True)
class Found:
    claim: Assertion
    weights: dict[str, float]
    """Each of the claim's stems, with its rarity in the sources. They add up to 1."""
    candidates: tuple[Candidate, ...]
    """The nearest first."""

    @property
    def is_rule(self) -> bool:
        return self.claim.modality is not Modality.STATEMENT

    @cached_property
    def groups(self) -> list[Group]:
        """The ways of reading the passages, in the order in which they are tried.

        A fact is often told over several sentences. A rule stands in one clause, which many others resemble.
        """
        if not self.candidates:
            return []
        if not self.is_rule:
            return list(dict.fromkeys([self._completed(self.candidates[0]), self.candidates[:1]]))
        best, *rest = [each for each in self.candidates if not each.passage.is_title] or self.candidates
        rivals = [(each,) for each in rest[:MOST_RIVALS] if each.nearness >= RIVAL_SHARE * best.nearness]
        whole = self._completed(best)
        share = SECOND_PART_AFTER_AND if " and " in self.claim.text else SECOND_PART
        needed = len(whole) > 1 and (
            len(self.candidates) <= MOST_IN_GROUP
            or self._gain(whole[1], [best]) >= share
            or additions(self.claim, best.passage.terms, [])
        )
        return [(best,), *rivals, *([whole] if needed else [])]

    def _completed(self, first: Candidate) -> Group:
        group = [first]
        while len(group) < MOST_IN_GROUP:
            room = GROUP_WORDS - sum(len(each.passage.text.split()) for each in group)
            gains = {
                each: gain + NEARNESS_IN_GROUP * each.nearness + NEIGHBOUR_BONUS * _adjoins(each, first)
                for each in self.candidates
                if len(each.passage.text.split()) <= room and (gain := self._gain(each, group))
            }
            if not gains:
                break
            group.append(max(gains, key=lambda each: gains[each]))
        return tuple(group)

    def _gain(self, candidate: Candidate, group: list[Candidate]) -> float:
        added = candidate.passage.terms.difference(*(each.passage.terms for each in group))
        figures = [
            figure
            for figure in self.claim.limits
            if not figure.weak
            and states(candidate.passage.assertion, figure)
            and not any(states(each.passage.assertion, figure) for each in group)
        ]
        return sum(weight for term, weight in self.weights.items() if term in added) + len(figures)


class Retriever:
    """Over one set of passages. Vectors of stored passages are kept with their reading."""

    def __init__(self, passages: Sequence[Passage], models: LocalModels, derived: DerivedStore | None) -> None:
        self._passages = passages
        self._vectors = _Vectors(models, derived)
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        for index, passage in enumerate(passages):
            for term in passage.terms:
                self._holders[term].append(index)

    def find(self, claim: Assertion) -> Found:
        sought = without_roles(claim)
        weights = self._weights(topic(sought))
        shortlist = self._shortlist(sought)
        if not shortlist:
            return Found(claim, weights, ())
        similarities = self._vectors.similarities(sought.text, shortlist)
        figures = [figure for figure in claim.limits if not figure.weak]
        pairs = phrases(sought.text)
        candidates = [
            Candidate(
                passage,
                coverage=sum(weight for term, weight in weights.items() if term in passage.terms),
                phrasing=len(pairs & passage.phrases) / max(1, len(pairs)),
                similarity=max(0.0, float(similarity)),
                figures=sum(states(passage.assertion, figure) for figure in figures) / max(1, len(figures)),
            )
            for passage, similarity in zip(shortlist, similarities, strict=True)
        ]
        return Found(claim, weights, tuple(sorted(candidates, key=lambda each: -each.nearness)))

    def save(self) -> None:
        self._vectors.save()

    def _weights(self, wanted: frozenset[str]) -> dict[str, float]:
        count = len(self._passages) + 1
        rarities = {term: log(1 + count / (1 + len(self._holders.get(term, ())))) for term in sorted(wanted)}
        total = sum(rarities.values())
        return {term: rarity / total for term, rarity in rarities.items()}

    def _shortlist(self, claim: Assertion) -> list[Passage]:
        """The best by shared words, and the best holder of each word that those lack. Repeated texts count once."""
        weights = self._weights(terms(claim.text))
        scores: Counter[int] = Counter()
        for term, weight in weights.items():
            scores.update(dict.fromkeys(self._holders.get(term, ()), weight))
        ranked = sorted(range(len(self._passages)), key=lambda index: (-scores[index], len(self._passages[index].text)))
        chosen: dict[str, Passage] = {}
        lacking = {term for term in weights if term in self._holders}
        for index in ranked:
            passage = self._passages[index]
            if len(chosen) >= SHORTLIST and not lacking:
                break
            if len(chosen) < SHORTLIST or lacking & passage.terms:
                chosen.setdefault(passage.text, passage)
                lacking -= passage.terms
        return list(chosen.values())


def _adjoins(one: Candidate, other: Candidate) -> bool:
    return one.passage.source == other.passage.source and abs(one.passage.position - other.passage.position) == 1


class _Vectors:
    """Each reading's vectors by the hash of their text, made as claims need them."""

    def __init__(self, models: LocalModels, derived: DerivedStore | None) -> None:
        self._models = models
        self._derived = derived
        self._key = f"judge-vectors:{models.settings.embedder}"
        self._known: dict[str, dict[int, Floats]] = {}
        self._changed: set[str] = set()

    def similarities(self, text: str, passages: Sequence[Passage]) -> Floats:
        new = [passage for passage in passages if _hash(passage) not in self._of(passage.source)]
        wanted, *made = self._models.embed([text, *(passage.text for passage in new)])
        for passage, vector in zip(new, made, strict=True):
            self._of(passage.source)[_hash(passage)] = vector
            self._changed.add(passage.source)
        similarities: Floats = np.array([self._of(passage.source)[_hash(passage)] for passage in passages]) @ wanted
        return similarities

    def save(self) -> None:
        if self._derived is None:
            return
        for source in self._changed:
            known, packed = self._known[source], io.BytesIO()
            np.savez(packed, hashes=np.array(list(known), dtype=np.uint64), vectors=np.array(list(known.values())))
            self._derived.put(source, self._key, packed.getvalue())
        self._changed.clear()

    def _of(self, source: str) -> dict[int, Floats]:
        if source not in self._known:
            self._known[source] = {}
            if self._derived is not None and (packed := self._derived.get(source, self._key)):
                stored = np.load(io.BytesIO(packed))
                self._known[source] = dict(zip(stored["hashes"].tolist(), stored["vectors"], strict=True))
        return self._known[source]


def _hash(passage: Passage) -> int:
    return int.from_bytes(hashlib.blake2b(passage.text.encode(errors="replace"), digest_size=8).digest())
