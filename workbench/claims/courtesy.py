"""Tells a writer's courtesies, disclaimers and offers of help from statements, by weights fitted on examples.

`benchmarks/training/fit_courtesy.py` makes the weights. No model is needed, since claims are cut without one.
"""

import math
from collections.abc import Container
from functools import cache
from itertools import pairwise
from pathlib import Path

from workbench.documents import Record
from workbench.text.stems import words

FITTED = Path(__file__).with_name("courtesy.json")
# A statement that is taken for a courtesy goes unchecked, so in doubt it is a statement.
LEAST_CHANCE = 0.85
UNKNOWN = "<unknown>"


class Weights(Record):
    bias: float
    weights: dict[str, float]
    vocabulary: frozenset[str]
    """The words that several courtesies have."""
    fitted_on: dict[str, str | int]

    def chance(self, sentence: str) -> float:
        found = signals(sentence, self.weights, self.vocabulary)
        score = self.bias + sum(self.weights[term] * value for term, value in found.items())
        return (1 + math.tanh(score / 2)) / 2


def terms(sentence: str) -> set[str]:
    """Its words and pairs of words, with its start and end."""
    said = words(sentence.replace("’", "'"))
    return {*said, *(" ".join(pair) for pair in pairwise(["^", *said, "$"]))}


def signals(sentence: str, known: Container[str], vocabulary: Container[str]) -> dict[str, float]:
    """Courtesies draw on few words, so each other word speaks for a statement."""
    found = terms(sentence)
    unknown = sum(" " not in term and term not in vocabulary for term in found)
    return {term: 1 / math.sqrt(len(found)) for term in found if term in known} | {UNKNOWN: unknown / 5}


def is_courtesy(sentence: str) -> bool:
    return _fitted().chance(sentence) >= LEAST_CHANCE


@cache
def _fitted() -> Weights:
    return Weights.model_validate_json(FITTED.read_bytes())
