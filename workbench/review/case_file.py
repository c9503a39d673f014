"""What a case is about, whose it is, its conclusion and how far its approval has come. The history holds all of it."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from enum import StrEnum

from pydantic import ValidationError
from sqlalchemy import Connection

from workbench.documents import Record
from workbench.errors import WorkbenchError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.names import checked_name
from workbench.library.versions import Day, checked_day
from workbench.review import signing
from workbench.review.context import ReviewContext
from workbench.review.deciding import checked_note
from workbench.store import tables

DESCRIBED, CONCLUDED, SUBMITTED, RETURNED = "case_described", "concluded", "submitted", "returned"
EVENTS = (DESCRIBED, CONCLUDED, SUBMITTED, RETURNED, signing.REOPENED)


class Verdict(StrEnum):
    APPROVED = "approved"
    WITH_CONDITIONS = "approved with conditions"
    REJECTED = "rejected"


class Stage(StrEnum):
    OPEN = "In review"
    RETURNED = "Returned"
    SUBMITTED = "Awaiting approval"
    SIGNED = "Signed"


class Act(Record):
    """Something that a person did to the case as a whole."""

    number: int
    """Its entry in the history."""
    reviewer: str
    at: datetime
    note: str


class Conclusion(Act):
    """Its `note` gives the reasons, with any conditions."""

    verdict: Verdict
    next_review: date | None


class CaseFile(Record):
    subject: str = ""
    owner: str = ""
    conclusion: Conclusion | None = None
    stage: Stage = Stage.OPEN
    handover: Act | None = None
    """The last submission or return. With the stage `OPEN`, a submission that lapsed because the case changed."""


def file_of(case: Case, chain: Iterable[history.Entry], last_change: int) -> CaseFile:
    """`chain` is oldest first, and needs only the entries of `EVENTS`."""
    last = {entry.event: entry for entry in chain}
    handovers = (last[event] for event in (SUBMITTED, RETURNED, signing.REOPENED) if event in last)
    handover = max(handovers, key=lambda entry: entry.number, default=None)
    stage = Stage.SIGNED if case.signed_at else Stage.OPEN
    if handover and handover.event == RETURNED and not case.signed_at:
        stage = Stage.RETURNED
    elif handover and handover.event == SUBMITTED and handover.number == last_change:
        stage = Stage.SUBMITTED
    with suppress(ValidationError):  # It was altered. The history says so, and the case must still open.
        return CaseFile.model_validate(
            (last[DESCRIBED].details or {} if DESCRIBED in last else {})
            | {"stage": stage, "conclusion": _act(last[CONCLUDED]) if CONCLUDED in last else None}
            | {"handover": _act(handover) if handover and handover.event != signing.REOPENED else None}
        )
    return CaseFile(stage=stage)


def _act(entry: history.Entry) -> dict[str, object]:
    done = {"number": entry.number, "reviewer": entry.actor, "at": entry.at, "note": entry.note or ""}
    return {**(entry.details or {}), **done}


def read(connection: Connection, case: Case) -> CaseFile:
    chain = history.entries(connection, case.id, tables.history.c.event.in_(EVENTS))
    return file_of(case, chain, signing.last_change(connection, case))


def of_case(context: ReviewContext, case: Case) -> CaseFile:
    with context.cases.database.read() as connection:
        return read(connection, case)


def checked_description(subject: str, owner: str) -> dict[str, str]:
    given = {"subject": subject, "owner": owner}
    return {field: checked_name(field, words) if words.strip() else "" for field, words in given.items()}


def describe(context: ReviewContext, case: Case, subject: str, owner: str) -> None:
    refuse_shared(case)
    wanted = checked_description(subject, owner)
    with context.cases.changing(case) as connection:
        if read(connection, case).model_dump(include=set(wanted)) != wanted:
            history.append(connection, case.id, DESCRIBED, None, **wanted)


def conclude(context: ReviewContext, case: Case, verdict: str, reviewer: str, reasons: str, next_review: Day) -> None:
    refuse_shared(case)
    reviewer, reasons = checked_name("reviewer", reviewer), checked_note("reasons", reasons)
    day = checked_day("next_review", next_review)
    if verdict not in list(Verdict):
        raise WorkbenchError(f"verdict: choose a conclusion: {', '.join(Verdict)}.")
    if not any(map(str.isalnum, reasons)):
        raise WorkbenchError("reasons: give the reasons for your conclusion, with any conditions.")
    with context.cases.changing(case) as connection:
        last = read(connection, case).conclusion
        if not last or (last.verdict, last.reviewer, last.note, last.next_review) != (verdict, reviewer, reasons, day):
            details = {"verdict": str(verdict), "next_review": day.isoformat() if day else None}
            history.append_noted(connection, case.id, CONCLUDED, reviewer, reasons, {**details})


def refuse_shared(case: Case) -> None:
    if case.name is None:
        raise WorkbenchError("case: the shared library is no case. Start one, and run the checks there.")
