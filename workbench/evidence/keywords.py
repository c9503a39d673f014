"""BM25 over stems and over pairs of neighbouring stems.

BM25 libraries fix each word's rarity as they build, so one added note would rebuild a whole library's index. Here each
document has its own postings, and rarity is counted over the documents in scope when a query comes.
"""

import hashlib
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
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


def _terms(text: str, language: str | None) -> tuple[list[str], list[str]]:
    """The single terms, and the pairs. A code counts whole too: as words, "OR-106" is a stop word and a number."""
    found = stems(text, language)
    return [*found, *map(folded_code, CODE.findall(text))], list(map(" ".join, pairwise(found)))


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
            singles, pairs = _terms(text, language)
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


@dataclass
class WordMatches:
    """Which rows have which of a query's terms."""

    singles: Floats
    """Each row's BM25 score for the single terms."""
    pairs: Floats
    """And for the pairs."""
    found: list[tuple[Rows, float]] = field(default_factory=list)
    """For each single term that some row has: those rows, and its rarity."""
    total_rarity: float = 1e-6
    """Of all single terms, found or not."""

    @property
    def scores(self) -> Floats:
        return self.singles + PAIR_WEIGHT * self.pairs

    @property
    def coverage(self) -> Floats:
        """How much of the query each row has, from 0 to 1, with rare words counting for more."""
        held = np.zeros_like(self.singles)
        for rows, rarity in self.found:
            held[rows] += rarity
        return held / np.float32(self.total_rarity)

    @property
    def shares(self) -> Floats:
        """Each found term's part of all that were found, by its rarity."""
        rarities = [rarity for _, rarity in self.found]
        return np.array(rarities, dtype=np.float32) / max(sum(rarities), 1e-6)

    def held_by(self, rows: Sequence[int] | Rows) -> np.ndarray:
        """A row of booleans for each of these rows, with a column for each found term."""
        rows = np.asarray(rows)
        held = [having[np.minimum(having.searchsorted(rows), len(having) - 1)] == rows for having, _ in self.found]
        return np.array(held, dtype=bool).reshape(len(held), len(rows)).T


class KeywordIndex:
    """Several documents' texts, numbered through as rows. A word's rarity is the same in each document."""

    def __init__(self, parts: Sequence[tuple[Postings, str | None]]) -> None:
        """Each document's postings come with its language, in which a query is stemmed for it."""
        self._parts, self._languages = parts, list(dict.fromkeys(language for _, language in parts))
        self._starts = [0, *accumulate(len(postings.lengths) for postings, _ in parts)]
        self.size = self._starts[-1]
        lengths = np.concatenate([np.zeros((0, 2)), *(postings.lengths for postings, _ in parts)])
        relative = lengths * self.size / np.maximum(lengths.sum(0), 1)
        self._damping = (SATURATION * (1 - LENGTH_NORMALISATION + LENGTH_NORMALISATION * relative)).astype(np.float32)

    def match(self, query: str) -> WordMatches:
        matches = WordMatches(*np.zeros((2, self.size), dtype=np.float32))
        for language in self._languages:
            singles, pairs = _terms(query, language)
            terms = list(dict.fromkeys(singles + pairs))
            for term, (rows, counts) in zip(terms, self._postings(terms, language), strict=True):
                rarity, is_pair = float(np.log1p((self.size - len(rows) + 0.5) / (len(rows) + 0.5))), " " in term
                strengths = counts / (counts + self._damping[rows, int(is_pair)])
                (matches.pairs if is_pair else matches.singles)[rows] += rarity * strengths
                if not is_pair:
                    matches.total_rarity += rarity
                    matches.found += [(rows, rarity)] if len(rows) else []
        return matches

    def holding(self, code: str) -> list[int]:
        found = (self._postings([folded_code(code)], language)[0][0] for language in self._languages)
        return sorted(int(row) for rows in found for row in rows)

    def _postings(self, terms: list[str], language: str | None) -> list[tuple[Rows, Floats]]:
        """For each term, the rows of that language which have it, and how often."""
        hashes = _hashed(terms)
        rows: list[list[Rows]] = [[np.zeros(0, np.int32)] for _ in terms]
        counts: list[list[np.ndarray]] = [[np.zeros(0, np.float32)] for _ in terms]
        for start, (postings, spoken) in zip(self._starts, self._parts, strict=False):
            if spoken == language:
                firsts, ends = postings.terms.searchsorted(hashes), postings.terms.searchsorted(hashes, "right")
                for at in np.flatnonzero(ends > firsts):
                    rows[at].append(postings.rows[firsts[at] : ends[at]] + np.int32(start))
                    counts[at].append(postings.counts[firsts[at] : ends[at]])
        return list(zip(map(np.concatenate, rows), map(np.concatenate, counts), strict=True))


def _hashed(terms: Iterable[str]) -> NDArray[np.uint64]:
    digests = b"".join(hashlib.blake2b(term.encode(errors="replace"), digest_size=8).digest() for term in terms)
    return np.frombuffer(digests, "<u8")
