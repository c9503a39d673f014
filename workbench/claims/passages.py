"""Joins a document's sentences into the passages that are ranked: a paragraph with its list, a row, a footnote."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from workbench.claims.assertion import StatementKind
from workbench.claims.cutting import Piece, cut
from workbench.documents import Block, BlockKind, Content, Range

T = TypeVar("T")

# About 300 tokens: nearly every clause fits with its list, and the models still read all of it.
LONGEST_PASSAGE = 1500
# Context must leave the models room for the passage itself.
LONGEST_CONTEXT = 300

# Acts print "Article 19" on a line of its own, above the title.
_DIVISION = re.compile(r"\w+\s(?:\d+[a-z]?|[IVXL]+|[A-Z]|premier)\.?")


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


def passages(content: Content) -> list[Passage]:
    """In the order of the text and without overlap. Every block but furniture is in one, or is context of one."""
    text, pieces, found = content.without_note_calls, list(cut(content)), list[Passage]()
    for before, piece in zip([None, *pieces], pieces, strict=False):
        if (block := content.block_at(piece.start)) is None:
            continue
        opens_block = before is None or before.start < block.start
        goes_on = before is not None and (not opens_block or _continues(before, piece, block))
        lead_ins = tuple(place for place in piece.context if place.end <= piece.start)
        for start, end in _parts(text, block.start if opens_block else piece.start, piece.end):
            if goes_on and end - found[-1].start <= LONGEST_PASSAGE and not text[found[-1].end : start].strip():
                found[-1] = found[-1].model_copy(update={"end": end})
            else:
                found.append(Passage(start=start, end=end, kind=block.kind, headings=piece.headings, lead_ins=lead_ins))
    # A heading with nothing under it stands as a passage, so that it can be found.
    titles = {title for piece in pieces for title in piece.headings}
    for block in (block for block in content.blocks if block.kind is BlockKind.HEADING):
        title = " ".join(block.slice(text).split())
        if title not in titles and not _DIVISION.fullmatch(title):
            found += [Passage(start=s, end=e, kind=block.kind) for s, e in _parts(text, block.start, block.end)]
    return sorted(found, key=lambda passage: passage.start)


def by_passage(content: Content, placed: Iterable[tuple[int, T]]) -> list[list[T]]:
    """Groups things, each given after its offset, by the passage that they stand in."""
    edges = [passage.start for passage in passages(content)]
    return [[each for _, each in group] for _, group in groupby(placed, key=lambda pair: bisect_right(edges, pair[0]))]


def _continues(before: Piece, piece: Piece, block: Block) -> bool:
    """A point goes with its list, and a line that is no sentence, such as an unstyled heading, with what follows."""
    if {before.kind, piece.kind} & {StatementKind.ROW, StatementKind.FOOTNOTE}:
        return False
    if block.kind is BlockKind.ITEM:
        return True
    return before.kind is StatementKind.FRAGMENT or (not block.label and piece.text[0].islower())


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence that is too long is cut at a space."""
    while end - start > LONGEST_PASSAGE:
        space = text.rfind(" ", start + 1, start + LONGEST_PASSAGE)
        stop = space if space > 0 else start + LONGEST_PASSAGE
        yield start, stop
        start = stop + (space > 0)
    yield start, end


def _tail(context: str) -> str:
    """The end of a long context, since that is what leads into the passage."""
    return context if len(context) <= LONGEST_CONTEXT else context[-LONGEST_CONTEXT:].partition(" ")[2]
