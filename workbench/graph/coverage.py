"""Which checks ran on a graph, and which did not, each with its reason."""

from collections.abc import Sequence

from workbench.documents import EditionState
from workbench.results.graph import Check, Coverage, NodeResult, Quantities

_CHECKS = {
    Check.STRUCTURE: "the graph is well formed and draws a conclusion",
    Check.UNKNOWN_DEPENDENCY: "every dependency names a node of the graph",
    Check.CYCLE: "no node rests on itself",
    Check.NO_CLAUSE: "every interpretation and conclusion reaches a provision",
    Check.NOT_BOUND: "every cited text was fetched again and its quote compared, word for word",
    Check.OVERCLAIM: "nothing is declared stronger than what it rests on",
    Check.PINPOINT: "each pinpoint names the paragraph in which its quote stands",
    Check.QUANTITY: "stated deadlines, durations, percentages and amounts appear in the cited words",
    Check.OMITTED_TAIL: "no quote stops short of its sentence without saying so",
    Check.OMITTED_HEAD: "no quote starts inside its sentence without saying so",
    Check.MATERIAL_OMISSION: "no known negation, exception, condition or limit on a quote is left out of it",
    Check.EDITION: "each dated edition was in force on the day of the check",
    Check.ANSWER_QUOTATION: "the quotations in the prose answer are in the cited texts",
}
_NEED_A_BOUND_QUOTE = (Check.PINPOINT, Check.OMITTED_TAIL, Check.OMITTED_HEAD, Check.MATERIAL_OMISSION)
CLAIM_SUPPORT = "claim_support"
_NEVER = {
    CLAIM_SUPPORT: "whether the cited evidence supports each conclusion (claim support)",
    "in_force": "whether each cited provision applies today, and to you",
    "faithful_reading": "whether the reasoning renders the provisions correctly",
    "served_earlier": "whether the graph's author was ever shown these texts",
    "logic": "whether each conclusion follows from its premises; constraints are kept, not solved",
    "gaps": "whether the declared gaps could be closed from your documents",
    "undeclared_inputs": "facts and assumptions that the graph does not declare",
}


def coverage(nodes: Sequence[NodeResult], answer: str | None) -> tuple[list[Coverage], list[Coverage]]:
    """The checks that ran, and those that did not. One that ran for some nodes only is in both lists."""
    skipped: dict[str, str] = {}
    partly: dict[str, str] = {}
    if answer is None:
        skipped[Check.ANSWER_QUOTATION] = "quotations in a prose answer (none was given)"
    if not any(node.span for node in nodes):
        skipped |= {check: f"that {_CHECKS[check]} (no quote bound)" for check in _NEED_A_BOUND_QUOTE}
    citations = [node.citation for node in nodes if node.citation]
    undated = sorted({citation.name for citation in citations if citation.edition is EditionState.UNTRACKED})
    if all(citation.edition is EditionState.UNTRACKED for citation in citations):
        skipped[Check.EDITION] = "whether the cited editions are current (none has validity dates)"
    elif undated:
        partly[Check.EDITION] = f"whether {', '.join(undated)} is current (it has no validity dates)"
    if unread := sorted(n.id for n in nodes if n.evidence_checks.stated_quantities is Quantities.NOT_CHECKED):
        partly[Check.QUANTITY] = f"the quantities in {', '.join(unread)} (they need a bound quote in English)"
    ran = [Coverage(id=check, reason=reason) for check, reason in _CHECKS.items() if check not in skipped]
    return ran, [Coverage(id=check, reason=reason) for check, reason in (_NEVER | skipped | partly).items()]
