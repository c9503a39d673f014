"""An answer, with its proof and its trace."""

from enum import StrEnum
from typing import Literal

from pydantic import Field, JsonValue

from workbench.documents import Range, Span
from workbench.results.plan import PLAN_MODEL, Layer, Place, Plan
from workbench.results.proof import Proof
from workbench.results.stored import Keepable, OpenEnum, ResultKind, Stored, derived
from workbench.results.verification import JudgedClaim, Verdict, Verification, Wording
from workbench.text.hashing import derived_id

SNIPPET_CHARACTERS = 200


class Lead(Place):
    """A passage near the question. It is not offered as an answer."""

    snippet: str = derived(lambda lead: lead["quote"][:SNIPPET_CHARACTERS])


class Citation(Lead):
    source_no: int
    kind: Layer
    marker: str = derived(lambda cited: f"S{cited['source_no']}")
    chunk_id: str = derived(
        lambda cited: derived_id("ch", cited["span"].reading_id, cited["span"].start, cited["span"].end)
    )


class Basis(StrEnum):
    QUOTED = "quoted"
    """A document's own sentence, chosen by the local models."""
    WORKED_OUT = "worked_out"
    WRITTEN = "written"
    """An LLM wrote it."""


class AnswerSentence(Stored):
    text: str
    """Without its markers."""
    span: Range
    """Where it stands in the answer, with its markers."""
    basis: Basis
    source_nos: tuple[int, ...]
    """The sources that it cites. They are hints: `evidence` is what the check found."""
    unknown_markers: tuple[str, ...] = ()
    verdict: Verdict | None
    """None when it could not be checked."""
    wording: Wording
    rationale: str
    evidence: Span | None
    """The place to highlight for it."""


class NoticeKind(OpenEnum):
    """The worst first."""

    WRONG_CALCULATION = "wrong_calculation"
    UNKNOWN_MARKER = "unknown_marker"
    UNGROUNDED = "ungrounded"
    VIOLATED_RULE = "violated_rule"
    RIVAL_ANSWER = "rival_answer"
    TRUNCATED = "truncated"
    UNREAD_PAGES = "unread_pages"
    LLM_FAILED = "llm_failed"
    LIMIT = "limit"
    """Something weakened the search or the check."""


class Notice(Stored):
    kind: NoticeKind
    message: str
    """Plain text that stands alone."""
    places: tuple[Place, ...] = ()


class EvidenceTrail(Stored):
    """How many of the citations come from each layer."""

    identity: bool
    """Whether any document in scope has structure to draw on."""
    passages: int
    entities: int
    tables: int
    claims: int
    rules: int
    line_items: int


class Lineage(Stored):
    gen: str
    """The LLM, or "local" where the answer was read or worked out."""
    decompose: str = "rules"
    embed: str
    local: tuple[str, ...] = ()
    """The other local models that took part."""
    score_model: str = "v1"
    plan_model: str = PLAN_MODEL
    prompt_model: str = "v1"


class Considered(Stored):
    """A sentence that the local models read as a possible answer."""

    span: Span
    chance: float
    """Its share of the belief that one of those read is the answer."""


class TokenUsage(Stored):
    input_tokens: int
    output_tokens: int
    estimated: bool
    """The endpoint reported none, so they were reckoned from the characters."""

    @property
    def total(self) -> int:
        return self.input_tokens + self.output_tokens


class Trace(Stored):
    kind: Literal["generation"] = "generation"
    request: dict[str, JsonValue]
    """The question and its options, as the release that answered it named them."""
    plan: Plan
    plan_hash: str
    prompt_hash: str
    """Of the messages sent to the LLM; with none, of the question and the plan."""
    models: Lineage
    considered: tuple[Considered, ...] = ()
    signals: dict[str, float] = Field(default_factory=dict)
    """What `Answer.confidence` was reckoned from."""
    draft: str
    claims: tuple[JudgedClaim, ...]
    verification: str
    """ "verified", or "unavailable: " and the reason."""
    usage: TokenUsage
    ts: int
    """When it was answered, in microseconds since 1970."""


class Answer(Keepable):
    result_kind = ResultKind.ANSWER

    question: str
    answered: bool
    failure: str | None = None
    """Why the documents could not be read for an answer. None when they were, even if they hold none."""
    answer: str
    """Plain text with markers such as [S1], unless an LLM wrote Markdown."""
    sentences: tuple[AnswerSentence, ...]
    citations: tuple[Citation, ...]
    leads: tuple[Lead, ...]
    notices: tuple[Notice, ...]
    proof: Proof | None
    verification: Verification
    evidence_trail: EvidenceTrail
    confidence: float | None = None
    """The local models' estimate that the documents answer the question. None where they did not decide it."""
    truncated: bool = False
    ungrounded: bool = False
    trace: Trace
    version_ids: tuple[str, ...]
    """Every document version whose words or name it holds."""
    trace_id: str = derived(lambda answer: answer["id"])

    @property
    def cited_ids(self) -> tuple[str, ...]:
        return self.version_ids

    @property
    def why_not_run(self) -> str | None:
        return self.failure

    @property
    def with_notices(self) -> str:
        """The text for a reader who sees no other field."""
        told = (NoticeKind.TRUNCATED, NoticeKind.LIMIT)
        notes = [n.message for n in self.notices if n.kind not in told and n.message not in self.answer]
        return "\n\n".join([self.answer, *(f"Note: {note}" for note in notes)])
