"""What the judge said of each claim."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from workbench.documents import Range, Span
from workbench.results.stored import Fields, OpenEnum, Stored, derived

SUPPORTED_SCORE = 0.75
PARTIAL_SCORE = 0.5


class Label(StrEnum):
    SUPPORTED = "supported"
    REFUTED = "refuted"
    NEI = "nei"
    """Not enough information: the sources neither support all of the claim nor contradict it."""


class Verdict(StrEnum):
    SUPPORTED = "supported"
    PARTIAL = "partial"
    UNSUPPORTED = "unsupported"

    @classmethod
    def of(cls, score: float) -> "Verdict":
        return cls.SUPPORTED if score >= SUPPORTED_SCORE else cls.PARTIAL if score >= PARTIAL_SCORE else cls.UNSUPPORTED


class Wording(StrEnum):
    """What a screen says, the worst first."""

    NOT_CHECKED = "not checked"
    CONTRADICTED = "possibly contradicted"
    NOT_FOUND = "no support found"
    PARTLY = "partly supported at most"
    POSSIBLY = "possibly supported"
    LIKELY = "likely supported"
    WORKED_OUT = "worked out by code"
    """Of an answer's sentence. No model judged it, and it is as right as its inputs."""


DOUBTS = (Wording.CONTRADICTED, Wording.NOT_FOUND, Wording.PARTLY)


class JudgedBy(OpenEnum):
    RULES = "rules"
    """Code settled it: a figure differs, a quote or a citation failed, or the sources have no clause."""
    NLI = "nli"
    LLM = "llm"
    NOBODY = "nobody"
    """It could not be checked, and its rationale says why."""


class Aspect(OpenEnum):
    QUANTITY = "quantity"
    DATE = "date"
    NEGATION = "negation"
    MODALITY = "modality"
    PARTY = "party"
    EVENT = "event"
    """A period runs from another event, or a right arises on one."""
    SCOPE = "scope"
    SUBJECT = "subject"
    PLANNED = "planned"
    """The source only plans, asks for or requires what is said to have happened."""
    ADDITION = "addition"
    CONDITION = "condition"
    """The source says it under a condition, with an exception, or of fewer things."""


class Difference(Stored):
    """One way in which a claim departs from its source."""

    aspect: Aspect
    claimed: str
    """The claim's words."""
    stated: str | None
    """The source's words in their place; None where it has none."""
    opposed: bool
    """The source says otherwise, rather than saying nothing."""


class Evidence(Stored):
    snippet: str
    """The stored text at `span`."""
    span: Span | None
    """None for a premise that was given without one."""
    score: float
    """How near it is to the claim, from 0 to 1. Nearness is not support."""
    context: str = ""
    """The whole statement as it was read, where that adds a lead-in or a table's headers to the snippet."""
    document_name: str = ""
    page_no: int | None = None
    section: str = ""
    """Its provision, such as "Article 19(1)", or else its nearest heading."""
    premise_id: str = ""
    doc_id: str | None = derived(lambda piece: piece["span"].document_id if piece["span"] else None)


def _citations(claim: Fields) -> tuple[Span, ...]:
    return () if claim["label"] is Label.NEI else tuple(piece.span for piece in claim["evidence"] if piece.span)


class JudgedClaim(Stored):
    id: str
    text: str
    span: Range | None
    label: Label
    confidence: float
    """The estimated chance that `label` is right. An LLM's is its own word, and is not calibrated."""
    score: float
    """Support from 0 to 1. It is 0.75 or more exactly when the label is "supported"."""
    wording: Wording
    numeric_gated: bool
    """The claim is not supported, and its evidence has another number or date in the place of one of its own."""
    evidence: tuple[Evidence, ...]
    """The decisive piece first. For a claim that is not supported, it is the nearest that was found."""
    differences: tuple[Difference, ...] = ()
    candidates_considered: int
    rationale: str
    judged_by: JudgedBy
    verdict: Verdict = derived(lambda claim: Verdict.of(claim["score"]))
    best_span: Span | None = derived(lambda claim: claim["evidence"][0].span if claim["evidence"] else None)
    citations: tuple[Span, ...] = derived(_citations)
    """The places that support or refute the claim. One with neither has none."""


class Summary(Stored):
    """The shares are 0 when no claim was checked."""

    supported: int
    refuted: int
    nei: int
    precision: float
    """The supported among the claims that the sources decide."""
    coverage: float
    """The claims that the sources decide, either way, among all."""
    claim_faithfulness: float
    """The supported among all."""

    @classmethod
    def of(cls, claims: Sequence[JudgedClaim]) -> Self:
        counts = Counter(claim.label for claim in claims)
        supported, decided = counts[Label.SUPPORTED], counts[Label.SUPPORTED] + counts[Label.REFUTED]
        return cls(
            supported=supported,
            refuted=counts[Label.REFUTED],
            nei=counts[Label.NEI],
            precision=supported / max(1, decided),
            coverage=decided / max(1, len(claims)),
            claim_faithfulness=supported / max(1, len(claims)),
        )


class Status(StrEnum):
    VERIFIED = "verified"
    """The check ran on at least one claim. It does not say that any is supported."""
    UNAVAILABLE = "unavailable"


class Verification(Stored):
    status: Status
    reason: str | None = None
    """Why the check could not run."""
    claims: tuple[JudgedClaim, ...] = ()
    models: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    """What weakened the check: unread pages, another language, an LLM that failed."""
    summary: Summary = derived(lambda verification: Summary.of(verification["claims"]))

    @classmethod
    def unavailable(cls, reason: str) -> "Verification":
        return cls(status=Status.UNAVAILABLE, reason=reason)
