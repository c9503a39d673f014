"""Checks a result again on today's documents."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue

from workbench.library.blanking import texts_in
from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.progress import Progress
from workbench.requests import OwnFindingRequest
from workbench.results.stored import ResultKind
from workbench.review import own_findings
from workbench.review.staleness import Versions

if TYPE_CHECKING:
    from workbench.engine.verbs import Workbench


def run_again(workbench: "Workbench", case: Case, result: Result, latest: Result, progress: Progress) -> str:
    """The id of the revision after `latest`. Each version that the request names gives way to the one that applies."""
    asked, versions = workbench.results.request(result), Versions(workbench.catalogue, case)
    fields = asked.as_stored()
    successors = {id_: now.id for id_ in set(texts_in(fields)) if (now := versions.current(id_, asked.pinned_day))}
    # A check that names two versions of one document means to compare them.
    taken = Counter(successors.values())
    successors = {old: new for old, new in successors.items() if taken[new] == 1}
    request: dict[str, Any] = {field: _replaced(value, successors) for field, value in fields.items()}
    request |= {"case": case.name, "revises": latest.id}
    match result.kind:
        case ResultKind.GRAPH:
            return workbench.open_graph(**request).id
        case ResultKind.MEMO:
            return workbench.verify(request.pop("text"), **request, title=result.title, progress=progress).id
        case ResultKind.ANSWER:
            request["at_tx_time"] = None
            return workbench.ask(**request, progress=progress).id
        case ResultKind.CROSS_CHECK:
            return workbench.cross_check(**request, progress=progress).id
        case ResultKind.CHECKLIST:
            return workbench.checklist(**request, progress=progress).id
        case ResultKind.OWN_FINDING:
            return own_findings.carry_forward(
                workbench.reviews.context, case, OwnFindingRequest.from_stored(fields), latest
            ).id


def _replaced(value: JsonValue, successors: dict[str, str]) -> JsonValue:
    if isinstance(value, dict):
        return {key: _replaced(inner, successors) for key, inner in value.items()}
    if isinstance(value, list):
        return [_replaced(inner, successors) for inner in value]
    return successors.get(value, value) if isinstance(value, str) else value
