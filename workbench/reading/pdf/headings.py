"""Which paragraphs of a printed page are headings, and of what level."""

import re
from collections.abc import Sequence

from workbench.reading.pdf.lines import Line

# The divisions of an act or a contract, outermost first, in the languages that the provisions are found in.
DIVISIONS = (
    "annex|annexe|anhang|anlage|anexo|allegato|bijlage|schedule|appendix|exhibit|part|partie|teil|parte|deel",
    "title|titre|titel|título|titolo",
    "chapter|chapitre|kapitel|capítulo|capo|hoofdstuk",
    "section|abschnitt|sección|sezione|afdeling",
    "article|artikel|artículo|articolo|artigo|§",
)
DIVISION = re.compile(
    rf"""
    (?: {"|".join(f"({words})" for words in DIVISIONS)} )
    \s (?-i: \d{{1,4}} \s? [a-z]{{0,3}} | [IVXLC]{{1,7}} [a-z]? | [A-Z] | premier )   # Article 5a, CHAPTER IV, Annex B
    | annexe? | anhang
    """,
    re.VERBOSE | re.IGNORECASE,
)
CAPITALS = re.compile(r"(?:[\d.]{1,6} )?[A-ZÀ-Þ][A-ZÀ-Þ &,’'-]{3,50}[A-ZÀ-Þ]")
LONGEST_HEADING = 250
# A gap further along the line than "Sub-chapter 10.1" parts cells, not a label from its words.
LONGEST_LABEL = 16
# Type this much larger than the body's sets a heading off, even when it is not bold.
LARGER = 1.14
DEEPEST_LEVEL = 6


def division_level(text: str) -> int:
    """From 1 for a line such as "ANNEX I" to 5 for "Article 19"; 0 for any other line."""
    match = DIVISION.fullmatch(text) if len(text) < 25 and not text[:1].islower() else None
    return (match.lastindex or 1) if match else 0


def heading_levels(paragraphs: Sequence[Sequence[Line]], body_size: float) -> list[int]:
    """For each paragraph its level as a heading, or 0. A division's title has the level of the division."""
    sizes = sorted({round(lines[0].size) for lines in paragraphs if _is_set_off(lines, body_size)}, reverse=True)
    levels: list[int] = []
    division = 0
    for lines in paragraphs:
        own = division_level(lines[0].text) if len(lines) == 1 else 0
        if own or (division and _may_be_title(lines)):
            levels.append(own or division)
        elif _is_set_off(lines, body_size):
            levels.append(min(sizes.index(round(lines[0].size)) + 1, DEEPEST_LEVEL))
        else:
            levels.append(0)
        division = own
    return levels


def _may_be_title(lines: Sequence[Line]) -> bool:
    first, last = lines[0].text, lines[-1].text
    if sum(len(line.text) for line in lines) > LONGEST_HEADING * (2 if lines[0].bold else 1):
        return False
    return first[0].isalpha() and not first[0].islower() and not last.endswith((".", ":", ";", ","))


def _is_set_off(lines: Sequence[Line], body_size: float) -> bool:
    in_capitals = len(lines) == 1 and CAPITALS.fullmatch(lines[0].text) and not lines[0].gaps[1:]
    if len(lines) > 4 or not (in_capitals or all(line.bold or line.size > LARGER * body_size for line in lines)):
        return False
    text = " ".join(line.text for line in lines)
    if len(text) > LONGEST_HEADING or text[0].islower() or sum(map(str.isalpha, text)) < max(3, len(text) / 2):
        return False
    # A bold sentence is still a statement, and a bold "Total" with its amount is still a figure.
    is_sentence = text.endswith((".", ";", ",")) and len(text.split()) > 5
    is_total = bool(lines[0].gaps) and text[lines[0].gaps[-1] :].strip(" $€£-")[:1].isdigit()
    return (
        not is_sentence
        and not is_total
        and not any(gap > LONGEST_LABEL or text[gap - 1] == ":" for gap in lines[0].gaps)
    )
