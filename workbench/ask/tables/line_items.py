"""Counts and adds up the line items of an invoice or an order."""

import re
from collections.abc import Sequence

from workbench.ask.steps import Operation, digits, expression_of
from workbench.ask.tables.calculation import count_step
from workbench.ask.tables.question import Asked, Task
from workbench.ask.tables.wording import name_terms, terms
from workbench.documents import Reading
from workbench.results.working import ComputedStep, Input, InputKind, RuleStep, Sentence, Verdict, Working
from workbench.text.arithmetic import evaluate
from workbench.text.counting import counted

# The parties and the document's number stand within this many characters of its start.
LETTERHEAD = 1000

_SUBTOTAL = re.compile(r"(?i)\bsub[ -]?total\b")


def from_line_items(asked: Asked, readings: Sequence[Reading]) -> Working | None:
    """For a question about all the lines of one document. One about some of them is a filter over its table."""
    counts = asked.task is Task.COUNT and asked.head is not None and not asked.head.is_telling
    if not counts and asked.task not in (Task.SUM, Task.CHECK):
        return None
    best = max((len(asked.terms & name_terms(each)) for each in readings), default=0)
    named = (each for each in readings if each.line_items and len(asked.terms & name_terms(each)) == best)
    fitting = [each for each in named if _is_only_named(asked, each)]
    if len(fitting) != 1 or not all(item.place for item in fitting[0].line_items):
        return None
    working = line_summary(fitting[0], as_rule=asked.task is Task.CHECK)
    if working and counts:
        return working.model_copy(update={"computed": working.computed[::-1]})  # The last step is the answer's.
    return working if working and working.computed[1:] else None


def line_summary(reading: Reading, *, as_rule: bool = False) -> Working | None:
    """The count, then the sum where each line has an amount, held against any total that the document states."""
    placed = [(item, reading.span(item.place.start, item.place.end)) for item in reading.line_items if item.place]
    if not placed:
        return None
    whole = reading.span(min(span.start for _, span in placed), max(span.end for _, span in placed))
    inputs = [Input(span=whole, kind=InputKind.LINE_ITEM, what=f"The line items of {reading.name}")]
    count, totals = len(reading.line_items), reading.line_item_totals
    steps, rules = [count_step(f"Count of the line items of {reading.name}", count)], []
    text = f"{reading.name} has {counted(count, 'line item')}"
    amounts = [(item.description, item.amount, span) for item, span in placed if item.amount is not None]
    if totals is None or len(amounts) < count:
        return Working(inputs=tuple(inputs), computed=tuple(steps), sentences=(Sentence(text=f"{text}.", cites=(0,)),))
    for what, amount, span in amounts:
        inputs.append(Input(span=span, kind=InputKind.LINE_ITEM, what=f"{what}: {digits(amount)}", value=amount))
    expression = expression_of(Operation.SUM, [amount for _, amount, _ in amounts])
    result, lines = evaluate(expression), tuple(range(1, len(inputs)))
    steps.append(ComputedStep(expression=expression, inputs=lines, result=result, shown=digits(result)))
    sentences = [Sentence(text=f"{text}, whose amounts add up to {digits(result)}.", cites=(0,))]
    block = totals.stated_at and reading.block_at(totals.stated_at.start)
    if block and totals.stated_at and (total := totals.stated_total) is not None:
        stated, figure = (reading.span(each.start, each.end) for each in (block, totals.stated_at))
        name = "stated subtotal" if _SUBTOTAL.search(block.slice(reading.text)) else "stated total"
        gap = f"is {digits(abs(total - result))} {'more' if result > total else 'less'} than"
        comparison = f"That {'matches' if totals.adds_up else gap} the {name} of {digits(total)}."
        sentences.append(Sentence(text=comparison, cites=(len(inputs),)))
        inputs.append(Input(span=stated, kind=InputKind.PASSAGE, what=f"The {name}", figure=figure, value=total))
        if as_rule:
            verdict = Verdict.SATISFIED if totals.adds_up else Verdict.VIOLATED
            reason = f"{sentences[0].text} {comparison}"
            rules.append(RuleStep(requirement=stated, fact=whole, verdict=verdict, reason=reason))
    return Working(inputs=tuple(inputs), computed=tuple(steps), rules=tuple(rules), sentences=tuple(sentences))


def _is_only_named(asked: Asked, reading: Reading) -> bool:
    """Whether each telling word is of the document's name, or is a name or a number in its letterhead."""
    letterhead = terms(reading.text[: min(LETTERHEAD, reading.tables[0].start if reading.tables else 0)])
    own, telling = name_terms(reading), (word for word in asked.words if word.is_telling)
    return all(terms(word.text) <= (own if word.text.islower() else own | letterhead) for word in telling)
