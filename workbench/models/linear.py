"""A fitted logistic regression, small enough to ship as JSON."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from workbench.documents import Record
from workbench.models.transformer import Floats

Weights = TypeVar("Weights", bound=Record)


class Linear(Record):
    classes: tuple[str, ...]
    signals: tuple[str, ...] = ()
    """What each column stands for. Empty where the columns are a model's vector."""
    weights: tuple[tuple[float, ...], ...]
    """A row for each class."""
    biases: tuple[float, ...]
    fitted_on: dict[str, str | int]

    def chances(self, rows: ArrayLike) -> Floats:
        return softmax(np.asarray(rows, dtype=np.float32) @ np.array(self.weights, dtype=np.float32).T + self.biases)

    def of(self, signals: dict[str, float]) -> dict[str, float]:
        return dict(zip(self.classes, self.chances([signals[name] for name in self.signals]).tolist(), strict=True))


def fitted(kind: type[Weights], file: Path) -> Weights:
    """Weights that ship as JSON. Each file is read once."""
    return cast(Weights, read_weights(kind, file))


@cache
def read_weights(kind: type[Record], file: Path) -> Record:
    return kind.model_validate_json(file.read_bytes())


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    chances: Floats = odds / odds.sum(-1, keepdims=True)
    return chances


def log_odds(chances: Sequence[float] | Floats) -> Floats:
    """Capped, since a chance beyond 1 in 1,000 tells nothing more."""
    capped = np.clip(np.asarray(chances, dtype=np.float32), 0.001, 0.999)
    odds: Floats = np.log(capped / (1 - capped))
    return odds
