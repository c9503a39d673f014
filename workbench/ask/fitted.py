"""The fitted weights that Ask ships with. `fit_ask` and `fit_working` in benchmarks/training write them."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np

from workbench.documents import Record
from workbench.models.linear import Linear, fitted
from workbench.models.transformer import Floats
from workbench.text.stems import stems, words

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


def word_features(text: str) -> list[str]:
    said = words(text)
    return ["^", *said, *(f"stem {each}" for each in stems(text)), *map(" ".join, pairwise(said))]


def word_odds(name: str, text: str) -> float:
    """The log-odds that a text is like the "+" examples of that name in benchmarks/training."""
    return float(word_weights(name).scores(word_features(text))[0])


def word_weights(name: str) -> WordWeights:
    return fitted(WordWeights, WEIGHTS / f"{name}.json")


def linear(name: str) -> Linear:
    return fitted(Linear, WEIGHTS / f"{name}.json")
