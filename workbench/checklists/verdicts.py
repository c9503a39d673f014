"""From the likeliest clauses, the judge's opinions and the reviewers' examples to a cell's outcome."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from workbench.checklists.relevance import MOST_READ, PROBE, Probed, likeliest, stances, weighed
from workbench.documents import DerivedStore
from workbench.evidence import Clause, Excerpt
from workbench.evidence.topics import Topic, TopicRanking
from workbench.judge import Judge, Opinion, Question
from workbench.judge.decision import Decision, conflict_elsewhere, decide, judge_until_settled
from workbench.judge.head import fitted_head, statement_state
from workbench.judge.opinion import Stance
from workbench.judge.reasons import deciding_clause, difference_of, rationale, wording
from workbench.library.examples import Lesson
from workbench.models.linear import Linear, fitted
from workbench.results.checklist import Outcome, Requirement
from workbench.results.crosscheck import Basis
from workbench.results.verification import Label
from workbench.text.hashing import derived_id
from workbench.text.stems import words

# The judge is not asked where the topic is less likely than this to be there at all.
LEAST_PRESENCE = 0.02

_OUTCOMES = {Label.SUPPORTED: Outcome.EVIDENCE_FOUND, Label.REFUTED: Outcome.CONFLICT, Label.NEI: Outcome.NOTHING_FOUND}
_READ = TypeAdapter(tuple[Opinion, Probed])


@dataclass(frozen=True)
class PreparedRule:
    requirement: Requirement
    topic: Topic
    decided: Sequence[tuple[Clause, Lesson]]
    """The clauses on which reviewers have decided this rule, the newest first."""


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    explanation: str
    clauses: tuple[Clause, ...] = ()
    """Those that it rests on, or else the nearest."""
    confidence: float | None = None
    basis: Basis | None = None
    marked: str = ""
    """The first clause's words that differ."""
    likeliest: Sequence[Clause] = ()
    """The finder's clauses, in their order after the judge has read them."""


def verdict_on(asked: PreparedRule, found: TopicRanking, judge: Judge, derived: DerivedStore) -> Verdict:
    if not found.ranking.rows or found.presence < LEAST_PRESENCE:
        return Verdict(Outcome.NOTHING_FOUND, "No clause seems to deal with this.")

    def read(excerpt: Excerpt) -> Opinion:
        return _read(judge, derived, excerpt)[0]

    judged = judge_until_settled(found.ranking, read, MOST_READ)
    judged = weighed(asked.topic, found, judged, [_read(judge, derived, one.excerpt)[1] for one in judged])
    on_point = [1 - one.opinion.unrelated for one in judged]
    verdict = _verdict(decide(judged, Question.MET, on_point), asked, judge, likeliest(found, judged, on_point))
    verdict = _as_reviewers_decided(verdict, asked)
    is_met = verdict.outcome is Outcome.EVIDENCE_FOUND
    if is_met and (against := conflict_elsewhere(verdict.clauses[0], judged, found.ranking, read, Question.MET)):
        conflict = _verdict(against, asked, judge, [*verdict.clauses, *verdict.likeliest])
        both = f"{conflict.explanation} Another clause seems to meet it. Check which prevails."
        return replace(conflict, explanation=both)
    return verdict


def llm_verdict(decision: Decision, asked: PreparedRule) -> Verdict:
    named = tuple(excerpt.clause for excerpt in decision.excerpts)
    verdict = Verdict(_OUTCOMES[decision.label], decision.reason, named, decision.confidence, Basis.LLM)
    return _as_reviewers_decided(verdict, asked)


def _verdict(decision: Decision, asked: PreparedRule, judge: Judge, ordered: Sequence[Clause]) -> Verdict:
    differs = difference_of(decision, asked.requirement.text)
    explanation = rationale(decision, wording(decision, calibrated=judge.calibrated), differs, "requirement")
    if decision.label is Label.NEI:
        return Verdict(Outcome.NOTHING_FOUND, explanation, likeliest=ordered)
    clause, marked = deciding_clause(decision.excerpts[0], differs), (differs and differs.stated) or ""
    return Verdict(_OUTCOMES[decision.label], explanation, (clause,), decision.confidence, Basis.NLI, marked, ordered)


def _as_reviewers_decided(verdict: Verdict, asked: PreparedRule) -> Verdict:
    """On the very same words, as in a vendor's standard terms. A conflict stands, since it may lie in their context."""
    if verdict.outcome is Outcome.CONFLICT:
        return verdict
    for clause in verdict.clauses or verdict.likeliest[:1]:
        lesson = next((lesson for known, lesson in asked.decided if _is_alike(clause, known, lesson)), None)
        if lesson is Lesson.MEETS and not verdict.clauses and not clause.qualifiers:
            explanation = "A reviewer has decided that the same words meet this."
            return Verdict(Outcome.EVIDENCE_FOUND, explanation, (clause,), basis=Basis.REVIEWER)
        if lesson not in (None, Lesson.MEETS):
            explanation = "A reviewer has decided that the same words do not meet this."
            return Verdict(Outcome.NOTHING_FOUND, explanation, (clause,), basis=Basis.REVIEWER)
    return verdict


def _is_alike(clause: Clause, known: Clause, lesson: Lesson) -> bool:
    """A point's lead-in says who must or may, and a heading such as "Not included" can undo what meets a rule."""
    if lesson is Lesson.MEETS:
        return clause.wording.casefold().split() == known.wording.casefold().split()
    return words(clause.text) == words(known.text)


def _read(judge: Judge, derived: DerivedStore, excerpt: Excerpt) -> tuple[Opinion, Probed]:
    """Kept with the document, so that a second run pays only for what changed."""
    assert excerpt.clause.span
    reading_id, texts, probe = excerpt.clause.span.reading_id, (excerpt.text, excerpt.statement), fitted(Linear, PROBE)
    key = derived_id("met", judge.nli.name, fitted_head().digest, str(probe.biases), *texts)
    if (kept := derived.get(reading_id, key)) is None:
        encoding = judge.nli.read(*texts)
        probed = stances(opinion := judge.opinion(*texts, Question.MET, encoding))
        # With another model than the probe's own, the judge's opinion stands in.
        if probe.fitted_on["nli"] == judge.nli.name and (encoding.sides == 1).any():
            chances = probe.chances(statement_state(encoding)).tolist()
            probed = dict(zip(map(Stance, probe.classes), chances, strict=True))
        derived.put(reading_id, key, kept := _READ.dump_json((opinion, probed)))
    return _READ.validate_json(kept)
