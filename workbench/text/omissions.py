"""What a bound quote leaves out of the sentences that it is taken from, and whether that matters."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise

from workbench.documents import Block, BlockKind, Content, Range
from workbench.text.modality import conditions, exceptions, negations, qualifiers
from workbench.text.quotes import Quotation
from workbench.text.sentences import sentences

_WORD = re.compile(r"[^\W_]")
_LIST_JOINT = re.compile(r"\W*(?:and|or|and/or)\W*")
# For a judge "not later than" is a bound. Left out of a quote it is a lost negation like any other.
_NEGATED_BOUND = re.compile(r"\bnot?(?=\s+\w+(?:\s+\w+)?\s+than\b)", re.IGNORECASE)
_RESTRICTION = re.compile(r"(?<!not )\b(?:only|solely)\b", re.IGNORECASE)
_CLOSED = re.compile(r"[.!?][\"'”’)]*\s*$")


class Position(StrEnum):
    LEAD_IN = "lead_in"
    """The words that introduce the list from which a point is quoted."""
    HEAD = "head"
    MIDDLE = "middle"
    TAIL = "tail"


class Omission(Range):
    position: Position
    marked: bool
    qualifiers: tuple[str, ...]
    """The words in it that negate, except or condition."""
    negates: bool
    joins: bool = False
    """It makes one statement of two paragraphs, or of the halves of two sentences."""


def omissions(content: Content, quotation: Quotation, pieces: Sequence[Range]) -> list[Omission]:
    text = content.without_note_calls
    first, last = _sentence(content, pieces[0].start), _sentence(content, pieces[-1].end - 1)
    left_out = [(Position.HEAD, first.start, pieces[0].start, quotation.marked_head, False)]
    if first.start <= _block(content, pieces[0].start).words_start:
        lead_ins = [_sentence(content, block.end - 1) for block in _lead_ins(content, pieces[0].start)]
        left_out[:0] = [(Position.LEAD_IN, lead.start, lead.end, quotation.marked_head, False) for lead in lead_ins]
    left_out += [(Position.MIDDLE, a.end, b.start, True, _joins(content, a, b)) for a, b in pairwise(pieces)]
    if not _LIST_JOINT.fullmatch(text, pieces[-1].end, max(last.end, pieces[-1].end)):
        left_out.append((Position.TAIL, pieces[-1].end, last.end, quotation.marked_tail, False))
    found = []
    for position, start, end, marked, joins in left_out:
        if joins or _WORD.search(text, start, end):
            denying, limiting = _cues(text[start:end], english=content.language == "en")
            found.append(
                Omission(
                    start=start,
                    end=end,
                    position=position,
                    marked=marked,
                    qualifiers=tuple(dict.fromkeys(denying + limiting)),
                    negates=bool(denying),
                    joins=joins,
                )
            )
    return found


def _cues(words: str, *, english: bool) -> tuple[list[str], list[str]]:
    """The negating words, and those that except or condition. Outside English we cannot tell the two apart."""
    if not english:
        return [cue.slice(words).lower() for cue in qualifiers(words)], []
    denying = [cue.slice(words) for cue in negations(words)] + _NEGATED_BOUND.findall(words)
    limiting = [cue.slice(words) for cue in (*exceptions(words), *conditions(words))] + _RESTRICTION.findall(words)
    return [word.lower() for word in denying], [word.lower() for word in limiting]


def _block(content: Content, offset: int) -> Block:
    return content.block_at(offset) or Block(start=0, end=len(content.text), kind=BlockKind.PARAGRAPH)


def _sentence(content: Content, offset: int) -> Range:
    """The sentence at the offset, without its block's label. In a table, a cell is a unit of its own."""
    block, text = _block(content, offset), content.without_note_calls
    start, end = block.words_start, block.end
    if block.kind in (BlockKind.TABLE_ROW, BlockKind.TABLE_HEADER):
        start = max(start, text.rfind("|", start, offset) + 1)
        end = rule if (rule := text.find("|", offset, end)) >= 0 else end
    found = sentences(text, start, end) or [Range(start=start, end=end)]
    return next((sentence for sentence in found if offset < sentence.end), found[-1])


def _lead_ins(content: Content, offset: int) -> list[Block]:
    """The blocks whose sentence the point at the offset continues, outermost first."""
    return list(_climb(content, offset))[::-1]


def _climb(content: Content, offset: int) -> Iterator[Block]:
    index = bisect_right(content.blocks, offset, key=lambda block: block.start) - 1
    point = _block(content, offset)
    while point.kind is BlockKind.ITEM and (index := index - 1) >= 0:
        block = content.blocks[index]
        if block.kind is BlockKind.ITEM and block.depth >= point.depth:
            continue
        if block.kind not in (BlockKind.ITEM, BlockKind.PARAGRAPH) or _CLOSED.search(block.slice(content.text)[-9:]):
            return
        yield (point := block)


def _joins(content: Content, before: Range, after: Range) -> bool:
    left, right = _block(content, before.end - 1), _block(content, after.start)
    left_trail, right_trail = [*_lead_ins(content, left.start), left], [*_lead_ins(content, right.start), right]
    if left_trail[0] != right_trail[0]:
        return True
    ending, beginning = _sentence(content, before.end - 1), _sentence(content, after.start)
    if ending == beginning or left in right_trail[:-1]:
        return False
    text = content.without_note_calls
    return bool(_WORD.search(text, before.end, ending.end) and _WORD.search(text, beginning.start, after.start))
