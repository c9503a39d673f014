"""Which of the clauses that were read is on a requirement's point, and whether it meets it, conflicts or falls short.

This weighs the finder, the judge and a probe of the judge's model. `benchmarks/training/fit_relevance.py` fits it.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.evidence import Clause
from workbench.evidence.topics import Topic, TopicRanking
from workbench.judge.decision import JudgedExcerpt
from workbench.judge.opinion import Opinion, Stance
from workbench.models.linear import Linear, fitted, log_odds, softmax

FITTED, PROBE = Path(__file__).with_name("relevance.json"), Path(__file__).with_name("probe.json")
MOST_READ = 4
ON_POINT = (Stance.SUPPORTS, Stance.CONTRADICTS, Stance.LEAVES_OPEN)
# A carve-out looks like the duty that it undoes, so a clause meets a rule only if the judge itself gives it this share.
LEAST_SUPPORT = 0.5
# The judge doubts loose wording. It needs up to this much less for a stock duty that the documents surely deal with.
STOCK_DUTY_ALLOWANCE = 0.2

Probed = dict[Stance, float]


def stances(opinion: Opinion) -> Probed:
    return {stance: getattr(opinion, stance.name.lower()) for stance in Stance}


def signals(topic: Topic, found: TopicRanking, one: JudgedExcerpt, probed: Probed, stance: Stance) -> dict[str, float]:
    """The finder counts for more where the requirement plainly asks for a known type, or brings examples."""
    said = stances(one.opinion)
    chances = {"finder": _share(found, one), "judge": said[stance], "judge: unrelated": said[Stance.UNRELATED]}
    own = {name: float(np.log(chance + 1e-3)) for name, chance in chances.items()}
    own |= {"presence": float(log_odds([found.presence])[0]), **{each.value: each is stance for each in ON_POINT}}
    groups = {"": 1, "plain: ": _plain(topic), "taught: ": len(topic.examples.vectors) > 0}
    return {f"{group}{name}": share * value for group, share in groups.items() for name, value in own.items()} | {
        "probe": float(np.log(probed[stance] + 1e-3)),
        "probe: unrelated": float(np.log(probed[Stance.UNRELATED] + 1e-3)),
        "of another type": found.of_another_type[found.ranking.clauses.index(one.excerpt.clause)],
    }


def weighed(
    topic: Topic,
    found: TopicRanking,
    judged: Sequence[JudgedExcerpt],
    probed: Sequence[Probed],
    model: Linear | None = None,
) -> list[JudgedExcerpt]:
    """Each opinion becomes the chances that its clause is the one that decides. `model` replaces the shipped one."""
    model = model or fitted(Linear, FITTED)
    rows = (signals(topic, found, *each, stance) for each in zip(judged, probed, strict=True) for stance in ON_POINT)
    scores = np.array([[row[name] for name in model.signals] for row in rows]) @ model.weights[0]
    table = softmax(np.append(scores, 0).astype(np.float32))[:-1].reshape(len(judged), -1).tolist()
    least, results = LEAST_SUPPORT - STOCK_DUTY_ALLOWANCE * _plain(topic) * found.presence, []
    for one, (meets, conflicts, short) in zip(judged, table, strict=True):
        if one.opinion.supports <= max(least * (1 - one.opinion.unrelated), one.opinion.contradicts):
            meets, short = 0, short + meets
        rest = 1 - meets - conflicts - short
        opinion = replace(one.opinion, supports=meets, contradicts=conflicts, leaves_open=short, unrelated=rest)
        results.append(JudgedExcerpt(one.excerpt, opinion))
    return results


def likeliest(found: TopicRanking, judged: Sequence[JudgedExcerpt], on_point: Sequence[float]) -> list[Clause]:
    unread = (1 - sum(on_point)) * found.presence
    gains = [(one.excerpt.clauses, chance / _share(found, one)) for one, chance in zip(judged, on_point, strict=True)]

    def chance(ranked: tuple[Clause, float]) -> float:
        return ranked[1] * max((gain for read, gain in gains if ranked[0] in read), default=unread)

    ranked = zip(found.ranking.clauses, found.ranking.chances, strict=True)
    return [clause for clause, _ in sorted(ranked, key=chance, reverse=True)]


def _plain(topic: Topic) -> float:
    return float(topic.types.sum()) * topic.plainness


def _share(found: TopicRanking, one: JudgedExcerpt) -> float:
    """Of the finder's belief, in all the clauses that were read together."""
    ranked = zip(found.ranking.clauses, found.ranking.chances, strict=True)
    return max(1e-9, sum(chance for clause, chance in ranked if clause in one.excerpt.clauses))
