"""The replies to a request for more. A request is a decision, and stays open until the item is decided again."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from pydantic import JsonValue, ValidationError

from workbench.documents import Record
from workbench.errors import ConflictError, WorkbenchError
from workbench.library import history
from workbench.library.cases import Case
from workbench.library.names import checked_name
from workbench.review.context import ReviewContext
from workbench.review.deciding import checked_note
from workbench.review.records import Action, Item
from workbench.store import tables

REPLIED = "replied"


class Reply(Record):
    request: int
    """The number of the decision that asked for more."""
    recorded_by: str
    at: datetime
    text: str


def record(context: ReviewContext, case: Case, item: Item, reviewer: str, reply: str) -> None:
    reviewer, reply = checked_name("reviewer", reviewer), checked_note("reply", reply)
    if not any(map(str.isalnum, reply)):
        raise WorkbenchError("reply: paste or type what was replied.")
    if item.decision is None or item.decision.action is not Action.ASK_FOR_MORE:
        raise ConflictError("item: it has no open request. It may have been decided meanwhile; look at it again.")
    about: dict[str, JsonValue] = {
        "item_id": item.id,
        "result_id": item.result_id,
        "label": item.label,
        "request": item.decision.number,
    }
    with context.cases.changing(case) as connection:
        history.append_noted(connection, case.id, REPLIED, reviewer, reply, about)


def in_case(context: ReviewContext, case: Case) -> dict[int, tuple[Reply, ...]]:
    with context.cases.database.read() as connection:
        return by_request(history.entries(connection, case.id, tables.history.c.event == REPLIED))


def by_request(chain: Iterable[history.Entry]) -> dict[int, tuple[Reply, ...]]:
    """Oldest first, by the number of the decision that asked."""
    found: dict[int, tuple[Reply, ...]] = defaultdict(tuple)
    for entry in (entry for entry in chain if entry.event == REPLIED):
        with suppress(ValidationError):  # It was altered. The history says so, and the case must still open.
            said = {"recorded_by": entry.actor, "at": entry.at, "text": entry.note or ""}
            reply = Reply.model_validate((entry.details or {}) | said)
            found[reply.request] += (reply,)
    return dict(found)
