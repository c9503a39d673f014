"""One cross-check: the heat map, the pairs that it leads to, and the open pair side by side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import streamlit as st

from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.crosscheck import CrossCheck, Finding, FindingKind
from workbench.review.records import Action
from workbench.text.counting import counted
from workbench.ui import address, checks
from workbench.ui.cards import Badge, Card, Tone, badge, page_around, show_cards
from workbench.ui.crosscheck.coverage import show_summary
from workbench.ui.crosscheck.filters import clear_filters, show_filters
from workbench.ui.crosscheck.heat_map import Pair, pair_of, show_heat_map
from workbench.ui.crosscheck.sides import basis_in_words, headline, show_both_in_documents, show_side
from workbench.ui.crosscheck.subjects import by_subject, further_sides, show_further
from workbench.ui.deciding import decision_marks, show_decision
from workbench.ui.deciding.states import Mark, mark_badges, open_result
from workbench.ui.own_findings.form import show_offer
from workbench.ui.served import workbench
from workbench.ui.text import plain, shortened
from workbench.ui.titles import Titles

PAIRS_A_PAGE = 50
# Enough to tell what a pair is about.
QUOTE_CHARACTERS = 140
KINDS = {
    FindingKind.CONTRADICTION: Badge(sign="✕", words="Possible contradiction", tone=Tone.RED),
    FindingKind.SUPPORT: Badge(sign="=", words="Possible support", tone=Tone.BLUE),
}
LEADS = {
    FindingKind.CONTRADICTION: Badge(sign="?", words="Doubtful contradiction", tone=Tone.ORANGE),
    FindingKind.SUPPORT: Badge(sign="?", words="Doubtful support", tone=Tone.ORANGE),
}
PROMOTED = Badge(sign="✎", words="Promoted")


@dataclass(frozen=True)
class _Group:
    title: str
    noun: str
    tone: Tone
    badges: Mapping[FindingKind, Badge]
    findings: Sequence[Finding]


def show_findings(case: Case, check: CrossCheck) -> None:
    titles = Titles.of(check.cited_ids)
    names = address.distinct(titles.by_id)
    order, decisions = list(names), decision_marks(check.id)
    own = workbench().reviews.findings_by_origin(case.name)
    left, right = st.columns([2, 3], gap="large")
    with left, st.container(gap="xsmall"):
        show_summary(check)
        group = _choose_group(check)
        counts = Counter(pair_of(finding, order) for finding in group.findings)
        between = sorted((i for i in (address.get("between") or "").split(",")[:2] if i in names), key=order.index)
        pair = (between[0], between[1]) if len(between) == 2 else None
        show_heat_map(names, counts, group.tone, selected=pair, on_pick=lambda cell: _narrow(cell, pair))
        _choose_documents(names, counts, between)
        there = [each for each in group.findings if Counter(between) <= Counter(pair_of(each, order))]
        subjects = by_subject(show_filters(check.id, there, decidable=group.badges is KINDS))
        shown = {each.id: each for pairs in subjects.values() for each in pairs}
        headings = {each.id: heading for heading, pairs in subjects.items() for each in pairs}
        opened = shown.get(address.get("item") or "") or next(iter(shown.values()), None)
        if opened:
            page = page_around(list(shown), opened.id, PAIRS_A_PAGE, key="page-of-pairs", on_pick=_pick)
            cards = [
                _card(each, titles, headings[each.id], group, decisions.get(each.id), own.get(each.id))
                for each in list(shown.values())[page]
            ]
            show_cards(group.title, cards, key="pairs", on_pick=_pick, selected=opened.id, height=380)
    with right:
        if opened:
            badges = [group.badges[opened.kind], *mark_badges(decisions.get(opened.id))]
            _show_pair(case, check, opened, titles, badges, own.get(opened.id))
        elif there:
            st.info(f"**The filters hide {counted(len(there), 'pair')}.**", icon=":material/filter_alt:")
            st.button("Clear the filters", on_click=clear_filters)
        else:
            where = f" in {plain(' against '.join(names[id_] for id_ in between))}" if between else ""
            st.info(
                f"**No {group.noun} was found{where}.** In all, {counted(check.stats.judged, 'pair')} among "
                f"{counted(check.stats.claims, 'statement')} were compared. That does not show that there is none.",
                icon=":material/search_off:",
            )


def _pick(finding_id: str) -> None:
    address.put(item=finding_id)


def _narrow(cell: Pair, selected: Pair | None) -> None:
    """A second click on a cell shows all again."""
    address.put(between=None if cell == selected else ",".join(cell), item=None)


def _choose_group(check: CrossCheck) -> _Group:
    """That of the finding that the URL names, so that a link to a finding needs no more."""
    of_kind = {kind: [finding for finding in check.findings if finding.kind is kind] for kind in FindingKind}
    groups = {
        "contradictions": _Group(
            "Contradictions", "contradiction", Tone.RED, KINDS, of_kind[FindingKind.CONTRADICTION]
        ),
        "support": _Group("Support", "sign of an obligation met", Tone.BLUE, KINDS, of_kind[FindingKind.SUPPORT]),
        "leads": _Group("Leads", "doubtful pair", Tone.ORANGE, LEADS, check.leads),
    }
    holding = [name for name, group in groups.items() if any(f.id == address.get("item") for f in group.findings)]
    chosen = st.session_state["group"] = next(n for n in (*holding, address.get("show"), *groups) if n and n in groups)
    if chosen != (address.get("show") or next(iter(groups))):
        address.put(show=chosen)
    st.segmented_control(
        "Show",
        list(groups),
        format_func=lambda name: f"{groups[name].title} ({len(groups[name].findings)})",
        required=True,
        key="group",
        on_change=lambda: address.put(show=st.session_state["group"], item=None),
        label_visibility="collapsed",
        width="stretch",
    )
    return groups[chosen]


def _choose_documents(names: Mapping[str, str], counts: Counter[Pair], between: Sequence[str]) -> None:
    """The keyboard's way to all that the heat map offers."""
    options = {"all": f"Between any documents ({counts.total()})"}
    pairs = [pair for pair, _ in counts.most_common()] + ([(between[0], between[1])] if len(between) == 2 else [])
    options |= {f"{a},{b}": f"{names[a]} and {names[b]} ({counts[a, b]})" for a, b in pairs}
    for id_, name in names.items():
        options[id_] = f"{name} and any other ({sum(count for pair, count in counts.items() if id_ in pair)})"
    address.choice("Between", "between", options, default="all", clears=["item"], label_visibility="collapsed")


def _headline(finding: Finding, titles: Titles, *, with_subject: bool = True) -> str:
    """A subject that is only a clause's opening words would be repeated by what follows."""
    with_subject = with_subject and not finding.subject.endswith("…")
    said = finding.explanation if with_subject else finding.explanation.removeprefix(f"{finding.subject}: ")
    return headline(said, titles)


def _card(finding: Finding, titles: Titles, subject: str, group: _Group, mark: Mark | None, own: Result | None) -> Card:
    """A dismissed finding loses its colour, and the reviewer's own wording takes the place of the check's."""
    badges = [group.badges[finding.kind], *mark_badges(mark), *[PROMOTED] * bool(own and group.badges is LEADS)]
    dismissed = mark is not None and mark.action is Action.REJECT
    return Card(
        id=finding.id,
        heading=" · ".join(dict.fromkeys(titles.by_id[side.document_id] for side in (finding.a, finding.b))),
        group=subject,
        text=own.title if own else _headline(finding, titles, with_subject=False),
        notes=(f"“{shortened(finding.a.quote, QUOTE_CHARACTERS)}”",),
        badges=tuple(badges[1:] if dismissed else badges),
    )


def _show_pair(
    case: Case, check: CrossCheck, finding: Finding, titles: Titles, badges: Sequence[Badge], own: Result | None
) -> None:
    supports, is_lead = finding.kind is FindingKind.SUPPORT, finding in check.leads
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(" ".join(map(badge, badges)), width="stretch")
            if own and st.button("Open the reviewer’s finding", type="tertiary", icon=":material/flag:"):
                open_result(own)
            if not own and (is_lead or not supports):
                label = "Promote to a finding" if is_lead else "Reword"
                show_offer(case, label, result=workbench().results.get(check.id), quiet=True, item=finding.id)
            checks.show_graph_button(case, check.id, finding.id)
        st.subheader(plain(own.title if own else _headline(finding, titles)), anchor=False)
        if own:
            st.caption(f"These are a reviewer’s words. The check wrote: {plain(_headline(finding, titles))}")
        columns, meaning = st.columns(2, gap="medium"), "what was compared" if supports else "the words that differ"
        for column, side, role in zip(columns, (finding.a, finding.b), ("OBLIGATION", "EVIDENCE"), strict=True):
            with column, st.container(gap=None):
                if supports:
                    st.markdown(f":gray[:small[**{role}**]]")
                show_side(side, titles, key=role, meaning=meaning)
        show_further(further_sides(finding, check.findings), titles, meaning)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(basis_in_words(finding.basis, finding.confidence), width="stretch")
            if st.button("Open both sources", type="tertiary", icon=":material/vertical_split:"):
                show_both_in_documents(finding.a, finding.b)
    if not is_lead:
        show_decision(check.id, finding.id)
    elif not own:
        st.caption("A lead is too doubtful to count as a finding, so it needs no decision. If it is real, promote it.")
