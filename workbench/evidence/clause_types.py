"""Kinds of clause that were learned from examples, and which of them a requirement or a question asks about."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from workbench.evidence.clauses import Clause
from workbench.evidence.index import Index
from workbench.evidence.term_vectors import COLUMNS, term_counts, weighted
from workbench.models.transformer import Floats

FITTED = Path(__file__).with_name("clause_types.npz")


@dataclass(frozen=True)
class ClauseTypes:
    names: NDArray[np.str_]
    sizes: Floats
    """How many examples each was learned from."""
    weights: csr_array
    """With `biases`, a logistic regression over terms for each type."""
    biases: Floats
    centres: Floats
    """The mean of each type's examples, as `whitened` gives them."""
    fine_centres: Floats
    """The same by the slower embedder, less the mean of all types."""
    wordings: NDArray[np.str_]
    """Ways of asking for a type, and for no more than that."""
    wording_types: NDArray[np.int32]
    wording_vectors: Floats
    """By the slower embedder."""
    rarity: Floats
    """Of each term, in contracts at large."""
    mean: Floats
    whitening: Floats
    embedder: str
    """Both, with a space between."""

    def whitened(self, vectors: Floats) -> Floats:
        """Without what all contract language shares, so that a cosine tells the topic."""
        return unit((vectors - self.mean) @ self.whitening)

    def log_odds(self, counts: csr_array) -> Floats:
        """A row for each text, and a column for each type."""
        found: Floats = (self.weights @ weighted(counts, self.rarity).T).toarray().T + self.biases
        return found

    def of_clauses(self, index: Index[Clause]) -> Floats:
        """Their `log_odds`, which are kept for as long as the index is."""
        if (found := self._kept.get(index)) is None:
            found = self._kept[index] = self.log_odds(term_counts(index.wordings))
        return found

    @cached_property
    def _kept(self) -> WeakKeyDictionary[Index[Clause], Floats]:
        return WeakKeyDictionary()

    def signals(self, requirement: str, vector: Floats, fine: Floats) -> Floats:
        """A row for each type, with what speaks for the requirement being about it."""
        nearest = np.zeros(len(self.names), np.float32)
        np.maximum.at(nearest, self.wording_types, self.wording_vectors @ fine)
        by_terms = self.log_odds(term_counts([requirement]))[0] - self.biases
        by_meaning = self.centres @ self.whitened(vector), self.fine_centres @ fine
        return np.column_stack([nearest, *by_meaning, by_terms, np.ones_like(nearest)])

    def save(self, file: Path) -> None:
        halved = {name: getattr(self, name).astype(np.float16) for name in _HALVED}
        sparse = {"data": self.weights.data.astype(np.float16), "at": self.weights.indices, "rows": self.weights.indptr}
        np.savez_compressed(file, **halved, **sparse, **{name: getattr(self, name) for name in _AS_THEY_ARE})


_HALVED = ("sizes", "biases", "centres", "fine_centres", "wording_vectors", "rarity", "mean", "whitening")
_AS_THEY_ARE = ("names", "wordings", "wording_types", "embedder")


@cache
def fitted_types(path: Path = FITTED) -> ClauseTypes:
    with np.load(path) as file:
        fields = {name: file[name].astype(np.float32) for name in _HALVED} | {name: file[name] for name in _AS_THEY_ARE}
        sparse = file["data"].astype(np.float32), file["at"], file["rows"]
    weights = csr_array(sparse, shape=(len(fields["names"]), COLUMNS))
    embedder = str(fields.pop("embedder"))
    return ClauseTypes(**fields, weights=weights, embedder=embedder)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled
