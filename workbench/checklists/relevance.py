"""Which of the clauses that were read is on a requirement's point, if any is. The judge alone says how it bears on it.

`benchmarks/training/fit_relevance.py` fits the weights.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workbench.evidence import Clause
from workbench.evidence.topics import Topic, TopicRanking
from workbench.judge.decision import JudgedExcerpt
from workbench.models.linear import Linear, fitted, log_odds, softmax

FITTED = Path(__file__).with_name("relevance.json")
MOST_READ = 4


def signals(topic: Topic, found: TopicRanking, one: JudgedExcerpt) -> dict[str, float]:
    """The finder counts for more where the requirement plainly asks for a known type, or brings examples."""
    opinion = one.opinion
    own = {
        "finder": float(np.log(_share(found, one) + 1e-3)),
        "presence": float(log_odds([found.presence])[0]),
        "related": float(log_odds([1 - opinion.unrelated])[0]),
        "supports": opinion.supports,
        "contradicts": opinion.contradicts,
        "any": 1.0,
    }
    groups = {"": 1, "plain: ": float(topic.types.sum()) * topic.plainness, "taught: ": len(topic.examples.vectors) > 0}
    return {f"{group}{name}": share * value for group, share in groups.items() for name, value in own.items()}


def chances_on_point(topic: Topic, found: TopicRanking, judged: Sequence[JudgedExcerpt]) -> list[float]:
    """What is left of 1 is the chance that none is."""
    model = fitted(Linear, FITTED)
    table = np.array([[row[name] for name in model.signals] for row in (signals(topic, found, t) for t in judged)])
    return list(softmax(np.append(table @ model.weights[0], 0).astype(np.float32))[:-1].tolist())


def likeliest(found: TopicRanking, judged: Sequence[JudgedExcerpt], on_point: Sequence[float]) -> list[Clause]:
    unread = (1 - sum(on_point)) * found.presence
    gains = [(one.excerpt.clauses, chance / _share(found, one)) for one, chance in zip(judged, on_point, strict=True)]

    def chance(ranked: tuple[Clause, float]) -> float:
        return ranked[1] * max((gain for read, gain in gains if ranked[0] in read), default=unread)

    ranked = zip(found.ranking.clauses, found.ranking.chances, strict=True)
    return [clause for clause, _ in sorted(ranked, key=chance, reverse=True)]


def _share(found: TopicRanking, one: JudgedExcerpt) -> float:
    """Of the finder's belief, in all the clauses that were read together."""
    ranked = zip(found.ranking.clauses, found.ranking.chances, strict=True)
    return max(1e-9, sum(chance for clause, chance in ranked if clause in one.excerpt.clauses))
