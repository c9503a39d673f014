"""Has the judge hold a question's statement, and its denial, against a clause. Silence is neither a yes nor a no."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.evidence import Clause, Excerpt
from workbench.evidence.excerpts import joined
from workbench.judge import Judge, Opinion, Question
from workbench.judge.opinion import Fault

# A lean is a mean over the statement and its denial, so neither alone takes it past this.
LEAST_LEAN = 0.5


@dataclass(frozen=True)
class Reply:
    yes: bool | None
    chance: float
    unrelated: float


def reply(stated: Excerpt, denied: Excerpt, quoted: Sequence[Clause], judge: Judge) -> Reply:
    """The judge reads the clause with its neighbours. What the answer quotes must then bear the verdict out alone."""
    opinions = [judge.opinion(each.text, each.statement, Question.STATED) for each in (stated, denied)]
    leaning, unrelated = lean(*opinions), sum(each.unrelated for each in opinions) / 2
    if abs(leaning) <= LEAST_LEAN:
        return Reply(None, 0.0, unrelated)
    # The head takes a ban on assigning for one on subletting, and the NLI model's own chances do not.
    text = stated.parties.in_source(joined(quoted))
    right, wrong = (stated, denied) if leaning > 0 else (denied, stated)
    holds, fails = (judge.nli.read(text, each.statement).inference for each in (right, wrong))
    agreement = (holds.entailment + fails.contradiction) / 2
    return Reply(leaning > 0 if agreement > LEAST_LEAN else None, (abs(leaning) + agreement) / 2, unrelated)


def lean(stated: Opinion, denied: Opinion) -> float:
    """From -1 for a no to 1 for a yes. "It is in CSV" goes against "It is in XML", but does not bear out its denial."""
    return (_affirmed(stated) + denied.contradicts - stated.contradicts - _affirmed(denied)) / 2


def _affirmed(opinion: Opinion) -> float:
    """A question may leave out a condition, which the answer quotes. A plan, or only a part of it, is no yes."""
    return opinion.supports + opinion.leaves_open * dict(opinion.faults).get(Fault.CONDITION, 0) / 2
