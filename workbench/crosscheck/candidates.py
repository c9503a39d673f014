"""Finds the pairs of statements, one from each of two documents, that are worth a look."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import log
from typing import Any

import numpy as np

from workbench.crosscheck.entries import Entry, Source
from workbench.crosscheck.opinions import Opinions
from workbench.crosscheck.parties import Cast
from workbench.results.crosscheck import Channel
from workbench.text.modality import Modality
from workbench.text.quantities import QuantityKind

# The true partner of a contradiction is seldom further down than this.
NEAREST = 3
# Words make up this much of nearness, and meaning the rest.
WORDS_SHARE = 0.3
LEAST_NEARNESS = 0.1
# Unrelated statements come about this near, so a pair without rivals does not stand out by more.
LEAST_RIVAL = 0.2
# How near a statement's best rival tends to be, for where rivals must not count.
USUAL_RIVAL = 0.35
# A breach seldom repeats the rule's words, so a rule is held against more statements than that.
NEAREST_TO_RULE = 4
# A token that more statements of a document have is not salient there.
MOST_HOLDERS = 3
# Two documents with this much word for word in common are editions of one text.
EDITION_SHARE, FEWEST_REPEATED = 0.4, 8
# Rows of the nearness matrix at a time, which bounds memory.
BLOCK = 512
# Up to this many statements a document, the better embedder is affordable. It takes six times as long.
SHORT_DOCUMENT = 400

Ranking = dict[Entry, list[tuple[Entry, float]]]
"""For statements of one document, the nearest of the other with their nearness."""


@dataclass(eq=False)
class Pair:
    among: "Field"
    a: Entry
    b: Entry
    cosine: float
    overlap: float
    """The cosine of their stems, rare ones counting more."""
    channels: set[Channel] = field(default_factory=set)

    @property
    def nearness(self) -> float:
        return (1 - WORDS_SHARE) * self.cosine + WORDS_SHARE * self.overlap


class Field:
    """Two documents and their candidates. What both say word for word is held against nothing."""

    def __init__(self, one: Source, other: Source, opinions: Opinions, *, one_way: bool = False) -> None:
        """With `one_way`, the first is a list of requirements, each of which is looked for on its own."""
        self.sources = one, other
        self._one_way = one_way
        self._tick = opinions.tick
        self._pairs: dict[tuple[int, int], Pair] = {}
        self.cast = Cast(one, other)
        distinct = [{entry.key: entry for entry in source.entries[::-1]} for source in self.sources]
        self.repeated = set() if one_way else distinct[0].keys() & distinct[1].keys()
        self.fresh = [[entry for key, entry in each.items() if key not in self.repeated][::-1] for each in distinct]
        self.are_editions = len(self.repeated) >= max(FEWEST_REPEATED, EDITION_SHARE * min(map(len, distinct)))
        if not all(self.fresh):
            self.fresh = [[], []]
        self._rows = {entry: row for entries in self.fresh for row, entry in enumerate(entries)}
        self._words = _weighted_words(*self.fresh)
        short = max(one.statements, other.statements) <= SHORT_DOCUMENT
        self._vectors = [
            opinions.vectors(source, [entry.gist for entry in entries], thorough=short)
            for source, entries in zip(self.sources, self.fresh, strict=True)
        ]
        self._nearest = [self._ranked(side, self.fresh[side], self.fresh[1 - side]) for side in (0, 1)]
        kinds = [_holders(entries, lambda entry: [figure.kind for figure in entry.figures]) for entries in self.fresh]
        self._alike = [
            {kind: self._ranked(side, kinds[side][kind], kinds[1 - side][kind]) for kind in QuantityKind}
            for side in (0, 1)
        ]
        self._by_token()
        for side in (0,) if one_way else (0, 1):
            for ranking in (self._nearest[side], *self._alike[side].values()):
                self._add(ranking, Channel.EMBEDDING)
            self._by_provision(side)
            self._by_entity(side)
            self._by_rule(side)

    @property
    def pairs(self) -> list[Pair]:
        return [self._pairs[key] for key in sorted(self._pairs)]

    def leads(self, pair: Pair, kind: QuantityKind | None = None) -> tuple[float, float]:
        """How much nearer each is to the other than to any rival there, or to any with that kind of figure."""
        leads = []
        for side, (one, other) in enumerate(((pair.a, pair.b), (pair.b, pair.a))):
            nearest = (self._alike[side][kind] if kind else self._nearest[side]).get(one, [])
            leads.append(pair.nearness - max([*(near for rival, near in nearest if rival is not other), LEAST_RIVAL]))
        return leads[0], pair.nearness - USUAL_RIVAL if self._one_way else leads[1]

    def nearest(self, wanted: Sequence[Entry], among: Sequence[Entry], count: int) -> dict[Entry, list[Pair]]:
        """For statements of the first document, their pairs with the nearest of these in the second."""
        ranking = self._ranked(0, wanted, among, count)
        return {one: [self.pair(one, other, Channel.EMBEDDING) for other, _ in ranking.get(one, [])] for one in wanted}

    def rivals(self, entry: Entry, kind: QuantityKind) -> list[Entry]:
        """The other document's nearest statements with that kind of figure."""
        return [rival for rival, _ in self._alike[entry.source is self.sources[1]][kind].get(entry, [])]

    def pair(self, one: Entry, other: Entry, channel: Channel) -> Pair:
        a, b = (one, other) if one.source is self.sources[0] else (other, one)
        key, mine, theirs = (a.position, b.position), self._rows[a], self._rows[b]
        if key not in self._pairs:
            cosine = float(self._vectors[0][mine] @ self._vectors[1][theirs])
            self._pairs[key] = Pair(self, a, b, cosine, _dot(self._words[0], mine, self._words[1], theirs))
        self._pairs[key].channels.add(channel)
        return self._pairs[key]

    def _add(self, ranking: Ranking, channel: Channel) -> None:
        for one, nearest in ranking.items():
            for other, near in nearest:
                if near >= LEAST_NEARNESS:
                    self.pair(one, other, channel)

    def _by_token(self) -> None:
        holders = [_holders(self.fresh[side], lambda entry: entry.tokens) for side in (0, 1)]
        for token in holders[0].keys() & holders[1].keys():
            if max(len(each[token]) for each in holders) <= MOST_HOLDERS:
                for a in holders[0][token]:
                    for b in holders[1][token]:
                        self.pair(a, b, Channel.TOKEN)

    def _by_provision(self, side: int) -> None:
        """Between editions a provision's number is the most salient token of all."""
        mine, theirs = (_holders(self.fresh[each], lambda entry: [entry.provision]) for each in (side, 1 - side))
        for provision in mine.keys() & theirs.keys() - {""} if self.are_editions else ():
            self._add(self._ranked(side, mine[provision], theirs[provision]), Channel.TOKEN)

    def _by_entity(self, side: int) -> None:
        """Each sentence with a figure, against the nearest that names the same firm and has another such figure."""

        def facets(entry: Entry) -> Iterator[str]:
            firms = (mention.entity.name.lower() for mention in entry.firms) if entry.figures else ()
            return (f"{figure.kind} of {firm}" for firm in firms for figure in entry.figures)

        mine = _holders([entry for entry in self.fresh[side] if not entry.is_row], facets)
        theirs = _holders(self.fresh[1 - side], facets)
        for facet in mine.keys() & theirs.keys():
            for one, [(other, near)] in self._ranked(side, mine[facet], theirs[facet], 1).items():
                if any(a.comparable(b) and not a.same_value(b) for a in one.figures for b in other.figures):
                    self._add({one: [(other, near)]}, Channel.ENTITY)

    def _by_rule(self, side: int) -> None:
        """Each rule against the facts, each ban against the permissions, and each required place against the places."""
        mine, theirs = self.fresh[side], self.fresh[1 - side]
        rules = [entry for entry in mine if entry.is_duty or entry.is_ban or entry.is_exclusive]
        facts = [entry for entry in theirs if not entry.is_rule]
        permissions = [entry for entry in facts if entry.said.modality is Modality.MAY]
        placing = [entry for entry in rules if entry.places]
        pools = (
            (rules, facts),
            ([entry for entry in rules if entry.is_ban], permissions),
            (placing, [entry for entry in theirs if placing and entry.places]),
        )
        for held, against in pools:
            self._add(self._ranked(side, held, against, NEAREST_TO_RULE), Channel.RULE)

    def _ranked(self, side: int, mine: Sequence[Entry], theirs: Sequence[Entry], count: int = NEAREST) -> Ranking:
        if not mine or not theirs:
            return {}
        found = {}
        columns = [self._rows[entry] for entry in theirs]
        vectors, stems = self._vectors[1 - side][columns].T, self._words[1 - side][columns].T.tocsr()
        for start in range(0, len(mine), BLOCK):
            self._tick()
            block = mine[start : start + BLOCK]
            rows = [self._rows[entry] for entry in block]
            nearness = (1 - WORDS_SHARE) * (self._vectors[side][rows] @ vectors)
            nearness += WORDS_SHARE * (self._words[side][rows] @ stems).toarray()
            best = np.argpartition(-nearness, min(count, len(columns)) - 1, axis=1)[:, :count]
            for entry, row, nearest in zip(block, nearness, best, strict=True):
                found[entry] = [(theirs[at], float(row[at])) for at in sorted(nearest, key=lambda at: (-row[at], at))]
        return found


def _holders(entries: Sequence[Entry], keys: Callable[[Entry], Any]) -> dict[str, list[Entry]]:
    holders = defaultdict(list)
    for entry in entries:
        for key in set(keys(entry)):
            holders[key].append(entry)
    return holders


def _weighted_words(*documents: Sequence[Entry]) -> list[Any]:
    """A sparse matrix for each document, with rows of length 1."""
    from scipy.sparse import csr_matrix

    counts = Counter(term for entries in documents for entry in entries for term in entry.terms)
    total = sum(map(len, documents))
    columns = {term: column for column, term in enumerate(sorted(counts))}
    matrices = []
    for entries in documents:
        weights: list[float] = []
        indexes: list[int] = []
        ends = [0]
        for entry in entries:
            row = {columns[term]: log(1 + total / counts[term]) for term in sorted(entry.terms)}
            length = sum(weight**2 for weight in row.values()) ** 0.5
            weights += [weight / length for weight in row.values()]
            indexes += row
            ends.append(len(indexes))
        matrices.append(csr_matrix((weights, indexes, ends), (len(entries), len(columns)), dtype=np.float32))
    return matrices


def _dot(one: Any, row: int, other: Any, other_row: int) -> float:
    """Slicing a sparse matrix costs a hundred times as much."""
    mine, theirs = slice(*one.indptr[row : row + 2]), slice(*other.indptr[other_row : other_row + 2])
    weights = dict(zip(one.indices[mine].tolist(), one.data[mine].tolist(), strict=True))
    shared = zip(other.indices[theirs].tolist(), other.data[theirs].tolist(), strict=True)
    return float(sum(weights.get(column, 0) * weight for column, weight in shared))
