"""Which printed lines belong to one paragraph, down a column, into the next one and over a page break."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from itertools import pairwise

from workbench.reading.gaps import Gap
from workbench.reading.labels import BULLETS, counts, split_label
from workbench.reading.pdf.headings import division_level
from workbench.reading.pdf.lines import Line
from workbench.reading.pdf.order import stretches
from workbench.reading.symbols import BOXES

# In ems, from baseline to baseline: what is assumed where a document has no wrapped line to learn from, and the most
# that double spacing takes.
USUAL_PITCH = 1.35
WIDEST_PITCH = 2.6
# A step this much larger than the usual one is the space between paragraphs.
PARAGRAPH_STEP = 1.17
# Lines whose type differs by a larger share are not of one paragraph. OCR can only estimate a size.
SIZE_TOLERANCE = 0.06
OCR_SIZE_TOLERANCE = 0.35
# In mid-sentence, a line may be this much smaller because most of it is in small capitals.
SMALL_CAPITALS = 0.17
# A column's right edge is taken from this many lines above and below.
NEIGHBOURS = 8
# In ems. Nothing narrower is wrapped text; it is an address or a list of entries.
NARROWEST_COLUMN = 12

ENDS_SENTENCE = re.compile(r"""[.:;!?]["'”’)\]]*$""")
ENDS_POINT = re.compile(r"""(?:[.:;!?—]["'”’)\]]*|[;,] (?:and|or|und|oder|et|ou|and/or))$""")
_PICTURE = Gap.PICTURE.mark


class Flow:
    """What a document's lines say of its columns and line spacing."""

    def __init__(self, lines: Sequence[Line], ocr_pages: frozenset[int]) -> None:
        self._ocr_pages = ocr_pages
        self._edges: dict[Line, float] = {}
        steps: dict[int, Counter[float]] = defaultdict(Counter)
        for stretch in stretches(lines):
            # A picture may be wider than the column above it.
            rights = [line.left if line.text == _PICTURE else line.right for line in stretch]
            for index, line in enumerate(stretch):
                self._edges[line] = max(rights[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1])
            for above, line in pairwise(stretch):
                step = (line.baseline - above.baseline) / line.size
                if line.text[:2].isalpha() and line.text[0].islower() and step < WIDEST_PITCH:
                    steps[self._type_of(line)][round(step, 1)] += 1
        self._pitches = {size: seen.most_common(1)[0][0] for size, seen in steps.items()}

    def paragraphs(self, lines: Sequence[Line], closing: Container[Line]) -> list[list[Line]]:
        """The live lines of each paragraph. The `closing` lines are known to end theirs."""
        found: list[list[Line]] = []
        broken = True
        for above, line in zip([None, *lines], lines, strict=False):
            if not line.text:
                broken = broken or (above is not None and _is_below(line, above) and self._is_spaced(above, line))
                continue
            if above and found and above not in closing and self._goes_on(found[-1], above, line, broken=broken):
                found[-1].append(line)
            else:
                found.append([line])
            broken = False
        return found

    def _goes_on(self, paragraph: list[Line], above: Line, line: Line, *, broken: bool) -> bool:
        """`above` is the printed line before `line`: the paragraph's last, or a struck-out one after that."""
        last = paragraph[-1]
        if line.sideways != last.sideways or division_level(paragraph[0].text) or line.text.startswith(BOXES):
            return False
        if len(paragraph) == 1 and len(last.text) < 9 and split_label(last.text) == (last.text, ""):
            return not split_label(line.text)[0]
        tail = last.text[: last.raised[-1][0]] if last.raised and last.raised[-1][1] == len(last.text) else last.text
        ended = ENDS_SENTENCE.search(tail[-6:]) is not None
        full = self._is_full(above, line)
        below = _is_below(line, above)
        tolerance = OCR_SIZE_TOLERANCE if line.page_no in self._ocr_pages else SIZE_TOLERANCE
        if full and not last.bold and not ended:
            tolerance = max(tolerance, SMALL_CAPITALS)
        alike = abs(line.size - last.size) <= tolerance * line.size
        spaced = broken or (below and self._is_spaced(above, line))

        if self._opens_point(paragraph, line, mid_sentence=full and not spaced and not ENDS_POINT.search(tail[-12:])):
            return False
        if line.text[0].islower() and not ended and not (line.gaps and last.gaps and not full):
            near = line.baseline - above.baseline < WIDEST_PITCH * line.size
            return (near and (alike or full)) if below else (full and alike)
        if spaced or not alike or division_level(line.text) or (line.gaps and last.gaps and _is_row(line)):
            return False
        if line.bold != last.bold and (ended or not full or (last.bold and len(paragraph) == 1 and not below)):
            return False
        if not below:
            return full and (not ended or line.text[0].islower()) and not _is_row(last)
        indented = line.left > last.left + line.size / 2 and not (len(paragraph) == 1 and split_label(last.text)[0])
        if ended and indented:
            return False
        wraps_cell = bool(last.gaps) and abs(last.cells()[-1].left - line.left) < line.size
        return (full and (wraps_cell or not _is_row(last))) or (line.bold and last.bold and not ended and not last.gaps)

    def _opens_point(self, paragraph: list[Line], line: Line, *, mid_sentence: bool) -> bool:
        """A reference such as "(2) of Article 5" opens a line as often as a point does."""
        label = split_label(line.text)[0]
        if not label:
            return False
        if not mid_sentence or label in BULLETS.strip("-–—"):
            return True
        own = split_label(paragraph[0].text)[0]
        if own and abs(line.left - paragraph[0].left) < line.size:
            return any(count.follows(earlier) for count in counts(label) for earlier in counts(own)) or label == own
        return line.gaps == (len(label),) or line.left < paragraph[-1].left - line.size * 2

    def _is_full(self, line: Line, following: Line) -> bool:
        """Whether the next line's first word would not have fitted."""
        edge = self._edges[line]
        if edge - line.left < NARROWEST_COLUMN * line.size:
            return False
        word = following.places[len(following.text.partition(" ")[0]) - 1, 1] - following.places[0, 0]
        return bool(line.right + word + line.size > edge)

    def _is_spaced(self, above: Line, line: Line) -> bool:
        pitch = self._pitches.get(self._type_of(line), USUAL_PITCH)
        return line.baseline - above.baseline > PARAGRAPH_STEP * pitch * line.size

    def _type_of(self, line: Line) -> int:
        return 0 if line.page_no in self._ocr_pages else round(line.size)


def _is_below(line: Line, above: Line) -> bool:
    return line.page_no == above.page_no and line.baseline > above.baseline


def _is_row(line: Line) -> bool:
    """Justified text is never stretched this far, and the gap after a label does not count."""
    return any(gap > 8 and line.places[gap + 1, 0] - line.places[gap - 1, 1] > 3 * line.size for gap in line.gaps)
