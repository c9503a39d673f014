"""What rests on what, and the faults in that: unknown ids, circles, reasoning that cites nothing."""

from collections import deque
from collections.abc import Iterator

from pydantic import JsonValue

from workbench.graph.schema import Clause, Evidence, Graph, Inference, dependencies
from workbench.results.graph import Check, Finding, Kind, Outcome, Reason, Severity

# The keys under which a variable, gap or constraint names nodes.
_NODE_KEYS = ("depends_on", "nodes", "node_ids", "node_id", "affects")


class Structure:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.nodes = {node.id: node for node in graph.nodes}
        self.needs = {node.id: dependencies(node) for node in graph.nodes}
        self.inferences = sorted((n for n in graph.nodes if isinstance(n, Inference)), key=lambda node: node.id)
        self.beneath = {node_id: self._walk(node_id) for node_id in self.nodes}
        """For each node, all that it rests on, nearest first, each with the node that needs it."""

    def _walk(self, start: str) -> dict[str, str]:
        needed_by: dict[str, str] = {}
        queue = deque([start])
        while queue:
            node_id = queue.popleft()
            for need in self.needs.get(node_id, ()):
                if need not in needed_by:
                    needed_by[need] = node_id
                    queue.append(need)
        return needed_by

    def faults(self, node: Inference) -> Iterator[tuple[Finding, Reason]]:
        """Each leaves the node UNVERIFIED."""

        def fault(check: Check, code: str, message: str, next_step: str) -> tuple[Finding, Reason]:
            reason = Reason(
                node_id=node.id, code=code, outcome=Outcome.NOT_ESTABLISHED, message=message, next_step=next_step
            )
            return Finding(check=check, severity=Severity.ERROR, node_id=node.id, message=message), reason

        if unknown := [need for need in self.needs[node.id] if need not in self.nodes]:
            message = f"it depends on {', '.join(unknown)}, which the graph does not have"
            yield fault(Check.UNKNOWN_DEPENDENCY, "unknown_dependency", message, "Add that node, or correct its id.")
        if node.id in self.beneath[node.id]:
            message = f"it rests on itself: {' → '.join(self._circle(node.id))}"
            yield fault(Check.CYCLE, "cycle", message, "Break the circle, so that each step rests on earlier ones.")
        rests_on = [self.nodes.get(node_id) for node_id in self.beneath[node.id]]
        if not any(isinstance(other, Clause) for other in rests_on):
            finding, reason = fault(
                Check.NO_CLAUSE, "no_clause", "it reaches no provision", "Cite the provision for it."
            )
            if any(isinstance(other, Evidence) for other in rests_on):
                finding = finding.model_copy(update={"severity": Severity.WARNING})
                reason = reason.model_copy(update={"outcome": Outcome.EVIDENCE})
            yield finding, reason

    def _circle(self, node_id: str) -> list[str]:
        backwards = [node_id]
        while (previous := self.beneath[node_id][backwards[-1]]) != node_id:
            backwards.append(previous)
        return [node_id, *reversed(backwards)]

    def findings(self) -> Iterator[Finding]:
        """Faults of the graph as a whole, which limit no node."""
        conclusions = [node.id for node in self.inferences if node.kind == Kind.CONCLUSION.value]
        if not conclusions:
            yield _structural(Severity.ERROR, None, "the graph draws no conclusion")
        used = set(conclusions).union(*(self.beneath[node_id] for node_id in conclusions))
        for node_id in self.nodes.keys() - used if conclusions else ():
            yield _structural(Severity.INFO, node_id, "no conclusion rests on it")
        for section in ("variables", "gaps", "constraints", "entailments"):
            if unknown := sorted(set(_named_nodes(getattr(self.graph, section))) - self.nodes.keys()):
                message = f"`{section}` names {', '.join(unknown)}, which the graph does not have"
                yield _structural(Severity.WARNING, None, message)


def _structural(severity: Severity, node_id: str | None, message: str) -> Finding:
    return Finding(check=Check.STRUCTURE, severity=severity, node_id=node_id, message=message)


def _named_nodes(notes: JsonValue) -> Iterator[str]:
    for note in notes.values() if isinstance(notes, dict) else notes if isinstance(notes, list) else ():
        for named in (note.get(key) for key in _NODE_KEYS) if isinstance(note, dict) else ():
            yield from (name for name in (named if isinstance(named, list) else [named]) if isinstance(name, str))
