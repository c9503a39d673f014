"""Texts as TF-IDF vectors of their stems and word pairs. Terms are hashed, so that no vocabulary is shipped."""

from collections.abc import Iterable
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from workbench.models.transformer import Floats
from workbench.text.stems import stems, words

COLUMNS = 2**19


def term_counts(texts: Iterable[str]) -> csr_array:
    """A row for each text, with a 1 for each term that it has."""
    rows = [sorted({crc32(term.encode(errors="replace")) % COLUMNS for term in _terms(text)}) for text in texts]
    columns = np.fromiter((column for row in rows for column in row), np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), COLUMNS))


def rarities(counts: csr_array) -> Floats:
    having = np.bincount(counts.indices, minlength=COLUMNS)
    found: Floats = np.log((counts.shape[0] + 2) / (having + 1)).astype(np.float32)
    return found


def weighted(counts: csr_array, rarity: Floats) -> csr_array:
    """Each row has length 1."""
    values = rarity[counts.indices]
    row_of = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(row_of, values**2)).astype(np.float32)
    return csr_array((values / lengths[row_of], counts.indices, counts.indptr), shape=counts.shape)


def _terms(text: str) -> list[str]:
    """Pairs of whole words keep what stop words say, as in "without cause"."""
    stemmed = stems(text)
    return [*stemmed, *map(" ".join, pairwise(stemmed)), *map("_".join, pairwise(words(text)))]
