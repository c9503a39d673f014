"""What a check of a memo found."""

from datetime import date

from workbench.documents import Span
from workbench.results import verification
from workbench.results.graph import Citation, State, Status
from workbench.results.stored import Keepable, ResultKind, Stored
from workbench.results.verification import JudgedClaim, Verification
from workbench.settings.claims import ExtractionMode

_QUOTE_FAULTS = {
    Status.QUOTE_ELSEWHERE: State.ELSEWHERE,
    Status.BOUND: State.PINPOINT,
    Status.NOT_SERVED: State.SOURCE_MISSING,
}


class Fallback(Stored):
    """Claims were extracted in another mode than the one asked for. Modes are text, since settings may drop one."""

    wanted: str
    used: str = ExtractionMode.HEURISTIC.value
    reason: str
    passages: int
    worth_retrying: bool
    """A model failed, so the same settings may do better next time."""


class NamedProvision(Stored):
    """A reference in a claim, such as "Article 19(1) DORA"."""

    text: str
    key: str
    pinpoint: str
    span: Span | None = None
    """The provision, or its paragraph."""
    problem: str | None = None
    """Why it leads nowhere: no such document or provision, or several."""
    called: str = ""
    """The document's name as the claim has it, if it gives one."""
    document_missing: bool = False
    candidates: tuple[str, ...] = ()
    """The ids of the documents between which it is ambiguous."""

    @property
    def fault(self) -> State | None:
        if self.document_missing:
            return State.SOURCE_MISSING
        return State.AMBIGUOUS if self.candidates else State.NO_PROVISION if self.problem else None


class Quote(Stored):
    """Words that a claim puts in quotation marks."""

    text: str
    status: Status
    citation: Citation | None = None
    span: Span | None = None
    problem: str | None = None
    """Why it did not bind, or not in the paragraph named."""
    warnings: tuple[str, ...] = ()


class MemoClaim(JudgedClaim):
    section: str = ""
    """The memo's heading above it."""
    references: tuple[NamedProvision, ...] = ()
    quotes: tuple[Quote, ...] = ()

    @property
    def faults(self) -> tuple[State, ...]:
        """What code found wrong with its citations, in a reviewer's words."""
        found = [_QUOTE_FAULTS.get(quote.status, State.MISQUOTED) for quote in self.quotes if quote.problem]
        found += [State.CAVEAT for quote in self.quotes if quote.warnings]
        lost = [named.fault for named in self.references]
        return tuple(dict.fromkeys(filter(None, [*found, *lost])))


class Memo(Verification, Keepable):
    """When the judge is unavailable, the claims are still listed, as not checked, with their quotes bound."""

    result_kind = ResultKind.MEMO

    claims: tuple[MemoClaim, ...] = ()
    text: str
    """What the claims' spans point into. Claims given as a list are joined by empty lines."""
    as_of: date
    fallbacks: tuple[Fallback, ...] = ()

    @property
    def sections(self) -> list[str]:
        return list(dict.fromkeys(claim.section for claim in self.claims))

    @property
    def cited_ids(self) -> set[str]:
        spans = [
            *(evidence.span for claim in self.claims for evidence in claim.evidence),
            *(reference.span for claim in self.claims for reference in claim.references),
            *(quote.citation.served for claim in self.claims for quote in claim.quotes if quote.citation),
        ]
        return {span.document_id for span in spans if span}

    @property
    def why_not_run(self) -> str | None:
        return self.reason if self.status is verification.Status.UNAVAILABLE else None
