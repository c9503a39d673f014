"""What a check of a claim graph found."""

from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import ConfigDict, Field, JsonValue

from workbench.documents import EditionState, Span
from workbench.results.stored import Fields, Keepable, ResultKind, Stored, derived
from workbench.results.verification import Verification
from workbench.text.diffs import DiffRun


class Kind(StrEnum):
    CLAUSE = "clause"
    EVIDENCE = "evidence"
    FACT = "fact"
    ASSUMPTION = "assumption"
    INTERPRETATION = "interpretation"
    CONCLUSION = "conclusion"


class Strength(StrEnum):
    """From weakest to strongest. UNVERIFIED says that something could not be checked, never that it is false."""

    UNVERIFIED = "UNVERIFIED"
    INT = "INT"
    DET = "DET"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {strength: rank for rank, strength in enumerate(Strength)}


class Status(StrEnum):
    BOUND = "bound"
    QUOTE_MISMATCH = "quote_mismatch"
    QUOTE_ELSEWHERE = "quote_elsewhere"
    WITHHELD = "withheld"
    NOT_SERVED = "not_served"
    UNAVAILABLE = "unavailable"
    RESOLVED_EVIDENCE = "resolved_evidence"
    UNCONFIRMED = "unconfirmed"
    ANALYSED = "analysed"


class Outcome(StrEnum):
    """In the order in which a reviewer must deal with them."""

    NOT_ESTABLISHED = "not_established"
    EVIDENCE = "evidence"
    ASSUMPTION = "assumption"
    FACT = "fact"
    READING = "reading"
    MATCHED = "matched"

    @property
    def urgency(self) -> int:
        """0 for the worst."""
        return _URGENCIES[self]


_URGENCIES = {outcome: urgency for urgency, outcome in enumerate(Outcome)}


class State(StrEnum):
    """The worst that code found of a step or of anything beneath it, in a reviewer's words. The worst comes first."""

    MISQUOTED = "Misquoted"
    ELSEWHERE = "Wrong clause cited"
    NO_PROVISION = "Reference not found"
    SOURCE_MISSING = "Source missing"
    RESTRICTED = "Source restricted"
    UNAVAILABLE = "Source unavailable"
    CIRCULAR = "Goes in a circle"
    STEP_MISSING = "A step is missing"
    NO_SOURCE = "No source given"
    NOT_VERIFIED = "Not verified"
    FIGURE = "Figure not in source"
    LIMIT = "Leaves out a limit"
    EDITION = "Edition in doubt"
    PINPOINT = "Wrong paragraph cited"
    AMBIGUOUS = "Reference unclear"
    EVIDENCE = "Evidence not assessed"
    ASSUMPTION = "Rests on an assumption"
    FACT = "Rests on your input"
    CAVEAT = "Check the quote"
    PARTIAL = "Quoted in part"
    NOT_CHECKED = "Not checked"
    READING = "A reading"
    MATCHED = "Quotes matched"

    @property
    def urgency(self) -> int:
        """0 for the worst."""
        return _STATE_URGENCIES[self]


_STATE_URGENCIES = {state: urgency for urgency, state in enumerate(State)}


class Resolution(StrEnum):
    """What became of an evidence node's reference. None of them says that it supports a claim."""

    QUOTATION_MATCHED = "quotation_matched"
    REFERENCE_RESOLVED = "reference_resolved"
    """The document exists, and nothing was quoted from it."""
    QUOTATION_MISMATCH = "quotation_mismatch"
    NOT_RESOLVED = "not_resolved"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"


class Check(StrEnum):
    STRUCTURE = "G1"
    UNKNOWN_DEPENDENCY = "G2"
    CYCLE = "G3"
    NO_CLAUSE = "G4"
    NOT_BOUND = "G5"
    OVERCLAIM = "G6"
    PINPOINT = "paragraph_pinpoint"
    QUANTITY = "quantity_consistency"
    OMITTED_TAIL = "unmarked_omitted_tail"
    OMITTED_HEAD = "unmarked_omitted_head"
    MATERIAL_OMISSION = "material_omission"
    RECITAL = "recital"
    EDITION = "edition"
    ANSWER_QUOTATION = "answer_quotation"


class Finding(Stored):
    check: Check
    severity: Severity
    node_id: str | None
    message: str


class Reason(Stored):
    """Something about one node that limits it, and all that rests on it."""

    node_id: str
    code: str
    outcome: Outcome
    """The best outcome that it allows. `matched` for a note that limits nothing."""
    message: str
    next_step: str

    @property
    def ceiling(self) -> Strength:
        if self.outcome in (Outcome.NOT_ESTABLISHED, Outcome.EVIDENCE):
            return Strength.UNVERIFIED
        return Strength.DET if self.outcome is Outcome.MATCHED else Strength.INT


class Citation(Stored):
    """Where a clause or evidence node led. All of it comes from our records, none from the graph."""

    reference: str
    source_id: str
    document_id: str
    name: str
    label: str
    """Such as "Article 19" or "Page 4". Empty for a whole document."""
    title: str
    jurisdiction: str | None
    language: str | None
    edition: EditionState
    served: Span
    """The provision or page that was cited."""
    pieces: tuple[Span, ...] = ()
    """The quoted words, one piece between each two marked omissions."""
    omitted: tuple[Span, ...] = ()
    """Words of the same sentence that the quote leaves out, marked or not, and words elsewhere that limit it."""
    pinpoint: str | None = None
    page_no: int | None = None
    ocr: bool = False
    nearest: Span | None = None
    """For a quote that did not bind: where it really stands, or the text that it most resembles."""
    found_in: str | None = None
    """The reference under which a misplaced quote really stands."""
    diff: tuple[DiffRun, ...] = ()
    """From the nearest text to the quote: `removed` words are the source's, `added` ones the quote's."""


class Quantities(StrEnum):
    ALL_IN_CITED_TEXT = "all_in_cited_text"
    NOT_IN_CITED_TEXT = "not_in_cited_text"
    NOT_CHECKED = "not_checked"
    NOT_APPLICABLE = "not_applicable"


class QuantitiesDetail(Stored):
    missing: tuple[str, ...]
    cited: tuple[str, ...]
    cited_from: tuple[str, ...]
    suggested_correction: str | None


class EvidenceChecks(Stored):
    """None stands for a check that does not apply to the node, or could not run."""

    source_resolved: bool | None = None
    quotation_matched: bool | None = None
    served_language: str | None = None
    dependencies: tuple[str, ...] = ()
    stated_quantities: Quantities | None = None
    stated_quantities_detail: QuantitiesDetail | None = None


class AgentAssessment(Stored):
    declared_typing: Strength
    attribution: Literal["agent_judgment"] = "agent_judgment"


def _resolution(node: Fields) -> Resolution | None:
    checks = node["evidence_checks"]
    if node["kind"] is not Kind.EVIDENCE:
        return None
    if not checks.source_resolved:
        return Resolution.NOT_RESOLVED
    if checks.quotation_matched is None:
        return Resolution.REFERENCE_RESOLVED
    return Resolution.QUOTATION_MATCHED if checks.quotation_matched else Resolution.QUOTATION_MISMATCH


class NodeResult(Stored):
    id: str
    kind: Kind
    text: str
    """The node's statement or quote, as its author wrote it."""
    reference: str | None = None
    status: Status
    evidence_ceiling: Strength
    evidence_checks: EvidenceChecks
    agent_assessment: AgentAssessment | None = None
    claim_support: str = "not_checked"
    reasons: tuple[Reason, ...] = ()
    """Its own and those of all that it rests on, worst first."""
    conditional_on: tuple[str, ...] = ()
    span: Span | None = None
    """From the first quoted word to the last, when the quote bound."""
    citation: Citation | None = None
    strength: Strength = derived(lambda node: node["evidence_ceiling"])
    resolution: Resolution | None = derived(_resolution)


class Link(Stored):
    """One node that a conclusion rests on, directly or not."""

    node_id: str
    needed_by: str
    """The next node on the shortest way to the conclusion."""
    status: Status | None
    """None for an id that the graph does not have."""
    evidence_ceiling: Strength
    reasons: tuple[str, ...]
    """The codes of its own reasons."""


class Conclusion(Stored):
    id: str
    declared: Strength
    evidence_ceiling: Strength
    conditional_on: tuple[str, ...]
    reason_chain: tuple[Link, ...]
    """Nearest first."""


class ConclusionSummary(Stored):
    id: str
    statement: str
    outcome_code: Outcome
    outcome: str
    declared_code: Strength
    declared_by_agent: str
    evidence_ceiling: Strength
    came_back_weaker: bool
    claim_support: str = "not_checked"
    suggestion: str | None = None
    """What a model suggests about support, in words. It never changes the outcome or the ceiling."""
    because: tuple[str, ...]
    matched_provisions: tuple[str, ...]
    next_step: str
    state: State | None = None
    """It may be worse than the outcome, which a wrong figure does not lower. None in a result of release 0.1.0."""


class Summary(Stored):
    schema_id: Literal["ansvar.claim-check.summary.v2"] = Field("ansvar.claim-check.summary.v2", alias="schema")
    headline: str
    conclusions: tuple[ConclusionSummary, ...]
    attention: tuple[Finding, ...]
    limits: tuple[str, ...]
    display_markdown: str = ""

    model_config = ConfigDict(serialize_by_alias=True)


class Coverage(Stored):
    id: str
    reason: str


class Report(Keepable):
    result_kind = ResultKind.GRAPH

    question: str
    as_of: date
    summary: Summary
    nodes: tuple[NodeResult, ...]
    conclusions: tuple[Conclusion, ...]
    findings: tuple[Finding, ...]
    checked: tuple[Coverage, ...]
    not_checked: tuple[Coverage, ...]
    bounded: bool
    unreached_clauses: int
    graph: dict[str, JsonValue]
    """The graph as it was given, with its variables, gaps and constraints."""
    answer: str | None
    support: Verification | None = None
    """A model's suggestion on each conclusion, under the conclusion's id, when one was asked for."""

    @property
    def cited_ids(self) -> set[str]:
        citations = [node.citation for node in self.nodes if node.citation]
        return {span.document_id for cited in citations for span in (cited.served, cited.nearest) if span}
