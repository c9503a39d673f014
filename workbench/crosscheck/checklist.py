"""Looks for each requirement in a document."""

from collections.abc import Sequence

from workbench.claims.extraction import Assertion, Glossary
from workbench.crosscheck.candidates import Field
from workbench.crosscheck.entries import Authority, Entry, Source
from workbench.crosscheck.judging import judge_pair, promise
from workbench.crosscheck.opinions import NOWHERE, Opinions
from workbench.crosscheck.results import Basis, ChecklistCell, FindingKind, Outcome, Requirement
from workbench.crosscheck.verdicts import FINDING_FROM, side_of


def as_source(requirements: Sequence[Requirement]) -> Source:
    source = Source(NOWHERE, "the requirement", Glossary(), Authority.LAW)
    source.entries = [Entry(source, Assertion(text=each.text), at) for at, each in enumerate(requirements)]
    return source


def cells_of(wanted: Source, document: Source, opinions: Opinions) -> list[ChecklistCell]:
    assert document.reading
    a, b = (opinions.vectors(each.id, [entry.gist for entry in each.entries]) for each in (wanted, document))
    field = Field(wanted, document, (a, b), lambda: None)
    field.gather()
    cells = []
    for entry in wanted.entries:
        opinions.report(f"Checking {document.name}", entry.position, len(wanted.entries))
        pair = max((each for each in field.pairs if each.a is entry), key=lambda each: each.nearness, default=None)
        verdict = judge_pair(pair, opinions) if pair and promise(pair) else None
        cell = ChecklistCell(
            document_id=document.reading.document_id,
            outcome=Outcome.NOTHING_FOUND,
            explanation="No statement bears this out.",
            nearest=side_of(pair.b) if pair else None,
        )
        if pair and verdict and verdict.kind is FindingKind.CONTRADICTION and verdict.confidence >= FINDING_FROM:
            found = {"outcome": Outcome.CONFLICT, "explanation": verdict.explanation, "basis": verdict.basis}
            cell = cell.model_copy(update=found | {"quotes": (side_of(pair.b),), "nearest": None})
        elif pair and opinions.infer(document.id, pair.b.gist, entry.gist).entailment >= FINDING_FROM:
            found = {"outcome": Outcome.EVIDENCE_FOUND, "explanation": "A model reads this as meeting it."}
            cell = cell.model_copy(update=found | {"basis": Basis.NLI, "quotes": (side_of(pair.b),), "nearest": None})
        cells.append(cell)
    return cells
