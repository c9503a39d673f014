"""A case's history in a reviewer's words."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from typing import Any

from workbench.documents import Record
from workbench.errors import NotFoundError, UnreadableResultError
from workbench.library import history
from workbench.library.cases import Case
from workbench.results.stored import ResultKind
from workbench.review import approval, case_file, index, replies, revisions, signing
from workbench.review.context import ReviewContext
from workbench.review.passages import Passages
from workbench.review.records import Decision, ItemKind, Summary
from workbench.sources.editions import spelled
from workbench.text.counting import counted

CASE_ERASED = "case_erased"
CHECKS = {
    ResultKind.GRAPH: "Claim graph",
    ResultKind.MEMO: "Memo",
    ResultKind.ANSWER: "Question",
    ResultKind.CROSS_CHECK: "Cross-check",
    ResultKind.CHECKLIST: "Checklist",
    ResultKind.OWN_FINDING: "Reviewer’s finding",
}


class Event(Record):
    """An entry of the history, in words."""

    number: int
    at: datetime
    event: str
    actor: str | None
    words: str
    statement: str
    """The words that were decided on, as they stood then."""
    note: str
    item_id: str | None
    hash: str


class History(Record):
    events: tuple[Event, ...]
    """Oldest first."""
    breaks: tuple[str, ...]
    """Empty when the chain is whole."""


def history_of(context: ReviewContext, case: Case) -> History:
    def told(place: Case, chain: list[history.Entry]) -> History:
        broken = signing.breaks(context, place, chain)
        return History(events=events(context, place, chain), breaks=tuple(broken))

    return signing.read_consistently(context, case, told)


def events(context: ReviewContext, case: Case, chain: Sequence[history.Entry]) -> tuple[Event, ...]:
    """Each is told from its own entry and the result that it names, so that nothing later changes how it reads."""
    results, passages = {result.id: result for result in context.results.all(case)}, Passages(context.catalogue)
    added = [entry.details for entry in chain if entry.event == "document_added" and entry.details]
    names = {str(details.get("document_id")): str(details.get("name")) for details in added}
    names |= {result.id: f"“{result.title}”" for result in results.values()}

    @cache
    def items_of(result_id: str) -> dict[str, Summary]:
        with suppress(KeyError, NotFoundError, UnreadableResultError):  # An altered record must still be told.
            found = index.subjects(context, results[result_id])
            return {index.item_id(case, results[result_id], each): passages.guarded(each).summary for each in found}
        return {}

    told = []
    for entry in chain:
        item_id = str((entry.details or {}).get("item_id", "")) or None
        item = items_of(str((entry.details or {}).get("result_id"))).get(item_id) if item_id else None
        told.append(
            Event(
                number=entry.number,
                at=_moment(entry, case),
                event=entry.event,
                actor=entry.actor,
                words=_words(entry, names, item),
                statement=item.brief if item else "",
                note=entry.note or "",
                item_id=item_id,
                hash=entry.hash,
            )
        )
    return tuple(told)


def _moment(entry: history.Entry, case: Case) -> datetime:
    try:
        return datetime.fromisoformat(entry.at)
    except ValueError:  # It was altered, and the chain says so.
        return case.created_at


def _words(entry: history.Entry, names: Mapping[str, str], item: Summary | None) -> str:
    try:
        return _told(entry, entry.details or {}, names, item)
    except (KeyError, TypeError, ValueError):  # An altered entry must not keep the rest from being read.
        return "An entry that cannot be read"


def _told(entry: history.Entry, details: dict[str, Any], names: Mapping[str, str], item: Summary | None) -> str:
    document = f"“{details.get('name') or names.get(details.get('document_id', ''), 'a document')}”"
    match entry.event:
        case "document_added":
            return f"Document {document} added"
        case "document_removed":
            return f"Document {document} removed; its hash is kept"
        case "document_renamed":
            return f"Document “{details['former']}” renamed {document}"
        case "edition_set":
            confirmed = (details["edition"] or {}).get("confirmed_by")
            return f"Edition of {document} confirmed by {confirmed}" if confirmed else f"Dates of {document} set"
        case "restriction_set":
            return f"Document {document} {'withheld' if details['restricted'] else 'released'}"
        case "source_restriction_set":
            return f"Source “{details['source_id']}” {'withheld' if details['restricted'] else 'released'}"
        case "language_set":
            return f"Language of {document} set to {details['language']}"
        case "jurisdiction_set":
            return f"Jurisdiction of {document} set to {details['jurisdiction'] or 'none'}"
        case "result_kept" if details["kind"] == ResultKind.OWN_FINDING:
            return f"Finding {'revised' if details['revises'] else 'written'}: {names.get(details['result_id'], '')}"
        case "result_kept":
            what = "checked again" if details["revises"] else "checked"
            return f"{CHECKS[details['kind']]} {what}: {names.get(details['result_id'], details['result_id'])}"
        case revisions.RESTORED:
            return f"Revision {details['revision']} of {names.get(details['result_id'], 'a check')} restored"
        case index.DECIDED:
            decision = index.decision_of(entry)
            return f"{decision.words}: {_item(details, names, item)}. {asked_of(decision)}".removesuffix(". ")
        case replies.REPLIED:
            return f"Reply recorded on {_item(details, names, item)}"
        case case_file.DESCRIBED:
            return f"Subject: {details['subject'] or 'none'}. Owner: {details['owner'] or 'none'}"
        case case_file.CONCLUDED:
            day = details["next_review"] and spelled(date.fromisoformat(details["next_review"]))
            return f"Conclusion: {details['verdict']}" + (f". Next review on {day}" if day else "")
        case case_file.SUBMITTED:
            return "Case submitted for approval"
        case case_file.RETURNED:
            return "Case returned"
        case approval.FOUR_EYES_SET:
            return f"Approval by a second person turned {'on' if details['required'] else 'off'}"
        case history.WORDS_BLANKED:
            results = len(details["results"]) + len(details.get("trimmed", ()))
            blanked = f"{counted(results, 'result')} and {counted(len(details['notes']), 'note')}"
            return f"A removed document’s words blanked in {blanked}"
        case signing.SIGNED:
            signed = "signed by a second person" if details.get("submitted_by") else "signed"
            return f"Case {signed}, with {counted(len(details['undecided']), 'item')} undecided"
        case signing.REOPENED:
            return "Case reopened"
        case signing.EXPORTED:
            return f"{'Signed' if details['signed'] else 'Draft'} pack exported, fingerprint {details['fingerprint']}"
    return entry.event.replace("_", " ").capitalize()


def _item(details: dict[str, Any], names: Mapping[str, str], item: Summary | None) -> str:
    """Release 0.1.0 recorded no label."""
    label = details.get("label") or (item.label if item else f"a former {details['kind']}")
    own = details.get("kind") == ItemKind.OWN_FINDING
    return label if own else f"{label} of {names.get(details['result_id'], 'a check')}"


def asked_of(request: Decision) -> str:
    """Such as "Owner: Procurement, due 7 March 2026". Empty for any other decision."""
    due = f", due {spelled(request.due)}" if request.due else ""
    return f"Owner: {request.owner}{due}" if request.owner else ""
