"""All of a tenant's cases as rows of one table, read without opening any of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, func, select

from workbench.documents import Record
from workbench.library.cases import Case
from workbench.library.history import Entry
from workbench.library.names import folded_name
from workbench.review import case_file, index, signing
from workbench.review.case_file import CaseFile, Stage
from workbench.review.context import ReviewContext
from workbench.review.pack.withholding import Withholding
from workbench.review.records import Action, Item
from workbench.review.staleness import Versions
from workbench.store import tables
from workbench.text.workbook import Sheet, Value, workbook

_cases, _history, _items = tables.cases, tables.history, tables.items


class CaseRow(Record):
    case: Case
    file: CaseFile
    undecided: int
    waiting: int
    decided: int
    matches: tuple[Item, ...] = ()
    """The items whose decisions have the words that were searched for."""


ORDERS: dict[str, Callable[[CaseRow], Any]] = {
    "name": lambda row: folded_name(row.case.name or ""),
    "owner": lambda row: (not row.file.owner, folded_name(row.file.owner)),
    "stage": lambda row: list(Stage).index(row.file.stage),
    "conclusion": lambda row: (not row.file.conclusion, row.file.conclusion.verdict if row.file.conclusion else ""),
    "review": lambda row: (row.file.conclusion and row.file.conclusion.next_review) or date.max,
    "to-do": lambda row: row.undecided + row.waiting,
    "started": lambda row: row.case.created_at,
}


def rows(context: ReviewContext, search: str) -> list[CaseRow]:
    """Newest first. With `search`, those that have each of its words in their own row, or all in one decision."""
    ours, wanted = _cases.c.tenant_id == context.cases.tenant, folded_name(search).split()
    chains: dict[str, list[Entry]] = defaultdict(list)
    actions: dict[str, Counter[str | None]] = defaultdict(Counter)
    found = []
    with context.cases.database.read() as connection:
        told = select(_history).join(_cases).where(ours, _history.c.event.in_(case_file.EVENTS))
        for entry in connection.execute(told.order_by(_history.c.number)).mappings():
            chains[entry["case_id"]].append(Entry.model_validate(dict(entry)))
        by_action = _items.c.case_id, _items.c.action
        tally = select(*by_action, func.count()).join(_cases, _cases.c.id == _items.c.case_id).where(ours)
        for case_id, action, count in connection.execute(tally.group_by(*by_action)):
            actions[case_id][action] = count
        for case in context.cases.all():
            chain, counts = chains[case.id], actions[case.id]
            submitted = chain and chain[-1].event == case_file.SUBMITTED
            file = case_file.file_of(case, chain, signing.last_change(connection, case) if submitted else 0)
            matches = _matching(context, connection, case, wanted) if wanted else ()
            if matches or _has(wanted, _own_words(case, file)):
                undecided, waiting = counts[None], counts[Action.ASK_FOR_MORE]
                tallies = {"undecided": undecided, "waiting": waiting, "decided": counts.total() - undecided - waiting}
                found.append(CaseRow(case=case, file=file, matches=matches, **tallies))
    return found


def _has(wanted: Sequence[str], texts: Iterable[str | None]) -> bool:
    folded = folded_name(" ".join(filter(None, texts)))
    return all(word in folded for word in wanted)


def _own_words(case: Case, file: CaseFile) -> list[str | None]:
    concluded = [file.conclusion.verdict, file.conclusion.note] if file.conclusion else []
    return [case.name, file.subject, file.owner, file.stage, *concluded]


def _matching(context: ReviewContext, connection: Connection, case: Case, wanted: Sequence[str]) -> tuple[Item, ...]:
    """Items are matched as they are shown, so that a search tells nothing of a restricted document's words."""
    decided = index.read(connection, case, Versions(context.catalogue, case), _items.c.action.is_not(None))
    return tuple(
        item
        for item in decided
        if (made := item.decision)
        and _has(wanted, [item.label, item.text, item.headline, made.words, made.note, made.reviewer, made.owner])
    )


def as_xlsx(context: ReviewContext, listed: Sequence[CaseRow]) -> bytes:
    """The cases, and their decisions: those that were searched for, or else all."""
    cases: list[list[Value]] = []
    decisions: list[list[Value]] = []
    for row in listed:
        case, withholding = row.case, Withholding(context.catalogue, row.case)
        with context.cases.database.read() as connection:
            items = index.read(connection, case, Versions(context.catalogue, case))
        withholding.knowing(context.results, (item.result_id for item in items))
        file, items = withholding.masked((row.file, items))
        concluded: list[Value] = [None] * 4
        if conclusion := file.conclusion:
            concluded = [conclusion.verdict.capitalize(), conclusion.note, conclusion.reviewer, conclusion.next_review]
        counts = [row.undecided, row.waiting, row.decided, sum(bool(item.stale) for item in items)]
        cases.append([case.name, file.subject, file.owner, str(file.stage), *concluded, *counts, case.created_at])
        matched = {item.id for item in row.matches}
        decisions += [
            [
                case.name,
                item.number,
                item.label,
                item.brief,
                item.outcome,
                made.words,
                made.note,
                made.reviewer,
                made.at,
            ]
            for item in items
            if (made := item.decision) and (not matched or item.id in matched)
        ]
    concluding = ["Conclusion", "Reasons", "Concluded by", "Next review"]
    counting = ["Undecided", "More asked for", "Decided", "Stale"]
    deciding = ["Decision", "Note", "Reviewer", "Decided (UTC)"]
    return workbook(
        [
            Sheet("Cases", ["Case", "Subject", "Owner", "Stage", *concluding, *counting, "Started (UTC)"], cases),
            Sheet("Decisions", ["Case", "Item", "What", "Statement", "The check found", *deciding], decisions),
        ]
    )
