"""Has the judge hold a question's statement against the likeliest clauses. Silence is neither a yes nor a no."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.ask.lookup.candidates import Candidate, Lookup
from workbench.judge import Judge, Opinion, Question
from workbench.judge.opinion import Fault

MOST_JUDGED = 2
LEAST_SHARE = 0.04
# A yes or a no is given from this chance on, and no further clause is read from the second.
LEAST_CHANCE, SETTLED_FROM = 0.55, 0.75


@dataclass(frozen=True)
class Reply:
    yes: bool
    chance: float
    candidate: Candidate


def affirmed(statement: str, candidates: Sequence[Candidate], lookup: Lookup, judge: Judge) -> Reply | None:
    ranking, replies = lookup.ranking(statement, candidates), list[Reply]()
    for candidate in candidates[:MOST_JUDGED]:
        if replies and (candidate.share < LEAST_SHARE or replies[-1].chance >= SETTLED_FROM):
            break
        excerpt = ranking.excerpt(candidate.row)
        opinion = judge.opinion(excerpt.text, excerpt.statement, Question.STATED)
        yes, no = chance_of_yes(opinion), opinion.contradicts
        replies.append(Reply(yes > no, max(yes, no), candidate))
    best = max(replies, key=lambda reply: reply.chance)
    return best if best.chance >= LEAST_CHANCE else None


def chance_of_yes(opinion: Opinion) -> float:
    """A question may leave out a condition, which the answer quotes. A plan, or only a part of it, is no yes."""
    return opinion.supports + opinion.leaves_open * dict(opinion.faults).get(Fault.CONDITION, 0) / 2
