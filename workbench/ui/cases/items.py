"""The open case's items and checks, each one click from its page."""

from collections.abc import Sequence

import streamlit as st

from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.review.events import CHECKS
from workbench.review.listing import ItemFilter
from workbench.review.overview import Overview
from workbench.review.records import Action, Item, ItemKind
from workbench.text.counting import counted
from workbench.ui import address
from workbench.ui.cards import Badge, Card, show_cards, worst_tone
from workbench.ui.deciding import states
from workbench.ui.served import workbench
from workbench.ui.text import moment, shortened
from workbench.ui.titles import Titles

ITEMS_A_PAGE = 10
CHECKS_A_PAGE = 10
# A page of cards is shown whole: only the window scrolls.
UNBOUNDED = 100_000
LONGEST_TEXT = 220


def show_items(case: Case, overview: Overview) -> None:
    counts = {
        ItemFilter.ALL: ("All", overview.total),
        ItemFilter.UNDECIDED: ("Undecided", overview.undecided),
        ItemFilter.STALE: ("Stale", overview.stale),
        ItemFilter.WAITING: ("More asked for", overview.waiting),
        ItemFilter.DECIDED: ("Decided", overview.decided),
    }
    showing = st.session_state["showing"] = next((s for s in counts if s == address.get("showing")), ItemFilter.ALL)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Show",
            list(counts),
            format_func=lambda option: counts[option][0],
            key="showing",
            required=True,
            on_change=lambda: address.put(showing=st.session_state["showing"], on=None),
            label_visibility="collapsed",
        )
        st.caption(f"{counts[showing][1]:,} of {overview.total:,}, the worst first", text_alignment="right")
    show_page(case, showing, ITEMS_A_PAGE)


def show_page(case: Case, showing: ItemFilter, size: int) -> None:
    page = workbench().reviews.items(case.name, showing, page=page_asked(), size=size)
    titles = Titles.in_case(case.name)
    if not page.items:
        st.caption("There is no such item in this case.")
    elif picked := _pick("Items, worst first", [_card(item, titles) for item in page.items], key="items"):
        states.open_item(case.name, next(item for item in page.items if item.id == picked))
    show_pager(page.number, page.pages)


def show_matches(matches: Sequence[tuple[Case, Item]]) -> None:
    """The decisions that a search of all cases found."""
    if not matches:
        return
    st.subheader(f"{counted(len(matches), 'decision')} with these words", anchor=False)
    pages = -(-len(matches) // ITEMS_A_PAGE)
    number = min(page_asked(), pages)
    shown = {item.id: (case.name, item) for case, item in matches[(number - 1) * ITEMS_A_PAGE : number * ITEMS_A_PAGE]}
    if picked := _pick(
        "Decisions found", [_card(item, Titles.in_case(case), case) for case, item in shown.values()], key="matches"
    ):
        states.open_item(*shown[picked])
    show_pager(number, pages)


def _card(item: Item, titles: Titles, case: str | None = None) -> Card:
    found = () if item.decision and item.decision.action is Action.CONFIRM else states.result_badges(item)
    badges = (*found, *[states.STALE] * bool(item.stale), states.state_badge(item))
    of_check = titles.of_check(item.result_kind, item.result_title)
    check = None if item.kind is ItemKind.OWN_FINDING else shortened(of_check, 120)
    notes = [" · ".join(filter(None, [case, f"Item {item.number}", titles.told(item.label), check]))]
    notes += [titles.told(why.message) for why in item.stale]
    if made := item.decision:
        note = f": {shortened(made.note, 160)}" if made.note else ""
        notes.append(f"{made.words} by {made.reviewer}, {moment(made.at)}{note}")
    heading = shortened(states.shown_text(item, titles), LONGEST_TEXT)
    return Card(id=item.id, heading=heading, badges=badges, tone=worst_tone(found), notes=tuple(notes))


def show_checks(case: Case, checks: Sequence[Result], overview: Overview) -> None:
    titles = Titles.in_case(case.name)
    stale = {check.result.id for check in overview.stale_checks}
    pages = -(-len(checks) // CHECKS_A_PAGE)
    number = min(page_asked(), pages)
    shown = {check.id: check for check in checks[(number - 1) * CHECKS_A_PAGE : number * CHECKS_A_PAGE]}
    cards = [
        Card(
            id=check.id,
            heading=titles.of_check(check.kind, check.title),
            badges=(*[states.STALE] * (check.id in stale), Badge(words=CHECKS[check.kind])),
            notes=(f"Checked {'again ' * bool(check.revises)}on {moment(check.created_at)}",),
        )
        for check in shown.values()
    ]
    if picked := _pick("Checks, newest first", cards, key="checks"):
        states.open_result(shown[picked])
    show_pager(number, pages)


def _pick(label: str, cards: Sequence[Card], *, key: str) -> str | None:
    """The card that was just clicked, if it is still among these."""
    picked = f"{key}-picked"
    show_cards(label, cards, key=key, on_pick=lambda id_: st.session_state.update({picked: id_}), height=UNBOUNDED)
    wanted = st.session_state.pop(picked, None)
    return next((card.id for card in cards if card.id == wanted), None)


def page_asked() -> int:
    asked = address.get("on") or ""
    return max(1, int(asked)) if asked.isdecimal() and len(asked) < 10 else 1


def show_pager(number: int, pages: int) -> None:
    """Kept in the URL's `on`."""
    if pages > 1:
        if st.session_state.get("page", number) != number:
            st.session_state["page"] = number
        st.pagination(
            pages, default=number, key="page", on_change=lambda: address.put(on=str(st.session_state["page"]))
        )
