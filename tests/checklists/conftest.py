import pytest

from workbench.evidence.clauses import clauses
from workbench.evidence.sides import side_of
from workbench.requests import ChecklistRequest
from workbench.results.checklist import Checklist, ChecklistCell, ChecklistRow, Requirement, Supplier
from workbench.results.stored import ResultKind
from workbench.text.hashing import derived_id

RULE = "The supplier must hold insurance."


@pytest.fixture
def keep_run(no_models, workbench):
    """Keeps a checklist of one rule without a model. Each supplier has its document, an outcome and words to quote."""

    def keep(suppliers, case="acme", revises=None, rule=RULE):
        cells, columns, documents = [], [], []
        for name, (document, outcome, words) in suppliers.items():
            side = side_of(next(each for each in clauses(workbench.read(document.id)) if words in each.quote))
            shown = {"nearest": side, "candidates": [side]} if outcome == "nothing found" else {"quotes": [side]}
            cells.append(ChecklistCell(document_id=document.id, outcome=outcome, explanation="Because.", **shown))
            columns.append(Supplier(name=name, document_ids=[document.id]))
            documents.append({"document_id": document.id, "label": document.name, "statements": 1, "examined": 1})
        row = ChecklistRow(id=derived_id("rq", rule), requirement=Requirement(text=rule), cells=cells)
        body = Checklist(status="completed", documents=documents, suppliers=columns, rows=[row])
        request = ChecklistRequest(requirements=[rule], document_ids=[each["document_id"] for each in documents])
        place = workbench.cases.get(case)
        return workbench.results.keep(place, ResultKind.CHECKLIST, body, title="Run", request=request, revises=revises)

    return keep
