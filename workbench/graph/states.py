"""The worst that code found of each step of a graph. A model's opinion and a reviewer's decision are no part of it."""

from collections import defaultdict
from collections.abc import Sequence

from workbench.graph.binding import SCOPE_NOTE
from workbench.results.graph import Check, Finding, Kind, NodeResult, Outcome, Reason, State, Status

_FAILED = {
    Status.QUOTE_MISMATCH: State.MISQUOTED,
    Status.QUOTE_ELSEWHERE: State.ELSEWHERE,
    Status.NOT_SERVED: State.SOURCE_MISSING,
    Status.WITHHELD: State.RESTRICTED,
    Status.UNAVAILABLE: State.UNAVAILABLE,
}
_OF_CHECK = {
    Check.CYCLE: State.CIRCULAR,
    Check.UNKNOWN_DEPENDENCY: State.STEP_MISSING,
    Check.QUANTITY: State.FIGURE,
    Check.MATERIAL_OMISSION: State.LIMIT,
    Check.EDITION: State.EDITION,
    Check.PINPOINT: State.PINPOINT,
    Check.OMITTED_HEAD: State.PARTIAL,
    Check.OMITTED_TAIL: State.PARTIAL,
}
# Their reasons tell these, and a step that rests on evidence alone has the finding but no fault.
_TOLD_BY_REASONS = (Check.STRUCTURE, Check.NOT_BOUND, Check.NO_CLAUSE, Check.OVERCLAIM, Check.ANSWER_QUOTATION)
_OF_OUTCOME = {
    Outcome.NOT_ESTABLISHED: State.NOT_VERIFIED,
    Outcome.EVIDENCE: State.EVIDENCE,
    Outcome.ASSUMPTION: State.ASSUMPTION,
    Outcome.FACT: State.FACT,
    Outcome.READING: State.CAVEAT,
    Outcome.MATCHED: State.MATCHED,
}
INPUTS = (Kind.FACT, Kind.ASSUMPTION)


def own_states(nodes: Sequence[NodeResult], findings: Sequence[Finding]) -> dict[str, State]:
    """What each step passes on to those that rest on it."""
    found = defaultdict(list)
    for finding in findings:
        if finding.check not in _TOLD_BY_REASONS:
            found[finding.node_id].append(_OF_CHECK.get(finding.check, State.CAVEAT))
    for node in nodes:
        found[node.id] += [_FAILED.get(node.status, State.MATCHED)]
        found[node.id] += [_of_reason(reason) for reason in node.reasons if reason.node_id == node.id]
    return {node.id: min(found[node.id], key=lambda state: state.urgency) for node in nodes}


def states_of(nodes: Sequence[NodeResult], findings: Sequence[Finding]) -> dict[str, State]:
    own, needed_by = own_states(nodes, findings), defaultdict(list)
    for node in nodes:
        for needed in node.evidence_checks.dependencies:
            needed_by[needed].append(node.id)
    worst: dict[str, State] = {}
    for origin in sorted(own, key=lambda node_id: own[node_id].urgency):
        waiting = [origin]
        while waiting:
            if (node_id := waiting.pop()) not in worst:
                worst[node_id] = own[origin]
                waiting += needed_by[node_id]
    return worst | {node.id: State.NOT_CHECKED for node in nodes if node.kind in INPUTS}


def _of_reason(reason: Reason) -> State:
    if reason.code == "no_provision":
        return State.NO_PROVISION
    if reason.code == SCOPE_NOTE:
        return State.CAVEAT
    if reason.code == "reading":
        return State.READING
    if reason.code == "no_clause" and reason.outcome is Outcome.NOT_ESTABLISHED:
        return State.NO_SOURCE
    return _OF_OUTCOME[reason.outcome]
