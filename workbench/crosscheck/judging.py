"""Weighs a suspicion: do the two statements speak of the same thing, and does the judge see what code suspects?

Each signal adds to the log-odds. The weights were set with a logistic fit on model-labelled bundles in view, and
then by judgement, since the bundles have few cases of some signals.
"""

from collections.abc import Mapping
from math import exp, log

from workbench.crosscheck.opinions import Opinions
from workbench.crosscheck.suspicions import Suspicion, Topic
from workbench.crosscheck.verdicts import FINDING_FROM, LEAD_FROM, Verdict
from workbench.results.crosscheck import FindingKind

# Log-odds beyond this tell nothing more.
SUREST = 7.5
# No heap of signals makes a model's opinion certain.
MOST_CONFIDENT = 0.95

_WEIGHTS: dict[Topic, dict[str, float]] = {
    Topic.VALUES: {
        "base": -4.9,
        "meaning": 5.2,
        "words": -1,
        "lesser lead": 7.5,
        "greater lead": 3,
        "other actor": -4.5,
        "other firms": -1.5,
        "other subjects": -1,
        "other period": -1.2,
        "same provision": 3.5,
        "an exception": -0.8,
        "date": 0.8,
        "same figure too": -0.4,
        "agreed nearby": -1.5,
        "from both ends": 0.8,
        # With the figures made equal, a contradiction that remains is one of subject.
        "stronger contradiction": -0.3,
        "entailment": 0.15,
    },
    Topic.RULE: {
        "base": -6,
        "lesser lead": 7,
        "greater lead": 4,
        "other actor": -2.5,
        "other firms": -0.8,
        "same provision": 1,
        "an exception": -0.8,
        "forbids": 1,
        "permits": 2.5,
        "happened": 0.8,
        "falls short": 1.5,
        "one party's": 3,
        "stray figures": -1.5,
        "two duties": -1,
        "weaker contradiction": 0.4,
        "stronger contradiction": 0.3,
    },
    Topic.PLACE: {
        "base": -3,
        "meaning": 4,
        "greater lead": 3,
        "forbids": 0.7,
        "same provision": 1.5,
        "stronger contradiction": 0.45,
    },
    # Read with the same modal verb on both sides, the two must say the same.
    Topic.FORCE: {"base": -2, "other actor": -6, "other firms": -1.5, "an exception": -2, "entailment": 0.8},
    Topic.FACTS: {
        "base": -3,
        "same provision": 1,
        "no lead": -1.5,
        "agreed figures": -1.5,
        "meaning": 1.5,
        "lesser lead": 6,
        "other actor": -4.5,
        "other firms": -1,
        "stronger contradiction": 0.5,
    },
    Topic.SUPPORT: {
        "base": -4.2,
        "meaning": 4.5,
        "lesser lead": 4,
        "greater lead": 6,
        "other actor": -4,
        "other firms": -1.5,
        "happened": 1.5,
        "permits": -1,
        "outranks": -0.5,
        "shared token": 0.5,
        "entailment": 0.2,
    },
}
# The most that the judge's reading tends to add. A pair that even this would not make a finding is not read.
_HOPE = {Topic.FORCE: 4, Topic.VALUES: 2.5, Topic.RULE: 5.8, Topic.PLACE: 3.3, Topic.FACTS: 3, Topic.SUPPORT: 1.2}


def promise(suspicion: Suspicion) -> float:
    """How much a suspicion deserves the judge's time. 0 where it deserves none."""
    hoped = chance(_WEIGHTS[suspicion.topic], suspicion.signals, _HOPE[suspicion.topic])
    return hoped if hoped >= FINDING_FROM else 0


def weigh(suspicion: Suspicion, opinions: Opinions) -> Verdict | None:
    """None for a pair that is not even a lead."""
    topic, (first, second) = suspicion.topic, suspicion.texts
    filed_under = max(suspicion.first.source.id, suspicion.second.source.id)
    views = [opinions.infer(filed_under, second, first)]
    against = views[0].contradiction >= FINDING_FROM
    if against if topic is Topic.SUPPORT else (topic is Topic.RULE and not against):
        return None
    if topic is not Topic.SUPPORT:
        views.append(opinions.infer(filed_under, first, second))
    contradictions = [log_odds(view.contradiction, view.entailment + view.neutral) for view in views]
    signals = suspicion.signals | {
        "weaker contradiction": min(contradictions),
        "stronger contradiction": min(-1, *contradictions)
        if suspicion.signals.get("from both ends")
        else max(contradictions),
        "entailment": max(log_odds(view.entailment, view.neutral + view.contradiction) for view in views),
    }
    confidence = MOST_CONFIDENT * chance(_WEIGHTS[topic], signals)
    if confidence < LEAD_FROM:
        return None
    return Verdict(
        kind=FindingKind.SUPPORT if topic is Topic.SUPPORT else FindingKind.CONTRADICTION,
        a=suspicion.first,
        b=suspicion.second,
        confidence=confidence,
        basis=suspicion.basis,
        explanation=suspicion.explanation,
        marked=suspicion.marked,
        channels=suspicion.channels,
    )


def log_odds(chance: float, otherwise: float) -> float:
    return max(-SUREST, min(SUREST, log(max(chance, 1e-6) / max(otherwise, 1e-6))))


def chance(weights: Mapping[str, float], signals: Mapping[str, float], hope: float = 0) -> float:
    return 1 / (
        1 + exp(-weights["base"] - hope - sum(weight * signals.get(name, 0) for name, weight in weights.items()))
    )
