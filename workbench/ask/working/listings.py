"""Counts the points of a list, and counts and adds up the line items of an invoice or an order."""

import re
from decimal import Decimal
from itertools import takewhile

from workbench.ask.working.calculation import digits, expression_of
from workbench.ask.working.filters import COUNT, ENTRIES, LINKING
from workbench.ask.working.index import Indexed, Shelf
from workbench.ask.working.question import Operation
from workbench.ask.working.wording import terms, with_kin
from workbench.documents import Block, BlockKind, Reading
from workbench.results.working import ComputedStep, Input, InputKind, RuleStep, Sentence, Verdict, Working
from workbench.text.arithmetic import evaluate
from workbench.text.counting import counted
from workbench.text.quantities import find_quantities

# The share of a question's words, by weight, that the words above a list must hold.
LEAST_COVERAGE = 0.7
MOST_LEAD_INS = 8

_LINES = re.compile(r"(?i)\b(?:lines?|items|positions|itemi[sz]ed)\b")
_ADDS_UP = re.compile(r"(?i)\b(?:add(?:s|ed)? up|sum of)\b")
_ADDS = re.compile(r"(?i)\b(?:add(?:s|ed)? up|sum|(?:sub)?total|come to|together|altogether)\b")
_SUBTOTAL = re.compile(r"(?i)\bsub[ -]?total\b")
_CHECKS = re.compile(r"(?i)^(?:do|does|is|are|did)\b.*\b(?:add up|match|equal|agree|correct|right|tally)")
_ABOUT_LINES = terms(
    """amount value net stated printed match equal agree correct right tally billed invoiced ordered charged
    goods product different distinct document subtotal"""
)
_HEAD = re.compile(r"(?i)(?:how many|number of)\s(?:(?:different|separate)\s)?((?:[\w-]+\s){0,2}?[\w-]+s)\b")


def from_line_items(question: str, shelf: Shelf) -> Working | None:
    """For a question about all the lines of one document. One about some of them is a filter over its table."""
    counts, checks = COUNT.search(question), _CHECKS.search(question)
    if not (checks or _ADDS_UP.search(question) or (_LINES.search(question) and (counts or _ADDS.search(question)))):
        return None
    said = terms(question)
    listing = [each for each in shelf.documents if each.reading.line_item_totals and each.reading.line_items]
    rest = said - ENTRIES - LINKING - _ABOUT_LINES
    fitting = [each for each in listing if rest <= each.name | _opening_terms(each)]
    best = max((len(said & each.name) for each in shelf.documents), default=0)
    fitting = [each for each in fitting if len(said & each.name) == best]
    if len(fitting) != 1 or (checks and not _ADDS.search(question)):
        return None
    reading = fitting[0].reading
    places = [item.place for item in reading.line_items if item.place]
    if len(places) < len(reading.line_items):
        return None
    whole = reading.span(places[0].start, places[-1].end)
    lines = Input(span=whole, kind=InputKind.LINE_ITEM, what=f"The line items of {reading.name}")
    if counts:
        text = f"{reading.name} has {counted(len(places), 'line item')}."
        return _counted(lines, len(places), text)
    return _line_total(reading, lines, as_rule=bool(checks))


def from_list(question: str, shelf: Shelf) -> Working | None:
    """The points under a lead-in or a heading that names the things to count."""
    head = _HEAD.search(question)
    if not head:
        return None
    noun, said = terms(head[1].split()[-1]), terms(question) - LINKING
    found: dict[tuple[str, int], tuple[float, Reading, list[Block]]] = {}
    for entry in shelf.nearest(said, MOST_LEAD_INS):
        reading = entry.document.reading
        lead, points = _list_at(reading, entry.statement.span.start)
        own = terms(f"{lead} {entry.statement.heading}")
        states_it = any(each.kind == "number" and not each.weak for each in find_quantities(lead))
        if points[1:] and noun & with_kin(own) and not states_it:
            found[reading.id, points[0].start] = shelf.coverage(said, own | entry.setting), reading, points
    fitting = [each for each in found.values() if each[0] >= LEAST_COVERAGE]
    if len(fitting) != 1:
        return None
    _, reading, points = fitting[0]
    listing = Input(
        span=reading.span(points[0].start, points[-1].end), kind=InputKind.PASSAGE, what=f"The list of {head[1]}"
    )
    return _counted(listing, len(points), f"{reading.name} lists {len(points):,} {head[1]}.")


def _opening_terms(document: Indexed) -> frozenset[str]:
    """What stands above the first table, such as the parties and the document's number."""
    return terms(document.reading.text[: document.tables[0].table.start][:1000]) if document.tables else frozenset()


def _list_at(reading: Reading, offset: int) -> tuple[str, list[Block]]:
    """The lead-in and the points of the list that the block at `offset` opens or belongs to."""
    blocks, block = reading.blocks, reading.block_at(offset)
    if block is None:
        return "", []
    at = blocks.index(block)
    opens = block.slice(reading.text).endswith(":")
    while not opens and at and blocks[at].kind is BlockKind.ITEM and blocks[at].depth >= block.depth:
        at -= 1
    depth = blocks[at].depth if blocks[at].kind is BlockKind.ITEM else 0
    under = list(takewhile(lambda each: each.kind is BlockKind.ITEM and each.depth > depth, blocks[at + 1 :]))
    return blocks[at].slice(reading.text), [each for each in under if each.depth == under[0].depth]


def _counted(listing: Input, count: int, text: str) -> Working:
    step = ComputedStep(
        expression=f"Count of {listing.what[0].lower()}{listing.what[1:]}",
        inputs=(0,),
        result=Decimal(count),
        shown=f"{count:,}",
    )
    return Working(inputs=(listing,), computed=(step,), sentences=(Sentence(text=text, cites=(0,)),))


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
        relation = (
            "matches" if totals.adds_up else f"is {gap} {'more' if result > totals.stated_total else 'less'} than"
        )
        name = "subtotal" if _SUBTOTAL.search(block.slice(reading.text)) else "total"
        reason = f"That {relation} the stated {name} of {digits(totals.stated_total)}."
        sentences.append(Sentence(text=reason, cites=(len(inputs),)))
        inputs.append(
            Input(
                span=stated, kind=InputKind.PASSAGE, what=f"The stated {name}", figure=figure, value=totals.stated_total
            )
        )
        verdict = Verdict.SATISFIED if totals.adds_up else Verdict.VIOLATED
        rules = (
            [RuleStep(requirement=stated, fact=lines.span, verdict=verdict, reason=f"{text} {reason}")]
            if as_rule
            else []
        )
    return Working(inputs=tuple(inputs), computed=(step,), rules=tuple(rules), sentences=tuple(sentences))
