"""The open conclusion: its outcome, its chain step by step, and the selected step beside its source."""

from collections.abc import Iterator, Mapping

import streamlit as st

from workbench.graph.refetch import address_of
from workbench.graph.schema import Citing, Graph
from workbench.graph.summary import WEAKER
from workbench.results.graph import ConclusionSummary, Kind, NodeResult, Outcome, Report
from workbench.ui import address
from workbench.ui.cards import Card, badge, show_cards
from workbench.ui.deciding import show_decision
from workbench.ui.deciding.states import Mark
from workbench.ui.review import wording
from workbench.ui.review.citation import show_citation
from workbench.ui.review.selection import Selection
from workbench.ui.served import visitor
from workbench.ui.suggestion import show_suggestion
from workbench.ui.text import plain, sentence, show_caution

# Deeper steps are indented no further, or they would have no room.
MOST_INDENTS = 3


def show_conclusion(selection: Selection, decisions: Mapping[str, Mark]) -> None:
    """What was found, what a model suggests and what a reviewer decided each have a place of their own."""
    entry = selection.conclusion
    if entry is None:
        st.info("No conclusion rests on this step." if selection.node else "This graph draws no conclusion.")
        _show_step(selection)
        return
    chain, step = st.columns([4, 5], gap="medium")
    with chain, st.container(gap="xsmall"):
        _show_outcome(selection, entry)
        if suggestion := selection.suggestion(entry.id):
            show_suggestion(suggestion)
        st.markdown(":gray[:small[**WHAT IT RESTS ON**]]")
        if cards := list(_chain(selection, decisions, entry.id, 0)):
            selected = selection.node.id if selection.node else None
            show_cards("Steps", cards, key="chain", on_pick=selection.pick, selected=selected, height=340)
        else:
            st.caption("Nothing: its author names no step beneath it.")
        show_decision(selection.report.id, entry.id)
    with step:
        _show_step(selection)


def _show_outcome(selection: Selection, entry: ConclusionSummary) -> None:
    outcome = wording.OUTCOMES[entry.outcome_code]
    # The outcome's long form says that support was not checked, which a suggestion beneath it would belie.
    said = [] if entry.outcome == outcome.words.lower() or entry.suggestion else [entry.outcome]
    said.append(WEAKER if entry.came_back_weaker else f"its author declared it {entry.declared_by_agent}")
    st.markdown(f"**{plain(entry.statement)}**\n\n{badge(outcome)} {' '.join(map(sentence, said))}")
    for reason in wording.own_reasons(selection.nodes[entry.id]):
        if reason.code != "reading":
            show_caution(reason.message)
    st.markdown(f":material/arrow_forward: **What to do next:** {plain(entry.next_step)}")


def _chain(selection: Selection, decisions: Mapping[str, Mark], needed_by: str, depth: int) -> Iterator[Card]:
    """Each step once, beneath the one that needs it, worst first."""
    beneath = [link.node_id for link in selection.chain.values() if link.needed_by == needed_by]
    indent = min(depth, MOST_INDENTS)
    for node_id in beneath:
        if node_id not in selection.nodes:
            yield Card(id=node_id, heading=node_id, badges=(wording.MISSING,), depth=indent)
    for node in sorted((selection.nodes[i] for i in beneath if i in selection.nodes), key=selection.urgency):
        heading, badges = f"{node.id} · {wording.name_of(node)}", wording.decided(decisions, node.id)
        yield Card(id=node.id, heading=heading, text=node.text, badges=(selection.badge(node), *badges), depth=indent)
        if selection.conclusion and node.id != selection.conclusion.id:  # In a circle, it rests on itself.
            yield from _chain(selection, decisions, node.id, depth + 1)


def _show_step(selection: Selection) -> None:
    if (node := selection.node) is None:
        return
    reasons = wording.own_reasons(node)
    if any(reason.outcome is Outcome.NOT_ESTABLISHED for reason in reasons):  # It has no reading left to decide on.
        reasons = [reason for reason in reasons if reason.code != "reading"]
    messages = [reason.message for reason in reasons] + [finding.message for finding in selection.findings(node)]
    with st.container(gap="xsmall"):
        st.markdown(f"**{plain(node.id)} · {wording.KINDS[node.kind]}** {badge(selection.badge(node))}")
        if node.span is None and node.text and not (node.citation and node.citation.diff):
            st.text(f"“{node.text}”" if node.reference else node.text)
        for message in dict.fromkeys(messages):
            show_caution(message)
        told = selection.conclusion and selection.conclusion.next_step
        for next_step in dict.fromkeys(reason.next_step for reason in reasons if reason.next_step != told):
            st.markdown(f":material/arrow_forward: {plain(next_step)}")
        if any(reason.code == "no_document" for reason in reasons) and visitor().may_change:
            _offer_to_add(selection.report, node)
        if node.citation:
            show_citation(node.citation)
        if node.kind in (Kind.FACT, Kind.ASSUMPTION):
            show_decision(selection.report.id, node.id)
    details = st.expander("Codes and details", type="compact", key="details", on_change="rerun")
    if details.open:
        details.json(node.model_dump(mode="json", exclude={"citation", "text"}), expanded=1)


def _offer_to_add(report: Report, node: NodeResult) -> None:
    written = next(other for other in Graph.model_validate(report.graph).nodes if other.id == node.id)
    if isinstance(written, Citing):
        wanted = address_of(written)
        if st.button(f"Add {plain(wanted.name)}", type="primary", icon=":material/upload_file:"):
            address.go("documents", view="add", name=wanted.name, source=wanted.source_id, result=report.id or None)
