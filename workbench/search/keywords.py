"""BM25 over stems and over pairs of neighbouring stems."""

import logging
import re
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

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


def folded_code(code: str) -> str:
    """What "OR-106", "or106" and "OR–106" have in common. AC-1.2 and AC-12 stay apart."""
    return "#" + "-".join(re.findall(r"\d+|[^\W\d_]+", code.casefold()))


class Terms(NamedTuple):
    stems: list[str]
    codes: list[str]
    """Identifiers, whole: as words, "OR-106" would be a stop word and a number."""
    language: str | None

    @classmethod
    def of(cls, text: str, language: str | None) -> "Terms":
        codes = [folded_code(code) for code in CODE.findall(text)]
        return cls([sys.intern(stem) for stem in stems(text, language)], codes, language)

    @property
    def singles(self) -> list[str]:
        return self.stems + self.codes

    @property
    def pairs(self) -> list[str]:
        return [f"{first} {second}" for first, second in pairwise(self.stems)]


class KeywordIndex:
    """One index for all the passages in scope, so that a word's rarity is the same in each document."""

    def __init__(self, passages: Sequence[Terms]) -> None:
        self._singles = _Field([terms.singles for terms in passages])
        self._pairs = _Field([terms.pairs for terms in passages])
        self._languages = {
            language: np.array([terms.language == language for terms in passages])
            for language in {terms.language for terms in passages}
        }
        self._size = len(passages)

    def scores(self, query: str) -> Floats:
        """Each passage is scored against the query as stemmed in the passage's language."""
        scores = np.zeros(self._size, dtype=np.float32)
        for language, among in self._languages.items():
            terms = Terms.of(query, language)
            scores += among * (self._singles.scores(terms.singles) + PAIR_WEIGHT * self._pairs.scores(terms.pairs))
        return scores

    def holding(self, code: str) -> NDArray[np.intp]:
        return np.flatnonzero(self._singles.scores([folded_code(code)]))


class _Field:
    def __init__(self, passages: list[list[str]]) -> None:
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets its own level to DEBUG.
        self._size = len(passages)
        self._vocabulary: dict[str, int] = {}
        ids = [[self._vocabulary.setdefault(term, len(self._vocabulary)) for term in terms] for terms in passages]
        self._index = bm25s.BM25(k1=SATURATION, b=LENGTH_NORMALISATION)
        if self._vocabulary:
            self._index.index((ids, self._vocabulary), create_empty_token=False, show_progress=False)

    def scores(self, terms: list[str]) -> Floats:
        ids = sorted({self._vocabulary[term] for term in terms if term in self._vocabulary})
        return np.asarray(self._index.get_scores_from_ids(ids) if ids else np.zeros(self._size), dtype=np.float32)
