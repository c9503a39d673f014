"""The parts of a worked-out answer: its inputs, its expressions and its results in words."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from enum import Enum, auto
from itertools import pairwise

from workbench.claims import Statement, StatementKind
from workbench.documents import Span
from workbench.evidence import Clause
from workbench.results.working import Input, InputKind
from workbench.text.quantities import Bound, Quantity, QuantityKind

# An exact result is shown whole up to here, and any other is rounded to two places.
MOST_PLACES = 4
LONGEST_LABEL = 70
# A longer text is more than one question, and the ways to read it grow with its words.
LONGEST_QUESTION = 400
# A longer table is a register, whose rows are filtered and not read one by one.
LONGEST_TABLE = 400
AMOUNTS = (QuantityKind.MONEY, QuantityKind.NUMBER, QuantityKind.PERCENT, QuantityKind.MEASURE, QuantityKind.DURATION)
TOTAL_ROW = re.compile(r"(?i)\W*(?:sub-?\s?|grand\s)?totals?\b")
_UNIT = re.compile(
    r"how many (?:more |fewer |extra |calendar |full )?((?:working |business )?day|minute|hour|week|month|year)s"
)
_ROUNDING = Context(prec=80, rounding=ROUND_HALF_UP)
_CLAUSE_BREAK = re.compile(r"[;,]\s|\s(?:and|but|while|whereas|against|versus|plus|compared\s(?:to|with))\s")
_LOOSE_ENDS = re.compile(r"(?i)^(?:\W+|(?:and|but|the|an?|of|was|is|were|are|at|to|for)\b)+")
_LAST_WORDS = re.compile(
    r"(?i)(?:[\s,.:;|(]|\b(?:and|the|an?|of|was|is|were|are|at|to|for|be|per (?:month|quarter|year)))+$"
)
_WORDS = {
    Bound.AT_LEAST: "at least",
    Bound.AT_MOST: "at most",
    Bound.MORE_THAN: "more than",
    Bound.LESS_THAN: "less than",
}
_DATE_WORDS = {
    Bound.AT_LEAST: "on or after",
    Bound.AT_MOST: "on or before",
    Bound.MORE_THAN: "after",
    Bound.LESS_THAN: "before",
}


class Operation(Enum):
    SUM = auto()
    AVERAGE = auto()
    CHANGE = auto()
    """From the first operand to the second, with its sign."""
    DIFFERENCE = auto()
    """The larger less the smaller."""
    PERCENT_CHANGE = auto()
    RATIO = auto()
    SHARE = auto()


def unit_asked(question: str) -> str | None:
    """ "Working day" for "how many more business days…"."""
    asked = _UNIT.search(question.lower())
    return asked[1].replace("business", "working") if asked else None


def expression_of(operation: Operation, values: Sequence[Decimal]) -> str:
    shown = [f"({value:,f})" if value < 0 else f"{value:,f}" for value in values]
    first, last = shown[0], shown[-1]
    match operation:
        case Operation.SUM:
            return " + ".join(shown)
        case Operation.AVERAGE:
            return f"({' + '.join(shown)}) ÷ {len(shown)}"
        case Operation.CHANGE | Operation.DIFFERENCE:
            return f"{last} − {first}"
        case Operation.PERCENT_CHANGE:
            return f"({last} − {first}) ÷ {first} × 100"
        case Operation.RATIO:
            return f"{first} ÷ {last}"
        case Operation.SHARE:
            return f"{first} ÷ {last} × 100"


def result_in_words(operation: Operation, result: Decimal, like: Quantity, scale: str = "") -> str:
    """With the unit of `like`, where the operation keeps it."""
    if operation in (Operation.PERCENT_CHANGE, Operation.SHARE):
        return f"{digits(result)}%"
    if operation is Operation.RATIO:
        return digits(result)
    if like.kind is QuantityKind.PERCENT and operation in (Operation.CHANGE, Operation.DIFFERENCE):
        return with_unit(result, "percentage point", QuantityKind.DURATION)
    return with_unit(result, like.unit, like.kind, "" if like.kind is QuantityKind.PERCENT else scale)


def with_unit(value: Decimal, unit: str, kind: QuantityKind, scale: str = "") -> str:
    number = f"{digits(value)} {scale}".strip()
    if kind is QuantityKind.MONEY:
        return f"{unit} {number}"
    if unit == "%":
        return f"{number}%"
    takes_plural = (kind is QuantityKind.DURATION or (unit.isalpha() and len(unit) > 3)) and abs(value) != 1
    return f"{number} {unit}{'s' if takes_plural else ''}".strip()


def digits(value: Decimal) -> str:
    if -int(value.as_tuple().exponent) > MOST_PLACES:
        places = 2 if abs(value) >= Decimal("0.1") else 2 - value.adjusted()
        value = value.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)
    return f"{value if value else abs(value):,f}"


def is_amount(quantity: Quantity) -> bool:
    return quantity.kind in AMOUNTS and quantity.upper is None and not (quantity.weak or quantity.ambiguous)


def clauses_around(text: str, quantities: list[Quantity]) -> list[str]:
    """For each quantity, the words that are nearer to it than to another, parted at a comma or a conjunction."""
    cuts = [0]
    for left, right in pairwise(quantities):
        pause = _CLAUSE_BREAK.search(text, left.end, right.start)
        cuts.append(pause.start() if pause else left.end)
    cuts.append(len(text))
    return [
        f"{text[start : each.start].rstrip()} {text[each.end : end].lstrip()}"
        for each, start, end in zip(quantities, cuts, cuts[1:], strict=False)
    ]


def words_beside(text: str, quantities: Sequence[Quantity], figure: Quantity) -> str:
    """The words that are nearer to this figure than to another of its kind."""
    alike = [each for each in quantities if each.kind is figure.kind and each.start != figure.start]
    every = sorted([*alike, figure], key=lambda each: each.start)
    return clauses_around(text, every)[every.index(figure)]


def shortened(words: str) -> str:
    words = " ".join(words.split())
    if len(words) > LONGEST_LABEL:
        words = words[:LONGEST_LABEL].rpartition(" ")[0] + "…"
    return _LAST_WORDS.sub("", _LOOSE_ENDS.sub("", words))


def limit_in_words(limit: Quantity) -> str:
    """Such as "at most 30 days", "before 2024" or "between 15 and 25"."""
    if limit.upper is not None and " and " in limit.text:
        return f"between {limit.text}"
    words = _DATE_WORDS if limit.kind is QuantityKind.DATE else _WORDS
    return f"{words.get(limit.bound, '')} {limit.text}".strip()


def input_of(said: Clause | Statement, figure: Quantity, what: str, kind: InputKind | None = None) -> Input:
    assert said.span
    kind = kind or (InputKind.TABLE if said.kind is StatementKind.ROW else InputKind.PASSAGE)
    value = None if figure.kind in (QuantityKind.DATE, QuantityKind.TIME) else figure.value
    place = _place_of(figure, said, said.span)
    return Input(span=said.span, kind=kind, what=what if place else f"{what}: {figure.text}", figure=place, value=value)


def _place_of(figure: Quantity, said: Clause | Statement, span: Span) -> Span | None:
    """Counted from the end, since a lead-in or a header may stand before the clause's own words. None if in those."""
    at = len(said.quote)
    for _ in range(said.text[figure.end :].count(figure.text) + 1):
        at = said.quote.rfind(figure.text, 0, max(at, 0))
    place = {"start": span.start + at, "end": span.start + at + len(figure.text)}
    return span.model_copy(update=place) if at >= 0 else None
