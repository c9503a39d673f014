"""Has the judge read a pair of clauses, or a summary's sentence with its source."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.crosscheck.candidates import Candidate
from workbench.crosscheck.compared import WEIGHTS, ComparedDocument, Role
from workbench.crosscheck.verdicts import FINDING_FROM, Verdict, met, opposed
from workbench.evidence.excerpts import with_qualifiers
from workbench.judge import Judge, Opinion, Question
from workbench.judge.attribution import without_attribution
from workbench.judge.decision import SETTLED_FROM
from workbench.judge.reasons import deciding_clause, difference, difference_of, in_own_words
from workbench.models.linear import Linear, fitted
from workbench.results.crosscheck import Channel, FindingKind
from workbench.results.verification import Difference, Label
from workbench.text.quantities import QuantityKind

# Where support and conflict are both less likely than this, the reverse reading gave no right finding in training.
READ_BACK_FROM = 0.1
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


def opinions(candidate: Candidate, opinion: Callable[[str, str, Question], Opinion]) -> tuple[Opinion, Opinion] | None:
    """None for a pair that plainly gives no finding."""
    forward, back = judge_inputs(candidate)
    first = opinion(forward.clause, forward.statement, forward.question)
    if max(first.contradicts, first.supports) < READ_BACK_FROM:
        return None
    return first, opinion(back.clause, back.statement, back.question)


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
        "other_figure_on_point": on_point * signals["other_figure"],
        "second_is_record": candidate.second.role is Role.RECORD or candidate.is_duty_and_fact,
    }
    return signals | judged | further


def weigh(candidate: Candidate, judge: Judge) -> Verdict | None:
    if (read := opinions(candidate, judge.opinion)) is None:
        return None
    chances = fitted(Linear, WEIGHTS / "verdict.json").of(verdict_signals(candidate, *read))
    (a, b), channels = candidate.clauses, frozenset(candidate.channels)
    against, support = chances[FindingKind.CONTRADICTION], chances[FindingKind.SUPPORT]
    if support > against and candidate.may_report:
        return met(a, b, support, channels)
    forward, back = judge_inputs(candidate)
    # A clause that goes further than a standard asks differs from it, and is no conflict.
    stricter = candidate.signals["figure_satisfied"] and read[0].contradicts < FINDING_FROM
    if forward.question is Question.MET and (stricter or read[0].supports >= SETTLED_FROM):
        return None
    found = forward.difference(read[0])
    # Read one way, the judge may see no conflict, and then it points to no words that matter.
    if read[0].contradicts < read[0].supports:
        seen = back.difference(read[1])
        found = seen and seen.model_copy(update={"claimed": seen.stated or "", "stated": seen.claimed})
    return opposed(a, b, against, found, channels)


def weigh_summary(summary: ComparedDocument, row: int, source: ComparedDocument, judge: Judge) -> Verdict | None:
    """A summary's sentence is judged as a memo's claim is."""
    told = summary.clauses[row]
    statement = source.parties.from_other(without_attribution(told.text), summary.parties)
    decision = judge.decide(source.scope.find(statement), Question.STATED)
    if decision.label is not Label.REFUTED:
        return None
    found = difference_of(decision, told.text)
    return opposed(
        told, deciding_clause(decision.excerpts[0], found), decision.confidence, found, frozenset([Channel.EMBEDDING])
    )
