"""A checklist as a spreadsheet: the grid, every quote, and what was not examined."""

from workbench.results.checklist import Checklist, Outcome
from workbench.results.crosscheck import Side
from workbench.text.workbook import Sheet, Tone, Toned, Value, workbook

CAUTION = "These are a model's suggestions. “Evidence found” does not say that a requirement is met in full."
_TONES = {
    Outcome.CONFLICT: Tone.BAD,
    Outcome.NOT_CHECKED: Tone.DOUBTFUL,
    Outcome.NOTHING_FOUND: Tone.DOUBTFUL,
    Outcome.EVIDENCE_FOUND: Tone.GOOD,
}


def as_workbook(checklist: Checklist) -> bytes:
    """An XLSX file with a row for each requirement, and an outcome and a quote for each document."""
    labels = {document.document_id: document.label for document in checklist.documents}
    grid: list[list[Value | Toned]] = []
    quotes: list[list[Value | Toned]] = []
    for row in checklist.rows:
        named: list[Value | Toned] = [row.requirement.label, row.requirement.text]
        grid.append(list(named))
        for cell in row.cells:
            outcome = Toned(cell.outcome.capitalize(), _TONES[cell.outcome])
            grid[-1] += [outcome, _cited(cell.quotes[0]) if cell.quotes else ""]
            found = [*named, labels[cell.document_id], outcome, cell.explanation, cell.confidence]
            quotes += [[*found, side.section, side.page_no, side.quote] for side in cell.quotes] or [found]
    per_document = [column for label in labels.values() for column in (label, f"{label}: quote")]
    details = ["Document", "Outcome", "Why", "Confidence", "Section", "Page", "Quote"]
    notes = [checklist.summary, CAUTION, *checklist.not_examined, *(f"Model: {name}" for name in checklist.models)]
    return workbook(
        [
            Sheet("Checklist", ["Reference", "Requirement", *per_document], grid),
            Sheet("Quotes", ["Reference", "Requirement", *details], quotes),
            Sheet("Notes", ["Note"], [[note] for note in notes]),
        ]
    )


def _cited(side: Side) -> str:
    return f"“{side.quote}” ({side.place})" if side.place else f"“{side.quote}”"
