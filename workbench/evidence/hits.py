"""From a ranked passage to a hit that points into the stored text."""

from collections.abc import Iterable

from workbench.claims.document import section
from workbench.claims.passages import Passage
from workbench.documents import MarkKind, Range, Reading
from workbench.evidence.search_results import FoundBy, Hit


def hit(
    reading: Reading,
    passage: Passage,
    within: Iterable[Range],
    found_by: FoundBy,
    score: float,
    relevance: float | None,
) -> Hit:
    """The passage, cut to each range of `within` that it overlaps."""
    place = Range(start=passage.start, end=passage.end)
    for limit in within:
        if limit.overlaps(place):
            place = Range(start=max(place.start, limit.start), end=min(place.end, limit.end))
    text = place.slice(reading.text)
    span = reading.span(place.end - len(text.lstrip()), place.start + len(text.rstrip()))
    lead_ins = list(passage.lead_ins)
    opening = reading.block_at(passage.start)
    if opening and opening.end <= span.start:
        lead_ins.append(opening)
    return Hit(
        document_id=reading.document_id,
        document_name=reading.name,
        page_no=reading.page_at(span.start),
        section=section(reading, span) or next(reversed(passage.headings), None),
        span=span,
        text=span.slice(reading.text),
        score=score,
        relevance=relevance,
        found_by=found_by,
        kind=passage.kind,
        headings=passage.headings,
        lead_ins=tuple(reading.span(lead_in.start, lead_in.end) for lead_in in lead_ins),
        ocr=reading.is_marked(span, MarkKind.OCR),
    )
