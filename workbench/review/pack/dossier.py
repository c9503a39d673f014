"""All that the report and the workbook say of a case, taken from its results and its chained history."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from workbench.ask.answer import Answer, NoticeKind
from workbench.claims.judge import Verification
from workbench.crosscheck.results import Checklist, Comparing, CrossCheck
from workbench.documents import Document
from workbench.graph.report import Report
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.results import Keepable, Result
from workbench.memos.results import Memo
from workbench.review import index, revisions, signing
from workbench.review.desk import Desk
from workbench.review.events import CHECKS, events
from workbench.review.pack.layout import PackedCase
from workbench.review.passages import Passages
from workbench.review.records import (
    Action,
    ChangedWords,
    Decision,
    Event,
    Excerpt,
    ItemChange,
    Signature,
    state_in_words,
)
from workbench.review.subjects import BODIES, Quote, Subject, subjects_of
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

    @property
    def state(self) -> str:
        return state_in_words(self.decision, self.earlier)

    @property
    def action(self) -> Action | None:
        return self.decision and self.decision.action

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
    lines: dict[str, Line] = field(default_factory=dict)
    """By key, the worst first."""

    @property
    def kind(self) -> str:
        return CHECKS[self.result.kind]

    def rests_on(self, line: Line) -> list[Line]:
        return [self.lines[key] for key in line.subject.rests_on if key in self.lines]


@dataclass(frozen=True)
class Dossier:
    packed: PackedCase
    state: signing.State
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
        return "Cited, and in this pack" if document.id in self.state.cited else "Not cited"


def moment(at: datetime) -> str:
    """Times are kept in UTC."""
    return f"{spelled(at.date())}, {at:%H:%M} UTC"


def dossier_of(desk: Desk, case: Case, chain: list[history.Entry], packed: PackedCase, now: signing.State) -> Dossier:
    state, passages = signing.State.model_validate(packed.state), Passages(desk.catalogue)
    with desk.cases.database.read() as connection:
        decisions = index.decisions_on(connection, case, None)
    latest = [result for result in desk.results.all(case) if result.id in state.latest]
    checks, told = [], set()
    for number, result in enumerate(latest, 1):
        if result.blanked:
            gone = "All of this check: a document that it cited was removed, and its findings with it."
            checks.append(Check(number, result, about=(gone,), not_checked=(gone,)))
            continue
        body = desk.results.body(result, BODIES[result.kind])
        revision = result.revises and revisions.compare(desk, case, desk.results.get(result.revises), result)
        changes = {change.item_id: change for change in revision.changes} if revision else {}
        lines: dict[str, Line] = {}
        subjects = {index.item_id(case, result, s): s for s in sorted(subjects_of(body), key=index.rank)}
        for id_, subject in subjects.items():
            if id_ in told:  # A later cross-check came upon the same finding.
                continue
            standing = next((made for made in decisions[id_] if made.number == state.standing.get(id_)), None)
            evidence = standing and standing.evidence
            lines[subject.summary.key] = Line(
                number=f"{number}.{len(lines) + 1}",
                id=id_,
                subject=subject,
                excerpts=tuple(map(passages.excerpt, subject.quotes)),
                decision=standing,
                attached=evidence and passages.excerpt(Quote("Attached by the reviewer", evidence)),
                earlier=tuple(made for made in decisions[id_] if made is not standing),
                stale=state.stale.get(id_, ()),
                change=changes.get(id_),
            )
        told |= set(subjects)
        about = [_about(body), *([f"Against the revision before it, {revision.headline}"] if revision else [])]
        if again := len(subjects) - len(lines):
            about.append(f"{counted(again, 'finding')} came up again in a later cross-check, and will be found there.")
        limits = tuple(dict.fromkeys(map(_sentence, _not_checked(body))))
        checks.append(Check(number, result, tuple(about), _warnings(body), limits, _models(body), lines))
    signature = signing.standing_signature(chain)
    moved_on = (why for id_, reasons in now.stale.items() for why in reasons if why not in state.stale.get(id_, ()))
    return Dossier(
        packed=packed,
        state=state,
        signature=signature and signing.signature_of(signature),
        checks=tuple(checks),
        events=events(desk, case, chain),
        since_signing=tuple(dict.fromkeys(moved_on)),
    )


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:].removesuffix('.')}."


def _about(body: Keepable) -> str:
    match body:
        case Report():
            return f"{body.summary.headline} Sources as of {spelled(body.as_of)}."
        case Memo():
            return f"{counted(len(body.claims), 'claim')} found. Sources as of {spelled(body.as_of)}."
        case CrossCheck() | Checklist():
            return body.summary
        case Answer():
            return f"The question: {body.question}"
    raise TypeError(type(body))


def _warnings(body: Keepable) -> tuple[str, ...]:
    match body:
        case Report():
            return tuple(": ".join(filter(None, (found.node_id, found.message))) for found in body.summary.attention)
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
        case Comparing():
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
        case Memo() | Comparing():
            return body.models
    raise TypeError(type(body))
