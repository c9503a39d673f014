"""A deadline is a period and the event that starts it. The judge compares only the period."""

import re
from collections.abc import Iterator, Mapping

from workbench.claims.judge import Premise
from workbench.claims.judge.passages import passages_of, phrases, terms
from workbench.claims.premises import premises_at
from workbench.documents import Reading
from workbench.results.verification import Aspect, JudgedClaim, Label
from workbench.text.quantities import Quantity, QuantityKind, find_quantities

_STARTED_BY = re.compile(
    r"""
    \s (?: after | from | of | following ) \s (?: either \s )?
    (?P<event> [^,;.()]{1,200}? )                  # one month after the intermediate report
    (?= [,;.()] | $ | \s (?: and | or | unless | if | where | when | that | which | to | in | at | even ) \s )
    """,
    re.VERBOSE,
)


def other_start(claim: JudgedClaim, readings: Mapping[str, Reading]) -> str | None:
    """Why a supported claim's deadline is not its source's, where it runs from another event.

    Other words may mean the same event. They are taken for another only if the document uses them elsewhere.
    """
    for period, event in _deadlines(claim.text) if claim.label is Label.SUPPORTED else ():
        stating = [
            (piece.span, piece.snippet, start)
            for piece in claim.evidence
            for stated, start in _deadlines(piece.snippet)
            if piece.span and stated.same_value(period)
        ]
        if not stating:
            continue
        said = terms(" ".join(snippet for _, snippet, _ in stating))
        foreign = {pair for pair in phrases(event) if said.isdisjoint(pair)}
        span, _, start = stating[0]
        if foreign and any(foreign & passage.phrases for passage in passages_of(readings[span.reading_id])):
            return f"it counts “{period.text}” from “{event}”, and the source counts from “{start}”"
    return None


def beside_special_case(claim: JudgedClaim, readings: Mapping[str, Reading]) -> tuple[Premise, ...]:
    """The provision's other deadlines, where a claim was held against one that applies only under a condition.

    A law repeats its general deadline in each special case, and the nearest wording may be one of those.
    """
    conditional = claim.label is Label.NEI and {each.aspect for each in claim.differences} == {Aspect.CONDITION}
    if not (conditional and (span := claim.best_span) and any(_deadlines(claim.text))):
        return ()
    reading = readings[span.reading_id]
    holding = [provision for provision in reading.provisions if provision.holds(span)]
    premises = premises_at(reading, sorted(holding, key=lambda each: each.end - each.start)[:1])
    return tuple(each for each in premises if each.span and not each.span.overlaps(span) and any(_deadlines(each.text)))


def _deadlines(text: str) -> Iterator[tuple[Quantity, str]]:
    text = " ".join(text.split())
    for figure in find_quantities(text):
        if figure.kind is QuantityKind.DURATION and (start := _STARTED_BY.match(text, figure.end)):
            yield figure, start["event"]
