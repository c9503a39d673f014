"""Words that the text layer lacks, such as a form's answer or a gap's mark, set into the lines where they stand."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.reading.gaps import Gap
from workbench.reading.pdf.lines import Line, Page, joined
from workbench.reading.pdf.pdfium import Floats
from workbench.reading.symbols import BOXES

# In points, for an inset with no line beside it.
USUAL_SIZE = 10.0
# In ems. An inset that stands further from the words is in another cell.
WIDEST_SPACE = 2.5
# In ems: how far a field stands under its label.
LABEL_REACH = 1.5
# In ems: how much sooner than the first of balanced columns the last may end.
COLUMN_SHORTFALL = 3


class Inset(NamedTuple):
    text: str
    box: Floats
    """Left, top, right and bottom, as shares of the page as it is shown."""

    def as_line(self, page: Page, size: float = USUAL_SIZE) -> Line:
        left, top, right, bottom = (self.box * page.height * (page.aspect, 1, page.aspect, 1)).tolist()
        edges = np.linspace(left, right, len(self.text) + 1)
        places = np.column_stack((edges[:-1], edges[1:], np.tile(self.box, (len(self.text), 1)))).astype(np.float32)
        return Line(page.number, self.text, places, left, right, min(top + size, bottom), size)


def set_insets(page: Page, insets: Iterable[Inset]) -> None:
    for inset in sorted(insets, key=lambda inset: float(inset.box[0])):
        piece = inset.as_line(page)
        top, bottom = (inset.box[1::2] * page.height).tolist()
        upright = [line for line in page.lines if line.text and not line.sideways]
        # A tall field begins beside its label.
        level = [line for line in upright if top < line.baseline - line.size / 3 < min(bottom, top + 3 * line.size)]
        if level:
            line = min(
                level, key=lambda line: (max(0, line.left - piece.right, piece.left - line.right), line.baseline)
            )
            page.lines[page.lines.index(line)] = _within(line, replace(piece, baseline=line.baseline, size=line.size))
            continue
        above = [line for line in upright if line.baseline < piece.baseline]
        nearest = max(above, key=lambda line: (line.shares_width(piece), line.baseline), default=None)
        is_close = nearest and top - nearest.baseline < LABEL_REACH * nearest.size and len(nearest.cells()) > 1
        if nearest and is_close and (labels := [cell for cell in nearest.cells() if cell.shares_width(piece)]):
            page.lines[page.lines.index(nearest)] = _within(nearest, _after(labels[0], piece))
            continue
        if nearest and inset.text == Gap.PICTURE.mark:  # Under several columns it follows the last of them.
            ends = [line for line in above if nearest.baseline - line.baseline <= COLUMN_SHORTFALL * nearest.size]
            nearest = ends[-1]
        position = page.lines.index(nearest) + 1 if nearest else 0
        page.lines.insert(position, inset.as_line(page, nearest.size) if nearest else piece)


def _after(label: Line, answer: Line) -> Line:
    """Fields that stand side by side, each under its label, would read as all the labels and then all the answers."""
    places = answer.places.copy()
    places[:, :2] = label.right + 1
    return replace(answer, places=places, left=label.right + 1, right=label.right + 1, baseline=label.baseline)


def _within(line: Line, piece: Line) -> Line:
    """The line with the piece between two of its words. The rule of a blank, "____", gives way to its answer."""
    words = line.words()
    starts = np.cumsum([0, *(len(word.text) + 1 for word in words)]).tolist()
    count = sum(word.left + word.right < piece.left + piece.right for word in words)
    before, after = line.text[: starts[count]].rstrip(" _"), line.text[starts[count] :].lstrip(" _")
    head = [line.cut(0, len(before))] if before else []
    tail = [line.cut(len(line.text) - len(after), len(line.text))] if after else []
    whole = joined([*head, piece, *tail])
    closed = []
    if head and (before.endswith(":") or piece.left - head[0].right < WIDEST_SPACE * line.size):
        closed.append(len(before))
    if tail and (piece.text in BOXES or tail[0].left - piece.right < WIDEST_SPACE * line.size):
        closed.append(len(whole.text) - len(after) - 1)
    return replace(whole, gaps=tuple(gap for gap in whole.gaps if gap not in closed))
