"""Blends the three opinions on a passage: its words, its meaning, and the reranker's reading of it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from workbench.models.transformer import Floats

# `benchmarks/search.py` measures these weights, on questions that they were not chosen on.
MEANING_WEIGHT = 0.5
# A passage among others on the subject is likelier to be the one than a stray mention.
NEIGHBOURS = 5
NEIGHBOUR_WEIGHT = 0.45
RERANKER_WEIGHT = 0.15
# The reranker is nearly all of a search's time, which goes by these two.
RERANKED = 15
RERANKER_TOKENS = 256
# Its logits lie between about -11 and 11.
LOGIT_RANGE = 22

OUT_OF_SCOPE = -1.0

Mask = NDArray[np.bool_]


def first_scores(keywords: Floats, cosines: Floats, in_scope: Mask, starts: Sequence[int]) -> Floats:
    """From 0 to 1 for each passage, or `OUT_OF_SCOPE`. `starts` are the rows at which documents begin.

    A passage with no vector has NaN for its cosine. Its words then count for its meaning too, so that a document
    is neither favoured nor held back for not being embedded.
    """
    from scipy.ndimage import maximum_filter1d

    by_words = _share_of_best(keywords * in_scope)
    by_meaning = by_words.copy()
    embedded = in_scope & ~np.isnan(cosines)
    if embedded.any():
        # Models differ in how alike they find unrelated texts, so only the lead over the least alike counts.
        by_meaning[embedded] = _share_of_best(cosines[embedded] - cosines[embedded].min())
    scores = (1 - MEANING_WEIGHT) * by_words + MEANING_WEIGHT * by_meaning
    for start, end in pairwise(starts):
        around = maximum_filter1d(scores[start:end], 2 * NEIGHBOURS + 1)
        scores[start:end] += NEIGHBOUR_WEIGHT * (around - scores[start:end])
    return np.where(embedded | (by_words > 0), scores, OUT_OF_SCOPE).astype(np.float32)


def with_reranker(scores: Floats, logits: Floats) -> Floats:
    """A blend, since the reranker's order alone is worse than the one it was given."""
    opinion = np.clip(logits / LOGIT_RANGE + 0.5, 0, 1)
    return ((1 - RERANKER_WEIGHT) * scores + RERANKER_WEIGHT * opinion).astype(np.float32)


def best_rows(scores: Floats, count: int) -> list[int]:
    """Of equal scores the earlier row comes first, so the same search gives the same order."""
    least = np.partition(scores, -count)[-count] if count < len(scores) else 0
    rows = np.flatnonzero(scores >= max(least, 0))
    return [int(row) for row in rows[np.argsort(-scores[rows], kind="stable")[:count]]]


def _share_of_best(scores: Floats) -> Floats:
    best = scores.max(initial=0)
    return scores / best if best > 0 else scores
