"""Cuts a document into the passages that are ranked: a paragraph with its list, a table row, a footnote."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from workbench.documents import Block, BlockKind, Content, Range
from workbench.text.sentences import sentences

# About 300 tokens: nearly every clause fits with its list, and the models still read all of it.
LONGEST_PASSAGE = 1500
# Context must leave the models room for the passage itself.
LONGEST_CONTEXT = 300
# Two printed lines.
LONGEST_CAPTION = 160

_DIVISION = re.compile(r"\w+\s(?:\d+[a-z]?|[IVXL]+|[A-Z]|premier)\.?")
_TABLE = (BlockKind.TABLE_HEADER, BlockKind.TABLE_ROW)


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

    @property
    def end(self) -> int:
        return self.children[-1].end if self.children else self.block.end


def passages(content: Content) -> list[Passage]:
    """In the order of the text and without overlap. Every block but furniture is in one, or is context of one."""
    found: list[Passage] = []
    aside = [block for block in content.blocks if block.kind in (BlockKind.FURNITURE, BlockKind.FOOTNOTE)]
    cutter = _Cutter(content.text, aside)
    for headings, blocks in _sections(content):
        header: tuple[Range, ...] = ()
        clauses = _under_captions(_clauses(blocks, content.text), content.text)
        for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
            kind = clause.block.kind
            if kind is BlockKind.TABLE_HEADER and following and following.block.kind in _TABLE:
                header = (*header, _range(clause.block))
                continue
            found += [
                Passage(start=place.start, end=place.end, kind=kind, headings=headings, lead_ins=lead_ins)
                for place, lead_ins in cutter.pieces(clause, header if kind in _TABLE else ())
            ]
            if not following or following.block.kind is not BlockKind.TABLE_ROW:
                header = ()
    for note in (block for block in aside if block.kind is BlockKind.FOOTNOTE):
        found += [Passage(start=p.start, end=p.end, kind=note.kind) for p, _ in cutter.pieces(_Clause(note), ())]
    return sorted(found, key=lambda passage: passage.start)


def _sections(content: Content) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """The blocks under each heading. A heading with nothing under it stands as a block, so that it can be found."""

    def titles(headings: Sequence[Block]) -> tuple[str, ...]:
        return tuple(" ".join(heading.slice(content.text).split()) for heading in headings)

    above: list[Block] = []
    body: list[Block] = []
    for block in [*_with_whole_headings(content), None]:
        if block and block.kind is not BlockKind.HEADING:
            if block.kind not in (BlockKind.FURNITURE, BlockKind.FOOTNOTE):
                body.append(block)
            continue
        if body:
            yield titles(above), body
        elif above and (block is None or block.depth <= above[-1].depth):
            yield titles(above[:-1]), above[-1:]
        if block:
            above, body = [*(heading for heading in above if heading.depth < block.depth), block], []


def _with_whole_headings(content: Content) -> list[Block]:
    """Acts print "Article 19" and its title on two lines, which are one heading."""
    blocks: list[Block] = []
    for block in content.blocks:
        last = blocks[-1] if blocks else None
        both_headings = last and last.kind is block.kind is BlockKind.HEADING and last.depth == block.depth
        if last and both_headings and _DIVISION.fullmatch(content.text, last.start, last.end):
            blocks[-1] = last.model_copy(update={"end": block.end})
        else:
            blocks.append(block)
    return blocks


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
    caption: _Clause | None = None
    for clause in clauses:
        block = clause.block
        if caption and block.kind is BlockKind.PARAGRAPH:
            caption.children.append(clause)
        else:
            caption = None
            grouped.append(clause)
        is_line = block.kind is BlockKind.PARAGRAPH and block.end - block.start <= LONGEST_CAPTION
        unfinished = not block.slice(text).rstrip("\"'”’)] ").endswith((".", ";", "!", "?"))
        caption = (caption or clause) if is_line and unfinished and not clause.children else None
    return grouped


_Piece = tuple[Range, tuple[Range, ...]]


class _Cutter:
    def __init__(self, text: str, aside: Sequence[Block]) -> None:
        self._text = text
        self._aside = [block.start for block in aside]

    def pieces(self, clause: _Clause, lead_ins: tuple[Range, ...]) -> list[_Piece]:
        """The whole clause if it fits; else runs of its sentences and points, each with what it continues."""
        block = clause.block
        if self._fits(block.start, clause.end):
            whole = Range(start=block.start, end=clause.end)
            return [(whole, lead_ins)] if whole.slice(self._text).strip(" |\n") else []
        parts = [(place, lead_ins) for place in self._sentences(block)]
        for child in clause.children:
            parts += self.pieces(child, (*lead_ins, _range(block)))
        joined: list[_Piece] = []
        for place, context in parts:
            last = joined[-1][0] if joined else None
            # A few opening words say nothing alone, so they may make the next piece a little too long.
            slack = LONGEST_CONTEXT if last and last.end - last.start < LONGEST_CONTEXT else 0
            if last and self._fits(last.start, place.end, slack):
                joined[-1] = Range(start=last.start, end=place.end), joined[-1][1]
            else:
                joined.append((place, context))
        return joined

    def _fits(self, start: int, end: int, slack: int = 0) -> bool:
        interrupted = bisect_right(self._aside, start) < bisect_left(self._aside, end)
        return end - start <= LONGEST_PASSAGE + slack and not interrupted

    def _sentences(self, block: Block) -> Iterator[Range]:
        for sentence in sentences(self._text, block.start, block.end):
            start = sentence.start
            while sentence.end - start > LONGEST_PASSAGE:
                space = self._text.rfind(" ", start + 1, start + LONGEST_PASSAGE)
                end = space if space > 0 else start + LONGEST_PASSAGE
                yield Range(start=start, end=end)
                start = end + (space > 0)
            yield Range(start=start, end=sentence.end)


def _range(block: Block) -> Range:
    return Range(start=block.start, end=block.end)


def _tail(context: str) -> str:
    """The end of a long context, since that is what leads into the passage."""
    return context if len(context) <= LONGEST_CONTEXT else context[-LONGEST_CONTEXT:].partition(" ")[2]
