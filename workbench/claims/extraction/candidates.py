"""The statements that could be claims, grouped by the passage that they stand in."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from workbench.claims.extraction.assertion import Statement, StatementKind
from workbench.claims.extraction.definitions import glossary, glossary_of_text
from workbench.claims.extraction.document import statements
from workbench.claims.extraction.grammar import FINITE_VERB
from workbench.claims.extraction.memo import read_memo
from workbench.claims.extraction.passages import passages
from workbench.claims.extraction.results import Alignment, Claim
from workbench.claims.extraction.terms import Glossary
from workbench.documents import Content, Reading
from workbench.settings.claims import ExtractionMode
from workbench.text.hashing import derived_id
from workbench.text.modality import Modality


@dataclass(frozen=True)
class Candidates:
    text: str
    """What the claims' spans point into."""
    passages: list[list[Claim]]
    glossary: Glossary


def of_reading(reading: Reading) -> Candidates:
    asserting = [statement for statement in statements(reading) if _asserts(statement)]
    claims = [
        Claim(
            id=statement.id,
            text=statement.text,
            values=statement.values,
            mode=ExtractionMode.HEURISTIC,
            alignment=Alignment.EXACT,
            span=statement.span,
            quote=statement.quote,
            context=statement.context,
            section=statement.section,
            page_no=statement.page_no,
        )
        for statement in asserting
    ]
    starts = [statement.span.start for statement in asserting]
    return Candidates(reading.text, _by_passage(claims, starts, reading), glossary(reading))


def of_text(text: str) -> Candidates:
    content, found, pieces = read_memo(text)
    claims = [
        Claim(
            id=derived_id("st", claim.quote, claim.span.start),
            text=claim.text,
            values=claim.values,
            mode=ExtractionMode.HEURISTIC,
            alignment=Alignment.EXACT,
            span=claim.span,
            quote=claim.quote,
            section=claim.headings[-1] if claim.headings else "",
        )
        for claim in found
    ]
    return Candidates(text, _by_passage(claims, [piece.start for piece in pieces], content), glossary_of_text(text))


def foremost(claims: Sequence[Claim], limit: int | None) -> list[Claim]:
    """At most `limit`, in their order. Duties and figures are what reviewers check, so those are kept first."""
    if limit is None or len(claims) <= limit:
        return list(claims)

    def weight(index: int) -> int:
        claim = claims[index]
        return (claim.modality is not Modality.STATEMENT) + any(not quantity.weak for quantity in claim.quantities)

    return [claims[index] for index in sorted(sorted(range(len(claims)), key=weight, reverse=True)[:limit])]


def _asserts(statement: Statement) -> bool:
    if statement.kind is StatementKind.FRAGMENT:
        return ": " in statement.text
    if statement.kind is StatementKind.FOOTNOTE:
        return FINITE_VERB.search(statement.text) is not None
    return statement.kind is not StatementKind.LEAD_IN and not statement.text.endswith("?")


def _by_passage(claims: Sequence[Claim], starts: Sequence[int], content: Content) -> list[list[Claim]]:
    edges = [passage.start for passage in passages(content)]
    placed = groupby(zip(claims, starts, strict=True), key=lambda pair: bisect_right(edges, pair[1]))
    return [[claim for claim, _ in group] for _, group in placed]
