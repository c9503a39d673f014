"""Which of the clauses that were read is on a requirement's point, if any is. The judge alone says how it bears on it.

`benchmarks/training/fit_relevance.py` fits the weights.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from workbench.evidence import Clause
from workbench.evidence.topics import Found, Topic
from workbench.judge.decision import Trial
from workbench.models.linear import Linear, log_odds, softmax

FITTED = Path(__file__).with_name("relevance.json")
MOST_READ = 4


def signals(topic: Topic, found: Found, trial: Trial) -> dict[str, float]:
    """The finder counts for more where the requirement plainly asks for a known type, or brings examples."""
    opinion = trial.opinion
    own = {
        "finder": float(np.log(_share(found, trial) + 1e-3)),
        "presence": float(log_odds([found.presence])[0]),
        "related": float(log_odds([1 - opinion.unrelated])[0]),
        "supports": opinion.supports,
        "contradicts": opinion.contradicts,
        "any": 1.0,
    }
    groups = {"": 1, "plain: ": float(topic.types.sum()) * topic.plainness, "taught: ": len(topic.examples.vectors) > 0}
    return {f"{group}{name}": share * value for group, share in groups.items() for name, value in own.items()}


def chances_on_point(topic: Topic, found: Found, tried: Sequence[Trial]) -> list[float]:
    """What is left of 1 is the chance that none is."""
    model = _fitted()
    table = np.array([[row[name] for name in model.signals] for row in (signals(topic, found, t) for t in tried)])
    return list(softmax(np.append(table @ model.weights[0], 0).astype(np.float32))[:-1].tolist())


def likeliest(found: Found, tried: Sequence[Trial], on_point: Sequence[float]) -> list[Clause]:
    unread = (1 - sum(on_point)) * found.presence
    gains = [
        (trial.excerpt.clauses, chance / _share(found, trial)) for trial, chance in zip(tried, on_point, strict=True)
    ]

    def chance(ranked: tuple[Clause, float]) -> float:
        return ranked[1] * max((gain for read, gain in gains if ranked[0] in read), default=unread)

    ranked = zip(found.ranking.clauses, found.ranking.chances, strict=True)
    return [clause for clause, _ in sorted(ranked, key=chance, reverse=True)]


def _share(found: Found, trial: Trial) -> float:
    """Of the finder's belief, in all the clauses that were read together."""
    ranked = zip(found.ranking.clauses, found.ranking.chances, strict=True)
    return max(1e-9, sum(chance for clause, chance in ranked if clause in trial.excerpt.clauses))


@cache
def _fitted() -> Linear:
    return Linear.model_validate_json(FITTED.read_bytes())
