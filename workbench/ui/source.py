"""The one source viewer: the words at some spans, in their provision and on their page."""

import io
from collections.abc import Iterable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.documents import BlockKind, Document, MarkKind, Range, Reading, Span
from workbench.errors import NotFoundError
from workbench.reading.draft import BLOCK_BREAK
from workbench.reading.frames import column_names
from workbench.reading.pdf import page_image
from workbench.sources.editions import edition_name
from workbench.sources.titles import act_heading, cited_as
from workbench.text.omissions import next_sentence
from workbench.ui.marked import Marking, Run, runs_of, show_marked, show_marked_table
from workbench.ui.served import workbench
from workbench.ui.text import faults_shown, plain, show_caution

# Characters shown on each side of a quote: all of any ordinary article, and little around words in no provision.
PROVISION_CONTEXT = 12_000
LOOSE_CONTEXT = 700
# Evidence can cite a whole document, which may be a thousand pages.
LONGEST_SHOWN = 60_000
MOST_PAGES = 3
MOST_CELLS = 6
PICTURES_CACHED = 64

MEANINGS = {
    Marking.QUOTED: "the quoted words",
    Marking.NEAREST: "nearest text, not the quote",
    Marking.OMITTED: "left out of the quote",
    Marking.INSERTED: "tracked insertion, not yet accepted",
}
CAUTIONS = {
    MarkKind.OCR: "Read from a scan by OCR, which can misread. Compare it with the page image.",
    MarkKind.PENDING_INSERTION: "These words include a tracked change that nobody has accepted.",
    MarkKind.CAMOUFLAGED: "Their colour or a picture may hide these words. Look for them in the original file.",
    MarkKind.UNSTYLED: "This web page’s style sheets are not in the file, and may hide or strike out these words.",
}


def show_source(
    spans: Span | Sequence[Span],
    *,
    key: str,
    omitted: Sequence[Span] = (),
    marking: Marking | None = Marking.QUOTED,
    meaning: str | None = None,
    height: int = 340,
    with_pages: bool = True,
    pages_in: DeltaGenerator | None = None,
) -> None:
    """Each document that the spans point into, with their words marked, and `meaning` as that marking's legend.

    With no `marking`, the spans are shown as they are, with nothing around them. `pages_in` takes page images.
    """
    spans = [spans] if isinstance(spans, Span) else spans
    for number, reading_id in enumerate(dict.fromkeys(span.reading_id for span in spans)):
        places = [span for span in spans if span.reading_id == reading_id]
        with faults_shown():
            document = workbench().lookups.document(places[0].document_id)
            if document.withheld:
                show_withheld(document)
                continue
            reading = workbench().catalogue.reading(document, reading_id)
            marked: dict[Marking, Sequence[Range]] = {marking: places} if marking else {}
            marked[Marking.OMITTED] = [span for span in omitted if span.reading_id == reading_id]
            whole = Range(start=min(place.start for place in places), end=max(place.end for place in places))
            _show_place(document, reading, places, whole)
            windows = (
                _windows(reading, places, marked[Marking.OMITTED]) if marking else [_opening(place) for place in places]
            )
            meanings = MEANINGS | ({marking: meaning} if marking and meaning else {})
            printed = with_pages and bool(reading.boxes)
            label, text_height = (
                f"Text of {cited_as(reading)}",
                height * 2 // 3 if printed and marking and not pages_in else height,
            )
            text_key = f"{key}-text-{number}"
            if marking and (rows := _sheet_rows(reading, marked)):
                show_marked_table(label, rows, meanings, key=text_key, height=text_height)
            else:
                show_marked(label, _runs(reading, windows, marked), meanings, key=text_key, height=text_height)
            if not marking and any(place.end - place.start > LONGEST_SHOWN for place in places):
                st.caption("Only its beginning is shown here. The Documents page has all of its text.")
            if printed:
                with pages_in or st.container(gap="xsmall"):
                    said = meanings[marking] if marking else None
                    _show_pages(document, reading, places, meaning=said, key=f"{key}-page-{number}")


def may_show(document_ids: Iterable[str]) -> bool:
    """A document can be restricted after a check, whose diffs and reasons still hold its words."""
    try:
        return not any(workbench().lookups.document(document_id).withheld for document_id in set(document_ids))
    except NotFoundError:
        return False


def show_withheld(document: Document) -> None:
    st.warning(plain(f"“{document.name}” is restricted by its owner, so none of it is shown."), icon=":material/lock:")


def _show_place(document: Document, reading: Reading, places: Sequence[Range], whole: Range) -> None:
    provision = reading.provision_at(whole.start)
    where = [cited_as(reading)]
    remarks = [edition_name(document)] if document.edition else []
    if provision and provision.holds(whole):
        where.append(provision.label)
        remarks = [provision.title, *remarks]
    if where[0] != document.name and not act_heading(reading):  # Many suppliers' contracts share one title.
        remarks.append(document.name)
    if pages := _pages(reading, places):
        where.append(f"page {pages[0]}" if len(pages) == 1 else f"pages {pages[0]} to {pages[-1]}")
    where += _cells(reading, places)
    remark = "".join(f" :gray[· {plain(words)}]" for words in remarks if words)
    st.markdown(f":material/description: **{plain(' · '.join(where))}**{remark}")
    for kind, caution in CAUTIONS.items():
        if any(reading.is_marked(place, kind) for place in places):
            show_caution(caution)


def _cells(reading: Reading, places: Sequence[Range]) -> list[str]:
    """Such as "sheet Risks, cell B7 (Owner)"."""
    found = []
    for table in reading.tables:
        inside = [place for place in places if table.overlaps(place)]
        cells = [
            (cell.address, column)
            for row in (table.rows if inside else ())
            for cell, column in zip(row, column_names(table), strict=True)
            if cell.address and any(cell.place.overlaps(place) for place in inside)
        ]
        sheet = f"sheet {table.name}, " if table.name else ""
        if len(cells) > MOST_CELLS:
            found.append(f"{sheet}cells {cells[0][0]} to {cells[-1][0]}")
        elif cells:
            named = ", ".join(f"{address} ({column})" for address, column in cells)
            found.append(f"{sheet}{'cell' if len(cells) == 1 else 'cells'} {named}")
    return found


def _sheet_rows(reading: Reading, marked: dict[Marking, Sequence[Range]]) -> list[list[list[Run]]]:
    """The header and the marked rows, where all that is marked lies in the rows of one spreadsheet.

    A table in a contract stays running text, since the words around it may limit it.
    """
    places = [place for group in marked.values() for place in group]
    for table in reading.tables:
        if not (table.rows and table.rows[0][0].address and all(map(table.holds, places))):
            continue
        if min(place.start for place in places) >= table.rows[0][0].start:
            rows = [r for r in table.rows if any(p.start < r[-1].end and r[0].start < p.end for p in places)]
            header = [[Run(text=name)] for name in column_names(table)]
            return [header, *([runs_of(reading.text, cell.place, marked) for cell in row] for row in rows)]
    return []


def _opening(place: Range) -> Range:
    return Range(start=place.start, end=min(place.end, place.start + LONGEST_SHOWN))


def _around(reading: Reading, place: Range) -> Range:
    """Its provision or the paragraphs around it, and always the next sentence, which may limit it."""
    provision = reading.provision_at(place.start)
    if provision and provision.holds(place):
        start = max(provision.start, place.start - PROVISION_CONTEXT)
        end = min(provision.end, place.end + PROVISION_CONTEXT)
    else:
        start, end = max(0, place.start - LOOSE_CONTEXT), min(len(reading.text), place.end + LOOSE_CONTEXT)
    following = next_sentence(reading, place)
    return Range(start=start, end=max(end, following.end) if following else end)


def _windows(reading: Reading, places: Sequence[Range], omitted: Sequence[Range]) -> list[Range]:
    """Whole paragraphs, merged where they meet. The quote's come first, and then limits that stand elsewhere."""
    windows: list[Range] = []
    for place in sorted([*(_around(reading, place) for place in places), *omitted], key=lambda place: place.start):
        first, last = reading.block_at(place.start), reading.block_at(place.end - 1)
        start, end = first.start if first else place.start, max(last.end, place.end) if last else place.end
        if windows and start <= windows[-1].end + len(BLOCK_BREAK):
            before = windows.pop()
            start, end = min(before.start, start), max(before.end, end)
        windows.append(Range(start=start, end=end))
    return sorted(windows, key=lambda window: not any(map(window.overlaps, places)))


def _runs(reading: Reading, windows: Sequence[Range], marked: dict[Marking, Sequence[Range]]) -> list[Run]:
    places: dict[Marking, Sequence[Range]] = {
        **marked,
        Marking.HEADING: [b for b in reading.blocks if b.kind in (BlockKind.HEADING, BlockKind.TABLE_HEADER)],
        Marking.INSERTED: [mark for mark in reading.marks if mark.kind is MarkKind.PENDING_INSERTION],
        Marking.NOTE_CALL: [mark for mark in reading.marks if mark.kind is MarkKind.NOTE_CALL],
    }
    runs: list[Run] = []
    for window in windows:
        if runs:
            runs.append(Run(text="\n[…]\n"))
            if (provision := reading.provision_at(window.start)) and provision.start < window.start:
                runs.append(Run(text=f"From {provision.label}:\n", markings=(Marking.HEADING,)))
        runs += runs_of(reading.text, window, places)
    return runs


def _pages(reading: Reading, places: Sequence[Range]) -> list[int]:
    return sorted({page.page_no for page in reading.pages if any(page.overlaps(place) for place in places)})


def _show_pages(
    document: Document, reading: Reading, places: Sequence[Range], *, meaning: str | None, key: str
) -> None:
    pages = _pages(reading, places)
    whole_page = not meaning or st.toggle("Show the whole page", key=key)
    for page_no in pages[:MOST_PAGES]:
        show_page(document, reading, page_no, places if meaning else (), meaning=meaning, whole_page=whole_page)
    if len(pages) > MOST_PAGES:
        st.caption(f"It runs on to page {pages[-1]}. The Documents page shows every page.")


def show_page(
    document: Document,
    reading: Reading,
    page_no: int,
    highlights: Sequence[Range] = (),
    *,
    meaning: str | None = None,
    whole_page: bool = True,
) -> None:
    """The image of one page of a PDF or a scan, or only the band of it that holds the highlights."""
    places = tuple((place.start, place.end) for place in highlights)
    picture, marked = _page_picture(reading.id, page_no, places, whole_page, document, reading)
    described = f"Page {page_no}" + (f". Highlighted: {meaning}" if marked and meaning else "")
    st.image(picture, caption=plain(described), alt=described, width="stretch")


@st.cache_resource(max_entries=PICTURES_CACHED, ttl="10m", show_spinner=False)
def _page_picture(
    reading_id: str,
    page_no: int,
    places: tuple[tuple[int, int], ...],
    whole_page: bool,
    _document: Document,
    _reading: Reading,
) -> tuple[bytes, bool]:
    """A JPEG, and whether any words on it are highlighted."""
    highlights = [Range(start=start, end=end) for start, end in places]
    drawn = page_image(workbench().catalogue.file(_document), _reading, page_no, highlights, whole=whole_page)
    jpeg = io.BytesIO()
    drawn.picture.save(jpeg, "JPEG", quality=92)
    return jpeg.getvalue(), drawn.highlighted
