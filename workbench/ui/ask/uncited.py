"""“Why was this passage not cited?”, answered from the trace."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

import streamlit as st

from workbench.ask import why_not_cited
from workbench.ask.scope import overlap
from workbench.claims import statements
from workbench.claims.document import section
from workbench.documents import Document, Span
from workbench.results.answer import Answer
from workbench.ui import address
from workbench.ui.ask.focus import Focus, pick
from workbench.ui.cards import Card, show_cards
from workbench.ui.checks import usable
from workbench.ui.marked import Marking
from workbench.ui.served import workbench
from workbench.ui.titles import Titles

MOST_PASSAGES = 12
_PASSAGE = re.compile(r"(?P<reading>\w+)\.(?P<start>\d{1,10})\.(?P<end>\d{1,10})")


def show_uncited(answer: Answer, item: str | None, titles: Titles) -> None:
    words = st.session_state["passage-words"] = address.get("words") or ""
    st.text_input(
        "Some words of the passage",
        key="passage-words",
        on_change=lambda: address.put(words=st.session_state["passage-words"].strip() or None),
        placeholder="Type some words of the passage that you expected",
        label_visibility="collapsed",
        icon=":material/search:",
    )
    versions = _versions(answer)
    spans = list(islice(_with_words(versions, words) if words else _passed_over(answer, versions), MOST_PASSAGES + 1))
    if not spans:
        st.caption("No sentence or row has all of those words." if words else "All that was looked at was cited.")
        return
    if not words:
        st.caption("These were looked at and not cited.")
    elif len(spans) > MOST_PASSAGES:
        st.caption(f"The first {MOST_PASSAGES} passages with those words. Add a word to narrow them down.")
    cards = [_card(answer, span, titles) for span in spans[:MOST_PASSAGES]]
    show_cards("Passages", cards, key="uncited", on_pick=pick, selected=item, height=400)


def chosen_passage(answer: Answer, item: str) -> dict[str, Focus]:
    """The focus of an item that names a passage, or nothing for any other."""
    if not (named := _PASSAGE.fullmatch(item)) or not (version := _versions(answer).get(named["reading"])):
        return {}
    reading, start, end = workbench().catalogue.reading(version), int(named["start"]), int(named["end"])
    if not start < end <= len(reading.text):
        return {}
    span = reading.span(start, end)
    return {item: Focus("Why was this not cited?", [span], "the passage", why_not_cited(answer, span), Marking.NEAREST)}


def _versions(answer: Answer) -> dict[str, Document]:
    """By reading. Those that the question was put to come first, and then the case's other documents."""
    case = workbench().cases.get(workbench().results.get(answer.id).case)
    asked = [
        version
        for version in workbench().documents(case=case.name)
        if version.reading_id in answer.trace.plan.reading_ids
    ]
    return {version.reading_id: version for version in (*asked, *usable(case).values()) if not version.withheld}


def _passed_over(answer: Answer, versions: Mapping[str, Document]) -> Iterator[Span]:
    trace, shown = answer.trace, [citation.span for citation in answer.citations]
    for span in [each.span for group in (trace.considered, trace.plan.spans, trace.plan.rejections) for each in group]:
        if span.reading_id in versions and not any(overlap(span, other) for other in shown):
            shown.append(span)
            yield span


def _with_words(versions: Mapping[str, Document], words: str) -> Iterator[Span]:
    wanted = re.findall(r"\w+", words.casefold())
    for version in versions.values():
        for statement in statements(workbench().catalogue.reading(version)):
            said = f"{statement.section} {statement.text}".casefold()
            if all(word in said for word in wanted):
                yield statement.span


def _card(answer: Answer, span: Span, titles: Titles) -> Card:
    reading = workbench().lookups.reading_at(span)
    title, page = titles.by_id[span.document_id], reading.page_at(span.start)
    return Card(
        id=f"{span.reading_id}.{span.start}.{span.end}",
        heading=", ".join(filter(None, [title, section(reading, span), f"page {page}" if page else ""])),
        text=span.slice(reading.text),
        notes=(why_not_cited(answer, span),),
    )
