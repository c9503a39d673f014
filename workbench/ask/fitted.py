"""The fitted weights that Ask ships with. benchmarks/training/fit_ask.py writes them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from workbench.documents import Record
from workbench.models.linear import Linear
from workbench.models.transformer import Floats

WEIGHTS = Path(__file__).with_name("weights")


class WordWeights(Record):
    """A linear model over words and pairs of words. It needs no downloaded model."""

    classes: tuple[str, ...]
    weights: dict[str, tuple[float, ...]]
    fitted_on: dict[str, str | int]

    def scores(self, features: Iterable[str]) -> Floats:
        rows = [self.weights[feature] for feature in sorted(set(features)) if feature in self.weights]
        total: Floats = np.array(rows, dtype=np.float32).reshape(-1, len(self.classes)).sum(0)
        return total


@cache
def word_weights(name: str) -> WordWeights:
    return WordWeights.model_validate_json((WEIGHTS / f"{name}.json").read_bytes())


@cache
def linear(name: str) -> Linear:
    return Linear.model_validate_json((WEIGHTS / f"{name}.json").read_bytes())
