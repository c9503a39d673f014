"""A statement of a document, as a finding or a checklist quotes it."""

from collections.abc import Sequence

from workbench.claims.extraction import Statement
from workbench.documents import Range
from workbench.results.crosscheck import Side


def as_side(statement: Statement, document_name: str, differing: Sequence[Range] = ()) -> Side:
    return Side(
        document_id=statement.span.document_id,
        document_name=document_name,
        node_id=statement.id,
        statement=statement.text,
        quote=statement.quote,
        page_no=statement.page_no,
        section=statement.section,
        span=statement.span,
        differing=tuple(differing),
    )
