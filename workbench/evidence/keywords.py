"""BM25 over stems and over pairs of neighbouring stems.

BM25 libraries fix each word's rarity as they build, so one added note would rebuild a whole library's index. Here each
document has its own postings, and rarity is counted over the documents in scope when a query comes.
"""

import hashlib
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from workbench.models.transformer import Floats
from workbench.text.stems import stems

# Lower than is usual: legal text repeats its defined terms, so a repeat says little.
SATURATION = 0.6
LENGTH_NORMALISATION = 0.75
PAIR_WEIGHT = 0.35

CODE = re.compile(
    r"""
    (?<![\w/-]) [^\W\d_]{1,10} [-‐‑–_/]? \d{1,12}     # OR-106, PO4471
    (?: [-‐‑–_/.] [^\W\d_]{0,4} \d{1,12} ){0,5}       # INV-2025/0042
    [^\W\d_]{0,2} (?!\w)                              # AC-2a
    """,
    re.VERBOSE,
)

Rows = NDArray[np.int32]


def folded_code(code: str) -> str:
    """What "OR-106", "or106" and "OR–106" have in common. AC-1.2 and AC-12 stay apart."""
    return "#" + "-".join(re.findall(r"\d+|[^\W\d_]+", code.casefold()))


class Terms(NamedTuple):
    singles: list[str]
    """Stems, and identifiers whole: as words, "OR-106" would be a stop word and a number."""
    pairs: list[str]

    @classmethod
    def of(cls, text: str, language: str | None) -> Self:
        found = stems(text, language)
        codes = [folded_code(code) for code in CODE.findall(text)]
        return cls(found + codes, [f"{first} {second}" for first, second in pairwise(found)])


class Postings(NamedTuple):
    """Where each term stands in one document's texts. The arrays but `lengths` have an entry a term and text."""

    terms: NDArray[np.uint64]
    """Hashed and sorted."""
    rows: Rows
    counts: NDArray[np.uint16]
    lengths: Rows
    """For each text, how many single terms it has, and how many pairs."""

    @classmethod
    def of(cls, texts: Iterable[str], language: str | None) -> Self:
        terms, rows, counts, lengths = [_hashed([])], [np.zeros(0, np.int32)], [np.zeros(0, np.uint16)], []
        for row, text in enumerate(texts):
            singles, pairs = Terms.of(text, language)
            distinct, repeats = np.unique(_hashed(singles + pairs), return_counts=True)
            terms.append(distinct)
            rows.append(np.full(len(distinct), row, np.int32))
            counts.append(repeats.astype(np.uint16))
            lengths.append((len(singles), len(pairs)))
        order = np.argsort(hashes := np.concatenate(terms), kind="stable")
        sizes = np.array(lengths, np.int32).reshape(-1, 2)
        return cls(hashes[order], np.concatenate(rows)[order], np.concatenate(counts)[order], sizes)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data)))

    def to_bytes(self) -> bytes:
        np.savez_compressed(buffer := io.BytesIO(), **self._asdict())
        return buffer.getvalue()


class Match(NamedTuple):
    """One term of a query, and the rows that have it."""

    is_pair: bool
    rarity: float
    rows: Rows
    strengths: Floats
    """From 0 to 1: more for a repeat, less in a long text."""


class KeywordIndex:
    """Several documents' texts, numbered through as rows. A word's rarity is the same in each document."""

    def __init__(self, parts: Sequence[tuple[Postings, str | None]]) -> None:
        """Each document's postings come with its language, in which a query is stemmed for it."""
        self._parts = parts
        self._starts = [0, *accumulate(len(postings.lengths) for postings, _ in parts)]
        self.size = self._starts[-1]
        lengths = np.concatenate([np.zeros((0, 2)), *(postings.lengths for postings, _ in parts)])
        relative = lengths * self.size / np.maximum(lengths.sum(0), 1)
        self._damping = (SATURATION * (1 - LENGTH_NORMALISATION + LENGTH_NORMALISATION * relative)).astype(np.float32)

    def scores(self, query: str) -> Floats:
        scores = np.zeros(self.size, dtype=np.float32)
        for match in self.matches(query):
            scores[match.rows] += (PAIR_WEIGHT if match.is_pair else 1) * match.rarity * match.strengths
        return scores

    def shares(self, query: str) -> Floats:
        """How much of the query each row has, from 0 to 1, with rare words counting for more."""
        shares, total = np.zeros(self.size, dtype=np.float32), 1e-6
        for match in (each for each in self.matches(query) if not each.is_pair):
            shares[match.rows] += match.rarity
            total += match.rarity
        return shares / np.float32(total)

    def matches(self, query: str) -> Iterator[Match]:
        """One for each distinct term, also for those that no row has."""
        for language in dict.fromkeys(language for _, language in self._parts):
            singles, pairs = Terms.of(query, language)
            yield from self._matches(list(dict.fromkeys(singles + pairs)), language)

    def holding(self, code: str) -> Rows:
        languages = dict.fromkeys(language for _, language in self._parts)
        found = [match.rows for language in languages for match in self._matches([folded_code(code)], language)]
        return np.sort(np.concatenate([np.zeros(0, np.int32), *found]))

    def _matches(self, terms: list[str], language: str | None) -> Iterator[Match]:
        hashes = _hashed(terms)
        found: list[list[tuple[Rows, NDArray[np.uint16]]]] = [[] for _ in terms]
        for start, (postings, spoken) in zip(self._starts, self._parts, strict=False):
            if spoken == language:
                firsts, ends = postings.terms.searchsorted(hashes), postings.terms.searchsorted(hashes, "right")
                for at in np.flatnonzero(ends > firsts):
                    entries = slice(firsts[at], ends[at])
                    found[at].append((postings.rows[entries] + np.int32(start), postings.counts[entries]))
        for term, pieces in zip(terms, found, strict=True):
            rows = np.concatenate([np.zeros(0, np.int32), *(rows for rows, _ in pieces)])
            counts = np.concatenate([np.zeros(0, np.float32), *(counts for _, counts in pieces)])
            rarity = float(np.log1p((self.size - len(rows) + 0.5) / (len(rows) + 0.5)))
            is_pair = " " in term
            yield Match(is_pair, rarity, rows, counts / (counts + self._damping[rows, int(is_pair)]))


def _hashed(terms: Iterable[str]) -> NDArray[np.uint64]:
    digests = b"".join(hashlib.blake2b(term.encode(errors="replace"), digest_size=8).digest() for term in terms)
    return np.frombuffer(digests, "<u8")
