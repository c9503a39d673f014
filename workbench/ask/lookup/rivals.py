"""Sentences of other documents that would answer the question too, and differently."""

import math
from collections.abc import Sequence

from workbench.ask.lookup.expectation import Wanted, wanted_by
from workbench.ask.lookup.nearest import Candidate
from workbench.ask.scope import Scope
from workbench.claims.extraction import glossary
from workbench.models.local import LocalModels
from workbench.models.reader import read
from workbench.text.quantities import Quantity
from workbench.text.stems import stems

# Each costs a call of the reader.
MOST_READ = 2
# Shown one sentence alone, the reader is eager, so it must be nearly sure.
MOST_DECLINE = math.log(0.1)


def rivals(
    question: str, best: Candidate, words: str, others: Sequence[Candidate], scope: Scope, models: LocalModels
) -> tuple[Candidate, ...]:
    """`words` are the reader's answer from `best`. Only figures and names are compared."""
    figures = _figures_in(words, best)
    if not figures and wanted_by(question) is not Wanted.NAME:
        return ()
    elsewhere: dict[str, Candidate] = {}
    for other in others:
        if not figures or _differ(figures, other.statement.quantities):
            elsewhere.setdefault(other.statement.span.reading_id, other)
    elsewhere.pop(best.statement.span.reading_id, None)
    found, name = [], _name(words, best, scope)
    for other in list(elsewhere.values())[:MOST_READ]:
        reply = read(models, question, [other.wording])
        if figures:
            differs = _differ(figures, _figures_in(reply.words, other))
        else:
            its_name = _name(reply.words, other, scope)
            differs = bool(name and its_name) and not (name <= its_name or its_name <= name)
        if differs and reply.decline <= MOST_DECLINE:
            found.append(other)
    return tuple(found)


def _figures_in(words: str, source: Candidate) -> list[Quantity]:
    """As the document states them, since the reader's words may be cut short."""
    return [figure for figure in source.statement.quantities if not figure.weak and figure.text in words]


def _differ(figures: Sequence[Quantity], others: Sequence[Quantity]) -> bool:
    pairs = [(mine, theirs) for mine in figures for theirs in others if mine.comparable(theirs)]
    return bool(pairs) and not any(mine.same_value(theirs) for mine, theirs in pairs)


def _name(words: str, source: Candidate, scope: Scope) -> set[str]:
    name = glossary(scope.reading(source.statement.span)).resolve(words)
    return set(stems(" ".join(word for word in name.split() if word[0].isupper())))
