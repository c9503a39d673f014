"""Searching a case's documents."""

import streamlit as st

from workbench.documents import Document
from workbench.evidence.search_results import FoundBy, Hit, SearchResult
from workbench.library.cases import Case
from workbench.ui import address
from workbench.ui.cards import Badge, Card, Tone, show_cards
from workbench.ui.checks import names_of, usable
from workbench.ui.served import jobs, visitor, workbench
from workbench.ui.source import show_source
from workbench.ui.text import faults_shown, plain
from workbench.ui.titles import Titles

MOST_HITS = 10
_FOUND_BY = {
    FoundBy.REFERENCE: Badge(words="The place that you named", tone=Tone.BLUE),
    FoundBy.WORDS: Badge(words="Has your words", tone=Tone.BLUE),
    FoundBy.MEANING: Badge(words="Only near in meaning"),
}


def show(case: Case) -> None:
    searchable = usable(case)
    query = address.get("q") or ""
    within = [id_ for id_ in (address.get("in") or "").split(",") if id_ in searchable]
    page = int(on) if (on := address.get("on") or "").isdecimal() and 0 < len(on) < 7 and int(on) else None
    _show_form(searchable, query, within, page)
    if not query:
        st.caption("Search by words, by meaning, or by a reference such as “Article 19(4)”. It stays on this machine.")
        return
    scope = [searchable[id_] for id_ in within or searchable]
    with faults_shown():
        _show_result(_search(case, query, scope, page, everywhere=not within), Titles(searchable.values()))


def _show_form(searchable: dict[str, Document], query: str, within: list[str], page: int | None) -> None:
    def submit() -> None:
        state = st.session_state
        on = state["search-page"] and str(state["search-page"])
        address.put(
            q=state["search-words"].strip() or None, on=on, hit=None, **{"in": ",".join(state["search-in"]) or None}
        )
        state.pop("searched", None)

    names = names_of(searchable.values())
    with st.form("search", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Search for", query, key="search-words", icon=":material/search:")
        st.multiselect("In", names, within, names.__getitem__, key="search-in", placeholder="All documents", width=340)
        st.number_input("On page", 1, value=page, key="search-page", placeholder="Any", width=110)
        st.form_submit_button("Search", type="primary", on_click=submit)


def _search(case: Case, query: str, scope: list[Document], page: int | None, *, everywhere: bool) -> SearchResult:
    """The last result is kept, so that a click on a hit searches nothing again."""
    asked = (query, [version.reading_id for version in scope], page)
    if st.session_state.get("searched", (None,))[0] != asked:
        ids = None if everywhere else [version.id for version in scope]
        with st.spinner("Searching"):
            result = workbench().search(query, MOST_HITS, ids, case=case.name, page=page, embed=False)
        if visitor().may_change:
            jobs().embed_later(scope)
        st.session_state["searched"] = asked, result
    kept: SearchResult = st.session_state["searched"][1]
    return kept


def _show_result(result: SearchResult, titles: Titles) -> None:
    unread = [
        f"Not searched, since no text was read: {pages.document_name}, page {', '.join(map(str, pages.pages))}."
        for pages in result.unread_pages
    ]
    for notice in (*result.notices, *unread):
        st.markdown(f":blue[:material/info:] :gray[{plain(titles.told(notice))}]")
    if not result.hits:
        st.markdown("**Nothing was found.** Try other words, or search in more documents.")
        return
    hits = {str(number): hit for number, hit in enumerate(result.hits, 1)}
    chosen = wanted if (wanted := address.get("hit") or "") in hits else "1"
    left, right = st.columns([2, 3], gap="medium")
    with left:
        cards = [_card(number, hit, titles) for number, hit in hits.items()]
        show_cards(
            "Hits", cards, key="hits", on_pick=lambda number: address.put(hit=number), selected=chosen, height=560
        )
    with right:
        show_source(hits[chosen].span, meaning="the passage that was found", key="hit", height=420)


def _card(number: str, hit: Hit, titles: Titles) -> Card:
    badges = (_FOUND_BY[hit.found_by], *[Badge(words="Read by OCR", tone=Tone.VIOLET)] * hit.ocr)
    return Card(id=number, heading=titles.label(hit), text=hit.text, badges=badges)
