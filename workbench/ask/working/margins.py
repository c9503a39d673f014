"""Answers by how much a fact misses or clears its limit, or by how much two documents differ on one term."""

import re
from decimal import Decimal

from workbench.ask.working.calculation import expression_of, result_in_words, with_unit
from workbench.ask.working.degrees import COMPARATIVE
from workbench.ask.working.events import Events
from workbench.ask.working.figures import is_amount
from workbench.ask.working.index import Entry, Shelf
from workbench.ask.working.matching import Matcher
from workbench.ask.working.meaning import Meaning
from workbench.ask.working.pairing import Pairing
from workbench.ask.working.question import Operation, unit_asked
from workbench.ask.working.rules import inputs_of, rule_step
from workbench.ask.working.sides import read_sides
from workbench.results.working import ComputedStep, Sentence, Working
from workbench.text.arithmetic import evaluate
from workbench.text.quantities import Quantity, QuantityKind

_OFF = r"""(?: late | early | overdue | over | under | above | below | short | beyond | past | ahead | headroom | margin
    | too\s\w+ | to\sspare | inside | outside )"""
_OPENING = re.compile(r"(?i)\b(?:by\s)?how\s(?:much|far|many(?:\s(?:\w+\s)?(?:minute|hour|day|week|month|year)s)?)")
_TO_A_LIMIT = re.compile(
    rf"""
      \b by \s how \s (?: much | many ) \b | \b how \s (?: far | late | early ) \b
    | \b how \s (?: much | many \s (?: (?:working|business)\s )? \w+ ) \s {_OFF} \b
    | \b how \s many \s (?: minute | hour | day | week | month | year ) s \b .* \s {_OFF} \W* $
    | \b how \s (?: much | many ) \b .* \b (?: before | after | than ) \s the \s (?: \w+ \s ){{0,2}}
      (?: deadline | limit | minimum | maximum | cap | target | threshold ) \b
    | \b the \s (?: excess | shortfall | overrun | headroom ) \b
    """,
    re.VERBOSE,
)
_COMPARISON = re.compile(rf"\bhow\s(?:much|many)\s(?:\w+\s){{0,2}}{COMPARATIVE}\b.*\sthan\s")


def asks_for_margin(question: str) -> bool:
    text = question.lower()
    return bool(_TO_A_LIMIT.search(text)) and not re.search(r"\b(?:must|shall|may|can)\b", text)


def margin(question: str, shelf: Shelf, meaning: Meaning, events: Events) -> Working | None:
    """For "how many days late?", "how far over the cap?" and "how much longer in the lease than in the policy?"."""
    to_a_limit = asks_for_margin(question)
    if not to_a_limit and not _COMPARISON.search(question.lower()):
        return None
    unit = unit_asked(question)
    counts_things = unit is None and "how many" in question.lower()
    matcher = Matcher(read_sides(question, _OPENING.sub("", question, count=1)), shelf, meaning)
    if not to_a_limit and not matcher.sides.are_apart:
        return None

    def gap(pairing: Pairing) -> Decimal | None:
        is_named = matcher.sides.rule & pairing.requirement.document.short_name
        is_apart = is_named and pairing.requirement.document is not pairing.fact.document and not pairing.between
        fits = not counts_things or pairing.limit.kind in (
            QuantityKind.NUMBER,
            QuantityKind.MEASURE,
            QuantityKind.PERCENT,
        )
        step = _gap(pairing, unit) if fits and (to_a_limit or is_apart) else None
        return step.result if step else None

    pairing = matcher.best(matcher.limits if to_a_limit else _amounts, gap)
    step = _gap(pairing, unit) if pairing else None
    if pairing is None or step is None or (to_a_limit and not events.confirm(pairing)):
        return None
    inputs, steps = inputs_of(pairing)
    everything = tuple(range(len(inputs)))
    rules = (rule_step(pairing, shelf),) if to_a_limit else ()
    both = (
        f"{entry.document.reading.name} gives {quantity.text}"
        for entry, quantity in ((pairing.fact, pairing.found), (pairing.requirement, pairing.limit))
    )
    lead = f"The difference is {step.shown}"
    texts = [f"{lead}.", rules[0].reason] if rules else [f"{lead}: {', and '.join(both)}."]
    return Working(
        inputs=inputs,
        computed=(*steps, step.model_copy(update={"inputs": everything})),
        rules=rules,
        sentences=tuple(Sentence(text=text, cites=everything) for text in texts),
    )


def _amounts(entry: Entry) -> list[Quantity]:
    return [each for each in entry.statement.limits if is_amount(each)]


def _gap(pairing: Pairing, unit: str | None) -> ComputedStep | None:
    """None where it cannot be given exactly in the unit that was asked for."""
    limit, found = pairing.limit, pairing.shown or pairing.found
    if limit.kind is QuantityKind.DATE:
        if not limit.day or not found.day or unit not in (None, "day"):
            return None
        first, last = sorted((limit.day, found.day))
        days = Decimal((last - first).days)
        expression = f"Time from {first.day} {first:%B %Y} to {last.day} {last:%B %Y}"
        return ComputedStep(
            expression=expression, inputs=(), result=days, shown=with_unit(days, "day", QuantityKind.DURATION)
        )
    if limit.upper is not None and (value := found.in_unit(limit.unit)) is not None and value > limit.upper:
        limit = limit.model_copy(update={"value": limit.upper})
    common = unit or found.unit
    values = [value for value in (limit.in_unit(common), found.in_unit(common)) if value is not None]
    if len(values) < 2 or pairing.found.upper is not None or limit.kind is QuantityKind.FREQUENCY:
        return None
    expression = expression_of(Operation.DIFFERENCE, sorted(values))
    result = evaluate(expression)
    shown = result_in_words(Operation.DIFFERENCE, result, found.model_copy(update={"unit": common}))
    return ComputedStep(expression=expression, inputs=(), result=result, shown=shown)
