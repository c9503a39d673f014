"""An answer, with its proof and its trace."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field, computed_field

from workbench.ask.plan import PLAN_MODEL, Layer, Plan
from workbench.ask.request import AskRequest
from workbench.ask.scope import Place
from workbench.ask.working import Verdict as RuleVerdict
from workbench.claims.judge import JudgedClaim, Verdict, Verification, Wording
from workbench.documents import Range, Record, Span
from workbench.library.results import Keepable
from workbench.models.chat import Usage
from workbench.text.hashing import derived_id

SNIPPET_CHARACTERS = 200
NOT_FOUND = "No answer to this question was found in the documents."


class Lead(Place):
    """A passage near the question. It is not offered as an answer."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def snippet(self) -> str:
        return self.quote[:SNIPPET_CHARACTERS]


class Citation(Lead):
    source_no: int
    kind: Layer

    @computed_field  # type: ignore[prop-decorator]
    @property
    def marker(self) -> str:
        return f"S{self.source_no}"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def chunk_id(self) -> str:
        return derived_id("ch", self.span.reading_id, self.span.start, self.span.end)


class Basis(StrEnum):
    QUOTED = "quoted"
    """A document's own sentence, chosen by the local models."""
    WORKED_OUT = "worked_out"
    WRITTEN = "written"
    """An LLM wrote it."""


class AnswerSentence(Record):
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


class NoticeKind(StrEnum):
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


class Notice(Record):
    kind: NoticeKind
    message: str
    """Plain text that stands alone."""
    places: tuple[Place, ...] = ()


class Ground(StrEnum):
    """How a step was verified, the firmest first."""

    EXACT = "exact"
    TOLERANT = "tolerant"
    """The same value, written in another way."""
    RELOCATED = "relocated"
    """Found, but not in the source that is cited."""
    UNVERIFIED = "unverified"
    REFUTED = "refuted"


class Step(Record):
    no: int = 0
    ground: Ground
    statement: str
    """The step in words."""


class Observed(Step):
    kind: Literal["observed"] = "observed"
    source_no: int
    page_no: int | None
    layer: Layer
    span: Span


class Computed(Step):
    kind: Literal["computed"] = "computed"
    expression: str
    inputs: tuple[str, ...]
    result: str
    """As the answer states it."""
    terms: int
    recomputed: str | None
    """A plain decimal. None for a division by zero."""
    arithmetic_ok: bool
    inputs_grounded: bool
    source_nos: tuple[int, ...]
    engine: Literal["deterministic"] = "deterministic"


class Ruled(Step):
    kind: Literal["rule"] = "rule"
    verdict: RuleVerdict
    requirement: Span
    fact: Span | None
    source_nos: tuple[int, ...]
    engine: Literal["deterministic"] = "deterministic"


class ProofVerdict(StrEnum):
    VERIFIED = "verified"
    """Every figure and step is grounded. That the right passage was chosen is not proved."""
    PARTIAL = "partial"
    BROKEN = "broken"


class ProofStats(Record):
    total: int
    observed: int
    computed: int
    rule: int
    computed_refuted: int
    holes: int


class Proof(Record):
    verdict: ProofVerdict
    weakest_link: Ground
    holes: tuple[str, ...]
    """Figures of the answer that are in no planned span, and markers that name none."""
    stats: ProofStats
    steps: tuple[Annotated[Observed | Computed | Ruled, Field(discriminator="kind")], ...]


class EvidenceTrail(Record):
    """How many of the citations come from each layer."""

    identity: bool
    """Whether any document in scope has structure to draw on."""
    passages: int
    entities: int
    tables: int
    claims: int
    rules: int
    line_items: int


class Lineage(Record):
    gen: str
    """The LLM, or "local" where the answer was read or worked out."""
    decompose: str = "rules"
    embed: str
    local: tuple[str, ...] = ()
    """The other local models that took part."""
    score_model: str = "v1"
    plan_model: str = PLAN_MODEL
    prompt_model: str = "v1"


class Considered(Record):
    """A sentence that the local models read as a possible answer."""

    span: Span
    chance: float
    """Its share of the belief that one of those read is the answer."""


class Trace(Record):
    kind: Literal["generation"] = "generation"
    request: AskRequest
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
    usage: Usage
    ts: int
    """When it was answered, in microseconds since 1970."""


class Answer(Keepable):
    question: str
    answered: bool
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

    @property
    def cited_ids(self) -> tuple[str, ...]:
        return self.version_ids

    @computed_field  # type: ignore[prop-decorator]
    @property
    def trace_id(self) -> str:
        return self.id

    @property
    def with_notices(self) -> str:
        """The text for a reader who sees no other field."""
        told = (NoticeKind.TRUNCATED, NoticeKind.LIMIT)
        notes = [n.message for n in self.notices if n.kind not in told and n.message not in self.answer]
        return "\n\n".join([self.answer, *(f"Note: {note}" for note in notes)])
