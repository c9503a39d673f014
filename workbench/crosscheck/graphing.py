"""A finding as a claim graph, so that it opens in the same viewer as any other reasoning."""

from typing import Any

from workbench.claims import statements
from workbench.errors import ForbiddenError
from workbench.graph.composing import GraphDraft
from workbench.library.catalogue import Catalogue
from workbench.results.crosscheck import Basis, Finding, FindingKind, Side

_WHO_SAYS = {
    Basis.VALUES: "Code compared the figures.",
    Basis.RULE: "Code applied the rule.",
    Basis.NLI: "This is a local model's reading.",
    Basis.LLM: "This is the LLM's reading.",
}


def as_graph(finding: Finding, catalogue: Catalogue) -> dict[str, Any]:
    """Both sides are clauses. That they speak of the same thing is no more than an assumption, and shows as one."""
    a, b = finding.a.document_name, finding.b.document_name
    if finding.kind is FindingKind.CONTRADICTION:
        question, conclusion = f"Do {a} and {b} agree on this point?", f"{a} and {b} conflict on this point."
    else:
        question, conclusion = f"Does {b} show that {a} was kept to?", f"{b} shows that this duty in {a} was met."
    graph = GraphDraft(question)
    clauses = [*_clauses(graph, finding.a, catalogue), *_clauses(graph, finding.b, catalogue)]
    reading = graph.interpretation(f"{finding.explanation} {_WHO_SAYS.get(finding.basis, '')}".strip(), clauses)
    same = graph.assumption("Both passages are about the same party, subject and occasion, and no exception applies.")
    graph.conclusion(conclusion, [reading, same])
    return graph.graph()


def _clauses(graph: GraphDraft, side: Side, catalogue: Catalogue) -> list[str]:
    """The quote, after the lead-ins or the table header that it is read with."""
    document = catalogue.document(side.document_id)
    if document.withheld:
        raise ForbiddenError(f"“{document.name}” is restricted. Ask its owner to release it.")
    reading = catalogue.reading(document, side.span.reading_id)
    context = next((each.context for each in statements(reading) if each.id == side.node_id), ())
    return [graph.passage(document, reading, place) for place in (*context, side.span)]
