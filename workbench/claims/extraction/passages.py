"""Cuts a document into the passages that are ranked: a paragraph with its list, a table row, a footnote."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from typing import TypeVar

from workbench.documents import Block, BlockKind, Content, Range
from workbench.text.sentences import sentences

T = TypeVar("T")

# About 300 tokens: nearly every clause fits with its list, and the models still read all of it.
LONGEST_PASSAGE = 1500
# Context must leave the models room for the passage itself.
LONGEST_CONTEXT = 300
# Two printed lines.
LONGEST_CAPTION = 160

_DIVISION = re.compile(r"\w+\s(?:\d+[a-z]?|[IVXL]+|[A-Z]|premier)\.?")
_TABLE = (BlockKind.TABLE_HEADER, BlockKind.TABLE_ROW)

_Piece = tuple[int, int, tuple[Range, ...]]


class Passage(Range):
    kind: BlockKind
    headings: tuple[str, ...] = ()
    """The headings above it, from the outermost."""
    lead_ins: tuple[Range, ...] = ()
    """What it continues, from the outermost: the opening words of its list, or its table's header."""

    def wording(self, text: str) -> str:
        """The passage as it is read for ranking, after its nearest headings and its lead-ins. Never evidence."""
        lead_in = " ".join(place.slice(text) for place in self.lead_ins)
        context = (" › ".join(self.headings[-2:]), lead_in)
        return "\n".join([*(_tail(part) for part in context if part), self.slice(text)])


@dataclass
class _Clause:
    """A block and the blocks that continue it."""

    block: Block
    children: list["_Clause"] = field(default_factory=list)


def passages(content: Content) -> list[Passage]:
    """In the order of the text and without overlap. Every block but furniture is in one, or is context of one."""
    notes = [((), [block]) for block in content.blocks if block.kind is BlockKind.FOOTNOTE]
    found: list[Passage] = []
    for headings, blocks in (*_sections(content), *notes):
        header: tuple[Range, ...] = ()
        clauses = _under_captions(_clauses(blocks, content.text), content.text)
        for clause, following in zip_longest(clauses, clauses[1:]):
            kind = clause.block.kind
            if kind is BlockKind.TABLE_HEADER and following and following.block.kind in _TABLE:
                header = (*header, Range(start=clause.block.start, end=clause.block.end))
                continue
            for start, end, lead_ins in _pieces(clause, header if kind in _TABLE else (), content.text):
                found.append(Passage(start=start, end=end, kind=kind, headings=headings, lead_ins=lead_ins))
            if not following or following.block.kind is not BlockKind.TABLE_ROW:
                header = ()
    return sorted(found, key=lambda passage: passage.start)


def by_passage(content: Content, placed: Iterable[tuple[int, T]]) -> list[list[T]]:
    """Groups things, each given after its offset, by the passage that they stand in."""
    edges = [passage.start for passage in passages(content)]
    return [[each for _, each in group] for _, group in groupby(placed, key=lambda pair: bisect_right(edges, pair[0]))]


def _sections(content: Content) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """The blocks under each heading. A heading with nothing under it stands as a block, so that it can be found."""
    above: list[Block] = []
    body: list[Block] = []
    for block in [*content.blocks, None]:
        if block and block.kind is not BlockKind.HEADING:
            body += [] if block.kind in (BlockKind.FURNITURE, BlockKind.FOOTNOTE) else [block]
        elif block and above and _is_title_of(block, above[-1], content.text):
            above[-1] = above[-1].model_copy(update={"end": block.end})
        else:
            titles = tuple(" ".join(heading.slice(content.text).split()) for heading in above)
            if body:
                yield titles, body
            elif above and (block is None or block.depth <= above[-1].depth):
                yield titles[:-1], above[-1:]
            if block:
                above, body = [*(heading for heading in above if heading.depth < block.depth), block], []


def _is_title_of(heading: Block, last: Block, text: str) -> bool:
    """Acts print "Article 19" and its title on two lines, which are one heading."""
    is_number = last.depth == heading.depth and _DIVISION.fullmatch(text, last.start, last.end)
    return bool(is_number) and not text[last.end : heading.start].strip()


def _clauses(blocks: Sequence[Block], text: str) -> list[_Clause]:
    clauses: list[_Clause] = []
    open_: list[_Clause] = []
    for block in blocks:
        if block.kind is BlockKind.ITEM:
            open_ = [clause for clause in open_ if clause.block.depth < block.depth]
        elif block.kind is BlockKind.PARAGRAPH and not block.label and text[block.start : block.start + 1].islower():
            open_ = open_[:1]  # The words after a list, which finish its sentence.
        else:
            open_ = []
        clause = _Clause(block)
        (open_[-1].children if open_ else clauses).append(clause)
        if block.kind is BlockKind.ITEM or (block.kind is BlockKind.PARAGRAPH and not open_):
            open_.append(clause)
    return clauses


def _under_captions(clauses: Sequence[_Clause], text: str) -> list[_Clause]:
    """Lines that are no sentences, such as unstyled headings or an address, go with the paragraph after them."""
    grouped: list[_Clause] = []
    after_caption = False
    for clause in clauses:
        block, is_paragraph = clause.block, clause.block.kind is BlockKind.PARAGRAPH
        is_line = is_paragraph and block.end - block.start <= LONGEST_CAPTION and not clause.children
        (grouped[-1].children if after_caption and is_paragraph else grouped).append(clause)
        after_caption = is_line and not block.slice(text).rstrip("\"'”’)] ").endswith((".", ";", "!", "?"))
    return grouped


def _pieces(clause: _Clause, lead_ins: tuple[Range, ...], text: str) -> list[_Piece]:
    """Runs of its sentences and points, as long as they may be, each with what it continues."""
    block = Range(start=clause.block.start, end=clause.block.end)
    parts = [(start, end, lead_ins) for start, end in _parts(block, text) if text[start:end].strip(" |\n")]
    parts += [piece for child in clause.children for piece in _pieces(child, (*lead_ins, block), text)]
    joined = parts[:1]
    for start, end, context in parts[1:]:
        first, last, opening = joined[-1]
        # A few opening words say nothing alone, so they may make the next piece a little too long.
        slack = LONGEST_CONTEXT if last - first < LONGEST_CONTEXT else 0
        if end - first <= LONGEST_PASSAGE + slack and not text[last:start].strip():
            joined[-1] = first, end, opening
        else:
            joined.append((start, end, context))
    return joined


def _parts(block: Range, text: str) -> Iterator[tuple[int, int]]:
    """The whole block if it fits, or else its sentences. One that is too long itself is cut at a space."""
    for place in [block] if block.end - block.start <= LONGEST_PASSAGE else sentences(text, block.start, block.end):
        start = place.start
        while place.end - start > LONGEST_PASSAGE:
            space = text.rfind(" ", start + 1, start + LONGEST_PASSAGE)
            end = space if space > 0 else start + LONGEST_PASSAGE
            yield start, end
            start = end + (space > 0)
        yield start, place.end


def _tail(context: str) -> str:
    """The end of a long context, since that is what leads into the passage."""
    return context if len(context) <= LONGEST_CONTEXT else context[-LONGEST_CONTEXT:].partition(" ")[2]
