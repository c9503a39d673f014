"""From the opinions on a statement's likeliest clauses to one label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.evidence import Clause, Excerpt, Ranking
from workbench.judge.opinion import Fault, Opinion, Question
from workbench.judge.quantity_comparison import Figures
from workbench.results.verification import PARTIAL_SCORE, SUPPORTED_SCORE, JudgedBy, Label

MOST_READ = 3
# A clause is not read when the finder gives it less than this share of the chance that is still open.
LEAST_CHANCE = 0.02
# In the evidence's own document, a clause that the finder gives less is on another topic.
LEAST_RIVAL_CHANCE = 0.005
# A claim may be held against a whole library, where most documents have no clause even this near to it.
LEAST_RIVAL_NEARNESS = 0.5
# Reading stops at a clause that supports or contradicts this surely.
SETTLED_FROM = 0.8
# Out of fold, these pass about one faulty claim in thirteen, and call one true claim in thirty contradicted.
SUPPORTED_FROM = 0.6
REFUTED_FROM = 0.6
LIKELY_FROM = 0.85
# A rule's support is already discounted by the chance that its clause is beside the point.
MET_FROM = 0.5
# A broken rule that goes unseen costs a reviewer more than a clause that she reads in vain.
CONFLICT_FROM = 0.3
LACKING_DISCOUNT = 0.9
ON_POINT_FROM = 0.5
REFUTED_SCORE = 0.2
UNTICKED = "The nearest words stand beside a box that is not ticked."


@dataclass(frozen=True)
class JudgedExcerpt:
    excerpt: Excerpt
    opinion: Opinion


@dataclass(frozen=True)
class Decision:
    label: Label
    confidence: float
    score: float
    judged_by: JudgedBy
    excerpts: tuple[Excerpt, ...] = ()
    """Those that it rests on, the decisive one first."""
    opinion: Opinion | None = None
    """The local judge's, on the first excerpt."""
    reason: str = ""
    """An LLM's own words, why nobody judged, or why the nearest words do not count."""
    numeric_gated: bool = False
    disputed: bool = False
    """The first excerpt supports the statement, and the second contradicts it."""

    @classmethod
    def not_checked(cls, reason: str) -> "Decision":
        return cls(Label.NEI, 0, 0, JudgedBy.NOBODY, reason=reason)


def decision_on(ranking: Ranking, opinion: Callable[[Excerpt], Opinion], question: Question) -> Decision:
    """A statement that one clause supports and another plainly contradicts is left open, with both."""
    judged = judge_until_settled(ranking, opinion)
    decision = decide(judged, question)
    if decision.label is not Label.SUPPORTED:
        return decision
    against = conflict_elsewhere(decision.excerpts[0].clause, judged, ranking, opinion, question, LEAST_RIVAL_NEARNESS)
    if against is None:
        return decision
    both = decision.excerpts + against.excerpts
    return Decision(Label.NEI, against.confidence, PARTIAL_SCORE, JudgedBy.NLI, both, disputed=True)


def conflict_elsewhere(
    evidence: Clause,
    judged: Sequence[JudgedExcerpt],
    ranking: Ranking,
    opinion: Callable[[Excerpt], Opinion],
    question: Question,
    least_nearness: float = 0,
) -> Decision | None:
    """Reading stops at the first clause that settles a matter, but an annex may take back what the terms give.

    So each document's best clause that was not read with the evidence is read too, apart from it.
    """
    beside = [clause for one in judged if evidence in one.excerpt.clauses for clause in one.excerpt.clauses]
    own_id, seen = evidence.span and evidence.span.reading_id, set()
    for row, clause, chance in zip(ranking.rows, ranking.clauses, ranking.chances, strict=True):
        reading_id = clause.span and clause.span.reading_id
        is_remote = ranking.nearness(row) < least_nearness or (reading_id == own_id and chance < LEAST_RIVAL_CHANCE)
        if is_remote or reading_id in seen or clause in (evidence, *beside):
            continue
        seen.add(reading_id)
        excerpt = ranking.excerpt(row, complements=reading_id != own_id)
        decision = decide([JudgedExcerpt(excerpt, opinion(excerpt))], question)
        if decision.label is Label.REFUTED and decision.confidence >= SETTLED_FROM:
            return decision
    return None


def judge_until_settled(
    ranking: Ranking, opinion: Callable[[Excerpt], Opinion], most: int = MOST_READ
) -> list[JudgedExcerpt]:
    """Reads the clauses in the finder's order, until one settles the matter."""
    done: list[JudgedExcerpt] = []
    for row, clause, chance in zip(ranking.rows, ranking.clauses, ranking.chances, strict=True):
        if any(clause in one.excerpt.clauses for one in done):
            continue
        if done and (len(done) == most or chance < LEAST_CHANCE):
            break
        excerpt = ranking.excerpt(row)
        done.append(JudgedExcerpt(excerpt, said := opinion(excerpt)))
        if max(said.supports, said.contradicts) >= SETTLED_FROM:
            break
    return done


def decide(judged: Sequence[JudgedExcerpt], question: Question, on_point: Sequence[float] | None = None) -> Decision:
    """`on_point` gives each clause's chance of being the one that decides, where the caller knows better."""
    if not judged:
        return Decision(Label.NEI, 1, 0, JudgedBy.RULES)
    chances = np.array([[t.opinion.supports, t.opinion.contradicts, t.opinion.leaves_open] for t in judged])
    if on_point is None:
        weights = np.array([one.excerpt.chance**0.5 * _informativeness(one.opinion) for one in judged])
        shares = chances * (weights / max(weights.sum(), 1e-9))[:, None]
    else:
        shares = chances * (np.array(on_point) / chances.sum(1).clip(1e-9))[:, None]
    support, contradiction, open_ = map(float, shares.sum(0))

    def resting_on(column: np.ndarray, label: Label, confidence: float, score: float) -> Decision:
        one = judged[int(column.argmax())]
        if one.excerpt.clause.is_unticked and label is not Label.NEI:
            return Decision(Label.NEI, 1, 0, JudgedBy.RULES, (one.excerpt,), reason=UNTICKED)
        gated = label is not Label.SUPPORTED and question is Question.STATED and has_wrong_figure(one.excerpt)
        score = min(score, REFUTED_SCORE) if gated else score
        return Decision(label, confidence, score, JudgedBy.NLI, (one.excerpt,), one.opinion, numeric_gated=gated)

    if support >= (least := MET_FROM if question is Question.MET else SUPPORTED_FROM):
        score = float(np.interp(support, (least, 1), (SUPPORTED_SCORE, 1)))
        return resting_on(shares[:, 0], Label.SUPPORTED, support, score)
    if contradiction >= (max(CONFLICT_FROM, support) if question is Question.MET else REFUTED_FROM):
        return resting_on(shares[:, 1], Label.REFUTED, contradiction, min(support, REFUTED_SCORE))
    partly = support + contradiction + open_ >= ON_POINT_FROM
    score = PARTIAL_SCORE + (SUPPORTED_SCORE - PARTIAL_SCORE) * support if partly else min(support, PARTIAL_SCORE * 0.9)
    return resting_on(shares.sum(1), Label.NEI, max(0, 1 - support - contradiction), score)


def _informativeness(opinion: Opinion) -> float:
    """How much a clause has to say. One that merely lacks a part of the statement does not count against another."""
    lacking = dict(opinion.faults).get(Fault.ADDITION, 0)
    return opinion.supports + opinion.contradicts + opinion.leaves_open * (1 - LACKING_DISCOUNT * lacking)


def has_wrong_figure(excerpt: Excerpt) -> bool:
    return bool(Figures.of(excerpt.statement, excerpt.text).rivals)
