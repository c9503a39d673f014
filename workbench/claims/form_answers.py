"""Whether a form or a questionnaire leaves a statement unticked, or answers it with less than yes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from workbench.claims.assertion import Statement
from workbench.claims.reading_cache import cached_by_reading
from workbench.documents import Block, Cell, Range, Reading, Table
from workbench.text import legal_cues

_BOX = re.compile(r"(?P<empty>[☐□❏❑◻⬜▢○◯❌✗✘]|\[[\s_]{0,3}\]|\( \))|[☒☑◉✓✔✅]|\[[xX]\]|\([xX]\)(?=\s(?:Yes|No)\b)")
_ANSWER_OPENS = re.compile(
    r"[\s.:?|–—-]*(?:(?:answer|response|status|a)\s?(?:[\d.]*\d[.:]|:)\s?|\((?! \)))?", re.IGNORECASE
)
# In an earlier sentence's "within [ ] days.", the brackets are to be filled in, and are no box.
_BLANK = re.compile(r"\[[\s_]*\]\s?[^A-Z\s].{0,2000}\.\s")
_MARKED = re.compile(r"[xX☒☑◉✓✔]|\[[xX]\]")
# Enough to show what kind of answer a column takes.
ROWS_SAMPLED = 50


class Answer(Range):
    is_box: bool = False


def is_unticked(reading: Reading, statement: Statement) -> bool:
    """Whether it is an option that was not chosen, or a point under one."""
    for place in (statement.span, *(() if statement.values else statement.context)):
        block = reading.block_at(place.start)
        if block and (box := _box_for(reading, block, place)) and box["empty"]:
            return True
    return False


def line_answer(reading: Reading, block: Block, place: Range) -> Answer | None:
    """The empty box or the "☐ Yes ☒ No" before the place, or the answer after it on its line or the next."""
    text, boxes = reading.without_note_calls, _boxes_in(reading, block)
    if boxes and boxes[0].start() == block.words_start < place.start and _is_choice(text, boxes[0]):
        return _answer_in(text, block.words_start, place.start)
    if box := _box_for(reading, block, place):
        return Answer(start=box.start(), end=place.end, is_box=True) if box["empty"] else None
    if answer := _answer_in(text, place.end, block.end):
        return answer
    at = bisect_right(reading.blocks, block.start, key=lambda each: each.start)
    below = reading.blocks[at] if at < len(reading.blocks) else None
    # The next line of a list of boxes is a statement of its own.
    if below and not boxes and _is_answer_line(text, below):
        return _answer_in(text, below.words_start, below.end)
    return None


def _box_for(reading: Reading, block: Block, place: Range) -> re.Match[str] | None:
    """The last box before the place, or the "Yes" that opens its line. None where boxes stand after their labels."""
    text, boxes = reading.without_note_calls, _boxes_in(reading, block)
    count = bisect_right(boxes, place.start, key=re.Match.start)
    if not count:
        return None
    if boxes[0].start() == block.words_start:
        yes = (box for box in boxes if legal_cues.YES.match(_label(text, box)))
        return next(yes, boxes[0]) if _is_choice(text, boxes[0]) else boxes[count - 1]
    follows = count < len(boxes) and not text[place.end : boxes[count].start()].strip(".:? ")
    is_blank = _BLANK.match(text, boxes[count - 1].start(), place.start)
    return None if is_blank or (follows and boxes[-1].end() == block.end) else boxes[count - 1]


def _boxes_in(reading: Reading, block: Block) -> list[re.Match[str]]:
    boxes = _boxes(reading)
    first, end = (bisect_left(boxes, edge, key=re.Match.start) for edge in (block.start, block.end))
    return boxes[first:end]


@cached_by_reading
def _boxes(reading: Reading) -> list[re.Match[str]]:
    return list(_BOX.finditer(reading.without_note_calls))


def row_answer(reading: Reading, cells: Sequence[tuple[Cell, str]]) -> tuple[Answer, str] | None:
    """The first cell that is less than yes, with its column's name."""
    text = reading.without_note_calls
    ticked = any(_MARKED.fullmatch(cell.slice(text)) for cell, _ in cells)
    for cell, column in cells:
        words = cell.slice(text)
        if _MARKED.fullmatch(words):
            if legal_cues.NO.match(column):
                return Answer(start=cell.start, end=cell.end), column
        elif not (ticked and _BOX.fullmatch(words)) and (answer := _answer_in(text, cell.start, cell.end)):
            return answer, column
    return None


def other_than_yes(reading: Reading, table: Table, cells: Sequence[Cell]) -> tuple[Answer, str] | None:
    """In a column where other rows say yes, whatever this one says instead, be it nothing."""
    text = reading.without_note_calls
    for at, (cell, column) in enumerate(zip(cells, table.columns, strict=False)):
        asks = any(legal_cues.YES.fullmatch(text, row[at].start, row[at].end) for row in table.rows[:ROWS_SAMPLED])
        if asks and not legal_cues.YES.match(text, cell.start, cell.end) and not _MARKED.match(cell.slice(text)):
            start = cell.start if cell.end > cell.start else cells[0].start
            return Answer(start=start, end=cell.end), column
    return None


def _is_choice(text: str, box: re.Match[str]) -> bool:
    label = _label(text, box)
    return bool(legal_cues.YES.match(label) or re.match(r"(?i)(?:no|nein|non|n/a)\s*(?:$|\n|[☐☒☑\[(])", label))


def _label(text: str, box: re.Match[str]) -> str:
    return text[box.end() : box.end() + 20].lstrip()


def _is_answer_line(text: str, block: Block) -> bool:
    box = _BOX.match(text, block.words_start)
    return _is_choice(text, box) if box else block.end - block.words_start < 200 and not block.label[:1].isalnum()


def _answer_in(text: str, start: int, end: int) -> Answer | None:
    """One that opens the range: "No", "☐", "☐ Yes ☒ No" or "Yes ☐ No ☒"."""
    opening = _ANSWER_OPENS.match(text, start, end)
    start = opening.end() if opening else start
    boxes = list(_BOX.finditer(text, start, end))
    if not boxes:
        return Answer(start=start, end=end) if legal_cues.NO.match(text, start, end) else None
    labels = [label.strip(" /,") for label in _BOX.sub("\0", text[start:end]).split("\0")]
    if labels[0] and not (legal_cues.YES.match(labels[0]) or legal_cues.NO.match(labels[0])):
        return None
    chosen = [label for box, label in zip(boxes, labels if labels[0] else labels[1:], strict=False) if not box["empty"]]
    if chosen and not any(map(legal_cues.NO.match, chosen)):
        return None
    return Answer(start=start, end=end, is_box=not chosen)
