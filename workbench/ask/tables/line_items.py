"""Counts and adds up the line items of an invoice or an order."""

import re

from workbench.ask.steps import Operation, digits, expression_of
from workbench.ask.tables.calculation import count_step
from workbench.ask.tables.filters import COUNT, ENTRIES, LINKING
from workbench.ask.tables.index import Indexed, StatementIndex
from workbench.ask.tables.wording import terms
from workbench.documents import Reading
from workbench.results.working import ComputedStep, Input, InputKind, RuleStep, Sentence, Verdict, Working
from workbench.text.arithmetic import evaluate
from workbench.text.counting import counted

_LINES = re.compile(r"(?i)\b(?:lines?|items|positions|itemi[sz]ed)\b")
_ADDS_UP = re.compile(r"(?i)\b(?:add(?:s|ed)? up|sum of)\b")
_ADDS = re.compile(r"(?i)\b(?:add(?:s|ed)? up|sum|(?:sub)?total|come to|together|altogether)\b")
_SUBTOTAL = re.compile(r"(?i)\bsub[ -]?total\b")
_CHECKS = re.compile(r"(?i)^(?:do|does|is|are|did)\b.*\b(?:add up|match|equal|agree|correct|right|tally)")
_ABOUT_LINES = terms(
    """amount value net stated printed match equal agree correct right tally billed invoiced ordered charged
    goods product different distinct document subtotal"""
)


def from_line_items(question: str, index: StatementIndex) -> Working | None:
    """For a question about all the lines of one document. One about some of them is a filter over its table."""
    counts, checks = COUNT.search(question), _CHECKS.search(question)
    if not (checks or _ADDS_UP.search(question) or (_LINES.search(question) and (counts or _ADDS.search(question)))):
        return None
    said = terms(question)
    listing = [each for each in index.documents if each.reading.line_item_totals and each.reading.line_items]
    rest = said - ENTRIES - LINKING - _ABOUT_LINES
    fitting = [each for each in listing if rest <= each.name | _opening_terms(each)]
    best = max((len(said & each.name) for each in index.documents), default=0)
    fitting = [each for each in fitting if len(said & each.name) == best]
    if len(fitting) != 1 or (checks and not _ADDS.search(question)):
        return None
    reading = fitting[0].reading
    places = [item.place for item in reading.line_items if item.place]
    if len(places) < len(reading.line_items):
        return None
    whole = reading.span(places[0].start, places[-1].end)
    lines = Input(span=whole, kind=InputKind.LINE_ITEM, what=f"The line items of {reading.name}")
    if not counts:
        return _line_total(reading, lines, as_rule=bool(checks))
    step = count_step(f"Count of the line items of {reading.name}", len(places))
    sentence = Sentence(text=f"{reading.name} has {counted(len(places), 'line item')}.", cites=(0,))
    return Working(inputs=(lines,), computed=(step,), sentences=(sentence,))


def _opening_terms(document: Indexed) -> frozenset[str]:
    """What stands above the first table, such as the parties and the document's number."""
    return terms(document.reading.text[: document.tables[0].table.start][:1000]) if document.tables else frozenset()


def _line_total(reading: Reading, lines: Input, *, as_rule: bool) -> Working | None:
    totals = reading.line_item_totals
    inputs = [
        Input(
            span=reading.span(item.place.start, item.place.end),
            kind=InputKind.LINE_ITEM,
            what=f"{item.description}: {digits(item.amount)}",
            value=item.amount,
        )
        for item in reading.line_items
        if item.place and item.amount is not None
    ]
    if totals is None or len(inputs) < len(reading.line_items):
        return None
    expression = expression_of(Operation.SUM, [each.value for each in inputs if each.value is not None])
    result = evaluate(expression)
    step = ComputedStep(expression=expression, inputs=tuple(range(len(inputs))), result=result, shown=digits(result))
    text = f"The {counted(len(inputs), 'line item')} of {reading.name} add up to {step.shown}."
    sentences, rules = [Sentence(text=text, cites=(len(inputs),))], []
    inputs.append(lines)
    block = totals.stated_at and reading.block_at(totals.stated_at.start)
    if block and totals.stated_at and totals.stated_total is not None:
        stated = reading.span(block.start, block.end)
        figure = reading.span(totals.stated_at.start, totals.stated_at.end)
        gap = digits(abs(totals.stated_total - result))
        side = "more" if result > totals.stated_total else "less"
        name = "stated subtotal" if _SUBTOTAL.search(block.slice(reading.text)) else "stated total"
        reason = f"That {'matches' if totals.adds_up else f'is {gap} {side} than'} the {name}"
        reason += f" of {digits(totals.stated_total)}."
        sentences.append(Sentence(text=reason, cites=(len(inputs),)))
        what = f"The {name}"
        inputs.append(Input(span=stated, kind=InputKind.PASSAGE, what=what, figure=figure, value=totals.stated_total))
        if as_rule:
            verdict = Verdict.SATISFIED if totals.adds_up else Verdict.VIOLATED
            rules.append(RuleStep(requirement=stated, fact=lines.span, verdict=verdict, reason=f"{text} {reason}"))
    return Working(inputs=tuple(inputs), computed=(step,), rules=tuple(rules), sentences=tuple(sentences))
