"""The panel in which a reviewer decides on one item."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.documents import Span
from workbench.errors import ConflictError, NotFoundError, WorkbenchError
from workbench.evidence.search_results import Hit
from workbench.library.names import LONGEST_NAME
from workbench.review.events import asked_of
from workbench.review.records import INPUTS, Action, Decision, Item, ItemKind
from workbench.review.replies import Reply
from workbench.text.hashing import derived_id
from workbench.ui import address
from workbench.ui.deciding import states
from workbench.ui.deciding.evidence import choose_passage
from workbench.ui.deciding.notes import drop_note, note_input
from workbench.ui.deciding.refusals import told
from workbench.ui.deciding.reviewer import named_reviewer, reviewer, show_name
from workbench.ui.fields import day_input
from workbench.ui.served import visitor, workbench
from workbench.ui.source import show_source
from workbench.ui.text import faults_shown, moment, plain, shortened
from workbench.ui.titles import Titles

MOST_RELATED = 6
IN_GRAPHS = (ItemKind.CONCLUSION, *INPUTS)


@st.fragment
def show_decision(
    result_id: str,
    key: str,
    *,
    evidence_in: Sequence[str] = (),
    clause: Span | None = None,
    then: Callable[[], None] = lambda: None,
) -> None:
    """`key` is one of `Reviews.of_result`. Nothing is drawn for any other. `then` follows a decision.

    A passage to attach is first looked for in the documents `evidence_in`, or else in all.
    A checklist's cell is decided on the `clause` that was picked beside it.
    """
    with faults_shown():
        result = workbench().results.get(result_id)
        if (item := workbench().reviews.of_result(result_id).get(key)) is None:
            latest = workbench().results.revisions(result)[0]
            if latest.id != result.id and st.button("Decide on the latest revision", key=f"latest-{result.id}-{key}"):
                states.open_result(latest, item=key)
            return
        case = workbench().cases.get(result.case)
        with st.container(border=True, gap="xsmall"):
            _show_heading(case.name, item)
            asked = any(made and made.action is Action.ASK_FOR_MORE for made in (item.decision, *item.earlier))
            replies = workbench().reviews.replies(case.name) if asked else {}
            with st.container(gap="xsmall"):
                _show_record(case.name, item, replies.get(item.decision.number, ()) if item.decision else ())
            if case.signed_at:
                st.caption("The case is signed. To decide again, reopen it on the Cases page.")
            elif visitor().may_change:
                _Form(case.name, item, evidence_in, clause, then).show()
            _show_links(case.name, item)
            if item.earlier:
                with st.expander(f"Earlier decisions ({len(item.earlier)})", type="compact"):
                    for decision in item.earlier:
                        _show_made(decision, "superseded" if decision.basis == item.basis else "before it changed")
                        show_replies(replies.get(decision.number, ()))


def _show_heading(case: str | None, item: Item) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        badges = states.inline(states.state_badge(item), *[states.STALE] * bool(item.stale))
        on = f" ON {plain(shortened(item.key, 20))}" if item.kind in IN_GRAPHS else ""
        st.markdown(f":gray[:small[**DECISION{on}** · ITEM {item.number}]] {badges}", width="stretch")
        onward = st.button(
            "Next undecided",
            key=f"next-{item.id}",
            type="tertiary",
            icon=":material/arrow_forward:",
            icon_position="right",
        )
    if not onward:
        return
    following = workbench().reviews.next_undecided(case, after=item.id)
    if following is None:
        address.go("cases", case=case or "", part="sign")
    elif following.id == item.id:
        st.toast("This is the last undecided item.")
    else:
        states.open_item(case, following)


def _show_record(case: str | None, item: Item, replies: Sequence[Reply]) -> None:
    if item.decision:
        _show_made(item.decision, "carried over from an earlier check" if item.carried_over else "")
        show_replies(replies)
        st.download_button(
            "One-page extract",
            partial(workbench().reviews.extract, case, item.id),
            f"decision-{item.number}.pdf",
            "application/pdf",
            key=f"extract-{item.id}",
            on_click="ignore",
            type="tertiary",
            icon=":material/picture_as_pdf:",
        )
    for why in item.stale:
        st.markdown(f":orange[:material/update:] {plain(why.message)}")


def _show_links(case: str | None, item: Item) -> None:
    if item.kind in IN_GRAPHS:
        related = workbench().reviews.related(item)
        waiting = [
            other for other in related.rests_on if not (other.decision and other.decision.action is Action.CONFIRM)
        ]
        _show_related("It rests on what only you can confirm", case, item, waiting)
        _show_related("These conclusions rest on it", case, item, related.carries)


def _show_made(decision: Decision, remark: str) -> None:
    when = " · ".join(filter(None, [moment(decision.at), remark]))
    st.markdown(f"{states.ICONS[decision.action]} **{decision.words}** by {plain(decision.reviewer)} :gray[· {when}]")
    if decision.note:
        st.text(decision.note)
    if decision.owner:
        st.caption(plain(asked_of(decision)))
    if decision.evidence:
        key = f"attached-{decision.item_id}-{decision.number}"
        with st.popover("Attached passage", icon=":material/attach_file:", type="tertiary"), st.container(width=560):
            show_source(decision.evidence, meaning="the attached passage", key=key, height=260, with_pages=False)


def show_replies(replies: Sequence[Reply]) -> None:
    for reply in replies:
        st.markdown(f":material/reply: **Reply** :gray[· recorded by {plain(reply.recorded_by)} · {moment(reply.at)}]")
        st.text(reply.text)


def _show_related(title: str, case: str | None, item: Item, others: Sequence[Item]) -> None:
    if not others:
        return
    with st.container(gap=None):
        st.caption(title)
        for other in others[:MOST_RELATED]:
            state = states.inline(states.state_badge(other))
            label = f"{state} **{plain(other.key)}** {plain(shortened(other.text, 120))}"
            if st.button(label, key=f"related-{item.id}-{other.id}", type="tertiary", wrap=False):
                states.open_item(case, other)
        if rest := others[MOST_RELATED:]:
            st.caption(plain(f"And {', '.join(other.key for other in rest)}."))


class _Form:
    """It remembers the item as it was when the reviewer opened it, so that nobody overrules a decision unseen."""

    def __init__(
        self, case: str | None, item: Item, evidence_in: Sequence[str], clause: Span | None, then: Callable[[], None]
    ) -> None:
        self._case, self._then = case, then
        self._evidence_in, self._clause = evidence_in, clause
        self._item = item
        self._key = derived_id("decide", item.id, item.result_id)
        self._opened, self._evidence, self._refusal = (f"{self._key}-{part}" for part in ("seen", "passage", "refusal"))
        # Streamlit forgets a field that is no longer drawn, which tells that the reviewer has been elsewhere.
        if self._opened in st.session_state and self._note_key not in st.session_state:
            del st.session_state[self._opened]
            st.session_state.pop(self._refusal, None)
        st.session_state.setdefault(self._opened, item)

    @property
    def _note_key(self) -> str:
        return derived_id("note", self._key, st.session_state[self._opened].seen)

    def show(self) -> None:
        if st.session_state[self._opened].decision:
            begun = self._refusal in st.session_state or bool(
                workbench().reviews.draft(self._case, self._item.id, reviewer())
            )
            unfolded = st.session_state.setdefault(f"{self._note_key}-unfolded", begun)
            again = st.expander("Decide again", expanded=unfolded, key=f"{self._note_key}-again", type="compact")
            fields = again.container(gap="xsmall")
        else:
            fields = st.container(gap="xsmall")
        with fields:
            self._show_fields()

    def _show_fields(self) -> None:
        item, told_here = self._item, st.empty()
        self._show_refusal(told_here)
        if item.kind is ItemKind.REQUIREMENT:
            st.caption("Say whether the requirement is met, whatever the check found.")
        hint = "A note. To accept this all the same, say why." if item.needs_reason else "A note, if you wish"
        if item.kind is ItemKind.CELL and item.needs_reason:
            hint = "A note. To call this met, pick a clause that meets it, or say why."
        writing, signing = st.columns([3, 2], gap="xsmall")
        with writing:
            note = note_input("Note", self._case, item.id, key=self._note_key, placeholder=hint)
        with signing, st.container(gap=None):
            show_name(self._key)
            if item.kind is not ItemKind.CELL and st.button(
                "Attach a passage", key=f"{self._key}-attach", icon=":material/attach_file:", type="tertiary"
            ):
                choose_passage(self._case, item.text, self._evidence, self._evidence_in)
        evidence: Hit | None = st.session_state.get(self._evidence)
        if evidence:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                place = Titles.in_case(self._case).label(evidence)
                words = f"**{plain(place)}**  \n:gray[{plain(shortened(evidence.text, 50))}]"
                st.markdown(f":material/attach_file: {words}", width="stretch")
                st.button(
                    "Remove",
                    key=f"{self._key}-detach",
                    type="tertiary",
                    on_click=st.session_state.pop,
                    args=(self._evidence, None),
                )
        with st.container(horizontal=True, gap="xsmall"):
            *settling, asking = item.choices
            pressed = [
                choice.action
                for choice in settling
                if st.button(choice.words, key=f"{self._key}-{choice.action}", icon=states.ICONS[choice.action])
            ]
            with st.popover(asking.words, icon=states.ICONS[asking.action], key=f"{self._note_key}-asking"):
                st.caption("Your note says what is needed. It goes into the letter to the supplier.")
                owner = st.text_input(
                    "Who follows it up", key=f"{self._note_key}-who", max_chars=LONGEST_NAME, placeholder="You"
                )
                due = day_input("Due", key=f"{self._note_key}-due")
                asked = st.button("Record the request", key=f"{self._key}-{asking.action}", type="primary")
        if pressed:
            self._decide(pressed[0], note, evidence)
        elif asked:
            self._decide(asking.action, note, evidence, owner.strip() or None, due)
        if pressed or asked:
            self._show_refusal(told_here)

    def _show_refusal(self, place: DeltaGenerator) -> None:
        """It stays until the next attempt, or the buttons would move between the press of one and its release."""
        if refusal := st.session_state.get(self._refusal):
            place.warning(plain(refusal), icon=":material/warning:")

    def _decide(
        self, action: Action, note: str, evidence: Hit | None, owner: str | None = None, due: date | None = None
    ) -> None:
        seen, span = st.session_state[self._opened].seen, evidence.span if evidence else None
        span = span or (None if action is Action.NOT_APPLICABLE else self._clause)
        try:
            workbench().reviews.decide(
                self._case,
                self._item.id,
                action,
                named_reviewer(),
                note,
                seen=seen,
                evidence=span,
                owner=owner,
                due=due,
            )
        except WorkbenchError as error:
            st.session_state[self._refusal] = told(error)
            if not isinstance(error, ConflictError | NotFoundError):
                return
        else:
            drop_note(self._case, self._item.id, self._note_key)
            st.session_state.pop(self._evidence, None)
            st.session_state.pop(self._refusal, None)
            self._then()
        del st.session_state[self._opened]
        st.rerun()
