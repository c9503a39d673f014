"""A cross-check and a checklist over three small documents, made without a model."""

from tests.ui.pages import AWKWARD
from workbench.evidence.clauses import clauses
from workbench.evidence.sides import side_of
from workbench.library.intake import Filing, Upload
from workbench.library.results import REQUESTS
from workbench.results.checklist import Checklist, ChecklistCell, ChecklistRow, Requirement, Supplier
from workbench.results.crosscheck import CheckedDocument, CrossCheck, Finding, Stats
from workbench.results.stored import ResultKind

TEXTS = {
    "policy": "1. Straße 😀 invoices must be paid within 30 days.\n\n2. Staff must be trained every year.",
    "contract": f"1. Invoices shall be paid within 45 days.\n\n2. {AWKWARD} is due.",
    "audit": "1. Staff were trained every two years.\n\n2. All invoices were paid within 20 days.",
}


class Compared:
    def __init__(self, workbench, case="acme"):
        self._workbench, self._case = workbench, workbench.cases.start(case)
        self.ids = {
            name: workbench.add_upload(
                Upload(file_name=f"{name}.txt", data=text.encode()), Filing(language="en"), case=case
            ).id
            for name, text in TEXTS.items()
        }
        self._documents = [
            CheckedDocument(document_id=id_, label=name, statements=2, examined=2) for name, id_ in self.ids.items()
        ]

    def side(self, name, words):
        clause = next(each for each in clauses(self._workbench.read(self.ids[name])) if words in each.quote)
        return side_of(clause, [words])

    def finding(self, id_, kind, a, b, subject=""):
        explanation, sides = f"{a[1]} here, {b[1]} there.", {"a": self.side(*a), "b": self.side(*b)}
        named = {"subject": subject, "explanation": f"{subject}: {explanation}" if subject else explanation}
        return Finding(id=id_, kind=kind, basis="values", confidence=0.8, **named, **sides)

    def cross_check(self, **changes):
        fields = {
            "findings": [
                self.finding("late", "contradiction", ("policy", "30 days"), ("contract", "45 days")),
                self.finding("rare", "contradiction", ("audit", "every two years"), ("policy", "every year")),
                self.finding("paid", "support", ("policy", "30 days"), ("audit", "20 days")),
            ],
            "leads": [self.finding("odd", "contradiction", ("contract", AWKWARD), ("audit", "20 days"))],
            "stats": Stats(claims=6, candidates=9, judged=9),
        }
        return self._keep(ResultKind.CROSS_CHECK, CrossCheck, fields | changes)

    def checklist(self, **changes):
        contract, audit = self.ids["contract"], self.ids["audit"]
        source = self.side("policy", "30 days")
        nothing = {"outcome": "nothing found", "explanation": "No statement bears this out."}
        near = {contract: self.side("contract", "45 days")}
        conflict = {"outcome": "conflict", "explanation": "It is later.", "quotes": [self.side("contract", "45 days")]}
        found = {"outcome": "evidence found", "explanation": "It agrees.", "quotes": [self.side("audit", "20 days")]}
        rows = [
            ChecklistRow(
                id="typed",
                requirement=Requirement(text=AWKWARD),
                cells=[ChecklistCell(document_id=id_, nearest=near.get(id_), **nothing) for id_ in (contract, audit)],
            ),
            ChecklistRow(
                id="payment",
                requirement=Requirement(text=source.quote, label="Clause 1", source=source),
                cells=[ChecklistCell(document_id=contract, **conflict), ChecklistCell(document_id=audit, **found)],
            ),
        ]
        suppliers = [Supplier(name=each.label, document_ids=[each.document_id]) for each in self._documents[1:]]
        fields = {"rows": rows, "documents": self._documents[1:], "suppliers": suppliers}
        return self._keep(ResultKind.CHECKLIST, Checklist, fields | changes)

    def _keep(self, kind, body, fields):
        made = body(**{"status": "completed", "documents": self._documents} | fields)
        asked = {"requirements": [AWKWARD]} if body is Checklist else {"lang": None}
        request = REQUESTS[kind](document_ids=list(self.ids.values()), **asked)
        return self._workbench.results.keep(self._case, kind, made, title="Three documents", request=request)
