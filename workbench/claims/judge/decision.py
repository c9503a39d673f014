"""From the readings of a claim to its label. What code found different, no model's opinion can outweigh."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.claims.judge.combiner import Combiner, Scale
from workbench.claims.judge.retrieval import Group
from workbench.claims.judge.signals import RESTATES, SURE_ENTAILMENT, Trial
from workbench.results.verification import Aspect, Difference, JudgedBy, Label

# A wrong figure is the worst kind of near miss, so it scores far below "partial".
WRONG_FIGURE_SCORE = 0.2
REFUTED_SCORE = 0.2
# A claim that is right but for its party, its "must" or an addition is at best in the middle of "partial".
DIFFERING_SCORE = 0.6
# The model must find contradiction likelier than the other two together: "neutral" refutes nothing.
LEAST_CONTRADICTION = 0.5
# Shared words say nothing for a claim that restates its source: the one changed word matters. The model must agree.
LEAST_ENTAILMENT_OF_RESTATED = 0.5


@dataclass(frozen=True)
class Decision:
    label: Label
    confidence: float
    score: float
    judged_by: JudgedBy
    group: Group = ()
    differences: tuple[Difference, ...] = ()
    reason: str = ""
    """An LLM's own words."""
    likely: bool = False
    """Supported, at a confidence at which four in five such labels were right."""

    @property
    def numeric_gated(self) -> bool:
        return has_wrong_figure(self.differences)


def has_wrong_figure(differences: Sequence[Difference]) -> bool:
    return any(difference.aspect in (Aspect.QUANTITY, Aspect.DATE) for difference in differences)


def highest_score(differences: Sequence[Difference]) -> float:
    return WRONG_FIGURE_SCORE if has_wrong_figure(differences) else DIFFERING_SCORE if differences else 1.0


def eligible(trials: Sequence[Trial]) -> list[Trial]:
    """The readings that may support the claim. Once the nearest is faulted, only a sure one, as closely worded, may."""
    sound = [trial for trial in trials if not _is_faulted(trial)]
    if not trials or not _is_faulted(trials[0]):
        return sound
    phrasing = trials[0].group[0].phrasing
    return [
        each for each in sound if each.inference.entailment >= SURE_ENTAILMENT and each.group[0].phrasing >= phrasing
    ]


def _is_faulted(trial: Trial) -> bool:
    doubted = trial.group[0].phrasing >= RESTATES and trial.inference.entailment < LEAST_ENTAILMENT_OF_RESTATED
    return bool(trial.differences) or doubted or trial.inference.contradiction >= LEAST_CONTRADICTION


def decide(trials: Sequence[Trial], scale: Scale, combiner: Combiner) -> Decision:
    sound = eligible(trials)
    best = max(sound or trials[:1], key=lambda trial: scale.support.chance(trial.signals, trial.gist))
    support = scale.support.chance(best.signals, best.gist)
    if sound and support >= scale.supported_from:
        likely = support >= scale.likely_from
        return Decision(Label.SUPPORTED, support, scale.score(support), JudgedBy.NLI, best.group, likely=likely)
    score = min(scale.score(support), highest_score(best.differences), 1 if sound else DIFFERING_SCORE)
    against = max(trials, key=lambda trial: refutation_chance(trial, combiner))
    refutation = refutation_chance(against, combiner)
    if refutation >= scale.refuted_from:
        by = JudgedBy.RULES if against.differences else JudgedBy.NLI
        return Decision(Label.REFUTED, refutation, min(score, REFUTED_SCORE), by, against.group, against.differences)
    neither = (1 - refutation) * (1 - support if sound else 1)
    by = JudgedBy.RULES if best.differences else JudgedBy.NLI
    return Decision(Label.NEI, neither, score, by, best.group, best.differences)


def refutation_chance(trial: Trial, combiner: Combiner) -> float:
    """Another party's duty, or a "must" for a "may", is not stated; but neither is it denied."""
    opposed = any(difference.opposed for difference in trial.differences)
    unstated = any(difference.aspect in (Aspect.PARTY, Aspect.MODALITY) for difference in trial.differences)
    if trial.inference.contradiction < LEAST_CONTRADICTION or (unstated and not opposed):
        return 0.0
    return combiner.refutation.chance(trial.signals)
