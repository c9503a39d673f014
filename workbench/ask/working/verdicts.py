"""The limits that a statement sets, and whether a quantity keeps to one."""

import re

from workbench.claims import Statement
from workbench.results.working import Verdict
from workbench.text.modality import Modality, modal_cues
from workbench.text.quantities import Bound, Quantity, QuantityKind

_BINDING = (Modality.MUST, Modality.MUST_NOT)
_CEILING = re.compile(r"(?i)\b(?:max(?:imum)?|limit(?:ed)?|cap(?:ped)?|ceiling|latest|deadline|due|tolerance|budget)\b")
_FLOOR = re.compile(r"(?i)\b(?:min(?:imum)?|floor)\b")
_FIXED = re.compile(r"(?i)\b(?:fixed|exactly|equal)\b")
_AHEAD = re.compile(
    r"""\)? ['’]? s? ['’]? \s (?: (?! (?: after | from | following | of(?!\snotice) ) \b ) \w+ \s ){0,3}
    (?: notice | before | prior | in\sadvance | ahead ) \b     # 30 days' written notice, 5 days of notice""",
    re.VERBOSE | re.IGNORECASE,
)
_WITHIN = re.compile(r"(?i)\bwithin $")
_PAST = re.compile(r"\b(?:was|were|had|did|took)\b")


def is_binding(statement: Statement) -> bool:
    return statement.modality in _BINDING


def is_stated(quantity: Quantity, statement: Statement) -> bool:
    """Whether it is a figure of its own. In "2% for each week", the week belongs to a rate."""
    if quantity.kind is not QuantityKind.FREQUENCY:
        return not quantity.weak and quantity.kind not in (QuantityKind.ORDINAL, QuantityKind.TIME)
    return not any(each.kind in (QuantityKind.MONEY, QuantityKind.PERCENT) for each in statement.quantities)


def counts_back(period: Quantity, text: str) -> bool:
    """Whether the period lies ahead of its event, as notice does."""
    ahead = _AHEAD.match(text, period.end)
    # "Within 10 days of notice" runs from the notice.
    return ahead is not None and not (ahead[0].lower().endswith("notice") and _WITHIN.search(text, 0, period.start))


def limits_of(statement: Statement) -> list[Quantity]:
    """What it requires, with the bound that its words imply. A condition's threshold is none."""
    text, binding = statement.text, is_binding(statement)
    # Which of a row's several figures is the limit cannot be told.
    if (statement.values and statement.quantities[1:]) or (not binding and _PAST.search(text)):
        return []
    modal_at = modal_cues(text)[0].start if binding else 0
    found = []
    for limit in statement.limits:
        opens = min(limit.start, (limit.cue or limit).start) == 0
        narrows_subject = limit.end <= modal_at and not opens and limit.bound is not Bound.AT_MOST
        is_condition = any(limit.text in condition for condition in statement.conditions)
        # In "every six months or less", the bound is on the period and not on how often.
        is_inverted = limit.kind is QuantityKind.FREQUENCY and limit.cue is not None and limit.cue.start >= limit.end
        is_figure = is_stated(limit, statement) and (binding or not limit.weak)
        if is_inverted or narrows_subject or is_condition or not is_figure:
            continue
        bound = limit.bound if limit.bound is not Bound.EXACT or limit.upper is not None else _implied(limit, text)
        if binding or limit.upper is not None or bound not in (Bound.EXACT, Bound.ABOUT):
            found.append(limit.model_copy(update={"bound": bound}))
    return found


def verdict_on(fact: Quantity, limit: Quantity, requirement: Statement) -> Verdict:
    """A fact that is itself a limit, such as a contract's term, must allow no more than the requirement does."""
    if fact.satisfies(limit):
        return Verdict.SATISFIED
    if limit.bound is Bound.EXACT and limit.upper is None and not _FIXED.search(requirement.text):
        # "Cover shall be £1 million" may be a floor, and "notice is 30 days" a ceiling.
        return Verdict.NOT_EVALUABLE
    is_looser = fact.bound is not Bound.EXACT and fact.bound is limit.bound and fact.compare(limit) is not None
    # A range that a record states was all reached. One that code made, which has no text, is only what may have been.
    strays = fact.text and fact.upper is not None and fact.bound is Bound.EXACT and fact.unit == limit.unit
    return Verdict.VIOLATED if fact.excludes(limit) or is_looser or strays else Verdict.NOT_EVALUABLE


def _implied(limit: Quantity, text: str) -> Bound:
    if limit.kind is QuantityKind.FREQUENCY or (limit.kind is QuantityKind.DURATION and counts_back(limit, text)):
        return Bound.AT_LEAST
    clause = re.split(r";\s", text[: limit.start])[-1]
    if _CEILING.search(clause):
        return Bound.AT_MOST
    return Bound.AT_LEAST if limit.kind is not QuantityKind.DATE and _FLOOR.search(clause) else Bound.EXACT
