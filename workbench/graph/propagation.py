"""Lets strength flow through the graph: a node carries no more than the weakest thing that it rests on."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.graph.binding import Binding
from workbench.graph.refetch import address_of
from workbench.graph.schema import Assumption, Fact, Inference, Node, wording
from workbench.graph.stated_quantities import CitedQuantities, described
from workbench.graph.structure import Structure
from workbench.results.graph import (
    AgentAssessment,
    Check,
    Conclusion,
    EvidenceChecks,
    Finding,
    Kind,
    Link,
    NodeResult,
    Outcome,
    Reason,
    Severity,
    Status,
    Strength,
)

QUANTITY_NOTE = "quantity_not_cited"


@dataclass(frozen=True)
class Propagated:
    nodes: dict[str, NodeResult]
    conclusions: list[Conclusion]
    findings: list[Finding]


def propagate(structure: Structure, bindings: Sequence[Binding]) -> Propagated:
    bound = {binding.node.id: binding for binding in bindings}
    own = {node.id: _unconfirmed(node) for node in structure.nodes.values()} | {i: b.reasons for i, b in bound.items()}
    findings = [finding for binding in bindings for finding in binding.findings]
    checks = {node_id: _source_checks(binding) for node_id, binding in bound.items()}
    quantities = CitedQuantities(bindings)
    for node in structure.inferences:
        checks[node.id], faults = _analyse(node, structure, quantities)
        own[node.id] = [reason for _, reason in faults] + _declared_reading(node)
        findings += [finding for finding, _ in faults]

    nodes = {}
    for node_id, written in structure.nodes.items():
        beneath = sorted(other for other in structure.beneath[node_id] if other in structure.nodes and other != node_id)
        reasons = [reason for other in (*beneath, node_id) for reason in own[other]]
        inputs = [other for other in beneath if isinstance(structure.nodes[other], Fact | Assumption)]
        nodes[node_id] = _result(written, bound.get(node_id), checks.get(node_id, EvidenceChecks()), reasons, inputs)
    findings += [_overclaim(result) for result in nodes.values() if came_back_weaker(result)]
    conclusions = [
        _conclusion(node, structure, nodes, own)
        for node in structure.graph.nodes
        if isinstance(node, Inference) and node.kind == Kind.CONCLUSION.value
    ]
    return Propagated(nodes, conclusions, findings)


def came_back_weaker(node: NodeResult) -> bool:
    declared = node.agent_assessment and node.agent_assessment.declared_typing
    return declared is Strength.DET and node.evidence_ceiling is not Strength.DET


def _unconfirmed(node: Node) -> list[Reason]:
    if isinstance(node, Fact):
        outcome, message = Outcome.FACT, "your input, which was not checked"
        next_step = "Confirm the input, or word the conclusion as conditional on it."
    elif isinstance(node, Assumption):
        outcome, message = Outcome.ASSUMPTION, "an assumption, which nobody has confirmed"
        next_step = "Find out whether the assumption holds, or word the conclusion as conditional on it."
    else:
        return []
    return [Reason(node_id=node.id, code=node.kind, outcome=outcome, message=message, next_step=next_step)]


def _declared_reading(node: Inference) -> list[Reason]:
    if node.typing == Strength.DET:
        return []
    message, next_step = "its author declared it a reading", "Decide whether the quoted words bear this reading."
    return [Reason(node_id=node.id, code="reading", outcome=Outcome.READING, message=message, next_step=next_step)]


def _source_checks(binding: Binding) -> EvidenceChecks:
    served = binding.served
    return EvidenceChecks(
        source_resolved=served is not None,
        quotation_matched=binding.location is not None if served and wording(binding.node) else None,
        served_language=served.document.language if served else None,
    )


def _analyse(
    node: Inference, structure: Structure, quantities: CitedQuantities
) -> tuple[EvidenceChecks, list[tuple[Finding, Reason]]]:
    faults = list(structure.faults(node))
    stated, detail = quantities.check(node.statement, list(structure.beneath[node.id]))
    if detail:
        message, next_step = described(detail), "Ask where that value comes from."
        finding = Finding(check=Check.QUANTITY, severity=Severity.WARNING, node_id=node.id, message=message)
        note = Reason(
            node_id=node.id, code=QUANTITY_NOTE, outcome=Outcome.MATCHED, message=message, next_step=next_step
        )
        faults.append((finding, note))
    needs = tuple(structure.needs[node.id])
    return EvidenceChecks(dependencies=needs, stated_quantities=stated, stated_quantities_detail=detail), faults


def _result(
    node: Node, binding: Binding | None, checks: EvidenceChecks, reasons: list[Reason], inputs: list[str]
) -> NodeResult:
    reasons = sorted(reasons, key=lambda reason: reason.outcome.urgency)
    location = binding.location if binding else None
    return NodeResult(
        id=node.id,
        kind=Kind(node.kind),
        text=wording(node),
        reference=address_of(binding.node).reference if binding else None,
        status=binding.status if binding else Status.ANALYSED if isinstance(node, Inference) else Status.UNCONFIRMED,
        evidence_ceiling=reasons[0].ceiling if reasons else Strength.DET,
        evidence_checks=checks,
        agent_assessment=AgentAssessment(declared_typing=Strength(node.typing))
        if isinstance(node, Inference)
        else None,
        reasons=tuple(reasons),
        conditional_on=tuple(inputs),
        span=location.served.reading.span(location.whole.start, location.whole.end) if location else None,
        citation=binding.citation if binding else None,
    )


def _overclaim(node: NodeResult) -> Finding:
    carries = "only a reading" if node.evidence_ceiling is Strength.INT else "nothing that was verified"
    message = f"it is declared settled, but what it rests on can carry {carries}"
    return Finding(check=Check.OVERCLAIM, severity=Severity.ERROR, node_id=node.id, message=message)


def _conclusion(
    node: Inference, structure: Structure, nodes: dict[str, NodeResult], own: dict[str, list[Reason]]
) -> Conclusion:
    chain = [
        Link(
            node_id=node_id,
            needed_by=needed_by,
            status=nodes[node_id].status if node_id in nodes else None,
            evidence_ceiling=nodes[node_id].evidence_ceiling if node_id in nodes else Strength.UNVERIFIED,
            reasons=tuple(reason.code for reason in own.get(node_id, ())),
        )
        for node_id, needed_by in structure.beneath[node.id].items()
    ]
    result = nodes[node.id]
    return Conclusion(
        id=node.id,
        declared=Strength(node.typing),
        evidence_ceiling=result.evidence_ceiling,
        conditional_on=result.conditional_on,
        reason_chain=tuple(chain),
    )
