"""The open requests of a case, the letter that asks for them, and the replies."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from workbench.library.cases import Case
from workbench.library.versions import today
from workbench.review.events import asked_of
from workbench.review.pack.layout import WORD_MEDIA_TYPE, plain_stem
from workbench.review.records import Decision, Item
from workbench.review.replies import Reply
from workbench.text.counting import counted
from workbench.ui.cases.items import page_asked, show_pager
from workbench.ui.deciding.notes import drop_note, note_input
from workbench.ui.deciding.panel import show_replies
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.deciding.reviewer import named_reviewer, reviewer, show_name
from workbench.ui.deciding.states import open_item, shown_text
from workbench.ui.fields import locking
from workbench.ui.served import workbench
from workbench.ui.text import plain, shortened
from workbench.ui.titles import Titles

REQUESTS_A_PAGE = 8
EVERY_REQUEST = "Every request, in one letter"


def show_requests(case: Case) -> None:
    reviews = workbench().reviews
    asked = [(item, item.decision) for item in reviews.requests(case.name) if item.decision]
    replies, titles = reviews.replies(case.name), Titles.in_case(case.name)
    if not asked:
        st.markdown("**No request is open.** :gray[Choose “Ask for more” on an item, and it is listed here.]")
        return
    unanswered = [item for item, request in asked if request.number not in replies]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{counted(len(asked), 'open request')}**, {len(unanswered):,} without a reply. "
            ":gray[Each stays open until its item is decided again.]",
            width="stretch",
        )
        _show_letter(case, unanswered)
    pages = -(-len(asked) // REQUESTS_A_PAGE)
    number = min(page_asked(), pages)
    for item, request in asked[(number - 1) * REQUESTS_A_PAGE : number * REQUESTS_A_PAGE]:
        with st.container(border=True, gap="xsmall"):
            _show_request(case, item, request, replies.get(request.number, ()), titles)
    show_pager(number, pages)


def _show_letter(case: Case, unanswered: Sequence[Item]) -> None:
    """One supplier must not be sent another's name and gaps unawares, so with several the reviewer chooses."""
    reviews = workbench().reviews
    suppliers = sorted(reviews.by_supplier(unanswered))
    chosen: str | None = EVERY_REQUEST
    if len(suppliers) > 1:
        chosen = st.selectbox(
            "Whose letter",
            [*suppliers, EVERY_REQUEST],
            index=None,
            placeholder="Whose letter?",
            label_visibility="collapsed",
            width=260,
        )
    supplier = None if chosen == EVERY_REQUEST else chosen
    st.download_button(
        "Letter to the supplier",
        partial(reviews.letter, case.name, reviewer(), supplier=supplier),
        f"{plain_stem(supplier or case.name or '', 'case')}-requests.docx",
        WORD_MEDIA_TYPE,
        help="A Word file with your note on each request that has no reply. Read it before you send it.",
        icon=":material/mail:",
        on_click="ignore",
        disabled=not (unanswered and chosen),
    )


def _show_request(case: Case, item: Item, request: Decision, replies: Sequence[Reply], titles: Titles) -> None:
    state = ":gray-badge[Awaiting a reply]"
    if replies:
        state = ":blue-badge[Reply received]"
    elif request.due and request.due < today():
        state = ":red-badge[! Overdue]"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{state} **{plain(titles.told(item.label))}**", width="stretch")
        if st.button("Record a reply", key=f"reply-{item.id}", icon=":material/reply:", **locking(case)):
            _ask_for_reply(case, item, request)
        if st.button("Open the item", key=f"open-{item.id}", type="tertiary", icon=":material/arrow_forward:"):
            open_item(case.name, item)
    st.markdown(f":gray[{plain(shortened(shown_text(item, titles), 220))}]")
    if request.note:
        st.text(request.note)
    st.caption(plain(f"Item {item.number} · {asked_of(request) or f'Asked by {request.reviewer}'}"))
    show_replies(replies)


@st.dialog("Record a reply", width="medium")
def _ask_for_reply(case: Case, item: Item, request: Decision) -> None:
    st.text(request.note or shown_text(item, Titles.in_case(case.name)))
    key, subject = f"reply-text-{item.id}", f"reply.{item.id}"
    reply = note_input("Reply", case.name, subject, key=key, placeholder="Paste or type what was replied", height=180)
    st.caption(
        "If a file came with it, add that on the Documents page. You can then attach a passage to your decision."
    )
    show_name("reply")
    if st.button("Keep the reply", type="primary", icon=":material/check:"):
        with refusals_shown():
            workbench().reviews.record_reply(case.name, item.id, named_reviewer(), reply)
            drop_note(case.name, subject, key)
            st.rerun()
