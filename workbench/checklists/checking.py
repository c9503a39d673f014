"""Asks the finder and the judge whether each document meets each requirement."""

from collections.abc import Sequence

from workbench.documents import Reading
from workbench.errors import ModelUnavailableError, WorkbenchError
from workbench.evidence import Scope
from workbench.evidence.clauses import clause_index
from workbench.evidence.sides import side_of
from workbench.judge import Judge, Question
from workbench.judge.language import is_english
from workbench.judge.reasons import difference_of, holder, rationale, wording
from workbench.progress import Progress
from workbench.results.checklist import Checklist, ChecklistCell, ChecklistRow, Outcome, Requirement
from workbench.results.crosscheck import Basis, CheckedDocument, Status
from workbench.results.verification import Label
from workbench.text.hashing import derived_id

_OUTCOMES = {Label.SUPPORTED: Outcome.EVIDENCE_FOUND, Label.REFUTED: Outcome.CONFLICT, Label.NEI: Outcome.NOTHING_FOUND}


def check_all(
    requirements: Sequence[Requirement], readings: Sequence[Reading], judge: Judge, most: int, progress: Progress
) -> Checklist:
    """A requirement that is listed twice gets one row. A missing model gives an `unavailable` result."""
    wanted = {derived_id("rq", each.label, each.text): each for each in requirements}
    if len(wanted) > most:
        raise WorkbenchError(
            f"requirements: there are {len(wanted):,}, and a checklist takes {most:,}. "
            "Name one provision, or raise WORKBENCH_CROSSCHECK_MAX_REQUIREMENTS."
        )
    if not readings:
        raise WorkbenchError("document_ids: a checklist needs a document to check. Add one first.")
    documents = tuple(map(_described, readings))
    try:
        judge.nli.load(progress)
        columns = [_column(list(wanted.values()), reading, judge, progress) for reading in readings]
    except ModelUnavailableError as error:
        return Checklist(status=Status.UNAVAILABLE, reason=str(error), documents=documents)
    rows = [
        ChecklistRow(id=id_, requirement=wanted[id_], cells=tuple(cells))
        for id_, *cells in zip(wanted, *columns, strict=True)
    ]
    unread = [
        f"{reading.name}: these pages could not be read: {', '.join(map(str, reading.unread_pages))}."
        for reading in readings
        if reading.unread_pages
    ]
    models = (*judge.finder.models, judge.nli.name)
    return Checklist(
        status=Status.COMPLETED, documents=documents, not_examined=tuple(unread), models=models, rows=tuple(rows)
    )


def _described(reading: Reading) -> CheckedDocument:
    count = len(clause_index(reading).units)
    return CheckedDocument(document_id=reading.document_id, label=reading.name, statements=count, examined=count)


def _column(wanted: Sequence[Requirement], reading: Reading, judge: Judge, progress: Progress) -> list[ChecklistCell]:
    if not (is_english(reading) and clause_index(reading).units):
        reason = "It has no statement that could be read." if is_english(reading) else "It is not in English."
        cell = ChecklistCell(document_id=reading.document_id, outcome=Outcome.NOT_CHECKED, explanation=reason)
        return [cell] * len(wanted)
    scope, cells = judge.finder.scope([reading], progress), []
    for done, requirement in enumerate(wanted):
        progress(f"Checking {reading.name}", done, len(wanted))
        cells.append(_cell(requirement, reading, scope, judge))
    return cells


def _cell(requirement: Requirement, reading: Reading, scope: Scope, judge: Judge) -> ChecklistCell:
    decision = judge.decide(scope.find(requirement.text), Question.MET)
    found, decided = difference_of(decision), decision.label is not Label.NEI
    side = side_of(holder(decision.excerpts[0], found), [found.stated or ""] if found else [])
    return ChecklistCell(
        document_id=reading.document_id,
        outcome=_OUTCOMES[decision.label],
        explanation=rationale(decision, wording(decision, calibrated=judge.calibrated), found, "requirement"),
        basis=Basis.NLI if decided else None,
        confidence=round(decision.confidence, 2) if decided else None,
        quotes=(side,) if decided else (),
        nearest=None if decided else side,
    )
