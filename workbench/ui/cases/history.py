"""A case's history, newest first, and whether its chain holds."""

import re

import streamlit as st

from workbench.library.cases import Case
from workbench.review.events import Event
from workbench.text.counting import counted
from workbench.ui.cases.items import LONGEST_TEXT, page_asked, show_pager
from workbench.ui.deciding.refusals import listed
from workbench.ui.served import workbench
from workbench.ui.text import moment, plain, shortened

EVENTS_A_PAGE = 20
# In one piece it would be cut off at the cell's edge. The check of a pack ignores the space.
_FINGERPRINT = re.compile(r"\b([0-9a-f]{32})([0-9a-f]{32})$")


def show_history(case: Case) -> None:
    history = workbench().reviews.history(case.name)
    events, breaks = history.events[::-1], history.breaks
    if breaks:
        altered = "The chain is broken: the stored history was altered. Restore a backup."
        st.error(listed(altered, breaks), icon=":material/link_off:")
    else:
        st.markdown(
            f":blue-badge[:material/link: The chain holds] over {counted(len(events), 'event')}. "
            ":gray[Each is sealed with the one before, so a change to any shows. Whoever can write to the database "
            "could still rewrite them all: only a pack’s fingerprint, kept elsewhere, rules that out.]"
        )
    pages = max(1, -(-len(events) // EVENTS_A_PAGE))
    number = min(page_asked(), pages)
    rows = [_row(event) for event in events[(number - 1) * EVENTS_A_PAGE : number * EVENTS_A_PAGE]]
    st.table(rows, border="horizontal", hide_index=True)
    show_pager(number, pages)


def _row(event: Event) -> dict[str, str]:
    note = f"  \n:gray[“{plain(event.note)}”]" if event.note else ""
    statement = f"  \n{plain(shortened(event.statement, LONGEST_TEXT))}" if event.statement else ""
    return {
        "No.": f":gray[{event.number}]",
        "When": moment(event.at).replace(" ", "\u00a0"),
        "Who": plain(event.actor or ""),
        "What": plain(_FINGERPRINT.sub(r"\1 \2", event.words)) + statement + note,
    }
