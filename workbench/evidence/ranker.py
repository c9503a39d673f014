"""The fitted weights that turn a clause's signals into the chance that it decides a statement."""

from functools import cache
from pathlib import Path

import numpy as np

from workbench.documents import Record
from workbench.models.transformer import Floats

FITTED = Path(__file__).with_name("ranker.json")


class Ranker(Record):
    first: dict[str, float]
    """A weight for each of the signals."""
    second: dict[str, float]
    """For the best few: a weight for their first score, and one for the reranker's."""
    fitted_on: dict[str, str | int]

    def first_scores(self, signals: Floats) -> Floats:
        return signals @ np.array(list(self.first.values()), dtype=np.float32)

    def second_scores(self, first_scores: Floats, reranker: Floats) -> Floats:
        return self.second["first"] * first_scores + self.second["reranker"] * reranker


@cache
def fitted_ranker() -> Ranker:
    return Ranker.model_validate_json(FITTED.read_bytes())
