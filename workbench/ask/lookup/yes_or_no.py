"""Has the judge hold a question's statement, and its denial, against the likeliest clauses. Silence is neither."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.ask.form import Form
from workbench.ask.lookup.candidates import Candidate, Lookup
from workbench.judge import Judge, Opinion, Question
from workbench.judge.opinion import Fault

MOST_JUDGED = 2
LEAST_SHARE = 0.04
# A yes or a no is given from this chance on. It is a mean of two readings, so one alone never reaches it.
LEAST_CHANCE = 0.7
# From this chance of being unrelated on, a clause is not even quoted.
SILENT_FROM = 0.5


@dataclass(frozen=True)
class Reply:
    yes: bool
    chance: float
    unrelated: float
    candidate: Candidate


def replies(form: Form, candidates: Sequence[Candidate], lookup: Lookup, judge: Judge) -> list[Reply]:
    """The surest first. No further clause is read once one settles the question."""
    assert form.statement and form.denial
    rankings, found = [lookup.ranking(each, candidates) for each in (form.statement, form.denial)], list[Reply]()
    for candidate in candidates[:MOST_JUDGED]:
        if found and (candidate.share < LEAST_SHARE or found[-1].chance >= LEAST_CHANCE):
            break
        excerpts = (ranking.excerpt(candidate.row) for ranking in rankings)
        stated, denied = (judge.opinion(each.text, each.statement, Question.STATED) for each in excerpts)
        yes, no = chances(stated, denied)
        found.append(Reply(yes > no, max(yes, no), (stated.unrelated + denied.unrelated) / 2, candidate))
    return sorted(found, key=lambda reply: -reply.chance)


def chances(stated: Opinion, denied: Opinion) -> tuple[float, float]:
    """Of a yes and of a no. "It is in CSV" goes against "It is in XML", but does not bear out its denial."""
    return (_affirmed(stated) + denied.contradicts) / 2, (stated.contradicts + _affirmed(denied)) / 2


def _affirmed(opinion: Opinion) -> float:
    """A question may leave out a condition, which the answer quotes. A plan, or only a part of it, is no yes."""
    return opinion.supports + opinion.leaves_open * dict(opinion.faults).get(Fault.CONDITION, 0) / 2
