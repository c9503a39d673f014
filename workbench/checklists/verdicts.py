"""From the likeliest clauses, the judge's opinions and the reviewers' examples to a cell's outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pydantic import TypeAdapter

from workbench.checklists.relevance import MOST_READ, chances_on_point, likeliest
from workbench.documents import DerivedStore
from workbench.evidence import Clause, Excerpt
from workbench.evidence.topics import Found, Topic
from workbench.judge import Judge, Opinion, Question
from workbench.judge.decision import SETTLED_FROM, Decision, Trial, decide, trials
from workbench.judge.head import fitted_head
from workbench.judge.reasons import difference_of, holder, rationale, wording
from workbench.library.examples import Lesson
from workbench.results.checklist import Outcome, Requirement
from workbench.results.crosscheck import Basis
from workbench.results.verification import Label
from workbench.text.hashing import derived_id
from workbench.text.quantities import find_quantities
from workbench.text.stems import words

# The judge is not asked where the topic is less likely than this to be there at all.
LEAST_PRESENCE = 0.02
# In words. The judge seldom finds all of a law's long sentence in one clause.
LONG_REQUIREMENT = 30
SURE_OF_TYPE = 0.7

_OUTCOMES = {Label.SUPPORTED: Outcome.EVIDENCE_FOUND, Label.REFUTED: Outcome.CONFLICT, Label.NEI: Outcome.NOTHING_FOUND}
_OPINION = TypeAdapter(Opinion)

Reader = Callable[[Excerpt], Opinion]


@dataclass(frozen=True)
class Asked:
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


def verdict_on(asked: Asked, found: Found, judge: Judge, derived: DerivedStore) -> Verdict:
    if not found.ranking.rows or found.presence < LEAST_PRESENCE:
        return Verdict(Outcome.NOTHING_FOUND, "No clause seems to deal with this.")
    read = partial(_opinion, judge, derived)
    verdict = _judged(asked.topic, found, read, calibrated=judge.calibrated)
    if verdict.outcome is Outcome.NOTHING_FOUND:
        verdict = _on_its_core(asked, found, read, calibrated=judge.calibrated) or verdict
    verdict = as_reviewers_decided(verdict, asked)
    if verdict.outcome is Outcome.EVIDENCE_FOUND:
        verdict = _conflict_elsewhere(verdict, found, read, calibrated=judge.calibrated) or verdict
    return verdict


def _judged(topic: Topic, found: Found, read: Reader, *, calibrated: bool) -> Verdict:
    tried = trials(found.ranking, read, MOST_READ)
    on_point = chances_on_point(topic, found, tried)
    return _verdict(decide(tried, Question.MET, on_point), likeliest(found, tried, on_point), calibrated=calibrated)


def _verdict(decision: Decision, ordered: Sequence[Clause], *, calibrated: bool) -> Verdict:
    differs = difference_of(decision)
    explanation = rationale(decision, wording(decision, calibrated=calibrated), differs, "requirement")
    if decision.label is Label.NEI:
        return Verdict(Outcome.NOTHING_FOUND, explanation, likeliest=ordered)
    clause, marked = holder(decision.excerpts[0], differs), (differs and differs.stated) or ""
    return Verdict(_OUTCOMES[decision.label], explanation, (clause,), decision.confidence, Basis.NLI, marked, ordered)


def _on_its_core(asked: Asked, found: Found, read: Reader, *, calibrated: bool) -> Verdict | None:
    """Says how much of a long requirement is met. That is no evidence for the whole of it."""
    text, topic = asked.requirement.text, asked.topic
    is_long = len(text.split()) >= LONG_REQUIREMENT or bool(asked.requirement.cited)
    if not is_long or topic.types.max() < SURE_OF_TYPE or any(not each.weak for each in find_quantities(text)):
        return None
    ranking = replace(found.ranking, statement=topic.core)
    verdict = _judged(topic, replace(found, ranking=ranking), read, calibrated=calibrated)
    if verdict.outcome is not Outcome.EVIDENCE_FOUND:
        return None
    explanation = f"The nearest clause seems to meet this much: {topic.core} The rest was not found. Check it."
    return Verdict(Outcome.NOTHING_FOUND, explanation, likeliest=[*verdict.clauses, *verdict.likeliest])


def _conflict_elsewhere(met: Verdict, found: Found, read: Reader, *, calibrated: bool) -> Verdict | None:
    """Reading stops at the first clause that settles a rule, but an addendum may take back what the terms give."""
    evidence = met.clauses[0]
    seen = {evidence.span and evidence.span.reading_id}
    for row, clause in zip(found.ranking.rows, found.ranking.clauses, strict=True):
        if clause.span and clause.span.reading_id not in seen:
            seen.add(clause.span.reading_id)
            excerpt = found.ranking.excerpt(row)
            decision = decide([Trial(excerpt, read(excerpt))], Question.MET)
            if decision.label is Label.REFUTED and decision.confidence >= SETTLED_FROM:
                conflict = _verdict(decision, [evidence, *met.likeliest], calibrated=calibrated)
                both = f"{conflict.explanation} Another of the documents seems to meet it. Check which prevails."
                return replace(conflict, explanation=both)
    return None


def as_reviewers_decided(verdict: Verdict, asked: Asked) -> Verdict:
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


def _opinion(judge: Judge, derived: DerivedStore, excerpt: Excerpt) -> Opinion:
    """Kept with the document, so that a second run pays only for what changed."""
    assert excerpt.clause.span
    reading_id = excerpt.clause.span.reading_id
    key = derived_id("met", judge.nli.name, fitted_head().digest, excerpt.text, excerpt.statement)
    if (kept := derived.get(reading_id, key)) is None:
        kept = _OPINION.dump_json(judge.opinion(excerpt.text, excerpt.statement, Question.MET))
        derived.put(reading_id, key, kept)
    return _OPINION.validate_json(kept)
