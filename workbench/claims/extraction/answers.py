"""Whether a form or a questionnaire leaves a statement unticked, or answers it with less than yes."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from workbench.documents import Block, Cell, Range, Reading, Table
from workbench.text import legal_cues

_BOX = re.compile(r"(?P<empty>[☐□❏❑◻⬜▢○◯❌✗✘]|\[[ _]?\]|\( \))|[☒☑◉✓✔✅]|\[[xX]\]|\([xX]\)(?=\s(?:Yes|No)\b)")
_ANSWER_OPENS = re.compile(
    r"[\s.:?|–—-]*(?:(?:answer|response|status|a)\s?(?:[\d.]*\d[.:]|:)\s?|\((?! \)))?", re.IGNORECASE
)
_MARKED = re.compile(r"[xX☒☑◉✓✔]|\[[xX]\]")
# Enough to show what kind of answer a column takes.
ROWS_SAMPLED = 50
LONGEST_OPTION = 2000


class Answer(Range):
    is_box: bool = False


def line_answer(reading: Reading, block: Block, place: Range) -> Answer | None:
    """The empty box before the place, or the answer after it on its line or the next."""
    text = reading.without_note_calls
    boxes = list(_BOX.finditer(text, block.start, block.end))
    leading = [box for box in boxes if box.start() <= place.start]
    if leading and _is_choice(text, leading[0]) and leading[0].start() == block.words_start < place.start:
        return _answer_in(text, block.words_start, place.start)
    boxes_follow = boxes and boxes[0].start() > block.words_start and boxes[-1].end() == block.end
    if leading and not (boxes_follow and not text[place.end : boxes[len(leading) - len(boxes)].start()].strip(".:? ")):
        return Answer(start=leading[-1].start(), end=place.end, is_box=True) if leading[-1]["empty"] else None
    if answer := _answer_in(text, place.end, block.end):
        return answer
    at = bisect_right(reading.blocks, block.start, key=lambda each: each.start)
    below = reading.blocks[at] if at < len(reading.blocks) else None
    # The next line of a list of boxes is a statement of its own.
    if below and not boxes and _is_answer_line(text, below):
        return _answer_in(text, below.words_start, below.end)
    return None


def follows_an_empty_box(reading: Reading, block: Block, place: Range) -> bool:
    """In a line that opens with a box, whether the last box before the place's words is empty."""
    text = reading.without_note_calls
    first = _BOX.match(text, block.words_start)
    if first is None or _is_choice(text, first):
        return False
    boxes = list(_BOX.finditer(text, max(first.start(), place.start - LONGEST_OPTION), place.start + len("[ ]")))
    return bool((boxes or [first])[-1]["empty"])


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


def unlike_answer(reading: Reading, table: Table, cells: Sequence[Cell]) -> tuple[Answer, str] | None:
    """In a column where other rows say yes, whatever this one says instead, be it nothing."""
    text = reading.without_note_calls
    for at, (cell, column) in enumerate(zip(cells, table.columns, strict=False)):
        asks = any(legal_cues.YES.fullmatch(text, row[at].start, row[at].end) for row in table.rows[:ROWS_SAMPLED])
        if asks and not legal_cues.YES.match(text, cell.start, cell.end) and not _MARKED.match(cell.slice(text)):
            start = cell.start if cell.end > cell.start else cells[0].start
            return Answer(start=start, end=cell.end), column
    return None


def _is_choice(text: str, box: re.Match[str]) -> bool:
    label = text[box.end() : box.end() + 20].lstrip()
    return bool(legal_cues.YES.match(label) or re.match(r"(?i)(?:no|nein|non|n/a)\s*(?:$|\n|[☐☒☑\[(])", label))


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
