"""What a statement must be like to show that a duty was met. A model takes any talk of the same subject for that."""

import re
from collections.abc import Collection
from decimal import Decimal

from workbench.crosscheck.entries import Entry
from workbench.crosscheck.figures import is_threshold
from workbench.text.modality import negations
from workbench.text.quantities import Bound, Quantity, QuantityKind

_FALLS_SHORT = re.compile(
    r"""
    \b (?: late | overdue | missed | missing | expired | lapsed | failed | outstanding | postponed | cancelled | skipped
         | suspended | withdrawn | revoked | resigned | vacant | disabled | incomplete | inadequate | insufficient
         | ineffective | lack(?:s|ed|ing)? | gaps? | breach(?:ed)? \s of | partly | partially | only | some | most
         | except | but | however | although | last \s \w+ed
         | un (?!affiliated|announced|changed|qualified|ited|der) [a-z]{4,}ed
         | (?P<part>\w+) \s (?:out\s)? of \s (?:the\s)? (?!(?P=part)\b) \d+ (?! [./]?\d | \s[A-Z] )     # 18 of 20
         | Of \s (?:the\s)? (?P<all>\d+) \b [^,]* , \s (?!(?P=all)\b) \d+                              # Of 20 lifts, 18
       ) \b
    """,
    re.VERBOSE,
)
_NOT_YET = re.compile(
    r"""
    \b (?: pending | planned | plans \s to | draft | expect(?:s|ed)? | intend(?:s|ed)? | scheduled | due | aims?
         | propos(?:es?|ed) | recommend\w* | suggest\w* | ask(?:s|ed)? | requested | appl(?:ied|ying) \s for | promised
         | agreed \s to | consider(?:s|ed|ing) | discuss\w+ | whether | would | could | might | await\w+ | hopes?
         | in \s progress | under \s? way | means ) \b
    """,
    re.VERBOSE,
)
_FIRST = re.compile(r"\b(?:before|prior to)\s(?!\d)")
_IN_ORDER = re.compile(r"\b(?:before\w*|prior|ahead|in advance|later|followed|then)\b")
_AFTERWARDS = re.compile(r"\b(?:after\w*|retrospectiv\w+|subsequently)\b")
_DUTY_WORDS = re.compile(r"\b(?:shall|must|will|should|(?:is|are|has|have)(?: required)? to)( be\b)?")
_YEARLY = Quantity(start=0, end=0, kind=QuantityKind.FREQUENCY, value=Decimal(1), unit="year")


def may_show(duty: Entry, fact: Entry, met: Collection[Quantity]) -> bool:
    """Whether the fact tells of something done in full, in the order and with the figures that the duty sets."""
    if falls_short(fact) or _NOT_YET.search(fact.text) or lacks_figure(duty, met, once_will_do=fact.is_past):
        return False
    return not _FIRST.search(duty.text) or bool(_IN_ORDER.search(fact.text) and not _AFTERWARDS.search(fact.text))


def falls_short(fact: Entry) -> bool:
    return bool(negations(fact.text) or _FALLS_SHORT.search(fact.text))


def lacks_figure(duty: Entry, met: Collection[Quantity], *, once_will_do: bool) -> bool:
    """Whether a deadline, an amount or a frequency is left unproved. One occasion may show a yearly duty."""

    def needs_proof(figure: Quantity) -> bool:
        if figure.kind is QuantityKind.FREQUENCY:
            rate = any(each.kind in (QuantityKind.MONEY, QuantityKind.PERCENT) for each in duty.figures)
            return not (figure.weak and rate) and not (once_will_do and figure.compare(_YEARLY) in (-1, 0))
        counts = figure.kind is QuantityKind.ORDINAL or (
            figure.kind is QuantityKind.NUMBER and figure.bound is Bound.EXACT
        )
        return not counts and not is_threshold(duty, figure)

    return any(needs_proof(figure) for figure in duty.figures if figure not in met)


def as_done(duty: str) -> str:
    """ "X shall test" as "X did test", which a report can bear out or go against."""
    return _DUTY_WORDS.sub(lambda words: "was" if words[1] else "did", duty)
