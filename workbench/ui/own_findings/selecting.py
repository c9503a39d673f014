"""Selecting words in a document, with the mouse or by typing them."""

from bisect import bisect_right
from collections.abc import Mapping

import streamlit as st

from workbench.documents import BlockKind, Range, Reading, Span
from workbench.sources.titles import cited_as
from workbench.text.quotes import MOST_PLACES, Binder, Quotation
from workbench.ui import address
from workbench.ui.documents.contents import text_parts
from workbench.ui.marked import Marking, runs_of, show_marked
from workbench.ui.served import workbench
from workbench.ui.text import plain, shortened

TEXT_HEIGHT = 300


def passage_input(label: str, names: Mapping[str, str], first: Span | str | None, *, key: str) -> Span | None:
    """`names` has the documents on offer by id. `first` is the selection to start with, or only its document."""
    state, document_key, span_key = st.session_state, f"{key}-document", f"{key}-span"
    if document_key not in state:
        wanted = first.document_id if isinstance(first, Span) else first
        state[document_key] = wanted if wanted in names else None
        state[span_key] = first if isinstance(first, Span) else None
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        document_id = st.selectbox(
            label, list(names), None, names.__getitem__, key=document_key, placeholder="Choose a document"
        )
        if document_id is None:
            return None
        span: Span | None = state[span_key] if state[span_key] and state[span_key].document_id == document_id else None
        reading = workbench().lookups.reading_at(span) if span else workbench().read(document_id)
        typed = st.text_input(
            f"{label}: find words",
            key=f"{key}-words-{document_id}",
            placeholder="Find words",
            icon=":material/search:",
            label_visibility="collapsed",
        )
    if typed.strip():
        span = _found(reading, typed, span, key)
    state[span_key] = span
    _show_text(reading, span, key)
    return span


def _found(reading: Reading, typed: str, selected: Span | None, key: str) -> Span | None:
    """A new search selects what it finds. After that, the mouse may change the selection."""
    places = [reading.span(each[0].start, each[-1].end) for each in Binder(reading).places(Quotation.parse(typed))]
    if not places:
        st.caption(f":orange[:material/search_off:] “{plain(shortened(typed, 80))}” is not in this document.")
        return selected
    number = 1
    if len(places) > 1:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption(f"{'The first ' * (len(places) == MOST_PLACES)}{len(places)} places", width="content")
            number = st.pagination(len(places), max_visible_pages=5, key=f"{key}-place-{reading.id}-{typed}")
    search = reading.id, typed, number
    is_new = st.session_state.get(f"{key}-search") != search or selected is None
    st.session_state[f"{key}-search"] = search
    return places[number - 1] if is_new else selected


def _show_text(reading: Reading, span: Span | None, key: str) -> None:
    parts = text_parts(reading)
    window = parts[bisect_right([part.start for part in parts], span.start) - 1 if span else 0]
    if len(parts) > 1:
        names = address.distinct({str(n): _part_name(reading, part, n + 1, len(parts)) for n, part in enumerate(parts)})
        chosen = st.selectbox(
            "Part",
            list(names),
            parts.index(window),
            names.__getitem__,
            key=f"{key}-part-{reading.id}-{window.start}",
            label_visibility="collapsed",
        )
        window = parts[int(chosen)]

    def select(words: Range) -> None:
        start, end = window.start + words.start, min(window.start + words.end, window.end)
        text = reading.text[start:end]
        if text.strip():
            start += len(text) - len(text.lstrip())
            st.session_state[f"{key}-span"] = reading.span(start, start + len(text.strip()))

    headings = [block for block in reading.blocks if block.kind in (BlockKind.HEADING, BlockKind.TABLE_HEADER)]
    runs = runs_of(reading.text, window, {Marking.HEADING: headings, Marking.QUOTED: [span] if span else []})
    show_marked(f"Text of {cited_as(reading)}", runs, {}, key=f"{key}-text", height=TEXT_HEIGHT, on_select=select)
    if span:
        st.caption(f"**Selected:** “{plain(shortened(span.slice(reading.text), 160))}”")
    else:
        st.caption("Drag over the words, or type them into “Find words”.")


def _part_name(reading: Reading, part: Range, number: int, count: int) -> str:
    provision, page_no = reading.provision_at(part.start), reading.page_at(part.start)
    where = ", ".join(filter(None, [provision.label if provision else None, f"page {page_no}" if page_no else None]))
    return f"Part {number} of {count}" + (f", from {where}" if where else "")
