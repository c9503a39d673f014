"""Counts the points of a list."""

import re
from itertools import takewhile

from workbench.ask.tables.calculation import count_step
from workbench.ask.tables.filters import COUNT, LINKING, counted_things
from workbench.ask.tables.index import StatementIndex
from workbench.ask.tables.wording import terms, with_kin
from workbench.documents import Block, BlockKind, Reading
from workbench.results.working import Input, InputKind, Sentence, Working
from workbench.text.quantities import QuantityKind, find_quantities

# The share of a question's words, by weight, that the words above a list must hold.
LEAST_COVERAGE = 0.7
MOST_LEAD_INS = 8

_EXAMPLES = re.compile(r"(?i)\b(?:such as|for example|for instance|e\.g|including|among|not limited|any of|one of)\b")
_DENIAL = re.compile(r"(?i)\b(?:not?|never|without)\b|n['’]t\b")


def from_list(question: str, index: StatementIndex) -> Working | None:
    """The points under a lead-in or a heading that names the things to count."""
    things, said = counted_things(question), terms(COUNT.sub("", question)) - LINKING
    found = {}
    for entry in index.nearest(said, MOST_LEAD_INS) if things else ():
        reading = entry.document.reading
        lead, points = _list_at(reading, entry.statement.span.start)
        own = terms(f"{lead} {entry.statement.heading}")
        is_meant = things & with_kin(own) and bool(_DENIAL.search(lead)) == bool(_DENIAL.search(question))
        if points[1:] and is_meant and index.coverage(said, own | entry.setting) >= LEAST_COVERAGE:
            found[reading.id, points[0].start] = reading, lead, points
    if len(found) != 1:
        return None
    [(reading, lead, points)] = found.values()
    # "Three binders:" is looked up, and the point "two consent binders" is not one binder.
    counting = [lead, *(text for point in points if things & terms(text := point.slice(reading.text)))]
    if _EXAMPLES.search(lead) or any(map(_has_a_count, counting)):
        return None
    listing = Input(span=reading.span(points[0].start, points[-1].end), kind=InputKind.PASSAGE, what="The list")
    step = count_step(f"Count of the points of a list in {reading.name}", len(points))
    sentence = Sentence(text=f"{reading.name} lists {step.shown} points under “{lead.rstrip(':')}”.", cites=(0,))
    return Working(inputs=(listing,), computed=(step,), sentences=(sentence,))


def _has_a_count(text: str) -> bool:
    words = re.sub(r"^\W*\d+(?:[.)]\d*)+\s", "", text)  # Without the point's own number.
    return any(each.kind is QuantityKind.NUMBER and not each.weak for each in find_quantities(words))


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
