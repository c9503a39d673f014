"""An answer and its trace in the camel case of `/v1/generate`."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from workbench.api.wire import Scoped, Text
from workbench.ask.scope import microseconds
from workbench.documents import Span
from workbench.engine import Workbench
from workbench.requests import RowQuery
from workbench.results.answer import Answer
from workbench.results.plan import Rejection, Stats
from workbench.results.verification import JudgedClaim, Status, Verdict


def _from_microseconds(given: object) -> object:
    """Times on this route count microseconds since 1970, as `sourceVersionTx` does."""
    try:
        return datetime.fromtimestamp(0, UTC) + timedelta(microseconds=given) if isinstance(given, int) else given
    except OverflowError as error:
        raise ValueError("it is not a time in microseconds since 1970") from error


Moment = Annotated[datetime, BeforeValidator(_from_microseconds)]


class ToGenerate(Scoped):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)

    question: Text
    query: RowQuery | None = None
    semantic_model: Text | None = Field(None, description="Given with `query`, search results are added to its rows.")
    k: int | None = None
    expand_depth: int | None = None
    at_valid_time: Moment | None = None
    at_tx_time: Moment | None = None
    budget_tokens: int | None = None
    model: Text | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    lang: Text | None = None
    stream: bool = False
    allow_ungrounded: bool = False

    def options(self) -> dict[str, Any]:
        passed = self.model_dump(exclude={"k", "at_valid_time", *Scoped.model_fields})
        search = self.query is None or self.semantic_model is not None
        return passed | {
            "top_k": self.k,
            "at_valid_time": self.at_valid_time and self.at_valid_time.date(),
            "search": search,
        }


class Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, frozen=True)


class Coordinates(Camel):
    source_id: str
    source_version_tx: int
    start: int
    end: int
    document_id: str
    """The version, for `/v1/documents/{id}/slice`."""
    reading_id: str


class Cited(Coordinates):
    marker: str


class Planned(Coordinates):
    kind: str
    evidence_class: str = Field(alias="class")
    weight: float
    tokens: int


class Claim(Camel):
    text: str
    draft_span: tuple[int, int] | None
    verdict: Verdict
    score: float
    best_span: Coordinates | None
    candidates_considered: int
    cited_markers: list[str]
    numeric_gated: bool


class Verified(Camel):
    status: Status
    reason: str | None
    claims: list[Claim]


class PlanStats(Stats):
    rejections: tuple[Rejection, ...] = ()


class PlanSize(Camel):
    budget: int
    used: int
    spans: int
    stats: Stats


class WholePlan(Camel):
    budget: int
    used: int
    spans: list[Planned]
    stats: PlanStats


class Usage(Camel):
    input_tokens: int
    output_tokens: int


class Generated(Camel):
    draft: str
    answered: bool
    truncated: bool
    model: str
    trace_id: str
    prompt_model: str
    plan_model: str
    plan_hash: str
    prompt_hash: str
    citations: list[Cited]
    plan: PlanSize
    usage: Usage
    verification: Verified
    review_url: str


class Traced(Camel):
    kind: Literal["generation"] = "generation"
    query_id: str
    request: dict[str, Any]
    plan_hash: str
    prompt_hash: str
    models: dict[str, Any]
    plan: WholePlan
    draft: str
    claims: list[Claim]
    verification: str
    usage_input_tokens: int
    usage_output_tokens: int
    ts: int


class Translation:
    def __init__(self, workbench: Workbench, answer: Answer) -> None:
        self._answer = answer
        self._versions = {id_: workbench.lookups.document(id_) for id_ in answer.cited_ids}

    def generated(self, review_url: str) -> Generated:
        answer, trace, plan = self._answer, self._answer.trace, self._answer.trace.plan
        return Generated(
            **answer.model_dump(include={"answered", "truncated", "trace_id"}),
            **trace.model_dump(include={"plan_hash", "prompt_hash", "usage"}),
            **trace.models.model_dump(include={"prompt_model", "plan_model"}),
            draft=answer.with_notices,
            model=trace.models.gen,
            citations=[Cited(**self._place(cited.span), marker=cited.marker) for cited in answer.citations],
            plan=PlanSize(budget=plan.budget, used=plan.used, spans=len(plan.spans), stats=plan.stats),
            verification=Verified(
                status=answer.verification.status, reason=answer.verification.reason, claims=self._claims()
            ),
            review_url=review_url,
        )

    def traced(self) -> Traced:
        trace, plan = self._answer.trace, self._answer.trace.plan
        spans = [
            Planned(
                **self._place(source.span), **source.model_dump(include={"kind", "evidence_class", "weight", "tokens"})
            )
            for source in plan.spans
        ]
        stats = PlanStats(**dict(plan.stats), rejections=plan.rejections)
        return Traced(
            **trace.model_dump(include={"plan_hash", "prompt_hash", "draft", "verification", "ts"}),
            query_id=self._answer.id,
            request={"k" if name == "top_k" else to_camel(name): value for name, value in trace.request.items()},
            models={to_camel(name): value for name, value in trace.models},
            plan=WholePlan(budget=plan.budget, used=plan.used, spans=spans, stats=stats),
            claims=self._claims(),
            usage_input_tokens=trace.usage.input_tokens,
            usage_output_tokens=trace.usage.output_tokens,
        )

    def _claims(self) -> list[Claim]:
        return [self._claim(claim) for claim in self._answer.verification.claims]

    def _claim(self, claim: JudgedClaim) -> Claim:
        sentences = [found for found in self._answer.sentences if claim.span and found.span.overlaps(claim.span)]
        return Claim(
            **claim.model_dump(include={"text", "verdict", "score", "candidates_considered", "numeric_gated"}),
            draft_span=(claim.span.start, claim.span.end) if claim.span else None,
            best_span=Coordinates(**self._place(claim.best_span)) if claim.best_span else None,
            cited_markers=[m for s in sentences for m in (*(f"S{no}" for no in s.source_nos), *s.unknown_markers)],
        )

    def _place(self, span: Span) -> dict[str, Any]:
        version = self._versions[span.document_id]
        return dict(span) | {"source_id": version.series_id, "source_version_tx": microseconds(version.recorded_at)}
