"""A document's statements: every sentence and table row, found without a model."""

from bisect import bisect_left, bisect_right

from workbench.claims.assertion import Statement
from workbench.claims.cutting import cut
from workbench.claims.reading_cache import cached_by_reading
from workbench.documents import Range, Reading
from workbench.text.hashing import derived_id
from workbench.text.numbers import NumberStyle, prose_style, style_of_language


@cached_by_reading
def statements(reading: Reading) -> tuple[Statement, ...]:
    """In the order of the text, uncapped and without overlap. `kind` tells sentences from fragments and lead-ins."""
    style = number_style_of(reading)
    return tuple(
        Statement(
            id=derived_id("st", reading.id, piece.start, piece.end),
            kind=piece.kind,
            text=piece.text,
            values=piece.values,
            number_style=style,
            span=reading.span(piece.start, piece.end),
            quote=reading.text[piece.start : piece.end],
            context=tuple(reading.span(place.start, place.end) for place in piece.context),
            headings=piece.headings,
            section=section_at(reading, piece.start) or (piece.headings[-1] if piece.headings else ""),
            page_no=reading.page_at(piece.start),
        )
        for piece in cut(reading)
    )


def statements_at(reading: Reading, place: Range) -> tuple[Statement, ...]:
    """Those that the range touches."""
    stated = statements(reading)
    first = bisect_right(stated, place.start, key=lambda each: each.span.end)
    return stated[first : bisect_left(stated, place.end, key=lambda each: each.span.start)]


@cached_by_reading
def number_style_of(reading: Reading) -> NumberStyle:
    """By its own amounts, or else by its language. English tells nothing: all of Europe writes it, in its own style."""
    style = prose_style(reading.text)
    return style_of_language(reading.language) if style is NumberStyle.UNKNOWN and reading.language != "en" else style


def section(reading: Reading, place: Range) -> str | None:
    """The innermost provision and point that hold all of the place, such as "Article 19(4)(a)"."""
    provision = reading.provision_at(place.end - 1)
    if provision is None:
        return None
    if not provision.holds(place):
        provision = next((outer for outer in reversed(reading.provisions) if outer.holds(place)), provision)
    parts = provision.parts
    index = bisect_right(parts, place.start, key=lambda part: part.start)
    part = next((parts[i] for i in reversed(range(index)) if parts[i].holds(place)), None)
    return provision.label + (part.pinpoint if part else "")


def section_at(reading: Reading, offset: int) -> str:
    return section(reading, Range(start=offset, end=offset + 1)) or ""
