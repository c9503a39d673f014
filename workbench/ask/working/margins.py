"""Answers by how much a fact misses or clears its limit, or by how much two documents differ on one term."""

import re
from dataclasses import replace
from decimal import Decimal

from workbench.ask.degrees import COMPARATIVE
from workbench.ask.form import Form
from workbench.ask.steps import Operation, expression_of, is_amount, result_in_words, unit_asked, with_unit
from workbench.ask.working.events import Events
from workbench.ask.working.index import Entry, StatementIndex
from workbench.ask.working.matching import MOST_FACTS_JUDGED, Matcher, contending
from workbench.ask.working.moments import in_words
from workbench.ask.working.pairing import Pairing
from workbench.ask.working.rules import inputs_of, rule_step
from workbench.ask.working.sides import read_sides
from workbench.results.working import ComputedStep, Sentence, Verdict, Working
from workbench.text.arithmetic import evaluate
from workbench.text.modality import modal_cues
from workbench.text.quantities import Quantity, QuantityKind

_OFF = r"""(?: late | early | overdue | over | under | above | below | short | beyond | past | ahead | headroom | margin
    | too\s\w+ | to\sspare | inside | outside )"""
_PERIODS = r"(?: (?:working|business|calendar) \s )? (?: minute | hour | day | week | month | year ) s \b"
_TO_A_LIMIT = re.compile(
    rf"""
      \b by \s how \s (?: much | many ) \b | \b how \s (?: far | late | early ) \b
    | \b how \s (?: much | many \s (?: {_PERIODS} | \w+ ) ) \s {_OFF} \b       # how many days late
    | \b how \s many \s {_PERIODS} .* \s {_OFF} \W* $                          # how many hours is she short
    | \b how \s (?: much | many ) \b .* \b (?: before | after | than ) \s the \s (?: \w+ \s ){{0,2}}
      (?: deadline | limit | minimum | maximum | cap | target | threshold ) \b
    | \b the \s (?: excess | shortfall | overrun | headroom ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COMPARISON = re.compile(rf"(?i)\bhow\s(?:much|many)\s(?:\w+\s){{0,2}}{COMPARATIVE}\b.*\sthan\s")
# These ask for the margin, and name neither side.
_ASKING = re.compile(
    rf"\b (?: (?:by\s)? how \s (?: much | far | many (?: \s {_PERIODS} )? ) | {_OFF} | {COMPARATIVE} ) \b",
    re.VERBOSE | re.IGNORECASE,
)
_PAST = re.compile(r"(?i)\b(?:was|were|did|had|has|have)\b")
_ACT = re.compile(r"\b(?:was|were) .* (?:\w+ed|paid|sent)\W*$")  # "…was the report submitted?"
_IN_PERCENT = re.compile(r"(?i)%|\bper ?cent\b")
_SIDE_OF_THE_LIMIT = {Verdict.SATISFIED: "inside", Verdict.VIOLATED: "outside"}


class _TermMatcher(Matcher):
    """Takes any amount for the other side, whether or not it binds anyone."""

    def limits(self, entry: Entry) -> list[Quantity]:
        return [each for each in entry.statement.limits if is_amount(each)]


def margin(form: Form, index: StatementIndex, events: Events) -> Working | None:
    """For "how many days late?", "how far over the cap?" and "how much longer in the lease than in the policy?"."""
    question = form.question
    # "How late may we pay?" asks for the limit itself.
    to_a_limit = bool(_TO_A_LIMIT.search(question)) and not modal_cues(question)
    if not (to_a_limit or _COMPARISON.search(question)):
        return None
    sides = replace(read_sides(_ASKING.sub("", question)), question=question)
    matcher = (Matcher if to_a_limit else _TermMatcher)(form, sides, index)
    scored = matcher.scored() if to_a_limit or sides.are_apart else []
    leading = contending([each for each in scored if _is_asked_for(each[1], matcher, to_a_limit=to_a_limit)])
    act = _ACT.search(question)
    asked = Form(act[0]).statement if act else None
    done = [each for each in leading[:MOST_FACTS_JUDGED] if not to_a_limit or events.confirm(each, asked)]
    if not done or not matcher.accounts_for([done[0].requirement, *done[0].entries]):
        return None
    gap, *others = (_gap(each, unit_asked(question)) for each in [*done, *leading[MOST_FACTS_JUDGED:]])
    if gap is None or any(other is None or other.result != gap.result for other in others):
        return None
    return _working(done[0], gap, index, to_a_limit=to_a_limit)


def _is_asked_for(pairing: Pairing, matcher: Matcher, *, to_a_limit: bool) -> bool:
    """Whether its figures are of the kind that the question counts in, and stand where it says."""
    question, kind, document = matcher.sides.question, pairing.limit.kind, pairing.requirement.document
    if unit_asked(question):
        is_of_kind = kind in (QuantityKind.DURATION, QuantityKind.DATE)
    elif _IN_PERCENT.search(question):
        is_of_kind = kind is QuantityKind.PERCENT
    else:
        is_of_kind = "how many" not in question.lower() or kind in (QuantityKind.NUMBER, QuantityKind.MEASURE)
        is_of_kind |= kind is QuantityKind.PERCENT and "points" in question
    if to_a_limit:
        # What a contract promises does not tell what happened.
        return is_of_kind and not (pairing.fact_is_rule and _PAST.search(question))
    is_named = bool(matcher.sides.rule & document.short_name)
    return is_of_kind and is_named and document is not pairing.fact.document and not pairing.between


def _gap(pairing: Pairing, unit: str | None) -> ComputedStep | None:
    """None where it cannot be given exactly in the unit that was asked for."""
    limit, found = pairing.limit, pairing.shown or pairing.found
    if limit.upper is not None or pairing.found.upper is not None or limit.kind is QuantityKind.FREQUENCY:
        return None
    if limit.kind is QuantityKind.DATE:
        if not limit.day or not found.day or unit not in (None, "day"):
            return None
        first, last = sorted((limit.day, found.day))
        expression = f"Time from {in_words(first, None)} to {in_words(last, None)}"
        days = Decimal((last - first).days)
        shown = with_unit(days, "day", QuantityKind.DURATION)
        return ComputedStep(expression=expression, inputs=(), result=days, shown=shown)
    common = unit or found.unit
    values = [value for value in (limit.in_unit(common), found.in_unit(common)) if value is not None]
    if len(values) < 2 or limit.per != found.per:
        return None
    expression = expression_of(Operation.DIFFERENCE, sorted(values))
    result = evaluate(expression)
    shown = result_in_words(Operation.DIFFERENCE, result, found.model_copy(update={"unit": common}))
    return ComputedStep(expression=expression, inputs=(), result=result, shown=shown)


def _working(pairing: Pairing, gap: ComputedStep, index: StatementIndex, *, to_a_limit: bool) -> Working:
    """It says on which side the fact lies, since a report that is asked about as late may have been early."""
    inputs, steps = inputs_of(pairing)
    everything = tuple(range(len(inputs)))
    rules = (rule_step(pairing, index),) if to_a_limit else ()
    text = f"The difference is {gap.shown}"
    if rules:
        side = _SIDE_OF_THE_LIMIT.get(pairing.verdict) if gap.result else None
        text = f"{f'It is {gap.shown} {side} the limit' if side else text}. {rules[0].reason}"
    else:
        both = ((pairing.fact, pairing.found), (pairing.requirement, pairing.limit))
        text += f": {', and '.join(f'{entry.document.reading.name} gives {each.text}' for entry, each in both)}."
    computed = (*steps, gap.model_copy(update={"inputs": everything}))
    return Working(inputs=inputs, computed=computed, rules=rules, sentences=(Sentence(text=text, cites=everything),))
