"""Records a reviewer's decision beside the machine's result."""

from sqlalchemy import delete, insert, select, update

from workbench.documents import Span
from workbench.errors import ConflictError, NotFoundError, WorkbenchError
from workbench.library import examples, history
from workbench.library.cases import Case, storable
from workbench.library.names import checked_name, folded_name
from workbench.library.versions import Day, checked_day
from workbench.review import index
from workbench.review.cells import is_in_conflict, taught
from workbench.review.context import ReviewContext
from workbench.review.records import Action, Decision, ItemKind, Summary, seen_token
from workbench.review.staleness import Versions, WatchedVersion
from workbench.store import tables
from workbench.text.hashing import derived_id, digest

LONGEST_NOTE = 20_000
LONGEST_PASSAGE = 20_000
NO_SUCH_ITEM = "item: this case has no such item now. A later check may have replaced it; open the case again."
# No button offers these. Writing a finding records them.
_BY_WRITING = {ItemKind.OWN_FINDING: Action.RAISE, ItemKind.FINDING: Action.REWORD}


def draft_key(item_id: str, reviewer: str) -> str:
    """Each reviewer has their own draft of each note."""
    return derived_id("note", item_id, folded_name(reviewer))


def checked_note(field: str, note: str) -> str:
    if not isinstance(note, str) or len(note) > LONGEST_NOTE:
        raise WorkbenchError(f"{field}: give a text of at most {LONGEST_NOTE:,} characters.")
    return storable(note).strip()


def decide(
    context: ReviewContext,
    case: Case,
    item_id: str,
    action: str,
    reviewer: str,
    note: str,
    seen: str,
    evidence: Span | None,
    owner: str | None = None,
    due: Day = None,
) -> Decision:
    reviewer, note = checked_name("reviewer", reviewer), checked_note("note", note)
    day, owner = checked_day("due", due), checked_name("owner", owner) if owner else None
    if (owner or day) and action != Action.ASK_FOR_MORE:
        raise WorkbenchError("owner: only a request for more has an owner and a due date. Leave them out.")
    items, watches = tables.items, tables.watches
    with context.cases.changing(case) as connection:
        row = connection.execute(select(items).filter_by(id=item_id, case_id=case.id)).first()
        if row is None:
            raise NotFoundError(NO_SUCH_ITEM)
        last = next(iter(index.decisions_on(connection, case, [item_id])[item_id]), None)
        if seen != seen_token(last.number if last else 0, row.basis) or index.pending(connection, case):
            raise ConflictError(_overtaken(last, seen))
        summary = index.Explained.model_validate_json(row.summary)
        is_cell = summary.kind is ItemKind.CELL
        if is_cell and evidence and evidence.document_id not in {place.span.document_id for place in summary.places}:
            raise WorkbenchError("evidence: this clause is not that supplier’s. Choose one from its own documents.")
        # The clause that she picks says why a cell is met, unless it is the conflict, which the page picks first.
        by_clause = bool(is_cell and evidence and not is_in_conflict(evidence, summary.quotes))
        chosen = _checked_action(summary, action, explained=any(map(str.isalnum, note)) or by_clause)
        details = {
            "item_id": item_id,
            "kind": summary.kind.value,
            "result_id": row.result_id,
            "basis": row.basis,
            "action": chosen.value,
            "words": summary.wording(chosen)[1],
            "label": summary.label,
            "owner": owner or (reviewer if chosen is Action.ASK_FOR_MORE else None),
            "due": day.isoformat() if day else None,
            "evidence": evidence and evidence.model_dump(),
            "evidence_sha256": evidence and digest(words_at(context, case, evidence, "evidence")),
        }
        entry = history.append_noted(connection, case.id, index.DECIDED, reviewer, note, details)
        decision = index.decision_of(entry)
        made = {"number": entry.number, "item_id": item_id, "version_id": evidence and evidence.document_id}
        connection.execute(insert(tables.decisions).values(case_id=case.id, **made))
        connection.execute(update(items).filter_by(id=item_id).values(action=chosen.value))
        for watch in connection.scalars(select(watches.c.watch).filter_by(item_id=item_id)).all():
            if WatchedVersion.model_validate_json(watch).attached:
                connection.execute(delete(watches).filter_by(item_id=item_id, watch=watch))
        if evidence:
            attached = Versions(context.catalogue, case).watch(evidence.document_id, decision.at, attached=evidence)
            connection.execute(insert(watches).values(index.watch_row(case, item_id, attached)))
        if is_cell:
            lesson = taught(chosen, evidence, summary.quotes)
            examples.record(connection, case, item_id, summary.text, lesson, reviewer, decision.at)
        connection.execute(delete(tables.drafts).filter_by(case_id=case.id, key=draft_key(item_id, reviewer)))
    return decision


def _overtaken(last: Decision | None, seen: str) -> str:
    if last and not str(seen).startswith(f"{last.number}."):
        what = f"{last.reviewer} decided this item while you had it open ({last.words.lower()})"
    else:
        what = "The case was checked again while you had this item open"
    return f"{what}. Your note is kept as a draft. Look at the item again, and then decide."


def _checked_action(summary: Summary, action: str, *, explained: bool) -> Action:
    if _BY_WRITING.get(summary.kind) == action:
        return Action(action)
    choice = next((choice for choice in summary.choices if choice.action == action), None)
    if choice is None:
        allowed = ", ".join(choice.action for choice in summary.choices)
        raise WorkbenchError(f"action: “{action}” does not apply to this {summary.kind}. Choose one of: {allowed}.")
    if choice.needs_reason and not explained:
        raise WorkbenchError(f"note: the check’s result is “{summary.outcome}”. Say why you accept it all the same.")
    return choice.action


def words_at(context: ReviewContext, case: Case, span: Span, field: str) -> str:
    document = context.catalogue.document(span.document_id, case)
    if document.withheld:
        raise WorkbenchError(f"{field}: “{document.name}” is restricted. Choose a passage of another document.")
    text = context.catalogue.reading(document, span.reading_id).text
    if not 0 <= span.start < span.end <= min(len(text), span.start + LONGEST_PASSAGE):
        raise WorkbenchError(f"{field}: choose 1 to {LONGEST_PASSAGE:,} characters within “{document.name}”.")
    return span.slice(text)
