"""The selected step: what it claims, what is wrong with it, its source and the decision, in view together."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.documents import Document
from workbench.graph.corrections import can_be_requoted, redirected, requoted
from workbench.graph.propagation import came_back_weaker
from workbench.graph.refetch import address_of
from workbench.graph.schema import Citing, Graph
from workbench.graph.states import INPUTS
from workbench.library.names import folded_name
from workbench.results.graph import Check, NodeResult, State
from workbench.ui import address
from workbench.ui.checks import usable
from workbench.ui.deciding import show_decision
from workbench.ui.deciding.refusals import refusals_shown
from workbench.ui.review import missing, wording
from workbench.ui.review.citation import show_citation
from workbench.ui.review.onward import move_on
from workbench.ui.review.revising import open_checked, revise_graph
from workbench.ui.review.selection import Selection
from workbench.ui.served import workbench
from workbench.ui.source import may_show
from workbench.ui.suggestion import show_suggestion
from workbench.ui.text import plain, shortened, show_caution

# Above the source there is room for one fault of three lines. The others, and the rest of it, follow the decision.
LONGEST_LEADING_FAULT = 290
MOST_FAULTS = 12


def show_selected(selection: Selection) -> None:
    if (node := selection.selected) is None:
        return
    claim = selection.conclusion if node.reference and selection.conclusion else node
    decided = claim if claim.kind in INPUTS else selection.conclusion
    with st.container(gap="xsmall"):
        top, decision, rest = st.container(gap="xxsmall"), st.container(), st.container(gap="xsmall")
    faults = _faults(selection, node)
    with top:
        kind = f":gray[:small[{wording.KINDS[claim.kind]} {plain(claim.id)}]]"
        st.markdown(f"**{plain(claim.text or selection.name(claim))}**  \n{selection.marks(claim).markdown} {kind}")
        if faults:
            show_caution(shortened(faults[0], LONGEST_LEADING_FAULT))
        if judged := selection.suggestions.get(claim.id):
            # A model's opinion of a misquote matters less than the misquote.
            with rest if faults else top:
                show_suggestion(judged, bare=True)
        if source := selection.source:
            _show_source(selection, source, rest)
        if selection.conclusion is None:
            st.caption("No conclusion rests on this step.")
    if decided:
        with decision:
            then = partial(move_on, selection.report.id, decided.id, selection.to_decide)
            show_decision(selection.report.id, decided.id, then=then)
    with rest:
        for fault in faults[len("".join(faults[:1])) <= LONGEST_LEADING_FAULT : MOST_FAULTS]:
            show_caution(fault)
        _show_advice(selection, claim)
        details = st.expander("Codes and details", type="compact", key="details", on_change="rerun")
        if details.open:
            details.json(node.model_dump(mode="json", exclude={"citation", "text"}), expanded=1)


def _faults(selection: Selection, node: NodeResult) -> list[str]:
    """Of the step and of all beneath it, the worst first."""
    beneath = selection.chain if node is selection.conclusion else ()
    told = []
    for step in sorted({node.id, *beneath}, key=lambda id_: (selection.own_states[id_].urgency, id_)):
        told += _own_faults(selection, selection.nodes[step], named=step != node.id)
    return list(dict.fromkeys(told))


def _own_faults(selection: Selection, node: NodeResult, *, named: bool) -> list[str]:
    if node.kind in INPUTS:
        what = "an assumption" if selection.own_states[node.id] is State.ASSUMPTION else "what you told the assistant"
        said = f"It rests on {what}: “{node.text}”" if named else "Only you can say whether this is so."
        return [] if selection.is_confirmed(node.id) else [said]
    messages = [reason.message for reason in node.reasons if reason.node_id == node.id and reason.code != "reading"]
    messages += [finding.message for finding in selection.findings(node) if finding.check is not Check.OVERCLAIM]
    is_elsewhere = named and node is not selection.source
    return [f"{selection.name(node)} ({node.id}): " * is_elsewhere + selection.told(each) for each in messages]


def _show_advice(selection: Selection, claim: NodeResult) -> None:
    reasons = [reason for reason in claim.reasons if not selection.is_confirmed(reason.node_id)]
    if came_back_weaker(claim) and reasons:
        show_caution(wording.OVERCLAIM)
    if claim.kind not in INPUTS:
        step = reasons[0].next_step if reasons else "Read the source, and judge whether it supports this."
        st.markdown(f":material/arrow_forward: **What to do next:** {plain(selection.told(step))}")


def _show_source(selection: Selection, node: NodeResult, rest: DeltaGenerator) -> None:
    report, cited = selection.report, node.citation
    if node.span is None and node.text and not (cited and (cited.diff or cited.found_in)):
        st.markdown(f":gray[Quoted as:] “{plain(shortened(node.text, LONGEST_LEADING_FAULT))}”")
    if cited:
        show_citation(cited, rest)
    else:
        _offer_document(selection, node, [reason.code for reason in node.reasons])
    if cited and can_be_requoted(node) and may_show([cited.document_id]) and missing.changeable(report.id):
        label = "Cite the clause that has these words" if cited.found_in else "Use the source’s words"
        about = "This makes a new revision. Read the conclusion again afterwards: it may no longer follow."
        if st.button(label, type="primary", icon=":material/auto_fix_high:", help=about):
            with refusals_shown():
                revised = revise_graph(report, requoted(report, node, workbench().lookups.reading_at))
                open_checked(revised, selection.conclusion.id if selection.conclusion else None)


def _offer_document(selection: Selection, node: NodeResult, codes: Sequence[str]) -> None:
    report = selection.report
    written = next(other for other in Graph.model_validate(report.graph).nodes if other.id == node.id)
    assert isinstance(written, Citing)
    wanted = address_of(written)

    def settle(document: Document) -> None:
        open_checked(revise_graph(report, redirected(report, wanted.name, document)), address.get("item"))

    if "no_document" in codes:
        missing.offer_document(report.id, wanted.name, wanted.source_id, settle)
    elif {"ambiguous", "other_source"} & set(codes):
        documents = usable(workbench().cases.get(address.case_name())).values()
        namesakes = {(d.source_id, d.language): d for d in documents if folded_name(d.name) == folded_name(wanted.name)}
        if len(namesakes) > 1 or "other_source" in codes:
            missing.offer_candidates(report.id, list(namesakes.values()), settle)
