"""The open conclusion: its outcome, its chain step by step, and the selected step beside its source."""

from collections.abc import Callable, Iterator

import streamlit as st

from workbench.errors import NotFoundError
from workbench.graph.refetch import address_of
from workbench.graph.report import Citation, ConclusionSummary, NodeResult, Report
from workbench.graph.schema import Citing, Graph
from workbench.graph.summary import WEAKER
from workbench.text.diffs import Change
from workbench.ui import address
from workbench.ui.cards import Badge, Card, show_cards
from workbench.ui.marked import Marking, show_diff
from workbench.ui.review import wording
from workbench.ui.review.selection import Selection
from workbench.ui.served import workbench
from workbench.ui.source import show_source
from workbench.ui.text import plain, sentence

# Deeper steps are indented no further, or they would have no room.
MOST_INDENTS = 3


def badge(shown: Badge) -> str:
    return f":{shown.tone}-badge[{plain(f'{shown.sign} {shown.words}')}]"


def show_conclusion(selection: Selection, beside: Callable[[ConclusionSummary], None] | None) -> None:
    entry = selection.conclusion
    if entry is None:
        st.info("No conclusion rests on this step." if selection.node else "This graph draws no conclusion.")
        _show_step(selection)
        return
    chain, step = st.columns([4, 5], gap="medium")
    with chain, st.container(gap="xsmall"):
        _show_outcome(selection, entry)
        if beside:
            beside(entry)
        st.markdown(":gray[:small[**WHAT IT RESTS ON**]]")
        if cards := list(_chain(selection, entry.id, 0)):
            selected = selection.node and selection.node.id
            show_cards(
                "Steps",
                cards,
                key="chain",
                on_pick=lambda node_id: address.put(conclusion=entry.id, node=node_id),
                selected=selected,
                height=520,
            )
        else:
            st.caption("Nothing: its author names no step beneath it.")
    with step:
        _show_step(selection)


def _show_outcome(selection: Selection, entry: ConclusionSummary) -> None:
    outcome = wording.OUTCOMES[entry.outcome_code]
    said = [] if entry.outcome == outcome.words.lower() else [entry.outcome]
    said.append(WEAKER if entry.came_back_weaker else f"its author declared it {entry.declared_by_agent}")
    with st.container(gap="xsmall"):
        st.markdown(f"**{plain(entry.statement)}**")
        st.markdown(f"{badge(outcome)} {' '.join(map(sentence, said))}")
        for reason in wording.own_reasons(selection.nodes[entry.id]):
            if reason.code != "reading":
                st.markdown(f":orange[:material/warning:] {plain(sentence(reason.message))}")
        st.markdown(f":material/arrow_forward: **What to do next:** {plain(entry.next_step)}")


def _chain(selection: Selection, needed_by: str, depth: int) -> Iterator[Card]:
    """Each step once, beneath the one that needs it, worst first."""
    beneath = [link.node_id for link in selection.chain.values() if link.needed_by == needed_by]
    indent = min(depth, MOST_INDENTS)
    for node_id in beneath:
        if node_id not in selection.nodes:
            yield Card(id=node_id, heading=node_id, badges=(wording.MISSING,), depth=indent)
    for node in sorted((selection.nodes[i] for i in beneath if i in selection.nodes), key=selection.urgency):
        heading = f"{node.id} · {wording.name_of(node)}"
        yield Card(id=node.id, heading=heading, text=node.text, badges=(selection.badge(node),), depth=indent)
        if selection.conclusion and node.id != selection.conclusion.id:  # In a circle, it rests on itself.
            yield from _chain(selection, node.id, depth + 1)


def _show_step(selection: Selection) -> None:
    if (node := selection.node) is None:
        return
    reasons = wording.own_reasons(node)
    messages = [reason.message for reason in reasons] + [finding.message for finding in selection.findings(node)]
    with st.container(gap="xsmall"):
        st.markdown(f"**{plain(node.id)} · {wording.KINDS[node.kind]}** {badge(selection.badge(node))}")
        if node.span is None and node.text and not (node.citation and node.citation.diff):
            st.text(f"“{node.text}”" if node.reference else node.text)
        for message in dict.fromkeys(messages):
            st.markdown(f":orange[:material/warning:] {plain(sentence(message))}")
        told = selection.conclusion and selection.conclusion.next_step
        for next_step in dict.fromkeys(reason.next_step for reason in reasons if reason.next_step != told):
            st.markdown(f":material/arrow_forward: {plain(next_step)}")
        if any(reason.code == "no_document" for reason in reasons):
            _offer_to_add(selection.report, node)
        if node.citation:
            _show_citation(node.citation)
    with st.expander("Codes and details", type="compact"):
        st.json(node.model_dump(mode="json", exclude={"citation", "text"}), expanded=1)


def _show_citation(cited: Citation) -> None:
    if cited.diff and cited.nearest and _may_show(cited.nearest.document_id):
        show_diff(cited.diff, removed="the source says", added="the quote says", strike=Change.ADDED, key="misquote")
    if cited.pieces:
        show_source(cited.pieces, omitted=cited.omitted, key="source")
    elif cited.nearest:
        meaning = "where the quote really stands" if cited.found_in else None
        show_source(cited.nearest, marking=Marking.NEAREST, meaning=meaning, key="source")
    else:
        show_source(cited.served, marking=None, key="source")


def _may_show(document_id: str) -> bool:
    """A document can be restricted after the check, and a diff holds its words."""
    try:
        return not workbench().document(document_id).withheld
    except NotFoundError:
        return False


def _offer_to_add(report: Report, node: NodeResult) -> None:
    written = next(other for other in Graph.model_validate(report.graph).nodes if other.id == node.id)
    if isinstance(written, Citing):
        wanted = address_of(written)
        if st.button(f"Add {plain(wanted.name)}", type="primary", icon=":material/upload_file:"):
            address.go("documents", view="add", name=wanted.name, source=wanted.source_id, result=report.id or None)
