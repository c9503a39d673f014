"""Reading order. A page's content is trusted, except where it plainly runs up the page or across its columns."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from workbench.reading.pdf.lines import Line

# Column text has at least this many words a line, in most lines. The cells of a table have fewer.
PROSE_WORDS = 4
# Fewer lines side by side are as likely a table row as two columns.
FEWEST_COLUMN_LINES = 4
# A page in more pieces is a chart or a form, whose order nobody could tell.
MOST_STRETCHES = 60


def in_reading_order(lines: list[Line]) -> list[Line]:
    return _top_down(list(_unwoven(lines)))


def stretches(lines: Sequence[Line]) -> list[list[Line]]:
    """The lines, parted wherever the next one does not stand lower on the same page, as at the end of a column."""
    parts = [[line] for line in lines[:1]]
    for before, line in pairwise(lines):
        if line.page_no == before.page_no and line.baseline > before.baseline and line.sideways == before.sideways:
            parts[-1].append(line)
        else:
            parts.append([line])
    return parts


def _top_down(lines: list[Line]) -> list[Line]:
    """A stretch that was drawn late, but stands wholly above an earlier one, goes before it."""
    parts = stretches(lines)
    if len(parts) > MOST_STRETCHES:
        return lines
    placed: list[tuple[float, float, list[Line]]] = []
    for part in parts:
        left, right = min(line.left for line in part), max(line.right for line in part)
        position = len(placed)
        for index in reversed(range(len(placed))):
            other_left, other_right, other = placed[index]
            if other_left < right and left < other_right and not part[0].sideways:
                if other[0].baseline <= part[-1].baseline:
                    break
                position = index
        placed.insert(position, (left, right, part))
    return [line for _, _, part in placed for line in part]


def _unwoven(lines: list[Line]) -> Iterator[Line]:
    """OCR, and a few programs, give the first line of every column, then the second of each, and so on."""
    start = 0
    while start < len(lines):
        end, gutter = _woven_run(lines, start)
        if gutter is None:
            yield from lines[start:end]
        else:
            halves = [_parted(line, gutter) for line in lines[start:end]]
            yield from (left for left, _ in halves if left)
            yield from _unwoven([right for _, right in halves if right])
        start = end


def _woven_run(lines: list[Line], start: int) -> tuple[int, float | None]:
    """Where the run of lines ends that leave the first one's gap open, and that gap if prose stands on both sides."""
    if not lines[start].gaps:
        return start + 1, None
    openings = [(a.right, b.left) for a, b in pairwise(lines[start].cells()) if len(a.text.split()) > 1]
    if not openings:
        return start + 1, None
    low, high = openings[0]
    end = start + 1
    for line in lines[start + 1 :]:
        cells = line.cells()
        narrow_low = max([low, *(cell.right for cell in cells if cell.left < low)])
        narrow_high = min([high, *(cell.left for cell in cells if cell.left >= low)])
        if narrow_high - narrow_low < line.size / 2 or line.baseline < lines[end - 1].baseline - line.size:
            break
        low, high, end = narrow_low, narrow_high, end + 1
    gutter = (low + high) / 2
    sides = zip(*(_parted(line, gutter) for line in lines[start:end]), strict=True)
    if all(is_prose([line for line in side if line]) for side in sides):
        return end, gutter
    return end, None


def is_prose(lines: Sequence[Line]) -> bool:
    wordy = sum(line.text.count(" ") + 1 - len(line.gaps) >= PROSE_WORDS for line in lines)
    running_on = sum(line.text[:1].islower() for line in lines)
    return len(lines) >= FEWEST_COLUMN_LINES and wordy > 0.7 * len(lines) and running_on > 0.3 * len(lines)


def _parted(line: Line, gutter: float) -> tuple[Line | None, Line | None]:
    gap = next((gap for gap in line.gaps if line.places[gap - 1, 1] <= gutter <= line.places[gap + 1, 0]), None)
    if gap is None:
        return (line, None) if line.left < gutter else (None, line)
    return line.cut(0, gap), line.cut(gap + 1, len(line.text))
