"""From the readings of a claim to its label. What code found different, no model's opinion can outweigh."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.claims.judge.combiner import Combiner
from workbench.claims.judge.results import Aspect, Difference, JudgedBy, Label
from workbench.claims.judge.retrieval import Group
from workbench.claims.judge.signals import SURE_ENTAILMENT, Trial

# A wrong figure is the worst kind of near miss, so it scores far below "partial".
WRONG_FIGURE_SCORE = 0.2
REFUTED_SCORE = 0.2
# A claim that is right but for its party, its "must" or an addition is at best in the middle of "partial".
DIFFERING_SCORE = 0.6
# The model must find contradiction likelier than the other two together: "neutral" refutes nothing.
LEAST_CONTRADICTION = 0.5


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

    @property
    def numeric_gated(self) -> bool:
        return has_wrong_figure(self.differences)


def has_wrong_figure(differences: Sequence[Difference]) -> bool:
    return any(difference.aspect in (Aspect.QUANTITY, Aspect.DATE) for difference in differences)


def highest_score(differences: Sequence[Difference]) -> float:
    return WRONG_FIGURE_SCORE if has_wrong_figure(differences) else DIFFERING_SCORE if differences else 1.0


def eligible(trials: Sequence[Trial]) -> list[Trial]:
    """The readings that may support the claim. Once code has faulted the first, only a sure one may."""
    faulted = bool(trials and trials[0].differences)
    return [
        trial
        for trial in trials
        if not trial.differences and (not faulted or trial.inference.entailment >= SURE_ENTAILMENT)
    ]


def decide(trials: Sequence[Trial], combiner: Combiner) -> Decision:
    best = max(eligible(trials) or trials[:1], key=lambda trial: combiner.support.chance(trial.signals))
    support = combiner.support.chance(best.signals)
    score = min(combiner.score(support), highest_score(best.differences))
    if not best.differences and support >= combiner.supported_from:
        return Decision(Label.SUPPORTED, support, score, JudgedBy.NLI, best.group)
    against = max(trials, key=lambda trial: refutation_chance(trial, combiner))
    refutation = refutation_chance(against, combiner)
    if refutation >= combiner.refuted_from:
        by = JudgedBy.RULES if against.differences else JudgedBy.NLI
        return Decision(Label.REFUTED, refutation, min(score, REFUTED_SCORE), by, against.group, against.differences)
    neither = (1 - refutation) * (1 if best.differences else 1 - support)
    by = JudgedBy.RULES if best.differences else JudgedBy.NLI
    return Decision(Label.NEI, neither, score, by, best.group, best.differences)


def refutation_chance(trial: Trial, combiner: Combiner) -> float:
    """Another party's duty, or a "must" for a "may", is not stated; but neither is it denied."""
    opposed = any(difference.opposed for difference in trial.differences)
    unstated = any(difference.aspect in (Aspect.PARTY, Aspect.MODALITY) for difference in trial.differences)
    if trial.inference.contradiction < LEAST_CONTRADICTION or (unstated and not opposed):
        return 0.0
    return combiner.refutation.chance(trial.signals)
