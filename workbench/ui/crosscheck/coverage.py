"""How much a cross-check or a checklist examined, and what it did not."""

import re
from collections.abc import Callable

import streamlit as st

from workbench.results.checklist import Checklist
from workbench.results.crosscheck import CrossCheck, Stats
from workbench.text.counting import counted
from workbench.ui.text import plain, show_caution
from workbench.ui.titles import Titles

# More would push the findings off the screen. All are under "What was examined".
MOST_CAUTIONS = 3
# A setting's name is for the operator, who finds it there too.
_SETTING = re.compile(r"[Rr]aise WORKBENCH_\w+")


def show_summary(body: CrossCheck | Checklist, beside: Callable[[], None] = lambda: None) -> None:
    titles = Titles.of(each.document_id for each in body.documents)
    with st.container(gap="xxsmall"):
        st.markdown(f"**{plain(body.summary)}**")
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.popover("What was examined", type="tertiary", icon=":material/rule:"), st.container(width=520):
                _show_examined(body, titles)
            beside()
        for left_out in body.not_examined[:MOST_CAUTIONS]:
            show_caution(_SETTING.sub(_for_a_reviewer, titles.told(left_out)))
        if (more := len(body.not_examined) - MOST_CAUTIONS) > 0:
            st.caption(f"And {more} more, under “What was examined”.")


def _for_a_reviewer(advice: re.Match[str]) -> str:
    return f"{'Have' if advice[0].startswith('R') else 'have'} the operator raise the limit"


def _show_examined(body: CrossCheck | Checklist, titles: Titles) -> None:
    rows = [
        {
            "Document": plain(titles.by_id[each.document_id]),
            "Statements examined": f"{each.examined:,} of {each.statements:,}",
        }
        for each in body.documents
    ]
    st.table(rows, border="horizontal", hide_index=True)
    if isinstance(body, CrossCheck):
        st.markdown(_pairs(body.stats))
    for left_out in body.not_examined:
        show_caution(titles.told(left_out))
    if body.models:
        st.caption(f"Models: {plain(', '.join(body.models))}")


def _pairs(stats: Stats) -> str:
    channels = {
        "near in meaning": stats.embedding_candidates,
        "with a telling word in common": stats.token_candidates,
        "about the same party or thing": stats.entity_candidates,
        "a rule and a fact": stats.rule_candidates,
        "picked by the LLM": stats.llm_candidates,
    }
    found = "; ".join(f"{how}: {count:,}" for how, count in channels.items() if count)
    said = [f"{counted(stats.candidates, 'pair')} seemed worth comparing{f' ({found})' if found else ''}."]
    said.append(f"Compared: {stats.judged:,}. Left out by the budget: {stats.not_judged:,}.")
    if stats.repeated:
        said.append(f"Not held against a document that has them word for word: {counted(stats.repeated, 'statement')}.")
    return " ".join(said)
