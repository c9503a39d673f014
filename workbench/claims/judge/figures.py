"""Whether a source states a claim's numbers and dates. A different figure never passes, even a stricter one."""

import re
from collections.abc import Sequence

from workbench.claims.extraction import Assertion
from workbench.claims.judge.passages import terms, topic
from workbench.results.verification import Aspect, Difference
from workbench.text.modality import Modality, modal_cues
from workbench.text.quantities import Bound, Quantity, QuantityKind
from workbench.text.stems import stems

# With this share of a claim's other words, a statement is about the same thing, and its figure is the one that counts.
SAME_SUBJECT = 0.6
# A further statement may lend a figure only if it has this many of the claim's words: "60 days" alone is anyone's.
LENDER_TERMS = 2
# Of two figures in one sentence, the one whose clause has this many more of the claim's words is the one meant.
CLAUSE_MARGIN = 2

_UPWARD = (Bound.AT_LEAST, Bound.MORE_THAN)
_DOWNWARD = (Bound.AT_MOST, Bound.LESS_THAN)
_ROUNDED = (Bound.ABOUT, Bound.MORE_THAN, Bound.LESS_THAN)
_BARE = (QuantityKind.NUMBER, QuantityKind.ORDINAL)
_CLAUSE_BREAK = re.compile(r"[;,]\s|\s(?:and|but|or)\s")


def states(source: Assertion, figure: Quantity) -> bool:
    return any(same_figure(figure, stated, source.modality) for stated in source.limits)


def same_figure(claimed: Quantity, stated: Quantity, modality: Modality = Modality.STATEMENT) -> bool:
    """Whether `stated` bears out `claimed`: the same value, a day within the claimed year, or a fact rounded off."""
    if _opposite_bounds(claimed, stated):
        return False
    if claimed.same_value(stated):
        return True
    if claimed.ambiguous or stated.ambiguous:
        return False
    if claimed.kind in _BARE or stated.kind in _BARE:
        if claimed.value in (stated.value, stated.upper) and claimed.upper in (None, stated.upper):
            return True
    elif claimed.kind is stated.kind is QuantityKind.DATE:
        return _within_date(claimed, stated)
    return modality is Modality.STATEMENT and claimed.bound in _ROUNDED and stated.satisfies(claimed)


def figure_differences(claim: Assertion, source: Assertion, others: Sequence[Assertion] = ()) -> list[Difference]:
    """One for each figure of the claim that neither `source` nor, where it is silent, the `others` bear out."""
    about = topic(claim)
    same_subject = len(about & terms(source.text)) >= SAME_SUBJECT * len(about)
    unclaimed = [
        stated
        for stated in source.limits
        if not any(same_figure(figure, stated, source.modality) for figure in claim.limits)
    ]
    found = []
    for figure in claim.limits:
        rivals = [stated for stated in unclaimed if stated.comparable(figure) and not stated.weak]
        rivals.sort(key=lambda rival: -len(_clause_terms(figure, claim) & _clause_terms(rival, source)))
        if states(source, figure):
            rival = _better_placed(figure, claim, source, rivals)
            if rival is None and not _is_for_another_thing(figure, claim, source):
                continue
        elif figure.weak:
            continue
        else:
            rival = rivals[0] if rivals and same_subject else None
            lent = any(_lends(other, figure, about) for other in others) or _pieced(figure, [source, *others])
            if lent and (rival is None or (figure.kind is QuantityKind.DATE and claim.modality is Modality.STATEMENT)):
                continue
        aspect = Aspect.DATE if figure.kind is QuantityKind.DATE else Aspect.QUANTITY
        stated = _words(rival, source) if rival else None
        found.append(Difference(aspect=aspect, claimed=_words(figure, claim), stated=stated, opposed=bool(rival)))
    return found


def _opposite_bounds(one: Quantity, other: Quantity) -> bool:
    bounds = {one.bound, other.bound}
    return not (bounds.isdisjoint(_UPWARD) or bounds.isdisjoint(_DOWNWARD))


def _within_date(claimed: Quantity, stated: Quantity) -> bool:
    exact = {"bound": Bound.EXACT}
    if stated.model_copy(update=exact).satisfies(claimed.model_copy(update=exact)):
        return True
    return claimed.upper is None and claimed.unit == stated.unit and claimed.value in (stated.value, stated.upper)


def _lends(other: Assertion, figure: Quantity, about: frozenset[str]) -> bool:
    """A date may come from anywhere, since a text often gives its year only in a title or a date line."""
    related = figure.kind is QuantityKind.DATE or len(about & terms(other.text)) >= min(LENDER_TERMS, len(about))
    return related and states(other, figure)


def _pieced(figure: Quantity, sources: Sequence[Assertion]) -> bool:
    """Whether a range's ends, or a date's day and year, are stated apart."""
    if figure.upper is not None:
        ends = [figure.model_copy(update={"value": end, "upper": None}) for end in (figure.value, figure.upper)]
    elif day := figure.day:
        parts = {"year": day.year, "day of year": day.month * 100 + day.day}
        ends = [figure.model_copy(update={"unit": unit, "value": value}) for unit, value in parts.items()]
        if not any(each.unit == "day of year" and each.value == ends[1].value for s in sources for each in s.limits):
            return False
    else:
        return False
    return all(any(states(source, end) for source in sources) for end in ends)


def _better_placed(figure: Quantity, claim: Assertion, source: Assertion, rivals: list[Quantity]) -> Quantity | None:
    """In "tested 86 controls, of which 79 passed", the figure for "tested 79 controls" is 86."""
    if figure.weak or not rivals:
        return None
    wanted = _clause_terms(figure, claim)
    fit = max(
        len(wanted & _clause_terms(stated, source))
        for stated in source.limits
        if same_figure(figure, stated, source.modality)
    )
    return next((rival for rival in rivals if len(wanted & _clause_terms(rival, source)) >= fit + CLAUSE_MARGIN), None)


def _is_for_another_thing(figure: Quantity, claim: Assertion, source: Assertion) -> bool:
    """In "shall send the invoice within 5 days, quoting the delivery note", the deadline is not the note's."""
    mine, theirs = modal_cues(claim.text), modal_cues(source.text)
    if figure.weak or len(mine) != 1 or len(theirs) != 1:
        return False
    stated = [each for each in source.limits if same_figure(figure, each, source.modality)][-1]
    claimed, act = stems(claim.text[mine[0].end : figure.start]), stems(source.text[theirs[0].end : stated.start])
    thing, other = set(claimed[1:3]), set(act[1:3])
    return (
        claimed[:1] == act[:1]
        and bool(thing and other - terms(claim.text))
        and thing.isdisjoint(terms(source.text[: stated.start]))
        and thing <= terms(source.text[stated.end :].partition(",")[2])
    )


def _clause_terms(figure: Quantity, assertion: Assertion) -> frozenset[str]:
    before = _CLAUSE_BREAK.split(assertion.text[: figure.start])[-1]
    after = _CLAUSE_BREAK.split(assertion.text[figure.end :], maxsplit=1)[0]
    return terms(f"{before} {after}")


def _words(figure: Quantity, assertion: Assertion) -> str:
    cue = figure.cue or figure
    return assertion.text[min(cue.start, figure.start) : max(cue.end, figure.end)]
