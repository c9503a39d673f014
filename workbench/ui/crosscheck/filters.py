"""Narrows the pairs of a cross-check by their words and by whether they are decided."""

from collections.abc import Sequence

import streamlit as st

from workbench.results.crosscheck import Finding
from workbench.ui import address
from workbench.ui.served import workbench

STATES = {"all": "Decided or not", "open": "Still to decide", "decided": "Decided"}


def show_filters(result_id: str, findings: Sequence[Finding], *, decidable: bool) -> list[Finding]:
    """Gives the findings that pass. The open one stays when it is decided, so that its decision can be seen."""
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        st.session_state["pair-words"] = address.get("words") or ""
        typed = st.text_input(
            "Filter by words",
            key="pair-words",
            placeholder="Filter by words",
            icon=":material/search:",
            on_change=lambda: address.put(words=st.session_state["pair-words"] or None, item=None),
            label_visibility="collapsed",
        )
        state = address.choice(
            "Decision",
            "state",
            STATES,
            default="all",
            clears=["item"],
            label_visibility="collapsed",
            width=165,
            disabled=not decidable,
        )
    passed = [finding for finding in findings if _has_words(finding, typed)]
    if state == "all" or not decidable:
        return passed
    decided = {key for key, item in workbench().reviews.of_result(result_id).items() if item.decision}
    passed = [each for each in passed if (each.id in decided) == (state == "decided") or each.id == address.get("item")]
    if passed and not address.get("item"):
        address.put(item=passed[0].id)
    return passed


def clear_filters() -> None:
    address.put(words=None, state=None, item=None)


def _has_words(finding: Finding, typed: str) -> bool:
    text = f"{finding.explanation} {finding.a.statement} {finding.b.statement}".casefold()
    return all(word in text for word in typed.casefold().split())
