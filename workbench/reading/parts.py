"""The numbered paragraphs and points of one provision, from its blocks' labels and depths."""

from collections.abc import Iterator, Sequence

from workbench.documents import Block, BlockKind, Part
from workbench.reading.labels import System, bare, counts
from workbench.reading.openers import OUT_OF_FLOW, RUN_IN_PARAGRAPH, quoted_blocks
from workbench.reading.outline import DEEPEST, with_depths


def parts_of(blocks: Sequence[Block], text: str, *, depths_known: bool = False) -> tuple[Part, ...]:
    """The parts among `blocks`, whose first is the provision's own heading or opening, in order of their start.

    Quoted labels, and bullets, make no part. Two lists in one paragraph give the same paths twice.
    """
    flow = [block for block in blocks if block.kind not in OUT_OF_FLOW]
    if not depths_known:
        flow = [piece for block in flow for piece in _unjoined(block, text)]
    if not any(block.label for block in flow[1:]):
        return ()
    quoted_starts = {blocks[index].start for index in quoted_blocks(blocks, text)}
    quoted = {index for index, block in enumerate(flow) if block.start in quoted_starts}
    if not depths_known:
        plain = {"label": "", "kind": BlockKind.TABLE_ROW}  # Like a table, a quotation does not interrupt a list.
        flow = with_depths([b.model_copy(update=plain) if n in quoted else b for n, b in enumerate(flow)], text)
    levels = _levels(flow, quoted)
    paths: list[tuple[str, ...]] = []
    starts: list[int] = []
    ends: list[int] = []
    open_parts: list[tuple[int, int]] = []
    for index in range(1, len(flow)):
        block, level = flow[index], levels[index]
        while open_parts and open_parts[-1][0] >= level:
            open_parts.pop()
        system = counts(block.label)[0].system
        if system is not System.BULLET and index not in quoted:
            outer = paths[open_parts[-1][1]] if open_parts and system is not System.DOTTED else ()
            open_parts.append((level, len(paths)))
            paths.append((*outer, *bare(block.label).split(")(")))
            starts.append(block.start)
            ends.append(block.end)
        for _, part in open_parts:
            ends[part] = block.end
    return tuple(Part(start=start, end=end, path=path) for start, end, path in zip(starts, ends, paths, strict=True))


def _unjoined(block: Block, text: str) -> Iterator[Block]:
    """A block for each step of a label such as "(1)(i)" or "3.—(1)", since a later label may go on from either."""
    if not block.label and (opening := RUN_IN_PARAGRAPH.match(text, block.start, block.end)):
        yield block.model_copy(update={"end": opening.end("number")})
        block = block.model_copy(update={"start": opening.end(), "label": "(1)", "kind": BlockKind.PARAGRAPH})
    while cut := block.label.find(")(") + 1:
        yield block.model_copy(update={"end": block.start + cut, "label": block.label[:cut]})
        block = block.model_copy(update={"start": block.start + cut, "label": block.label[cut:]})
    yield block


def _levels(flow: Sequence[Block], quoted: set[int]) -> list[int]:
    """For each block, the level from which it closes open parts: below 0 down to paragraphs, from 1 for points."""
    levels = []
    resumed_depth = 0
    for index, block in reversed(list(enumerate(flow))):
        if index in quoted or block.kind in (BlockKind.TABLE_HEADER, BlockKind.TABLE_ROW):
            level = DEEPEST + 1
        elif block.kind is BlockKind.ITEM:
            level = block.depth
            if block.label:
                resumed_depth = block.depth - 1 if counts(block.label)[0].is_first else block.depth
        elif block.kind is BlockKind.HEADING:
            level, resumed_depth = block.depth - 2 * DEEPEST, 0
        elif block.label:
            level, resumed_depth = bare(block.label).count(".") - DEEPEST, 0
        else:  # A plain paragraph ends the points before it, unless their list goes on after it.
            level = resumed_depth + 1
        levels.append(level)
    return levels[::-1]
