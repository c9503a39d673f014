"""Takes each check from its request to its kept result, the first time and again on today's documents."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import JsonValue

from workbench.checklists import Watcher
from workbench.claims.results import ExtractionOptions
from workbench.engine.checks import Checks
from workbench.engine.lookups import Lookups
from workbench.engine.replies import keep_replies, kept_replies
from workbench.graph.parsing import checked_answer, parse_graph
from workbench.graph.support import with_support
from workbench.graph.validation import validate
from workbench.library.blanking import texts_in
from workbench.library.cases import Case, Cases
from workbench.library.names import first_language
from workbench.library.results import Body, Result, Results
from workbench.library.versions import Day, day_or_today
from workbench.memos.checking import check_memo
from workbench.memos.intake import memo_input
from workbench.models.chat.pasted import PastedChat
from workbench.progress import Progress, silent
from workbench.requests import (
    AskRequest,
    ChecklistRequest,
    CrossCheckRequest,
    GraphRequest,
    OwnFindingRequest,
    Request,
    VerifyRequest,
)
from workbench.results.answer import Answer
from workbench.results.checklist import Checklist
from workbench.results.crosscheck import CrossCheck
from workbench.results.graph import Report
from workbench.results.memo import Memo, MemoClaim
from workbench.results.stored import Keepable, ResultKind
from workbench.review import own_findings
from workbench.review.context import ReviewContext
from workbench.review.known_findings import with_known_ids
from workbench.review.staleness import Versions
from workbench.settings.graph import OWN_GRAPHS, GraphSettings

# Of a checklist's suppliers in its title. Longer ones would push the checklist's own name out of sight.
LONGEST_NAMES = 40


@dataclass(frozen=True)
class Runs:
    """`revises` is always the id of the result whose next revision the new one becomes."""

    cases: Cases
    lookups: Lookups
    checks: Checks
    results: Results
    review: ReviewContext

    def graph(
        self,
        graph: Mapping[str, Any] | str,
        answer: str | None,
        limits: GraphSettings,
        case: str | None,
        as_of: Day,
        revises: str | None,
        progress: Progress,
    ) -> Report:
        parsed, answer, day = parse_graph(graph, limits), checked_answer(answer, limits), day_or_today(as_of)
        place = self.cases.start(case)
        report = validate(parsed, answer, self.lookups.shelf(case, day), day, limits, progress)
        request = GraphRequest(graph=report.graph, answer=answer, as_of=day if as_of else None)
        return self.results.keep(
            place, ResultKind.GRAPH, report, title=report.question, request=request, revises=revises
        )

    def own_graph(
        self, graph: Mapping[str, Any], answer: str | None, case: str | None, as_of: Day, revises: str | None = None
    ) -> Report:
        """One that was made here, from a memo or in the table, and so is not held to the size limits."""
        return self.graph(graph, answer, OWN_GRAPHS, case, as_of, revises, silent)

    def support(self, kept: Result, strategy: str | None, progress: Progress) -> Report:
        self.results.refuse_earlier(kept)
        report = with_support(
            self.results.body(kept, Report), self.lookups.reading_at, self.checks.judge(strategy), progress
        )
        place, request = self.cases.get(kept.case), self.results.request(kept)
        return self.results.keep(place, ResultKind.GRAPH, report, title=kept.title, request=request, revises=kept.id)

    def memo(
        self,
        request: VerifyRequest,
        case: str | None,
        revises: str | None,
        progress: Progress,
        title: str | None,
        on_claim: Callable[[MemoClaim], None] | None = None,
    ) -> Memo:
        day, judge = day_or_today(request.as_of), self.checks.judge(request.strategy, request)
        place = self.cases.start(case)
        given = memo_input(request.text, self.checks.extractor(), ExtractionOptions.of(request.mode), progress)
        readings, shelf = self.lookups.readings(case, request.document_ids, day), self.lookups.shelf(case, day)
        memo = check_memo(given, readings, shelf, judge, day, request.meanings, progress, on_claim)
        return self.results.keep(
            place, ResultKind.MEMO, memo, title=title or given.title, request=request, revises=revises
        )

    def answer(
        self,
        request: AskRequest,
        case: str | None,
        revises: str | None,
        progress: Progress,
        on_text: Callable[[str], None] | None = None,
    ) -> Answer:
        place, catalogue = self.cases.get(case), self.lookups.catalogue
        versions = catalogue.scope(place, request.document_ids, day_or_today(request.at_valid_time), request.at_tx_time)
        scope = [(version, catalogue.reading(version)) for version in map(self.lookups.rereader.renewed, versions)]
        answer = self.checks.asker().ask(request, scope, progress=progress, on_text=on_text)
        return self.results.keep(
            place, ResultKind.ANSWER, answer, title=request.question, request=request, revises=revises
        )

    def cross_check(
        self, request: CrossCheckRequest, case: str | None, revises: str | None, progress: Progress
    ) -> CrossCheck:
        readings, place = self.lookups.compared(request.document_ids, case), self.cases.get(case)
        lang = first_language(request.lang, self.checks.ask_settings().lang)
        found = self.checks.cross_checker().check(readings, lang=lang, progress=progress)
        check, title = with_known_ids(self.review, place, found), ", ".join(reading.name for reading in readings)
        return self.results.keep(place, ResultKind.CROSS_CHECK, check, title=title, request=request, revises=revises)

    def checklist(
        self,
        request: ChecklistRequest,
        case: str | None,
        revises: str | None,
        progress: Progress,
        on_cell: Watcher | None = None,
    ) -> Checklist:
        wanted = self.lookups.requirements(request.requirements, case)
        columns = self.lookups.suppliers(request.document_ids, request.suppliers, case)
        checklist = self.checks.checklist_checker().check(wanted, columns, request.left_out, progress, on_cell)
        named = ", ".join(columns)
        suppliers = named if len(columns) == 1 or len(named) <= LONGEST_NAMES else f"{len(columns)} suppliers"
        title = f"{suppliers} against {wanted.title}"
        return self.results.keep(
            self.cases.get(case), ResultKind.CHECKLIST, checklist, title=title, request=request, revises=revises
        )

    def again(self, case: Case, result: Result, latest: Result, progress: Progress) -> str:
        """Run what `result` was asked as the revision after `latest`, and give its id."""
        asked = self.results.request(result)
        if isinstance(asked, OwnFindingRequest):
            return own_findings.carry_forward(self.review, case, asked, latest).id
        request = _on_current_versions(asked, Versions(self.lookups.catalogue, case))
        return self.with_replies(
            case.name, result.id, lambda runs: runs._run(request, case, result, latest, progress)
        ).id

    def with_replies(self, case: str | None, earlier: str | None, run: Callable[[Self], Body]) -> Body:
        """Where no LLM is connected, the replies that were pasted for the `earlier` result answer for it."""
        replies = kept_replies(self.cases, self.cases.get(case), earlier) if earlier else {}
        if not replies or self.checks.chat():
            return run(self)
        chat = PastedChat(self.checks.settings.chat, replies)
        body = run(self.with_chat(chat))
        keep_replies(self.cases, self.cases.get(case), body.id, chat)
        return body

    def with_chat(self, chat: PastedChat) -> Self:
        return replace(self, checks=replace(self.checks, chat=lambda: chat))

    def _run(self, request: Request, case: Case, result: Result, latest: Result, progress: Progress) -> Keepable:
        match request:
            case GraphRequest(graph=graph, answer=answer, as_of=as_of):
                return self.own_graph(graph, answer, case.name, as_of, latest.id)
            case VerifyRequest():
                return self.memo(request, case.name, latest.id, progress, result.title)
            case AskRequest():
                return self.answer(request.model_copy(update={"at_tx_time": None}), case.name, latest.id, progress)
            case CrossCheckRequest():
                return self.cross_check(request, case.name, latest.id, progress)
            case ChecklistRequest():
                return self.checklist(request, case.name, latest.id, progress)
        raise TypeError(f"No check takes a {type(request).__name__}.")


def _on_current_versions(request: Request, versions: Versions) -> Request:
    """Each version that the request names gives way to the one that applies."""
    fields = request.as_stored()
    successors = {id_: now.id for id_ in set(texts_in(fields)) if (now := versions.current(id_, request.pinned_day))}
    # A check that names two versions of one document means to compare them.
    taken = Counter(successors.values())
    return request.model_validate(_replaced(fields, {old: new for old, new in successors.items() if taken[new] == 1}))


def _replaced(value: JsonValue, successors: dict[str, str]) -> JsonValue:
    if isinstance(value, dict):
        return {key: _replaced(inner, successors) for key, inner in value.items()}
    if isinstance(value, list):
        return [_replaced(inner, successors) for inner in value]
    return successors.get(value, value) if isinstance(value, str) else value
