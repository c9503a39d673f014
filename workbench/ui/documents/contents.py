"""What a document was read as: its provisions, pages, tables and line items."""

from itertools import pairwise

import pandas as pd
import streamlit as st

from workbench.documents import Document, MarkKind, Range, Reading
from workbench.reading.frames import column_names
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.source import show_page, show_source
from workbench.ui.text import plain, shortened

# A text without pages is shown in parts of about this many characters, so that a long one opens at once.
PART_LENGTH = 20_000
TEXT_HEIGHT = 480


def parts_of(reading: Reading) -> dict[str, str]:
    """The tabs that this reading has something for."""
    offered = {
        "provisions": ("Provisions", reading.provisions),
        "pages": ("Pages", reading.page_count),
        "text": ("Text", not reading.page_count),
        "tables": ("Tables", reading.tables),
        "line-items": ("Line items", reading.line_items),
    }
    return {part: label for part, (label, present) in offered.items() if present}


def show(part: str, document: Document, reading: Reading) -> None:
    if part == "provisions":
        _show_provision(reading)
    elif part == "pages":
        _show_page(document, reading)
    elif part == "text":
        _show_text(reading)
    elif part == "tables":
        _show_table(reading)
    else:
        _show_line_items(reading)


def _choose(label: str, name: str, options: dict[str, str]) -> str:
    first = next(iter(options))
    if len(options) == 1:
        return first
    return address.choice(label, name, options, default=first, label_visibility="collapsed") or first


def _show_places(reading: Reading, places: list[Range], *, with_pages: bool = False) -> None:
    spans = [reading.span(place.start, place.end) for place in places]
    show_source(spans, marking=None, key="browsed", height=TEXT_HEIGHT, with_pages=with_pages)


def _show_reference(reference: str) -> None:
    with st.expander("Codes and details", type="compact"):
        st.caption("A claim graph or a program refers to this text as:")
        st.code(reference, language=None, width="content")


def _show_provision(reading: Reading) -> None:
    names = {p.key: f"{p.label} · {shortened(p.title or p.slice(reading.text)[:200], 90)}" for p in reading.provisions}
    if provision := reading.provision(_choose("Provision", "provision", names)):
        _show_places(reading, [provision], with_pages=reading.is_marked(provision, MarkKind.OCR))
        _show_reference(f"{reading.name}:{provision.key}")


def _show_page(document: Document, reading: Reading) -> None:
    unread = set(reading.unread_pages)
    names = {str(n): f"Page {n}{' (not read)' if n in unread else ''}" for n in range(1, reading.page_count + 1)}
    page_no = int(_choose("Page", "page", names))
    text, image = st.columns(2) if reading.boxes or unread else (st.container(), None)
    with text:
        if places := [page for page in reading.pages if page.page_no == page_no and page.end > page.start]:
            _show_places(reading, list(places))
            _show_reference(f"{reading.name}:p_{page_no}")
        else:
            st.warning("No text was read from this page, so nothing on it can be quoted or found.")
    if image:
        with image:
            show_page(document, reading, page_no)


def text_parts(reading: Reading) -> list[Range]:
    starts = [0]
    for block in reading.blocks:
        if block.start - starts[-1] >= PART_LENGTH:
            starts.append(block.start)
    return [Range(start=start, end=end) for start, end in pairwise([*starts, len(reading.text)])]


def _show_text(reading: Reading) -> None:
    parts = text_parts(reading)
    index = int(_choose("Part", "page", {str(n): f"Part {n} of {len(parts)}" for n in range(1, len(parts) + 1)})) - 1
    _show_places(reading, [parts[index]])
    _show_reference(reading.name)


def _show_table(reading: Reading) -> None:
    names = {
        str(number): f"Table {number} · {shortened(table.name or ', '.join(table.columns), 80)}"
        for number, table in enumerate(reading.tables, 1)
    }
    table = reading.tables[int(_choose("Table", "table", names)) - 1]
    # As displayed, since that is what a quote must match.
    frame = pd.DataFrame(
        [[cell.slice(reading.text) for cell in row] for row in table.rows], columns=column_names(table)
    )
    addressed = bool(table.rows and table.rows[0][0].address)
    if addressed:
        frame.index = pd.Index([f"{row[0].address}–{row[-1].address}" for row in table.rows], name="Cells")
    st.dataframe(frame, hide_index=not addressed, alt="The table’s cells, as displayed")
    page_no = reading.page_at(table.start)
    st.caption(
        plain(" · ".join(filter(None, [table.name, counted(len(frame), "row"), f"page {page_no}" if page_no else ""])))
    )


def _show_line_items(reading: Reading) -> None:
    if totals := reading.line_item_totals:
        summed = f"The sum of {counted(totals.count, 'line item')} is {totals.sum:,f}"
        if totals.stated_total is None:
            st.markdown(f"{summed}. The document states no total.")
        elif totals.adds_up:
            st.markdown(f"{summed}, which agrees with the stated total.")
        else:
            st.warning(f"{summed}, but the stated total is {totals.stated_total:,f}.", icon=":material/warning:")
    rows = [
        [item.description, *("" if n is None else f"{n:,f}" for n in (item.quantity, item.unit_price, item.amount))]
        for item in reading.line_items
    ]
    figures = ["Quantity", "Unit price", "Amount"]
    st.dataframe(
        pd.DataFrame(rows, columns=["Description", *figures]),
        hide_index=True,
        column_config={name: st.column_config.TextColumn(alignment="right") for name in figures},
        alt="Line items",
    )
