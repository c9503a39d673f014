"""A provision's text with its address, for an author who is about to quote it."""

from workbench.documents import MarkKind, Record, Span
from workbench.errors import NotFoundError
from workbench.reading.draft import BLOCK_BREAK
from workbench.sources.editions import EditionStanding
from workbench.sources.source import Refusal, Served


class Extract(Record):
    canonical_ref: str
    source_id: str
    language: str | None
    jurisdiction: str | None
    title: str
    text: str
    spans: tuple[Span, ...]
    edition: EditionStanding
    ocr: bool


def extract_of(served: Served | Refusal) -> Extract:
    if isinstance(served, Refusal):
        raise NotFoundError(f"canonical_ref: {served.kind.replace('_', ' ')}: {served.reason}. {served.remedy}")
    document, reading = served.document, served.reading
    return Extract(
        canonical_ref=served.reference,
        source_id=document.source_id,
        language=document.language,
        jurisdiction=document.jurisdiction,
        title=served.provision.title if served.provision else "",
        text=BLOCK_BREAK.join(place.slice(reading.text) for place in served.ranges),
        spans=tuple(reading.span(place.start, place.end) for place in served.ranges),
        edition=served.standing,
        ocr=any(reading.is_marked(place, MarkKind.OCR) for place in served.ranges),
    )
