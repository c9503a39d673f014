"""A report's codes in a reviewer's words. None of them says that a conclusion holds."""

from collections.abc import Mapping

from workbench.results.graph import Check, Kind, NodeResult, Outcome, Reason, Severity, Status, Strength
from workbench.results.memo import MemoClaim, Quote
from workbench.ui.cards import Badge, Tone
from workbench.ui.deciding.states import Mark, mark_badges

OUTCOMES = {
    Outcome.NOT_ESTABLISHED: Badge(sign="✕", words="Not established", tone=Tone.RED),
    Outcome.EVIDENCE: Badge(sign="!", words="Evidence not assessed", tone=Tone.ORANGE),
    Outcome.ASSUMPTION: Badge(sign="?", words="Rests on an assumption", tone=Tone.ORANGE),
    Outcome.FACT: Badge(sign="?", words="Rests on your input", tone=Tone.ORANGE),
    Outcome.READING: Badge(sign="≈", words="A reading", tone=Tone.VIOLET),
    Outcome.MATCHED: Badge(sign="=", words="Quotes matched", tone=Tone.BLUE),
}
LEGEND = (
    OUTCOMES[Outcome.NOT_ESTABLISHED],
    Badge(sign="?", words="Unconfirmed", tone=Tone.ORANGE),
    Badge(sign="!", words="Needs a look", tone=Tone.ORANGE),
    OUTCOMES[Outcome.READING],
    OUTCOMES[Outcome.MATCHED],
)
WEAKER = Badge(sign="↓", words="Weaker")
MISSING = Badge(sign="✕", words="Not in the graph", tone=Tone.RED)
STRENGTHS = {
    Strength.UNVERIFIED: "Unverified",
    Strength.INT: "A reading",
    Strength.DET: "Settled, if the quotes support it",
}
KINDS = {
    Kind.CLAUSE: "Provision",
    Kind.EVIDENCE: "Evidence",
    Kind.FACT: "Your input",
    Kind.ASSUMPTION: "Assumption",
    Kind.INTERPRETATION: "Interpretation",
    Kind.CONCLUSION: "Conclusion",
}
SEVERITIES = {
    Severity.ERROR: Badge(sign="✕", words="Error", tone=Tone.RED),
    Severity.WARNING: Badge(sign="!", words="Warning", tone=Tone.ORANGE),
    Severity.INFO: Badge(words="Note"),
}
CHECKS = {
    Check.STRUCTURE: "The graph is incomplete",
    Check.UNKNOWN_DEPENDENCY: "Rests on a step that is missing",
    Check.CYCLE: "Circular reasoning",
    Check.NO_CLAUSE: "Rests on no provision",
    Check.NOT_BOUND: "The citation was not confirmed",
    Check.OVERCLAIM: "Declared stronger than it is",
    Check.PINPOINT: "The wrong paragraph is cited",
    Check.QUANTITY: "A figure is not in the cited words",
    Check.OMITTED_TAIL: "The quote stops early",
    Check.OMITTED_HEAD: "The quote starts late",
    Check.MATERIAL_OMISSION: "Words that matter are left out",
    Check.RECITAL: "The quote is from a recital",
    Check.EDITION: "The edition is in doubt",
    Check.ANSWER_QUOTATION: "A quotation in the prose answer",
}
_STATUSES = {
    Status.QUOTE_MISMATCH: Badge(sign="✕", words="Quote differs", tone=Tone.RED),
    Status.QUOTE_ELSEWHERE: Badge(sign="✕", words="Quote is elsewhere", tone=Tone.RED),
    Status.WITHHELD: Badge(sign="✕", words="Source restricted", tone=Tone.RED),
    Status.NOT_SERVED: Badge(sign="✕", words="Source missing", tone=Tone.RED),
    Status.UNAVAILABLE: Badge(sign="✕", words="Source unavailable", tone=Tone.RED),
    Status.RESOLVED_EVIDENCE: Badge(sign="!", words="Found, not assessed", tone=Tone.ORANGE),
    Status.UNCONFIRMED: Badge(sign="?", words="Unconfirmed", tone=Tone.ORANGE),
}
_FOUND = Badge(sign="=", words="Quote found", tone=Tone.BLUE)
_CAVEAT = Badge(sign="!", words="Found, with a caveat", tone=Tone.ORANGE)


def own_reasons(node: NodeResult) -> list[Reason]:
    return [reason for reason in node.reasons if reason.node_id == node.id]


def badge_of(node: NodeResult, *, flagged: bool) -> Badge:
    """`flagged` says that a finding names the node."""
    if node.status in _STATUSES:
        return _STATUSES[node.status]
    outcome = node.reasons[0].outcome if node.reasons else Outcome.MATCHED
    if node.status is not Status.BOUND or outcome is Outcome.NOT_ESTABLISHED:
        return OUTCOMES[outcome]
    return _CAVEAT if flagged or node.reasons else _FOUND


def badge_of_quote(quote: Quote) -> Badge:
    if quote.status is not Status.BOUND:
        return _STATUSES[quote.status] if quote.citation else Badge(sign="✕", words="Quote not found", tone=Tone.RED)
    return _CAVEAT if quote.problem or quote.warnings else _FOUND


def faults_of(claim: MemoClaim) -> list[Badge]:
    """What code found wrong with a claim's citations. It shows even where no model could be asked."""
    return [
        Badge(sign="✕", words=words, tone=Tone.RED)
        for words, cited in (("Quote at fault", claim.quotes), ("Reference not found", claim.references))
        if any(citation.problem for citation in cited)
    ]


def decided(decisions: Mapping[str, Mark], key: str) -> list[Badge]:
    return mark_badges(decisions.get(key))


def name_of(node: NodeResult) -> str:
    """Such as "DORA, Article 19(4)" or "Assumption"."""
    if cited := node.citation:
        return f"{cited.name}, {cited.label}{cited.pinpoint or ''}" if cited.label else cited.name
    return node.reference or KINDS[node.kind]
