"""Reads a stored body of any version as today's record, or says why it cannot be read."""

import json

from pydantic import ValidationError

from workbench.errors import UnreadableResultError
from workbench.results.answer import Answer
from workbench.results.checklist import Checklist
from workbench.results.crosscheck import CrossCheck
from workbench.results.graph import Report
from workbench.results.memo import Memo
from workbench.results.own_finding import OwnFinding
from workbench.results.stored import LOADING, SCHEMA_VERSION, Keepable, ResultKind
from workbench.results.upgrades import upgrade, version_of

RECORDS: dict[ResultKind, type[Keepable]] = {
    record.result_kind: record for record in (Report, Memo, Answer, CrossCheck, Checklist, OwnFinding)
}


def load(kind: ResultKind, stored: str) -> Keepable:
    """A field that is missing, unknown or of another type raises `UnreadableResultError`. None takes a default."""
    try:
        body = json.loads(stored)
        if version_of(body) > SCHEMA_VERSION:
            raise UnreadableResultError("This result was written by a newer release. Upgrade to open it.")
        upgrade(kind, body)
        return RECORDS[kind].model_validate(body, extra="forbid", context=LOADING)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": ")
    except (ValueError, LookupError, TypeError, AttributeError):
        cause = "it is not in the form in which a result is written"
    raise UnreadableResultError(f"This result does not fit its schema ({cause}). Restore a backup, or check again.")
