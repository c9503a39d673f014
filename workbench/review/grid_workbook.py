"""A checklist as a spreadsheet, with the reviewer's decisions, names, notes and clauses beside the machine's."""

from collections.abc import Iterator
from datetime import UTC, datetime

from workbench.results.crosscheck import Side
from workbench.review.grid import Grid, GridCell, GridColumn, Standing
from workbench.review.passages import Passages
from workbench.review.subjects import Quote
from workbench.text.workbook import Sheet, Tone, Toned, Value, workbook

CAUTION = (
    "Met, Partly, Gap and Not applicable are a reviewer’s decisions. All else is a model’s suggestion: "
    "“Evidence found” does not say that a requirement is met in full, nor “Nothing found” that a clause is missing."
)
_TONES = dict.fromkeys(Standing, Tone.DOUBTFUL) | {
    Standing.GAP: Tone.BAD,
    Standing.CONFLICT: Tone.BAD,
    Standing.EVIDENCE_FOUND: Tone.GOOD,
    Standing.MET: Tone.GOOD,
    Standing.NOT_APPLICABLE: Tone.GOOD,
}
_DETAILS = (
    "Case", "Supplier", "Reference", "Requirement", "Decision", "Decided by", "Decided at (UTC)", "Note",
    "Reviewer’s clause", "Stale", "The check’s outcome", "Why", "Confidence", "The check’s clause",
)  # fmt: skip
Line = list[Value | Toned]


def as_workbook(grid: Grid, passages: Passages) -> bytes:
    named = {id_: [row.requirement.label, row.requirement.text] for id_, row in grid.rows.items()}
    titles = [title for each in grid.columns for title in (each.supplier.name, f"{each.supplier.name}: quote")]
    overview: list[Line] = [
        [*named[id_], *(value for column in grid.columns for value in _brief(column.cells.get(id_), passages))]
        for id_ in grid.rows
    ]
    details: list[Line] = [
        [_case(column), column.supplier.name, *named[id_], *_decided(cell, passages), *_found(cell)]
        for column in grid.columns
        for id_, cell in column.cells.items()
    ]
    about = ["Case", "Supplier", *Standing, "Documents", "Missing documents", "Checklist", "Checked at (UTC)"]
    notes = {note: None for column in grid.columns for note in _notes(column)}
    return workbook(
        [
            Sheet("Checklist", ["Reference", "Requirement", *titles], overview),
            Sheet("Quotes", _DETAILS, details),
            Sheet("Suppliers", about, [_supplier(column, passages) for column in grid.columns]),
            Sheet("Notes", ["Note"], [[f"Downloaded {datetime.now(UTC):%Y-%m-%d %H:%M} UTC."], [CAUTION], *zip(notes)]),
        ]
    )


def _brief(cell: GridCell | None, passages: Passages) -> Line:
    if cell is None:
        return ["Not asked", None]
    decision, stale = cell.decision, " (stale)" * bool(cell.stale)
    by_row = f" (whole row: {decision.words.lower()})" if decision and cell.by_row else ""
    # The check's evidence must not stand beside a decision that goes against it.
    agreed = {cell.standing, Standing(cell.found.outcome.capitalize())} in (
        {cell.standing},
        {Standing.MET, Standing.EVIDENCE_FOUND},
        {Standing.GAP, Standing.CONFLICT},
    )
    own = _cited(cell.found.quotes[0]) if cell.found.quotes and agreed else ""
    tone = Tone.DOUBTFUL if stale else _TONES[cell.standing]
    return [Toned(f"{cell.standing}{by_row}{stale}", tone), (not by_row and _picked(cell, passages)) or own]


def _decided(cell: GridCell, passages: Passages) -> Line:
    stale = " ".join(cell.stale)
    if (decision := cell.decision) is None:
        return [cell.item.state if cell.item else "Undecided", None, None, None, None, stale]
    words = f"{decision.words}, for the whole row" if cell.by_row else decision.words
    return [words, decision.reviewer, decision.at, decision.note, _picked(cell, passages), stale]


def _found(cell: GridCell) -> Line:
    found = cell.found
    nearest = f"Nearest: {_cited(found.nearest)}" if found.nearest else ""
    quoted = "\n".join(map(_cited, found.quotes)) or nearest
    return [found.outcome.capitalize(), found.explanation, found.confidence, quoted]


def _picked(cell: GridCell, passages: Passages) -> str:
    if not (cell.decision and cell.decision.evidence):
        return ""
    excerpt = passages.excerpt(Quote("", cell.decision.evidence))
    return f"“{excerpt.text}” ({excerpt.where})" if excerpt.text else excerpt.remark


def _supplier(column: GridColumn, passages: Passages) -> Line:
    documents, saved = map(passages.document, column.supplier.document_ids), column.checklist.saved
    return [
        _case(column),
        column.supplier.name,
        *(column.tally[standing] for standing in Standing),
        "\n".join(f"{each.name}, added {each.recorded_at:%Y-%m-%d}, SHA-256 {each.sha256[:12]}" for each in documents),
        ", ".join(each.name for each in column.supplier.missing),
        f"{saved.name}, version {saved.version}" if saved else column.result.title,
        column.result.created_at,
    ]


def _notes(column: GridColumn) -> Iterator[str]:
    yield f"{_case(column)}: {column.checklist.summary}"
    yield from column.checklist.not_examined
    yield from (f"Model: {name}" for name in column.checklist.models)


def _case(column: GridColumn) -> str:
    return column.result.case or "Shared library"


def _cited(side: Side) -> str:
    return f"“{side.quote}” ({', '.join(filter(None, (side.document_name, side.place)))})"
