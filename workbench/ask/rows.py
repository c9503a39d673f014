"""The table rows that an answer cites, cell by cell."""

from collections.abc import Callable, Iterable

from workbench.claims.document import statements_at
from workbench.documents import Reading, Span
from workbench.results.answer import Citation

Cells = dict[str, str]


def cited_rows(citations: Iterable[Citation], reading_at: Callable[[Span], Reading]) -> list[dict[str, Cells]]:
    """For each table, its cited rows by their markers. A table that is cited whole is left out."""
    tables: dict[tuple[str, int], dict[str, Cells]] = {}
    for citation in citations:
        reading = reading_at(citation.span)
        table = next((each for each in reading.tables if each.overlaps(citation.span)), None)
        rows = [each for each in statements_at(reading, citation.span) if each.values]
        if table and len(rows) == 1:
            cells = {cell.column: cell.slice(rows[0].text) for cell in rows[0].values}
            tables.setdefault((reading.id, table.start), {})[citation.marker] = cells
    return list(tables.values())
