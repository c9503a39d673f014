"""Says in plain words what each conclusion rests on. It never says that one holds."""

from collections.abc import Sequence

from workbench.graph.binding import excerpt
from workbench.graph.propagation import QUANTITY_NOTE, Propagated, came_back_weaker
from workbench.graph.states import states_of
from workbench.results.graph import (
    Check,
    Citation,
    Conclusion,
    ConclusionSummary,
    Coverage,
    Finding,
    Kind,
    NodeResult,
    Outcome,
    Reason,
    Severity,
    State,
    Status,
    Strength,
    Summary,
)
from workbench.text.counting import counted
from workbench.text.markdown import literal

OUTCOMES = {
    Outcome.NOT_ESTABLISHED: "support not established by this check",
    Outcome.EVIDENCE: "rests on resolved evidence; claim support not assessed",
    Outcome.ASSUMPTION: "rests on an assumption",
    Outcome.FACT: "rests on your input",
    Outcome.READING: "a reading of matched provisions",
    Outcome.MATCHED: "quotations matched; whether they support the conclusion was not checked",
}
DECLARED = {Strength.DET: "settled by the provision", Strength.INT: "a reading"}
WEAKER = "declared settled, came back weaker"
CAVEAT = "This is no verdict. A quotation that matches is real; it may still not support the conclusion."
_WHEN_MATCHED = "The quotes are real and exact. Judge for yourself whether they support the conclusion."
# Keeps the summary of a large graph readable. The typed result has every reason.
MOST_REASONS_SHOWN = 12


def summarise(propagated: Propagated, findings: Sequence[Finding], unreached: int) -> Summary:
    nodes = propagated.nodes
    states = states_of(list(nodes.values()), findings)
    conclusions = [_entry(conclusion, nodes, states[conclusion.id]) for conclusion in propagated.conclusions]
    weaker = sum(conclusion.came_back_weaker for conclusion in conclusions)
    headline = f"{counted(len(conclusions), 'conclusion')} checked"
    headline += f"; {weaker} declared settled came back weaker." if weaker else "."
    # A conclusion's own entry already shows these two.
    in_entries = {(check, c.id) for c in conclusions for check in (Check.OVERCLAIM, Check.QUANTITY)}
    attention = [f for f in findings if f.severity is not Severity.INFO and (f.check, f.node_id) not in in_entries]
    limits = []
    if any(node.status is Status.WITHHELD for node in nodes.values()):
        limits.append("some sources were withheld by their owner")
    if unreached:
        limits.append(f"time ran out with {unreached} of the citations not refetched")
    return Summary(headline=headline, conclusions=tuple(conclusions), attention=tuple(attention), limits=tuple(limits))


def as_markdown(summary: Summary, not_checked: Sequence[Coverage]) -> str:
    paragraphs = [f"**Claim check** — {summary.headline} {CAVEAT}"]
    for entry in summary.conclusions:
        flag = f" ({WEAKER})" if entry.came_back_weaker else ""
        support = f"a model suggests “{entry.suggestion}”" if entry.suggestion else "not checked"
        lines = [f"Claim support: {support}; its author declared: {entry.declared_by_agent}."]
        lines += [f"Because: {because}" for because in entry.because]
        lines += [f"Matched provisions: {', '.join(entry.matched_provisions)}."] if entry.matched_provisions else []
        lines.append(f"Next: {entry.next_step}")
        head = f"**{literal(entry.id)}** “{literal(entry.statement)}” — {entry.outcome}{flag}."
        paragraphs.append("\n".join([head, *(f"- {literal(line)}" for line in lines)]))
    attention = [f"{f.severity}: {f.check} {f.node_id or ''} — {f.message}" for f in summary.attention]
    for title, items in (
        ("Attention", [*attention, *summary.limits]),
        ("Not checked here", [c.reason for c in not_checked]),
    ):
        if items:
            paragraphs.append("\n".join([f"**{title}**", *(f"- {literal(item)}" for item in items)]))
    return "\n\n".join(paragraphs) + "\n"


def _entry(conclusion: Conclusion, nodes: dict[str, NodeResult], state: State) -> ConclusionSummary:
    node = nodes[conclusion.id]
    outcome = node.reasons[0].outcome if node.reasons else Outcome.MATCHED
    # That the author called it a reading is said once already, beside the outcome.
    reasons = [reason for reason in node.reasons if (reason.node_id, reason.code) != (node.id, "reading")]
    limiting = [reason for reason in reasons if reason.code != QUANTITY_NOTE]
    notes = [reason for reason in reasons if reason.code == QUANTITY_NOTE]
    because = [_because(reason, nodes) for reason in limiting[:MOST_REASONS_SHOWN] + notes]
    if len(limiting) > MOST_REASONS_SHOWN:
        because.append(f"and {len(limiting) - MOST_REASONS_SHOWN} more.")
    beneath = (nodes.get(link.node_id) for link in conclusion.reason_chain)
    matched = {_provision(n.citation) for n in beneath if n and n.status is Status.BOUND and n.citation}
    return ConclusionSummary(
        id=node.id,
        statement=node.text,
        outcome_code=outcome,
        outcome=OUTCOMES[outcome],
        declared_code=conclusion.declared,
        declared_by_agent=DECLARED[conclusion.declared],
        evidence_ceiling=node.evidence_ceiling,
        came_back_weaker=came_back_weaker(node),
        because=tuple(because),
        matched_provisions=tuple(sorted(matched)),
        next_step=node.reasons[0].next_step if node.reasons else _WHEN_MATCHED,
        state=state,
    )


def _because(reason: Reason, nodes: dict[str, NodeResult]) -> str:
    node = nodes[reason.node_id]
    if reason.code == QUANTITY_NOTE:
        return f"{node.id} — {reason.message}. Where does that value come from?"
    if node.kind in (Kind.CLAUSE, Kind.EVIDENCE):
        return f"{node.id} ({node.reference}) — {reason.message}."
    return f"{node.id} — {reason.message}" + ("." if node.kind is Kind.CONCLUSION else f": {excerpt(node.text)}")


def _provision(citation: Citation) -> str:
    details = (citation.jurisdiction, f"served in {citation.language or 'an unknown language'}")
    return f"{citation.reference} ({', '.join(filter(None, details))})"
