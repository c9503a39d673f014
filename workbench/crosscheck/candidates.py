"""Finds the pairs of statements, one from each of two documents, that are worth a look."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import log
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from workbench.crosscheck.entries import Entry, Source
from workbench.crosscheck.results import Channel
from workbench.models.transformer import Floats

# The true partner of a contradiction is seldom further down than this.
NEAREST = 3
# Words make up this much of nearness, and meaning the rest.
WORDS_SHARE = 0.3
LEAST_NEARNESS = 0.2
# A token that more statements of a document have is not salient there.
MOST_HOLDERS = 3
# Rows of the nearness matrix at a time, which bounds memory.
BLOCK = 512


@dataclass(eq=False)
class Pair:
    a: Entry
    b: Entry
    cosine: float
    overlap: float
    """The cosine of their stems, rare ones counting more."""
    leads: tuple[float, float]
    """How much nearer each is to the other than to anything else in the other's document. Negative if it is not."""
    channels: set[Channel] = field(default_factory=set)

    @property
    def nearness(self) -> float:
        return (1 - WORDS_SHARE) * self.cosine + WORDS_SHARE * self.overlap


class Field:
    """The nearness of every statement of one document to every statement of another."""

    def __init__(self, one: Source, other: Source, vectors: tuple[Floats, Floats], tick: Callable[[], None]) -> None:
        self.sources = one, other
        self._vectors = vectors
        self._words = _weighted_words(one.entries, other.entries)
        self._pairs: dict[tuple[int, int], Pair] = {}
        self._tick = tick
        keys = [{entry.key for entry in source.entries} for source in self.sources]
        self.repeated = keys[0] & keys[1]
        self._nearest = [self._ranked(side, self._all(side), self._all(1 - side)) for side in (0, 1)]

    @property
    def pairs(self) -> list[Pair]:
        return [self._pairs[key] for key in sorted(self._pairs)]

    def gather(self) -> None:
        """Run the channels. What both documents say word for word is held against nothing."""
        for side in (0, 1):
            for index, nearest in self._nearest[side].items():
                self._add_all(side, index, nearest, Channel.EMBEDDING)
        self._by_token()
        for side in (0, 1):
            self._by_entity(side)
            rules = [entry.position for entry in self._fresh(side) if entry.is_rule]
            facts = [entry.position for entry in self._fresh(1 - side) if not entry.is_rule]
            for index, nearest in self._ranked(side, rules, facts).items():
                self._add_all(side, index, nearest[:2], Channel.RULE)

    def pair(self, one: Entry, other: Entry, channel: Channel) -> Pair:
        a, b = (one, other) if one.source is self.sources[0] else (other, one)
        key = a.position, b.position
        if key not in self._pairs:
            cosine = float(self._vectors[0][key[0]] @ self._vectors[1][key[1]])
            pair = Pair(a, b, cosine, _dot(self._words[0], key[0], self._words[1], key[1]), (0, 0))
            rivals = [
                next((near for index, near in self._nearest[side][key[side]] if index != key[1 - side]), LEAST_NEARNESS)
                for side in (0, 1)
            ]
            pair.leads = pair.nearness - rivals[0], pair.nearness - rivals[1]
            self._pairs[key] = pair
        self._pairs[key].channels.add(channel)
        return self._pairs[key]

    def _all(self, side: int) -> list[int]:
        """One of each wording."""
        return sorted({entry.key: entry.position for entry in reversed(self.sources[side].entries)}.values())

    def _fresh(self, side: int) -> list[Entry]:
        entries = self.sources[side].entries
        return [entries[index] for index in self._nearest[side] if entries[index].key not in self.repeated]

    def _add_all(self, side: int, index: int, nearest: Sequence[tuple[int, float]], channel: Channel) -> None:
        one = self.sources[side].entries[index]
        for other in (self.sources[1 - side].entries[at] for at, near in nearest if near >= LEAST_NEARNESS):
            if one.key not in self.repeated and other.key not in self.repeated:
                self.pair(one, other, channel)

    def _by_token(self) -> None:
        holders = [_holders(self._fresh(side), lambda entry: entry.tokens) for side in (0, 1)]
        for token in holders[0].keys() & holders[1].keys():
            if max(len(each[token]) for each in holders) <= MOST_HOLDERS:
                for a in holders[0][token]:
                    for b in holders[1][token]:
                        self.pair(a, b, Channel.TOKEN)

    def _by_entity(self, side: int) -> None:
        """Each statement with a figure, against the nearest that names the same firm and has another such figure."""

        def facets(entry: Entry) -> Iterator[str]:
            firms = (mention.entity.name.lower() for mention in entry.firms) if entry.figures else ()
            return (f"{figure.kind} of {firm}" for firm in firms for figure in entry.figures)

        mine, theirs = (_holders(self._fresh(each), facets) for each in (side, 1 - side))
        for facet in mine.keys() & theirs.keys():
            positions = ([entry.position for entry in each[facet]] for each in (mine, theirs))
            for index, nearest in self._ranked(side, *positions).items():
                one, other = self.sources[side].entries[index], self.sources[1 - side].entries[nearest[0][0]]
                if any(a.comparable(b) and not a.same_value(b) for a in one.figures for b in other.figures):
                    self._add_all(side, index, nearest[:1], Channel.ENTITY)

    def _ranked(self, side: int, mine: list[int], theirs: list[int]) -> dict[int, list[tuple[int, float]]]:
        """For each of my positions, the nearest of theirs."""
        if not theirs:
            return {}
        found = {}
        vectors, stems = self._vectors[1 - side][theirs].T, self._words[1 - side][theirs].T.tocsr()
        for start in range(0, len(mine), BLOCK):
            self._tick()
            block = mine[start : start + BLOCK]
            nearness = (1 - WORDS_SHARE) * (self._vectors[side][block] @ vectors)
            nearness += WORDS_SHARE * (self._words[side][block] @ stems).toarray()
            best = np.argpartition(-nearness, min(NEAREST, len(theirs)) - 1, axis=1)[:, :NEAREST]
            for index, row, columns in zip(block, nearness, best, strict=True):
                found[index] = sorted(((theirs[at], float(row[at])) for at in columns), key=lambda x: (-x[1], x[0]))
        return found


def _holders(entries: Sequence[Entry], keys: Callable[[Entry], Any]) -> dict[str, list[Entry]]:
    holders = defaultdict(list)
    for entry in entries:
        for key in set(keys(entry)):
            holders[key].append(entry)
    return holders


def _weighted_words(*documents: Sequence[Entry]) -> list[Any]:
    """A sparse matrix for each document, with rows of length 1."""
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
