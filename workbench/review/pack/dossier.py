"""All that the report and the workbook say of a case, taken from its results and its chained history."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from workbench.documents import Document
from workbench.graph.summary import MOST_REASONS_SHOWN
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.results.answer import Answer, NoticeKind
from workbench.results.checklist import Checklist
from workbench.results.crosscheck import ComparisonResult, CrossCheck
from workbench.results.graph import Report
from workbench.results.memo import Memo
from workbench.results.own_finding import OwnFinding
from workbench.results.stored import Keepable
from workbench.results.verification import Verification
from workbench.review import index, replies, revisions, signing
from workbench.review.case_file import CaseFile, file_of
from workbench.review.context import ReviewContext
from workbench.review.events import CHECKS, Event, events
from workbench.review.pack.layout import PackedCase
from workbench.review.passages import DRAWN_FROM_WITHHELD, Excerpt, Passages
from workbench.review.records import Action, Decision, state_in_words
from workbench.review.replies import Reply
from workbench.review.revisions import ChangedWords, ItemChange
from workbench.review.signing import Signature
from workbench.review.subjects import NEAREST, Quote, Subject, subjects_of
from workbench.sources.editions import spelled
from workbench.text.counting import counted

_LIMITS = (NoticeKind.TRUNCATED, NoticeKind.UNREAD_PAGES, NoticeKind.LLM_FAILED, NoticeKind.LIMIT)


@dataclass(frozen=True)
class Line:
    """An item, as a reader refers to it."""

    number: str
    """Such as "2.3", the third item of the second check."""
    id: str
    subject: Subject
    excerpts: tuple[Excerpt, ...]
    decision: Decision | None
    attached: Excerpt | None
    earlier: tuple[Decision, ...]
    stale: tuple[str, ...]
    change: ItemChange | None
    replies_to: Mapping[int, tuple[Reply, ...]]
    """By the number of the decision that asked."""

    @property
    def replies(self) -> tuple[Reply, ...]:
        return self.replies_to.get(self.decision.number, ()) if self.decision else ()

    @property
    def state(self) -> str:
        return state_in_words(self.decision, self.earlier)

    @property
    def action(self) -> Action | None:
        return self.decision.action if self.decision else None

    @property
    def changed_words(self) -> tuple[ChangedWords, ...]:
        return self.change.words if self.change else ()


@dataclass(frozen=True)
class Check:
    number: int
    result: Result
    about: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    not_checked: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    has_result: bool = False
    """False where it could not run, or its findings are gone."""
    lines: dict[str, Line] = field(default_factory=dict)
    """By key, in the order of their numbers."""

    @property
    def kind(self) -> str:
        return CHECKS[self.result.kind]

    def rests_on(self, line: Line) -> list[Line]:
        return [self.lines[key] for key in line.subject.rests_on if key in self.lines]


@dataclass(frozen=True)
class Dossier:
    packed: PackedCase
    state: signing.State
    file: CaseFile
    signature: Signature | None
    checks: tuple[Check, ...]
    events: tuple[Event, ...]
    since_signing: tuple[str, ...]
    """How the documents have moved on since, as a shared one can."""

    @property
    def title(self) -> str:
        return self.state.case or "Shared library"

    @property
    def lines(self) -> list[Line]:
        return [line for check in self.checks for line in check.lines.values()]

    def use_of(self, document: Document) -> str:
        if document.id in self.packed.withheld:
            return "Withheld"
        return "Cited; enclosed" if document.id in self.state.cited else "Not cited"


def moment(at: datetime) -> str:
    """Times are kept in UTC."""
    return f"{spelled(at.date())}, {at:%H:%M} UTC"


def dossier_of(
    context: ReviewContext, case: Case, chain: list[history.Entry], packed: PackedCase, now: signing.State
) -> Dossier:
    state, results = signing.State.model_validate(packed.state), context.results.all(case)
    numbers, reader = context.results.check_numbers(case), _Reader(context, case, state, packed.withheld_results, chain)
    last_change = max((entry.number for entry in chain if entry.event != signing.EXPORTED), default=0)
    checks = [reader.check(numbers[r.thread_id], r) for r in results if r.id in state.latest]
    signature = signing.standing_signature(chain)
    moved_on = (why for id_, reasons in now.stale.items() for why in reasons if why not in state.stale.get(id_, ()))
    return Dossier(
        packed=packed,
        state=state,
        file=file_of(case, chain, last_change),
        signature=signing.signature_of(signature) if signature else None,
        checks=tuple(sorted(checks, key=lambda check: check.number)),
        events=events(context, case, chain),
        since_signing=tuple(dict.fromkeys(moved_on)),
    )


class _Reader:
    """Takes the results newest first, since the newest cross-check that comes upon a finding has it."""

    def __init__(
        self,
        context: ReviewContext,
        case: Case,
        state: signing.State,
        withheld: Collection[str],
        chain: list[history.Entry],
    ) -> None:
        self._replies = replies.by_request(chain)
        self._context, self._case, self._state, self._withheld = context, case, state, withheld
        self._passages, self._marks = Passages(context.catalogue), document_marks(state)
        self._told: set[str] = set()
        with context.cases.database.read() as connection:
            self._decisions = index.decisions_on(connection, case, None)

    def check(self, number: int, result: Result) -> Check:
        if result.blanked:
            gone = "All of this check: a document that it cited was removed, and its findings with it."
            return Check(number, result, warnings=("A document that it cited was removed.",), not_checked=(gone,))
        if result.unreadable:
            lost = "All of this check: its stored result cannot be read."
            return Check(number, result, warnings=("Its stored result cannot be read.",), not_checked=(lost,))
        context, body = self._context, self._context.results.body(result, Keepable)
        about, changes = [_about(body)], {}
        if result.revises:
            revision = revisions.compare(context, self._case, context.results.get(result.revises), result)
            changes = {change.item_id: change for change in revision.changes}
            about.append(f"Compared with its previous run — {revision.headline}")
        subjects = {index.item_id(self._case, result, s): s for s in subjects_of(body)}
        ours = {id_: index.item_number(number, n) for n, id_ in enumerate(subjects) if id_ not in self._told}
        self._told.update(ours)
        if again := len(subjects) - len(ours):
            about.append(f"{counted(again, 'finding')} came up again in a later cross-check, and will be found there.")
        lines = [self._line(ours[id_], id_, subjects[id_], changes.get(id_)) for id_ in ours]
        return Check(
            number=number,
            result=result,
            about=tuple(filter(None, about)),
            warnings=(DRAWN_FROM_WITHHELD,) if result.id in self._withheld and _warnings(body) else _warnings(body),
            not_checked=tuple(dict.fromkeys(map(_sentence, _not_checked(body)))),
            models=_models(body),
            has_result=not body.why_not_run,
            lines={line.subject.summary.key: line for line in lines},
        )

    def _line(self, number: str, item_id: str, subject: Subject, change: ItemChange | None) -> Line:
        made = self._decisions[item_id]
        standing = next((decision for decision in made if decision.number == self._state.standing.get(item_id)), None)
        evidence = standing.evidence if standing else None
        return Line(
            number=number,
            id=item_id,
            subject=self._passages.guarded(subject),
            excerpts=tuple(self._excerpt(quote) for quote in subject.quotes if quote.role != NEAREST),
            decision=standing,
            attached=self._excerpt(Quote("Attached by the reviewer", evidence)) if evidence else None,
            earlier=tuple(decision for decision in made if decision is not standing),
            stale=self._state.stale.get(item_id, ()),
            change=change,
            replies_to=self._replies,
        )

    def _excerpt(self, quote: Quote) -> Excerpt:
        excerpt, mark = self._passages.excerpt(quote), quote.span and self._marks.get(quote.span.document_id)
        return excerpt.model_copy(update={"where": f"{excerpt.where} [{mark}]"}) if mark else excerpt


def document_marks(state: signing.State) -> dict[str, str]:
    """Such as "D2", by id. Two versions of one document have the same name."""
    return {document.id: f"D{number}" for number, document in enumerate(state.documents, 1)}


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}{'' if words.endswith(('.', '.”')) else '.'}"


def _about(body: Keepable) -> str:
    match body:
        case Report():
            return f"{body.summary.headline} Sources as of {spelled(body.as_of)}."
        case Memo():
            return f"{counted(len(body.claims), 'claim')} found. Sources as of {spelled(body.as_of)}."
        case CrossCheck() | Checklist():
            return body.summary
        case Answer():
            return ""
        case OwnFinding():
            return f"Written by {body.author}."
    raise TypeError(type(body))


def _warnings(body: Keepable) -> tuple[str, ...]:
    """Those that no item's own reasons give."""
    match body:
        case Report():
            concluding = {conclusion.id for conclusion in body.conclusions}
            shown = (node.reasons[:MOST_REASONS_SHOWN] for node in body.nodes if node.id in concluding)
            told = {(reason.node_id, reason.message) for reasons in shown for reason in reasons}
            further = [found for found in body.summary.attention if (found.node_id, found.message) not in told]
            return tuple(_sentence(": ".join(filter(None, (found.node_id, found.message)))) for found in further)
        case Memo():
            return tuple(warning for claim in body.claims for quote in claim.quotes for warning in quote.warnings)
    return ()


def _not_checked(body: Keepable) -> Iterator[str]:
    match body:
        case Report():
            yield from (*body.summary.limits, *(skipped.reason for skipped in body.not_checked))
            yield from _unverified(body.support)
        case Memo():
            yield from (*_unverified(body), *(fallback.reason for fallback in body.fallbacks))
            yield "Anything in the memo that was not taken as a claim"
        case Answer():
            yield from (*_unverified(body.verification), *(n.message for n in body.notices if n.kind in _LIMITS))
            yield "Whether the passage that was chosen is the right one, and whether the answer is complete"
        case ComparisonResult():
            yield from filter(None, (body.reason, *body.not_examined))
            yield "Pairs of statements that the search did not bring together: finding nothing proves nothing"


def _unverified(verification: Verification | None) -> list[str]:
    return [words for words in (verification.reason, *verification.notices) if words] if verification else []


def _models(body: Keepable) -> tuple[str, ...]:
    match body:
        case Report():
            return body.support.models if body.support else ()
        case Answer():
            used = body.trace.models
            named = (used.gen, used.embed, *used.local, *body.verification.models)
            return tuple(dict.fromkeys(name for name in named if name not in ("", "local")))
        case Memo() | ComparisonResult():
            return body.models
        case OwnFinding():
            return ()
    raise TypeError(type(body))
