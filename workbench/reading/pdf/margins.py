"""Takes running headers, footers and footnotes out of a page's lines, so that its body can join the next page's."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from workbench.reading.pdf.headings import division_level
from workbench.reading.pdf.lines import Line, Page, level_rows
from workbench.reading.pdf.order import stretches

# The share of a page's height, at its top and at its foot, in which running lines are looked for.
MARGIN = 0.16
# A running line comes back within this many pages, which allows for left and right pages and a title page.
NEARBY_PAGES = 4
# A line whose number counts the pages need come back only once.
COUNTING_WEIGHT = 2
# A page with more lines shows how widely its body is spaced.
FULL_PAGE_LINES = 15
# Type of at most this share of the body's size is small print.
SMALL_PRINT = 0.95
# On a scan, a running line is known by its height and this many of its first letters.
OCR_LETTERS = 7

NUMBER = re.compile(r"\d{1,9}")
PAGE_NUMBER = re.compile(
    r"""
    [-–—\s]* (?: (?: page | seite | pagina | página | p\. | s\. ) \s* )?
    (?P<number> \d{1,4} | (?-i: [ivx]{1,5} ) ) (?: \s* (?: / | of | von | sur | de | di | van ) \s* \d{1,4} )? [-–—\s]*
    """,  # "- 3 -", "iv", "Page 3 of 12", "3/12"
    re.VERBOSE | re.IGNORECASE,
)
NOTE_LABEL = re.compile(r"(?:\(\s?(\d{1,3}|[*†‡]{1,3})\s?\)|(\d{1,3}(?!\d)|[*†‡]{1,3}))\s*")


def body_size(pages: Sequence[Page]) -> float:
    """The size of the type in which most of the text is set."""
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
    return sizes.most_common(1)[0][0] if sizes else 0.0


def take_furniture(pages: Sequence[Page]) -> list[Line]:
    """Remove and return page numbers, and the lines that come back in the same place on nearby pages."""
    margins = {page.number: _margin_rows(page) for page in pages}
    seen: dict[tuple[int, str], list[Line]] = defaultdict(list)
    for page in pages:
        for line in (line for rows in margins[page.number] for row in rows for line in row):
            seen[page.number, _wording(line, page)].append(line)
    needed = 1 if len(pages) <= 3 else 2
    taken: list[Line] = []
    for page in pages:
        running = {line for line in page.lines if line.sideways and _is_in_side_margin(line)}
        for rows in margins[page.number]:
            found = []
            for row in rows:
                if not all(_is_page_number(line, page) or _returns(line, page, seen) >= needed for line in row):
                    break
                found.append(row)
            while found and not _stands_apart(found, page):
                found.pop()
            running.update(line for row in found for line in row)
        if len(running) < len(page.lines) or all(_is_page_number(line, page) for line in running):
            taken += [line for line in page.lines if line in running and line.text]
            page.lines = [line for line in page.lines if line not in running]
    return taken


def _margin_rows(page: Page) -> tuple[list[list[Line]], list[list[Line]]]:
    """The rows at the top and those at the foot, each from the edge inwards."""
    level = [line for line in page.lines if line.text and not line.sideways]
    head = level_rows(line for line in level if line.baseline < MARGIN * page.height)
    foot = level_rows(line for line in level if line.baseline > (1 - MARGIN) * page.height)
    return head, foot[::-1]


def _is_in_side_margin(line: Line) -> bool:
    return bool(line.text) and (line.places[:, 4].max() < MARGIN / 2 or line.places[:, 2].min() > 1 - MARGIN / 2)


def _wording(line: Line, page: Page) -> str:
    """What a running line has the same on every page. OCR never reads all of one the same way twice."""
    if page.by_ocr:
        return "".join(filter(str.isalpha, line.text))[:OCR_LETTERS].lower() or line.text
    return NUMBER.sub("#", line.text).replace(" ", "")


def _is_page_number(line: Line, page: Page) -> bool:
    match = PAGE_NUMBER.fullmatch(line.text)
    if match is None or not match["number"].isdecimal():
        return match is not None
    # Without the word "page" it may be an amount or an act's number, unless this could be its page.
    return line.text[0].isalpha() or int(match["number"]) <= page.number + 1


def _returns(line: Line, page: Page, seen: dict[tuple[int, str], list[Line]]) -> int:
    """On how many nearby pages the line stands at the same height, with each number the same or counting the pages."""
    if division_level(line.text) or line.opens_raised:
        return 0
    wording, pages = _wording(line, page), 0
    for step in range(-NEARBY_PAGES, NEARBY_PAGES + 1):
        for other in seen.get((line.page_no + step, wording), ()) if step else ():
            numbers = zip(NUMBER.findall(line.text), NUMBER.findall(other.text), strict=False)
            counts_pages = page.by_ocr or all(int(b) - int(a) in (0, step) for a, b in numbers)
            if counts_pages and abs(other.baseline - line.baseline) < line.size * (2 if page.by_ocr else 1):
                pages += 1 if other.text == line.text or page.by_ocr else COUNTING_WEIGHT
                break
    return pages


def _stands_apart(rows: list[list[Line]], page: Page) -> bool:
    """Body text that happens to repeat, like the header of a long table, has more lines close by."""
    inner, outer = rows[-1][0], {line for row in rows for line in row}
    room = 1.6 if len(rows[-1]) == 1 and _is_page_number(inner, page) else 2
    if len(rows) > 1 and sum(len(line.gaps) + 1 for line in rows[-1]) > 3:
        return False
    heights = sorted({round(line.baseline) for line in page.lines if line not in outer and not line.sideways})
    steps = [below - above for above, below in pairwise(heights)]
    pitch = median(steps) if len(steps) > FULL_PAGE_LINES else 0
    return all(abs(height - inner.baseline) > max(room * inner.size, 1.1 * pitch) for height in heights)


def take_footnotes(pages: Sequence[Page], size: float) -> list[list[Line]]:
    """Remove the footnotes, and return the lines of each. One that runs on to the next column or page stays one."""
    notes: list[list[Line]] = []
    for page in pages:
        calls = {line.text[start:end] for line in page.lines for start, end in line.raised if start > 1}
        openers = {line for line in page.lines if _opens_note(line, calls, size)}
        openers = {line for line in openers if line.opens_raised} or openers
        taken: set[Line] = set()
        for opener in sorted(openers, key=lambda line: line.baseline):
            if opener not in taken and opener.baseline > page.height / 4:
                below = [line for line in page.lines if _is_under(line, opener)]
                if all(line.size < opener.size * 1.05 or line in openers or not line.text for line in below):
                    taken.update([opener, *below])
        for column in stretches(page.lines):
            if notes:
                taken.update(_run_on([line for line in column if line not in taken], notes[-1][-1], page, size))
            for line in column:
                if line in taken and (line in openers or not notes):
                    notes.append([line])
                elif line in taken:
                    notes[-1].append(line)
        page.lines = [line for line in page.lines if line not in taken]
    return notes


def _opens_note(line: Line, calls: set[str], size: float) -> bool:
    if line.sideways:
        return False
    label = NOTE_LABEL.match(line.text)
    if line.opens_raised:
        return line.size <= size * 1.02 and (label is not None or not line.text or line.size < SMALL_PRINT * size)
    return label is not None and line.size < SMALL_PRINT * size and (label[1] or label[2]) in calls


def _is_under(line: Line, opener: Line) -> bool:
    return line.baseline > opener.baseline and line.shares_width(opener) and not line.sideways


def _run_on(column: list[Line], note_end: Line, page: Page, size: float) -> list[Line]:
    """The small print at the foot of a column, above its own notes, that finishes the last note."""
    unfinished = note_end.text and not note_end.text.endswith(".") and note_end.page_no >= page.number - 1
    if not unfinished or note_end.size >= SMALL_PRINT * size:
        return []
    small = next((n for n, line in enumerate(reversed(column)) if abs(line.size - note_end.size) > 0.1), 0)
    lines = column[-small:] if small else []
    return lines if lines and lines[0].baseline > page.height / 2 and not any(line.gaps for line in lines) else []
