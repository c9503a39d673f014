"""Two revisions of a result side by side: each item's outcome, its ceiling and the words that changed."""

import streamlit as st

from workbench.library.results import Result
from workbench.review.pack.cards import CEILINGS
from workbench.review.records import Summary
from workbench.review.revisions import ItemChange, Movement
from workbench.ui.deciding import states
from workbench.ui.marked import show_diff
from workbench.ui.served import workbench
from workbench.ui.text import moment, plain, shortened
from workbench.ui.titles import Titles

CHANGES_A_PAGE = 5
_MOVEMENTS = {Movement.CHANGED: "changed", Movement.ADDED: "is new", Movement.REMOVED: "is gone"}


def show_changes(result: Result) -> None:
    revision = workbench().reviews.changes(result.id)
    st.markdown(
        f"**{plain(revision.headline)}** :gray[Compared with the check of {moment(revision.before.created_at)}.]"
    )
    cited = {id_ for side in (revision.before, result) for id_ in workbench().results.cited(side)}
    if result.kind not in states.WRITTEN_BY_AUTHORS and any(
        d.withheld for d in workbench().documents(case=result.case) if d.id in cited
    ):
        st.caption("One of the two checks draws on a restricted document, so their words are not shown.")
        return
    moved = [change for change in revision.changes if change.movement is not Movement.SAME]
    pages = -(-len(moved) // CHANGES_A_PAGE)
    page = st.pagination(pages, key=f"changes-{result.id}") if pages > 1 else 1
    for change in moved[(page - 1) * CHANGES_A_PAGE : page * CHANGES_A_PAGE]:
        with st.container(border=True):
            _show_change(change, Titles.in_case(result.case))


def _show_change(change: ItemChange, titles: Titles) -> None:
    about, words = st.columns([2, 3], gap="medium")
    with about.container(gap="xsmall"):
        if summary := change.after or change.before:
            st.markdown(f"**{plain(summary.label)}** {_MOVEMENTS[change.movement]}")
            st.markdown(plain(shortened(summary.text, 240)))
        sides = (("Before", change.before), ("After", change.after))
        st.markdown("  \n".join(f":gray[{when}] {_outcome(side)}" for when, side in sides if side))
        if (decision := change.decision) and change.after:
            fate = "The decision carries over." if change.carried_over else "It has to be decided again."
            st.markdown(f":gray[{decision.words} by {plain(decision.reviewer)} before.] {fate}")
    with words.container(gap="xsmall"):
        for number, changed in enumerate(change.words):
            st.markdown(f":material/description: **{plain(titles.told(changed.where))}**")
            show_diff(
                changed.words, removed="only before", added="only after", key=f"changed-{change.item_id}-{number}"
            )


def _outcome(summary: Summary) -> str:
    ceiling = f" :gray[:small[Strength at most: {CEILINGS[summary.ceiling]}]]" if summary.ceiling else ""
    return states.inline(states.outcome_badge(summary)) + ceiling
