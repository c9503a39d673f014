"""How labelled blocks nest: "(i)" within "(b)" within "1.". It is told from the labels' sequence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.documents import Block, BlockKind
from workbench.reading.labels import Count, System, counts

LEAD_IN_ENDINGS = (":", "—", "–", "-")
# Deeper than any real outline. It keeps the cost of a block constant in a file of stray labels.
DEEPEST = 12
_PROSE = (BlockKind.PARAGRAPH, BlockKind.ITEM)


@dataclass(frozen=True, slots=True)
class Point:
    """A labelled block's place in the outline."""

    index: int
    count: Count
    indent: int
    lower_case: bool
    depth: int
    """0 for a numbered paragraph, which stands on its own; from 1 for a point, which continues a lead-in."""


Trail = tuple[Point, ...]
Place = tuple[Trail, Count, Point | None]
"""The points that stay open, how the label is read, and the point before it in its list."""


def with_depths(blocks: Sequence[Block], text: str) -> list[Block]:
    """The blocks, with each labelled one made a numbered paragraph or an item of some depth.

    On the way in, a labelled block's `depth` is its indent, in any unit; it settles what the labels leave open.
    """
    nested = list(blocks)
    for point in _points(blocks, text):
        kind = BlockKind.ITEM if point.depth else BlockKind.PARAGRAPH
        nested[point.index] = blocks[point.index].model_copy(update={"kind": kind, "depth": point.depth})
    return nested


def _points(blocks: Sequence[Block], text: str) -> Iterator[Point]:
    labelled = [block.label for block in blocks if block.label and block.kind in _PROSE]
    upcoming = iter([*labelled[1:], ""])
    trail: Trail = ()
    led_in = interrupted = False
    for index, block in enumerate(blocks):
        if block.kind is BlockKind.HEADING:
            trail, led_in = (), False
        if block.kind not in _PROSE:
            continue
        if block.label:
            readings = _readings(block.label, next(upcoming))
            lower_case = text[block.words_start : block.words_start + 1].islower()
            kept, count, sibling = _followed(trail, readings, block.depth, lower_case) or _opened(
                trail, readings, block.depth, led_in, interrupted
            )
            kept = kept[: DEEPEST - 1]
            depth = sibling.depth if sibling else _depth(kept, count, led_in or lower_case)
            trail = (*kept, Point(index, count, block.depth, lower_case, depth))
            yield trail[-1]
        interrupted = not block.label and block.kind is BlockKind.PARAGRAPH
        led_in = text.endswith(LEAD_IN_ENDINGS, block.start, block.end)


def _readings(label: str, next_label: str) -> tuple[Count, ...]:
    """An "(i)" that "(ii)" follows is a numeral, even after "(h)"."""
    readings = counts(label)
    if next_label and readings[0].is_first and counts(next_label)[0].follows(readings[0]):
        return readings[:1]
    return readings


def _followed(trail: Trail, readings: tuple[Count, ...], indent: int, lower_case: bool) -> Place | None:
    """The place of a label that is next in an open list. Of two such lists, it joins the one that it looks like."""
    if readings[0].system is System.DOTTED:
        return _above_clause(trail, readings[0]), readings[0], None
    fits = [
        (point.indent == indent, point.lower_case == lower_case, level, reading)
        for level, point in enumerate(trail)
        for reading in readings
        if reading.follows(point.count)
    ]
    if not fits:
        return None
    *_, level, count = max(fits)
    return trail[:level], count, trail[level]


def _opened(trail: Trail, readings: tuple[Count, ...], indent: int, led_in: bool, interrupted: bool) -> Place:
    """The place of a label that starts a list, or comes after a gap in one."""
    count = readings[0]
    paragraphs = tuple(point for point in trail if not point.depth)
    if count.is_first and interrupted:
        return tuple(point for point in paragraphs if led_in or not point.count.is_like(count)), count, None
    if count.is_first and led_in and count.system is not System.BULLET:
        return trail, count, None
    for level, point in reversed(list(enumerate(trail))):
        like = next((reading for reading in readings if reading.is_like(point.count)), None)
        if like and not (like.is_first and indent != point.indent):
            return trail[:level], like, point
    if count.is_first:
        return tuple(point for point in trail if point.indent <= indent or not point.depth), count, None
    return (() if count.system is System.NUMBER and count.shape == "." else paragraphs), count, None


def _above_clause(trail: Trail, count: Count) -> Trail:
    """What may hold "5.1.2": "5." and "5.1", and no lettered point."""
    kept: list[Point] = []
    for point in trail:
        outer = point.count.system is System.DOTTED and len(point.count.shape) < len(count.shape)
        if not outer and (kept or point.count.system is not System.NUMBER):
            break
        kept.append(point)
    return tuple(kept)


def _depth(kept: Trail, count: Count, continues: bool) -> int:
    above = kept[-1].depth if kept else 0
    stands_alone = count.system in (System.NUMBER, System.DOTTED) and not continues and not above
    return 0 if stands_alone else above + 1
