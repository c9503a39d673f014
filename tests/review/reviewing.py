"""A small case to decide on, and ways to take its pack apart."""

import zipfile
from io import BytesIO

import docx

from tests.graphs import DUTY, assumption, clause, conclusion, fact, graph
from workbench.requests import ChecklistRequest, CrossCheckRequest
from workbench.results.checklist import Checklist, ChecklistCell, ChecklistRow, Requirement, Supplier
from workbench.results.crosscheck import Basis, CheckedDocument, CrossCheck, Finding, FindingKind, Side, Status
from workbench.results.stored import ResultKind

CASE = "Supplier A"
BANK = "The central bank is the competent authority."
GRAPH = graph(
    clause("C1"),
    clause("C2", BANK, "ACT:art_2"),
    clause("C3", DUTY.replace("fourteen", "thirty")),
    fact("F1"),
    assumption("A1"),
    conclusion("K1", "C1", statement="We must report major incidents."),
    conclusion("K2", "C2", statement="We answer to the central bank."),
    conclusion("K3", "C3", statement="We have a month."),
    conclusion("K4", "C1", "F1", "A1", statement="We must report this one."),
)


def by_key(workbench, case=CASE):
    return {item.key: item for item in workbench.reviews.items(case).items}


def decide(workbench, key, action="accept", note="", reviewer="Reviewer A", case=CASE, **options):
    item = by_key(workbench, case)[key]
    return workbench.reviews.decide(case, item.id, action, reviewer, note, seen=item.seen, **options)


def side(workbench, document, quote):
    reading = workbench.read(document.id)
    start = reading.text.index(quote)
    place = {"node_id": "n", "page_no": None, "section": "", "span": reading.span(start, start + len(quote))}
    return Side(document_id=document.id, document_name=document.name, statement=quote, quote=quote, **place)


def keep_cross_check(workbench, a, b, documents, explanation="The periods differ."):
    """A cross-check with one finding, kept as the engine keeps it but with no model."""
    finding = Finding(
        id="fnd_1", kind=FindingKind.CONTRADICTION, explanation=explanation, basis=Basis.NLI, confidence=0.9, a=a, b=b
    )
    checked = [CheckedDocument(document_id=d.id, label=d.name, statements=1, examined=1) for d in documents]
    body = CrossCheck(status=Status.COMPLETED, documents=checked, findings=[finding], models=["a/judge"])
    request = CrossCheckRequest(document_ids=[document.id for document in documents], lang=None)
    return workbench.results.keep(workbench.cases.get(CASE), ResultKind.CROSS_CHECK, body, title="X", request=request)


def keep_checklist(workbench, documents, labels):
    """A checklist that found nothing, with a supplier for each document and a requirement for each label."""
    cells = [ChecklistCell(document_id=d.id, outcome="nothing found", explanation="No.") for d in documents]
    body = Checklist(
        status=Status.COMPLETED,
        documents=[CheckedDocument(document_id=d.id, label=d.name, statements=1, examined=1) for d in documents],
        suppliers=[Supplier(name=d.name, document_ids=[d.id]) for d in documents],
        rows=[
            ChecklistRow(id=f"rq_{n}", requirement=Requirement(text=f"Duty {n}.", label=label), cells=cells)
            for n, label in enumerate(labels)
        ],
    )
    request = ChecklistRequest(requirements=["x"], document_ids=[document.id for document in documents])
    case = workbench.cases.get(documents[0].case or CASE)
    return workbench.results.keep(case, ResultKind.CHECKLIST, body, title="Terms", request=request)


def ask_each_supplier(workbench, result, case=CASE):
    for item in workbench.reviews.of_result(result.id).values():
        workbench.reviews.decide(case, item.id, "ask_for_more", "Reviewer A", seen=item.seen)


def unzipped(data):
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def word_pages(data):
    """The words of a Word file, cut where it demands a new page."""
    pages = [[]]
    for paragraph in docx.Document(BytesIO(data)).element.body.xpath(".//w:p"):
        if paragraph.pPr is not None and paragraph.pPr.pageBreakBefore_val:
            pages.append([])
        pages[-1] += paragraph.text.split()
    return [" ".join(page) for page in pages]


def zipped(path, files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path
