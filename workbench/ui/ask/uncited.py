"""“Why was this passage not cited?”, answered from the trace."""

from collections.abc import Iterator
from itertools import islice

import streamlit as st

from workbench.ask import Answer, why_not_cited
from workbench.ask.scope import overlap
from workbench.claims.extraction import statements
from workbench.documents import Reading, Span
from workbench.search.hits import section
from workbench.text.folding import fold
from workbench.ui import address
from workbench.ui.ask.focus import Focus, passage_item, pick
from workbench.ui.cards import Card, show_cards
from workbench.ui.marked import Marking
from workbench.ui.served import workbench

MOST_PASSAGES = 12


def show_uncited(answer: Answer, item: str | None) -> None:
    words = st.session_state["passage-words"] = address.get("words") or ""
    st.text_input(
        "Some words of the passage",
        key="passage-words",
        on_change=lambda: address.put(words=st.session_state["passage-words"].strip() or None),
        placeholder="Type some words of the passage that you expected",
        label_visibility="collapsed",
        icon=":material/search:",
    )
    readings = _readings(answer)
    spans = list(islice(_with_words(readings, words) if words else _passed_over(answer, readings), MOST_PASSAGES + 1))
    if not spans:
        st.caption("No sentence or row of the case’s documents has all of those words." if words else "")
        return
    if not words:
        st.caption("These were looked at and not cited.")
    elif len(spans) > MOST_PASSAGES:
        st.caption(f"The first {MOST_PASSAGES} passages with those words. Add a word to narrow them down.")
    cards = [_card(answer, readings[span.reading_id], span) for span in spans[:MOST_PASSAGES]]
    show_cards("Passages", cards, key="uncited", on_pick=pick, selected=item, height=400)


def chosen_passage(answer: Answer, item: str) -> dict[str, Focus]:
    """The focus of an item that `passage_item` made, or nothing for any other."""
    reading_id, *edges = item.split(".")
    if len(edges) != 2 or not all(edge.isdecimal() and len(edge) < 12 for edge in edges):
        return {}
    reading, (start, end) = _readings(answer).get(reading_id), map(int, edges)
    if reading is None or not start < end <= len(reading.text):
        return {}
    span = reading.span(start, end)
    return {item: Focus("Why was this not cited?", [span], "the passage", why_not_cited(answer, span), Marking.NEAREST)}


def _readings(answer: Answer) -> dict[str, Reading]:
    """Those that the question was put to come first. A passage of any other has a reason too."""
    versions = workbench().documents(case=workbench().results.get(answer.id).case)
    asked = sorted(versions, key=lambda version: version.reading_id not in answer.trace.plan.reading_ids)
    return {version.reading_id: workbench().catalogue.reading(version) for version in asked if not version.withheld}


def _passed_over(answer: Answer, readings: dict[str, Reading]) -> Iterator[Span]:
    trace, shown = answer.trace, [citation.span for citation in answer.citations]
    for each in (*trace.considered, *trace.plan.spans, *trace.plan.rejections):
        if each.span.reading_id in readings and not any(overlap(each.span, other) for other in shown):
            shown.append(each.span)
            yield each.span


def _with_words(readings: dict[str, Reading], words: str) -> Iterator[Span]:
    wanted = [_folded(word) for word in words.split()]
    for reading in readings.values():
        for statement in statements(reading):
            said = _folded(f"{statement.section} {statement.text}")
            if all(word in said for word in wanted):
                yield statement.span


def _folded(text: str) -> str:
    return text.translate({ord(character): fold(character) for character in set(text)}).casefold()


def _card(answer: Answer, reading: Reading, span: Span) -> Card:
    page = reading.page_at(span.start)
    where = ", ".join(filter(None, [reading.name, section(reading, span), page and f"page {page}"]))
    return Card(
        id=passage_item(span), heading=where, text=span.slice(reading.text), notes=(why_not_cited(answer, span),)
    )
