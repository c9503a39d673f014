"""The documents that a question is put to, and how a place in them is cited."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from workbench.claims.document import section, statements_at
from workbench.documents import Document, Range, Reading, Span
from workbench.results.plan import Place


class Scope:
    """In a fixed order, so that the order in which documents were named changes nothing."""

    def __init__(self, versions: Sequence[tuple[Document, Reading]], page: int | None = None) -> None:
        ordered = sorted(versions, key=lambda version: (version[1].name, version[1].id))
        self._versions = {reading.id: (document, reading) for document, reading in ordered}
        self.readings = [reading for _, reading in self._versions.values()]
        self.page = page

    def only(self, reading: Reading, page: int | None) -> "Scope":
        return Scope([self._versions[reading.id]], page)

    def reading(self, span: Span) -> Reading:
        return self._versions[span.reading_id][1]

    def text(self, span: Span) -> str:
        return span.slice(self.reading(span).text)

    def context(self, span: Span) -> str:
        """What the span continues: the lead-in of its list, or the header of its table."""
        first = next(iter(statements_at(self.reading(span), span)), None)
        return " ".join(self.text(place) for place in first.context if place.end <= span.start) if first else ""

    def page_ranges(self, reading: Reading) -> list[Range]:
        return [place for place in reading.pages if place.page_no == self.page]

    def admits(self, span: Span) -> bool:
        """Whether the span touches the page that the question names, if it names one."""
        return self.page is None or any(place.overlaps(span) for place in self.page_ranges(self.reading(span)))

    def confines(self, span: Span) -> bool:
        """Whether all of the span is on that page."""
        return self.page is None or any(place.holds(span) for place in self.page_ranges(self.reading(span)))

    def place(self, span: Span) -> Place:
        document, reading = self._versions[span.reading_id]
        return Place(
            document_id=reading.document_id,
            document_name=reading.name,
            page_no=reading.page_at(span.start),
            section=section(reading, span) or _heading(reading, span),
            span=span,
            quote=span.slice(reading.text),
            source_id=document.series_id,
            source_version_tx=microseconds(document.recorded_at),
        )


def microseconds(moment: datetime) -> int:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC)) // timedelta(microseconds=1)


def overlap(one: Span, other: Span) -> bool:
    return one.reading_id == other.reading_id and one.overlaps(other)


def holds(outer: Span, inner: Span) -> bool:
    return outer.reading_id == inner.reading_id and outer.holds(inner)


def _heading(reading: Reading, place: Range) -> str | None:
    return next((statement.heading for statement in statements_at(reading, place)), None) or None
