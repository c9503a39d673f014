"""Finding a passage to attach to a decision."""

from collections.abc import Sequence

import streamlit as st

from workbench.evidence.search_results import SearchResult
from workbench.ui.cards import Card, show_cards
from workbench.ui.checks import documents_input, usable
from workbench.ui.served import workbench
from workbench.ui.source import show_source
from workbench.ui.text import faults_shown, plain, shortened
from workbench.ui.titles import Titles

MOST_HITS = 8
LONGEST_FIRST_QUERY = 200


@st.dialog("Attach a passage as evidence", width="large")
def choose_passage(case: str | None, about: str, key: str, document_ids: Sequence[str] = ()) -> None:
    """Starts by searching for the words `about`, and leaves the chosen `Hit` in the session under `key`."""
    words, where = st.columns([3, 2], gap="medium")
    query = words.text_input(
        "Search the case’s documents",
        shortened(about, LONGEST_FIRST_QUERY),
        icon=":material/search:",
        placeholder="Words, or a reference such as “clause 5.1”",
    )
    with where:
        documents = usable(workbench().cases.get(case)).values()
        among = documents_input("In", documents, document_ids, placeholder="All documents")
    if not query.strip():
        return
    with faults_shown():
        result = _search(case, query, among)
        for notice in result.notices:
            st.caption(plain(notice))
        if not result.hits:
            st.markdown("**Nothing was found.** Try other words, or add the document on the Documents page.")
            return
        hits = {str(number): hit for number, hit in enumerate(result.hits)}
        chosen, titles = st.session_state["passage-chosen"], Titles(documents)
        left, right = st.columns([2, 3], gap="medium")
        with left:
            show_cards(
                "Passages",
                [Card(id=number, heading=titles.label(hit), text=hit.text) for number, hit in hits.items()],
                key="passages",
                on_pick=lambda number: st.session_state.update({"passage-chosen": number}),
                selected=chosen,
                height=420,
            )
        with right:
            show_source(hits[chosen].span, meaning="the passage to attach", key="passage", with_pages=False)
            if st.button("Attach this passage", type="primary", icon=":material/attach_file:"):
                st.session_state[key] = hits[chosen]
                st.rerun()


def _search(case: str | None, query: str, among: list[str]) -> SearchResult:
    """The last result is kept, so that a click on a passage searches nothing again."""
    asked = case, query, among, [(version.id, version.withheld) for version in workbench().documents(case=case)]
    if st.session_state.get("passages-found", (None,))[0] != asked:
        with st.spinner("Searching"):
            result = workbench().search(query, MOST_HITS, among or None, case=case, embed=False)
        st.session_state["passages-found"] = asked, result
        st.session_state["passage-chosen"] = "0"
    found: SearchResult = st.session_state["passages-found"][1]
    return found
