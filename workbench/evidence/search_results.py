"""What a search gives back."""

from enum import StrEnum

from workbench.documents import BlockKind, Record, Span


class SearchMode(StrEnum):
    HYBRID = "hybrid"
    """Words and meaning, in every document."""
    MIXED = "mixed"
    """Some documents are not embedded yet, and were found by their words alone."""
    KEYWORDS = "keywords"


class FoundBy(StrEnum):
    REFERENCE = "reference"
    """The query names this place."""
    WORDS = "words"
    MEANING = "meaning"
    """It has no word of the query, and is only among the nearest in meaning."""


class Hit(Record):
    document_id: str
    document_name: str
    page_no: int | None
    section: str | None
    """Its provision, such as "Article 19(4)", or else the heading above it."""
    span: Span
    text: str
    """The stored text at `span`."""
    score: float
    """From 0 to 1. It orders the hits of one search, and does not say that any of them is an answer."""
    relevance: float | None
    """The reranker's own opinion from 0 to 1, which can be compared between searches. None where it had none."""
    found_by: FoundBy
    kind: BlockKind
    headings: tuple[str, ...]
    lead_ins: tuple[Span, ...]
    """What the text continues: the opening words of its list, or its table's header."""
    ocr: bool


class UnreadPages(Record):
    document_id: str
    document_name: str
    pages: tuple[int, ...]


class SearchResult(Record):
    query: str
    hits: tuple[Hit, ...]
    mode: SearchMode
    reranked: bool
    notices: tuple[str, ...]
    """Why the search ran as it did, and what became of a reference, in a reviewer's words."""
    unread_pages: tuple[UnreadPages, ...]
    """Pages in scope that have no text, and so were not searched."""
