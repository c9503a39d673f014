"""Has the judge read a pair of clauses, or a summary's sentence with its source."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.crosscheck.candidates import Candidate
from workbench.crosscheck.compared import WEIGHTS, ComparedDocument, Role
from workbench.crosscheck.verdicts import FINDING_FROM, Verdict, met, opposed
from workbench.evidence.excerpts import with_qualifiers
from workbench.judge import Judge, Opinion, Question
from workbench.judge.attribution import without_attribution
from workbench.judge.decision import SETTLED_FROM, decide, judge_until_settled
from workbench.judge.opinion import Fault
from workbench.judge.reasons import deciding_clause, difference, difference_of, in_own_words
from workbench.models.linear import Linear, fitted
from workbench.results.crosscheck import Channel, FindingKind
from workbench.results.verification import Difference, Label
from workbench.text.quantities import QuantityKind

# A pair that the judge finds less likely than this to be on one point is not read the other way round.
READ_BACK_FROM = 0.08
# Nor is one whose verdict would stay below this at best. That cost 1 of 704 true pairs in training.
LEAST_PROSPECT = 0.05
# However well the other signals fit, a duty is not met unless the judge gives that this chance.
LEAST_SUPPORT = 0.2
# The fit holds every weight near nought. Made this much larger, the judge's chances are held back less than the rest.
JUDGE_GAIN = 3


@dataclass(frozen=True)
class JudgeInput:
    """A pair as the judge is shown it, one way round."""

    clause: str
    statement: str
    question: Question
    written_clause: str
    written_statement: str

    def read(self, opinion: Callable[[str, str, Question], Opinion]) -> Opinion:
        return opinion(self.clause, self.statement, self.question)

    def difference(self, opinion: Opinion) -> Difference | None:
        found = difference(self.statement, self.clause, opinion, opposed=True)
        return in_own_words(found, (self.statement, self.written_statement), (self.clause, self.written_clause))


def judge_inputs(candidate: Candidate) -> tuple[JudgeInput, JudgeInput]:
    """First the second clause as the evidence for the first, and then the reverse."""
    sides = list(zip((candidate.first, candidate.second), candidate.rows, strict=True))
    # Each document has its own dates, and a register has rows on many, so there it matters which one "this" is.
    dated = all(any(figure.kind is QuantityKind.DATE for figure in each.quantities) for each in candidate.clauses)
    needs_name = dated or any(each.cells for each in candidate.clauses)

    def framed(stating: tuple[ComparedDocument, int], showing: tuple[ComparedDocument, int]) -> JudgeInput:
        (mine, row), (theirs, other_row) = stating, showing
        sets_the_standard = mine.outranks(theirs) or (mine is candidate.first and candidate.is_duty_and_fact)
        written = clause, statement = with_qualifiers(theirs.clauses, other_row), mine.clauses[row].text
        if needs_name:
            clause, statement = theirs.with_own_name(clause), mine.with_own_name(statement)
        return JudgeInput(
            theirs.parties.in_source(clause),
            theirs.parties.from_other(statement, mine.parties),
            Question.MET if sets_the_standard else Question.CONSISTENT,
            *written,
        )

    return framed(*sides), framed(*sides[::-1])


def verdict_signals(candidate: Candidate, forward: Opinion, back: Opinion) -> dict[str, float]:
    """Chances, not log odds: those would let 0.1% against 1% outweigh a conflict that the judge plainly sees."""
    judged = {
        f"{name}_{stance}": JUDGE_GAIN * getattr(opinion, stance)
        for name, opinion in (("forward", forward), ("back", back))
        for stance in ("supports", "contradicts", "unrelated")
    }
    on_point, signals = (1 - forward.unrelated) * (1 - back.unrelated), candidate.signals
    further = {
        "on_point": on_point,
        # "May" neither meets nor breaks "must", so the judge leaves it open. Between two documents it is a conflict.
        "made_optional": JUDGE_GAIN * on_point * dict(forward.faults).get(Fault.MODALITY, 0) * (1 - forward.supports),
        "conflict_on_point": JUDGE_GAIN * on_point * max(forward.contradicts, back.contradicts),
        "other_figure_on_point": on_point * signals["other_figure"],
        "second_is_record": candidate.second.role is Role.RECORD or candidate.is_duty_and_fact,
    }
    return signals | judged | further


def weigh(candidate: Candidate, judge: Judge) -> Verdict | None:
    forward, back = judge_inputs(candidate)
    first = forward.read(judge.opinion)
    if 1 - first.unrelated < READ_BACK_FROM or _prospect(candidate, first) < LEAST_PROSPECT:
        return None
    second = back.read(judge.opinion)
    against, support = _chances(candidate, first, second)
    (a, b), channels = candidate.clauses, frozenset(candidate.channels)
    if support > against and first.supports > max(first.contradicts, LEAST_SUPPORT):
        return met(a, b, support, channels)
    # A clause that goes further than a standard asks differs from it, and is no conflict.
    stricter = candidate.signals["figure_satisfied"] and first.contradicts < FINDING_FROM
    if forward.question is Question.MET and (stricter or first.supports >= SETTLED_FROM):
        return None
    found = forward.difference(first)
    # Read one way, the judge may see no conflict, and then it points to no words that matter.
    if first.contradicts < first.supports:
        seen = back.difference(second)
        found = seen and seen.model_copy(update={"claimed": seen.stated or "", "stated": seen.claimed})
    return opposed(a, b, against, found, channels)


def _chances(candidate: Candidate, forward: Opinion, back: Opinion) -> tuple[float, float]:
    """Of a contradiction, and of a duty that is met."""
    chances = fitted(Linear, WEIGHTS / "verdict.json").of(verdict_signals(candidate, forward, back))
    return chances[FindingKind.CONTRADICTION], chances[FindingKind.SUPPORT] * candidate.may_report


def _prospect(candidate: Candidate, forward: Opinion) -> float:
    """The verdict's chance if the reverse reading is as much on point, and wholly for or wholly against."""
    on_point = 1 - forward.unrelated
    decisive = Opinion(on_point, 0, 0, forward.unrelated), Opinion(0, on_point, 0, forward.unrelated)
    return max(chance for back in decisive for chance in _chances(candidate, forward, back))


def weigh_summary(summary: ComparedDocument, row: int, source: ComparedDocument, judge: Judge) -> Verdict | None:
    """A summary's sentence is judged as a memo's claim is, but one that is supported is not looked into further."""
    told = summary.clauses[row]
    statement = source.parties.from_other(without_attribution(told.text), summary.parties)
    decision = decide(judge_until_settled(source.scope.find(statement), judge.reader(Question.STATED)), Question.STATED)
    if decision.label is not Label.REFUTED:
        return None
    found = difference_of(decision, told.text)
    return opposed(
        told, deciding_clause(decision.excerpts[0], found), decision.confidence, found, frozenset([Channel.EMBEDDING])
    )
