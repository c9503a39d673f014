"""A case's history in a reviewer's words."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import select

from workbench.library import history
from workbench.library.cases import Case
from workbench.results.stored import ResultKind
from workbench.review import index, revisions, signing
from workbench.review.desk import Desk
from workbench.review.records import Event, Summary
from workbench.store import tables
from workbench.text.counting import counted

CASE_ERASED = "case_erased"
CHECKS = {
    ResultKind.GRAPH: "Claim graph",
    ResultKind.MEMO: "Memo",
    ResultKind.ANSWER: "Question",
    ResultKind.CROSS_CHECK: "Cross-check",
    ResultKind.CHECKLIST: "Checklist",
}


def events(desk: Desk, case: Case, chain: Sequence[history.Entry]) -> tuple[Event, ...]:
    names = _names(desk, case, chain)
    return tuple(
        Event(
            number=entry.number,
            at=_moment(entry, case),
            event=entry.event,
            actor=entry.actor,
            words=_words(entry, names),
            note=entry.note or "",
            item_id=str((entry.details or {}).get("item_id", "")) or None,
            hash=entry.hash,
        )
        for entry in chain
    )


def _names(desk: Desk, case: Case, chain: Sequence[history.Entry]) -> dict[str, str]:
    """What to call each document, result and decided item, by id."""
    added = [entry.details for entry in chain if entry.event == "document_added" and entry.details]
    names = {str(details.get("document_id")): str(details.get("name")) for details in added}
    names |= {result.id: f"“{result.title}”" for result in desk.results.all(case)}
    decided = tables.items.c.id.in_(select(tables.decisions.c.item_id).filter_by(case_id=case.id))
    with desk.cases.database.read() as connection:
        for row in connection.execute(select(*tables.items.c["id", "result_id", "summary"]).where(decided)):
            names[row.id] = f"{Summary.model_validate_json(row.summary).label} of {names.get(row.result_id, '')}"
    return names


def _moment(entry: history.Entry, case: Case) -> datetime:
    try:
        return datetime.fromisoformat(entry.at)
    except ValueError:  # It was altered, and the chain says so.
        return case.created_at


def _words(entry: history.Entry, names: Mapping[str, str]) -> str:
    try:
        return _told(entry, entry.details or {}, names)
    except (KeyError, TypeError, ValueError):  # An altered entry must not keep the rest from being read.
        return "An entry that cannot be read"


def _told(entry: history.Entry, details: dict[str, Any], names: Mapping[str, str]) -> str:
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
        case "result_kept":
            what = "checked again" if details["revises"] else "checked"
            return f"{CHECKS[details['kind']]} {what}: {names.get(details['result_id'], details['result_id'])}"
        case revisions.RESTORED:
            return f"Revision {details['revision']} of {names.get(details['result_id'], 'a check')} restored"
        case index.DECIDED:
            decision = index.decision_of(entry)
            gone = f"a former {decision.kind} of {names.get(decision.result_id, 'a check')}"
            return f"{decision.words}: {names.get(decision.item_id, gone)}"
        case history.WORDS_BLANKED:
            blanked = f"{counted(len(details['results']), 'result')} and {counted(len(details['notes']), 'note')}"
            return f"A removed document’s words blanked in {blanked}"
        case signing.SIGNED:
            return f"Case signed, with {counted(len(details['undecided']), 'item')} undecided"
        case signing.REOPENED:
            return "Case reopened"
        case signing.EXPORTED:
            return f"{'Signed' if details['signed'] else 'Draft'} pack exported, fingerprint {details['fingerprint']}"
    return entry.event.replace("_", " ").capitalize()
