"""Clauses of other documents that would answer the question too, and differently."""

from collections.abc import Sequence

from workbench.ask.lookup.candidates import Candidate
from workbench.text.quantities import Quantity
from workbench.text.stems import stems

# With less than this part of the answer's share, a clause is on another matter, whatever figure it has.
CONTENDS = 0.05
# The reader's log-odds. It must be sure of the rival too.
LEAST_ODDS = 3.0


def rivals(candidates: Sequence[Candidate]) -> list[Candidate]:
    """At most one of each document. Only figures and names are compared."""
    best, found = candidates[0], dict[str, Candidate]()
    for other in candidates[1:]:
        contends = other.share >= CONTENDS * best.share and other.signals["reader"] >= LEAST_ODDS
        if contends and other.span.reading_id != best.span.reading_id and _differ(best, other):
            found.setdefault(other.span.reading_id, other)
    return list(found.values())


def _differ(one: Candidate, other: Candidate) -> bool:
    if pairs := [(mine, theirs) for mine in _figures(one) for theirs in _figures(other) if mine.comparable(theirs)]:
        return not any(mine.same_value(theirs) for mine, theirs in pairs)
    name, its_name = _name(one), _name(other)
    return bool(name and its_name) and not (name <= its_name or its_name <= name)


def _figures(candidate: Candidate) -> list[Quantity]:
    words = candidate.words
    return [
        each for each in candidate.clause.quantities if not each.weak and (each.text in words or words in each.text)
    ]


def _name(candidate: Candidate) -> set[str]:
    return set(stems(" ".join(word for word in candidate.words.split() if word[0].isupper())))
