"""One pipeline for every question: plan, compose, verify, prove, trace."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from workbench.ask import composing, notices
from workbench.ask.checking import check, sentences
from workbench.ask.draft import Draft, from_note
from workbench.ask.planning import Findings, Planner
from workbench.ask.proving import Chain
from workbench.ask.question import named_page
from workbench.ask.scope import Scope, microseconds, overlap
from workbench.ask.writing import OnText, has_evidence, language_name, write
from workbench.documents import Document, Reading, Span
from workbench.evidence import Search
from workbench.judge import Judge
from workbench.models.chat import ChatClient, ChatError, count_fallback
from workbench.models.local import LocalModels
from workbench.progress import Progress, silent
from workbench.requests import AskRequest
from workbench.results.answer import (
    Answer,
    Basis,
    Citation,
    Considered,
    EvidenceTrail,
    Lead,
    Lineage,
    Notice,
    NoticeKind,
    TokenUsage,
    Trace,
)
from workbench.results.plan import Layer, Plan
from workbench.results.proof import Proof
from workbench.results.verification import Verification
from workbench.settings.ask import AskSettings
from workbench.text.hashing import hashed

MOST_LEADS = 3
NO_DOCUMENTS = "There is no document to ask. Add one first."
COULD_NOT_READ = "The documents could not be read for an answer."


class Asker:
    """Cheap to make, and safe to share between threads."""

    def __init__(
        self,
        search: Search,
        models: LocalModels,
        judge: Judge,
        settings: AskSettings,
        chat: ChatClient | None = None,
    ) -> None:
        self._planner = Planner(search, judge, settings)
        self._models = models
        self._judge = judge
        self._settings = settings
        self._chat = chat if chat and chat.configured else None

    def ask(
        self,
        request: AskRequest,
        scope: Sequence[tuple[Document, Reading]],
        *,
        progress: Progress = silent,
        on_text: OnText | None = None,
    ) -> Answer:
        """`on_text` gets the answer's text in pieces, before it is checked.

        A missing model or a failing LLM shows in the notices. Only a `query` that cannot be run raises.
        """
        within = _narrowed(request.question, scope)
        plan, found = self._planner.plan(request, within, progress)
        progress("Writing the answer", 0, 1)
        draft = self._compose(request, plan, found, within, on_text)
        chain = Chain(draft, plan, within, request.question)
        verification, proof = check(draft, plan, chain, within, self._judge, progress), chain.proof()
        cited = [source for number in sorted(draft.cites) if (source := plan.source(number))]
        citations = tuple(Citation.model_validate(dict(source)) for source in cited)
        leads = () if draft.answered else _leads(found, within)
        told = _notices(draft, plan, proof, found, verification, within)
        places = [*plan.spans, *leads, *(place for notice in told for place in notice.places)]
        texts = [draft.text, *(notice.message for notice in told)]
        named = [reading.document_id for reading in within.readings if any(reading.name in text for text in texts)]
        return Answer(
            question=request.question,
            answered=draft.answered,
            failure=draft.failure,
            answer=draft.text,
            sentences=sentences(draft, plan, verification),
            citations=citations,
            leads=leads,
            notices=told,
            proof=proof,
            verification=verification,
            evidence_trail=_trail(citations, within),
            confidence=found.choice.confidence
            if found.choice.candidates and draft.basis is Basis.QUOTED and not draft.prompt_hash
            else None,
            truncated=draft.truncated,
            ungrounded=draft.ungrounded,
            trace=self._trace(request, plan, found, draft, verification),
            version_ids=tuple(sorted({place.document_id for place in places} | set(named))),
        )

    def _compose(self, request: AskRequest, plan: Plan, found: Findings, scope: Scope, on_text: OnText | None) -> Draft:
        failures = []
        if self._chat and (has_evidence(plan) or request.allow_ungrounded):
            try:
                return write(self._chat, request, plan, language_name(request.lang, self._settings.lang), on_text)
            except ChatError as error:
                count_fallback("ask", "local")
                message = f"The LLM gave no answer, so this one was made without it. {error}"
                failures.append(Notice(kind=NoticeKind.LLM_FAILED, message=message))
        if found.working:
            draft = from_note(plan.notes[0])
        elif found.place:
            draft = composing.opening_of(found.place, scope, plan)
        elif found.could_not_read:
            failure = f"{COULD_NOT_READ} {found.could_not_read}"
            draft = Draft(text=failure, failure=failure)
        else:
            draft = composing.chosen(found.choice, plan, scope) if scope.readings else Draft(text=NO_DOCUMENTS)
        if on_text:
            on_text(draft.text)
        return replace(draft, notices=(*draft.notices, *failures))

    def _trace(self, request: AskRequest, plan: Plan, found: Findings, draft: Draft, checked: Verification) -> Trace:
        models = self._models.settings
        searched = [models.reranker] if any(hit.relevance is not None for hit in found.hits) else []
        reading = [models.question_embedder, models.reranker, models.answer_reader] if found.choice.candidates else []
        reading += [models.nli] * bool(found.choice.candidates or found.rules)
        signals = found.choice.candidates[0].signals if found.choice.candidates else {}
        return Trace(
            request=request.model_dump(mode="json", exclude={"document_ids"}),
            plan=plan,
            plan_hash=plan.hash,
            prompt_hash=draft.prompt_hash or hashed([request.question, plan.hash]),
            models=Lineage(
                gen=draft.model,
                embed=models.embedder,
                local=tuple(dict.fromkeys([*searched, *reading, *checked.models])),
            ),
            considered=tuple(
                Considered(span=each.span, chance=round(each.chance, 4)) for each in found.choice.candidates
            ),
            signals={name: round(float(value), 4) for name, value in signals.items()},
            draft=draft.text,
            claims=checked.claims,
            verification=f"{checked.status}: {checked.reason}" if checked.reason else checked.status,
            usage=TokenUsage(**dict(draft.usage)),
            ts=microseconds(datetime.now(UTC)),
        )


def _narrowed(question: str, versions: Sequence[tuple[Document, Reading]]) -> Scope:
    whole = Scope(versions)
    named = named_page(question, whole.readings)
    return whole.only(named[1], named[0]) if named else whole


def _leads(found: Findings, scope: Scope) -> tuple[Lead, ...]:
    spans: list[Span] = []
    for span in [*(each.span for each in found.choice.candidates), *(hit.span for hit in found.hits)]:
        if len(spans) < MOST_LEADS and not any(overlap(span, other) for other in spans):
            spans.append(span)
    return tuple(Lead(**dict(scope.place(span))) for span in spans)


def _notices(
    draft: Draft, plan: Plan, proof: Proof | None, found: Findings, verification: Verification, scope: Scope
) -> tuple[Notice, ...]:
    unread = [found.could_not_read] if draft.basis is Basis.WRITTEN and found.could_not_read else []
    limits = dict.fromkeys([*found.limits, *unread, *verification.notices])
    told = [
        *draft.notices,
        *notices.of_faults(draft, plan, proof),
        *notices.of_rules(found.rules if draft.answered else (), found.working.rules if found.working else (), scope),
        *notices.of_rivals(found.choice, scope, draft, plan),
        *notices.of_doubt(found.choice, draft),
        *notices.of_unread_pages(scope),
        *(Notice(kind=NoticeKind.LIMIT, message=message) for message in limits),
    ]
    return tuple(sorted(told, key=lambda notice: list(NoticeKind).index(notice.kind)))


def _trail(citations: Sequence[Citation], scope: Scope) -> EvidenceTrail:
    counts = Counter(citation.kind for citation in citations)
    return EvidenceTrail(
        identity=any(reading.blocks for reading in scope.readings),
        passages=counts[Layer.PASSAGE],
        entities=counts[Layer.ENTITY],
        tables=counts[Layer.TABLE],
        claims=counts[Layer.CLAIM],
        rules=counts[Layer.RULE],
        line_items=counts[Layer.LINE_ITEM],
    )
