"""Requirements in a table: which column has their words, and whether its first row is a header."""

import csv
import re
from collections.abc import Iterator, Sequence

from workbench.checklists.lines import FEWEST_WORDS
from workbench.documents import Range, Reading, Table
from workbench.evidence import Clause
from workbench.evidence.sides import side_of
from workbench.requests import LONGEST_EXAMPLE, MOST_EXAMPLES
from workbench.results.checklist import Requirement
from workbench.text.modality import modality

LONGEST_LABEL = 24

REQUIREMENT_COLUMN = re.compile(r"(?i)requirement|obligation|criteri")
_QUESTION_COLUMN = re.compile(r"(?i)question")
_LABEL_COLUMN = re.compile(r"(?i)(?:^|[\s_])(?:id|ref|reference|no|nr|number|clause|article|#)(?:$|[\s_.])")
_EXAMPLE_COLUMN = re.compile(r"(?i)examples?(?: clauses?| wording)?")
# A program writes no space after its separator, and "R1, " is a reference.
_SEPARATING_COMMA = re.compile(r"(?<!\d),(?! )|,(?! |\d{3}\b)|^\S*,")


def single_column(text: str) -> list[str]:
    """The lines of a CSV file whose commas only punctuate.

    Where Excel separates by semicolons, it quotes no comma.
    """
    try:
        rows = [row for row in csv.reader(text.splitlines(), delimiter=";") if row]
    except csv.Error:
        return []
    lines = [row[0] for row in rows]
    separated = any(len(row) > 1 for row in rows) or any(map(_SEPARATING_COMMA.search, lines))
    return [] if separated or "\t" in text or "|" in text or "," not in text or ', "' in text else lines


def of_table(table: Table, reading: Reading) -> Iterator[Requirement]:
    rows = [[" ".join(cell.slice(reading.without_note_calls).split()) for cell in row] for row in table.rows]
    names = table.columns
    illustrating = [at for at, name in enumerate(names) if _EXAMPLE_COLUMN.fullmatch(name)]
    labelling = next((at for at, name in enumerate(names) if _names_labels(name)), 0)
    if (wording := _wording_column(names, rows, illustrating)) is None:
        return

    def required(cells: Sequence[str], place: Range) -> Requirement:
        label = cells[labelling] if labelling != wording and len(cells[labelling]) <= LONGEST_LABEL else ""
        examples = [each.strip()[:LONGEST_EXAMPLE] for at in illustrating for each in cells[at].split("|")]
        span, page_no = reading.span(place.start, place.end), reading.page_at(place.start)
        clause = Clause(cells[wording], span.slice(reading.text), span, page_no=page_no, document_name=reading.name)
        kept = tuple(filter(None, examples))[:MOST_EXAMPLES]
        return Requirement(text=cells[wording], label=label, examples=kept, source=side_of(clause))

    if names[wording] and not _is_header(names, wording):
        yield required(names, reading.block_at(table.start) or table)
    yield from (
        required(cells, row[wording].place) for cells, row in zip(rows, table.rows, strict=True) if cells[wording]
    )


def _names_labels(name: str) -> bool:
    """ "Article" does, while "Article 30" is a label itself."""
    return bool(_LABEL_COLUMN.search(name)) and len(name.split()) <= FEWEST_WORDS and not re.search(r"\d", name)


def _names_wording(name: str) -> bool:
    return bool(REQUIREMENT_COLUMN.search(name) or _QUESTION_COLUMN.search(name)) and not _names_labels(name)


def _wording_column(names: Sequence[str], rows: Sequence[Sequence[str]], illustrating: Sequence[int]) -> int | None:
    """The one that is named for it, or else the one with the most words. Single words are references or statuses."""
    lengths = {at: sum(len(row[at].split()) for row in rows) for at in range(len(names)) if at not in illustrating}
    named = [at for at in lengths if _names_wording(names[at]) and lengths[at]]
    worded = [at for at in lengths if len(names) == 1 or any(" " in row[at] for row in rows)]
    full = [at for at in named if lengths[at] >= FEWEST_WORDS * len(rows) / 2]
    return max(full or worded or named, key=lengths.__getitem__, default=None)


def _is_header(names: Sequence[str], wording: int) -> bool:
    """In doubt it is none: a header among the requirements is seen, and a lost requirement is not."""
    own = names[wording]
    if own.endswith(".") and len(own.split()) > FEWEST_WORDS:
        return False
    others = [name for at, name in enumerate(names) if at != wording]
    return " " not in own or any(map(_names_labels, others)) or (_names_wording(own) and not modality(own).binds)
