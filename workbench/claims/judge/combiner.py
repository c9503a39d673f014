"""Turns the signals of a reading into calibrated chances. `benchmarks/judge/fit.py` fits the weights."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import exp

from workbench.documents import Record
from workbench.models.transformer import Floats
from workbench.results.verification import SUPPORTED_SCORE


class Logistic(Record):
    intercept: float
    weights: dict[str, float]
    gist_weights: tuple[float, ...] = ()
    """A second head for the NLI model, which reads its `Impression.gist`."""
    usual_gist: float = 0
    """What the second head says on average, so that leaving it out shifts nothing."""

    def chance(self, signals: Mapping[str, float], gist: Floats | None = None) -> float:
        odds = self.intercept + sum(weight * signals[name] for name, weight in self.weights.items())
        if gist is not None and self.gist_weights:
            odds += float(gist @ self.gist_weights) - self.usual_gist
        return 1 / (1 + exp(-odds))


class Scale(Record):
    support: Logistic
    supported_from: float
    """The chance of support from which a claim is called supported."""
    likely_from: float
    """The chance of support from which four in five such calls were right."""
    refuted_from: float

    def score(self, chance: float) -> float:
        """The chance of support, stretched so that the threshold lies at 0.75."""
        if chance < self.supported_from:
            return SUPPORTED_SCORE * chance / self.supported_from
        return SUPPORTED_SCORE + (1 - SUPPORTED_SCORE) * (chance - self.supported_from) / (1 - self.supported_from)


class Combiner(Record):
    nli_model: str
    """The model whose outputs it was fitted on."""
    facts: Scale
    rules: Scale
    """For claims of what someone must, may or must not do."""
    refutation: Logistic


@cache
def fitted() -> Combiner:
    return Combiner.model_validate_json((files("workbench.claims.judge") / "weights.json").read_bytes())
