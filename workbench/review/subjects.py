"""Reads each kind of result as the same thing: subjects to decide on, with what they quote and cite."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from workbench.documents import EditionState, Span
from workbench.results import checklist, crosscheck
from workbench.results.answer import Answer
from workbench.results.graph import Citation, Kind, NodeResult, Outcome, Report, State, Status
from workbench.results.memo import Memo, MemoClaim
from workbench.results.own_finding import OwnFinding, Rating
from workbench.results.proof import ProofVerdict
from workbench.results.stored import Keepable
from workbench.results.verification import JudgedBy, JudgedClaim, Label, Wording
from workbench.review.records import Concern, ItemKind, Summary
from workbench.text.hashing import derived_id

NEAREST = "Nearest text"
ENDED = (EditionState.SUPERSEDED, EditionState.REPEALED)
# For a graph that release 0.1.0 checked, which shows as it did then.
_OUTCOMES = {
    Outcome.NOT_ESTABLISHED: ("Not established", Concern.FAILED),
    Outcome.EVIDENCE: ("Evidence not assessed", Concern.DOUBTFUL),
    Outcome.ASSUMPTION: ("Rests on an assumption", Concern.DOUBTFUL),
    Outcome.FACT: ("Rests on your input", Concern.DOUBTFUL),
    Outcome.READING: ("A reading", Concern.READING),
    Outcome.MATCHED: ("Quotes matched", Concern.FOUND),
}
CONCERNS = {
    state: Concern.FAILED if state.urgency <= State.NOT_VERIFIED.urgency else Concern.DOUBTFUL for state in State
} | {State.READING: Concern.READING, State.MATCHED: Concern.FOUND}
_DOUBTS = dict.fromkeys((Wording.NOT_FOUND, Wording.PARTLY, Wording.POSSIBLY), Concern.DOUBTFUL) | {
    Wording.CONTRADICTED: Concern.FAILED
}
_WORDINGS = dict.fromkeys(Wording, Concern.FAILED) | {
    Wording.PARTLY: Concern.DOUBTFUL,
    Wording.POSSIBLY: Concern.READING,
    Wording.LIKELY: Concern.FOUND,
    Wording.WORKED_OUT: Concern.READING,
}
_CELLS = dict.fromkeys(checklist.Outcome, Concern.DOUBTFUL) | {
    checklist.Outcome.CONFLICT: Concern.FAILED,
    checklist.Outcome.EVIDENCE_FOUND: Concern.FOUND,
}


@dataclass(frozen=True)
class Quote:
    role: str
    span: Span | None
    text: str = ""
    """What the result says stands at `span`. Empty where it only points there."""
    written: bool = False
    """An author wrote `text`, so its typography may differ and it may mark omissions."""
    unbound: str = ""
    """An author's words that were not found. `span` is then the nearest text, if there is any."""
    reference: str = ""
    remark: str = ""


@dataclass(frozen=True)
class Subject:
    summary: Summary
    identity: str
    """Stays the same from one revision to the next."""
    urgency: int = 0
    """Orders the subjects of one concern."""
    doubt: Concern = Concern.FOUND
    """What a model's suggestion on a conclusion calls for. It moves it up the list, and changes no outcome."""
    because: tuple[str, ...] = ()
    suggestion: str | None = None
    quotes: tuple[Quote, ...] = ()
    cites: tuple[Span, ...] = ()
    """Each stands for the provision or paragraph around it."""
    searched: tuple[str, ...] = ()
    """Versions on all of whose text it relies, as "nothing found" does."""
    steps: tuple[tuple[str, str], ...] = ()
    """The name and words of each step beneath it."""
    states: tuple[str, ...] = ()
    """What else a decision on it takes for granted, such as which quotes bound."""
    rests_on: tuple[str, ...] = ()
    """The keys of its facts and assumptions."""


def subjects_of(body: Keepable) -> list[Subject]:
    match body:
        case Report():
            return list(_of_graph(body))
        case Memo():
            return list(_of_memo(body))
        case Answer():
            return [_of_answer(body)]
        case crosscheck.CrossCheck():
            return [_of_finding(finding) for finding in body.findings]
        case checklist.Checklist(decided_by_row=False):
            return list(_of_cells(body))
        case checklist.Checklist():
            names = {document.document_id: document.label for document in body.documents}
            return [_of_row(row, number, names) for number, row in enumerate(body.rows, 1)]
        case OwnFinding():
            return [_of_own_finding(body)]
    raise TypeError(type(body))


def _of_graph(report: Report) -> Iterator[Subject]:
    nodes = {node.id: node for node in report.nodes}
    chains = {conclusion.id: conclusion.reason_chain for conclusion in report.conclusions}
    for entry in report.summary.conclusions:
        beneath = [nodes[i] for i in sorted({link.node_id for link in chains[entry.id]} - {entry.id}) if i in nodes]
        citing = [node for node in beneath if node.kind in (Kind.CLAUSE, Kind.EVIDENCE)]
        state, suggested = entry.state, entry.suggestion and Wording(entry.suggestion)
        outcome, concern = (state.value, CONCERNS[state]) if state else _OUTCOMES[entry.outcome_code]
        weaker = ["Its author declared it settled, and it came back weaker."] * entry.came_back_weaker
        yield Subject(
            summary=Summary(
                key=entry.id,
                kind=ItemKind.CONCLUSION,
                label=f"Conclusion {entry.id}",
                text=entry.statement,
                outcome=outcome,
                concern=concern,
                ceiling=entry.evidence_ceiling,
                needs_reason=entry.outcome_code is Outcome.NOT_ESTABLISHED,
                suggested=suggested or None,
            ),
            identity=entry.id,
            urgency=0 if state and state.urgency < State.EVIDENCE.urgency else entry.outcome_code.urgency,
            doubt=_DOUBTS.get(suggested, Concern.FOUND) if state and suggested else Concern.FOUND,
            because=(*weaker, *entry.because),
            suggestion=entry.suggestion and entry.suggestion.capitalize(),
            quotes=tuple(_node_quote(node) for node in citing),
            cites=tuple(span for node in citing if node.citation for span in _cited(node.citation)),
            steps=tuple((f"{node.kind.capitalize()} {node.id}", node.text) for node in beneath),
            states=(
                entry.declared_code,
                *(f"{n.id} {n.status} {bool(n.citation and n.citation.edition in ENDED)}" for n in citing),
            ),
            rests_on=nodes[entry.id].conditional_on,
        )
    for node in report.nodes:
        if node.kind in (Kind.FACT, Kind.ASSUMPTION):
            summary = Summary(
                key=node.id,
                kind=ItemKind(node.kind),
                label=f"{node.kind.capitalize()} {node.id}",
                text=node.text,
                outcome="Not checked",
                concern=Concern.DOUBTFUL,
            )
            outcome_code = Outcome.FACT if node.kind is Kind.FACT else Outcome.ASSUMPTION
            yield Subject(summary, node.id, outcome_code.urgency)


def _node_quote(node: NodeResult) -> Quote:
    reference = node.reference or ""
    if node.span:
        return Quote(f"{node.id}, quote found", node.span, node.text, written=True, reference=reference)
    if node.status is Status.RESOLVED_EVIDENCE:
        return Quote(f"{node.id}, document found", None, reference=reference, remark="Nothing is quoted from it.")
    nearest = node.citation.nearest if node.citation else None
    return Quote(f"{node.id}, not confirmed", nearest, unbound=node.text, reference=reference)


def _cited(citation: Citation) -> tuple[Span, ...]:
    """A quote from a whole document or a page stands for its own paragraph, not for all that was served."""
    if citation.label and not citation.label.startswith("Page"):
        return (citation.served,)
    return citation.pieces or (citation.nearest or citation.served,)


def _of_memo(memo: Memo) -> Iterator[Subject]:
    repeats: Counter[str] = Counter()
    for number, claim in enumerate(memo.claims, 1):
        words = " ".join(claim.text.split())
        repeats[words] += 1
        quotes = (*_memo_quotes(claim), *_evidence(claim))
        named = [reference.span for reference in claim.references]
        yield Subject(
            summary=Summary(
                key=claim.id,
                kind=ItemKind.CLAIM,
                label=f"Claim {number}",
                text=claim.text,
                outcome=claim.wording.capitalize(),
                concern=_WORDINGS[claim.wording],
                needs_reason=claim.label is not Label.SUPPORTED or any(quote.problem for quote in claim.quotes),
                faults=claim.faults,
            ),
            # Claims are numbered in order, so one that is added would take the next one's decision.
            identity=derived_id("claim", words, repeats[words]),
            urgency=list(Wording).index(claim.wording),
            because=(claim.rationale,),
            suggestion=_suggestion(claim),
            quotes=quotes,
            cites=_spans([*(quote.span for quote in quotes), *named]),
            states=(claim.label,),
        )


def _memo_quotes(claim: MemoClaim) -> Iterator[Quote]:
    for quote in claim.quotes:
        if quote.span:
            yield Quote("Quote found", quote.span, quote.text, written=True, remark=quote.problem or "")
        else:
            nearest = quote.citation.nearest if quote.citation else None
            yield Quote("Quote not confirmed", nearest, unbound=quote.text)


def _evidence(claim: JudgedClaim) -> Iterator[Quote]:
    undecided = claim.label is Label.NEI
    for piece in claim.evidence[:1] if undecided else claim.evidence:
        yield Quote(NEAREST if undecided else "Evidence", piece.span, piece.snippet)


def _suggestion(claim: JudgedClaim) -> str | None:
    if claim.judged_by not in (JudgedBy.NLI, JudgedBy.LLM):
        return None
    return f"{claim.wording.capitalize()} (confidence {claim.confidence:.0%})"


def _of_answer(answer: Answer) -> Subject:
    weakest = min((sentence.wording for sentence in answer.sentences), key=list(Wording).index, default=None)
    verdict = answer.proof and answer.proof.verdict
    if not answer.answered:
        outcome, concern = "No answer found", Concern.DOUBTFUL
    elif answer.ungrounded or verdict is ProofVerdict.BROKEN or weakest is None:
        outcome, concern = "Not grounded in the documents", Concern.FAILED
    elif verdict is not ProofVerdict.VERIFIED and _WORDINGS[weakest] > Concern.DOUBTFUL:
        outcome, concern = "Partly grounded", Concern.DOUBTFUL
    else:
        outcome, concern = weakest.capitalize(), _WORDINGS[weakest]
    quotes = [Quote(f"Source {cited.marker}", cited.span, cited.quote) for cited in answer.citations]
    quotes = quotes or [Quote(NEAREST, lead.span, lead.quote) for lead in answer.leads]
    worked = [step.statement for step in (answer.proof.steps if answer.proof else ()) if step.kind != "observed"]
    return Subject(
        summary=Summary(
            key="answer",
            kind=ItemKind.ANSWER,
            label="Answer",
            text=answer.answer,
            headline=answer.question,
            outcome=outcome,
            concern=concern,
            needs_reason=concern <= Concern.DOUBTFUL,
        ),
        identity="answer",
        because=(*worked, *(notice.message for notice in answer.notices)),
        quotes=tuple(quotes),
        cites=_spans(quote.span for quote in quotes),
        searched=() if answer.answered else answer.cited_ids,
        steps=(("Question", answer.question),),
    )


def _of_finding(finding: crosscheck.Finding) -> Subject:
    contradiction = finding.kind is crosscheck.FindingKind.CONTRADICTION
    by_model = finding.basis in (crosscheck.Basis.NLI, crosscheck.Basis.LLM)
    outcome = "Possible contradiction" if contradiction else "Possible support"
    roles = ("One side", "The other side") if contradiction else ("Obligation", "Evidence")
    sides = (finding.a, finding.b)
    return Subject(
        summary=Summary(
            key=finding.id,
            kind=ItemKind.FINDING,
            label=f"Finding: {' and '.join(dict.fromkeys(side.document_name for side in sides))}",
            text=finding.explanation,
            outcome=outcome,
            concern=Concern.FAILED if contradiction else Concern.FOUND,
        ),
        identity=finding.id,
        suggestion=f"{outcome} (confidence {finding.confidence:.0%})" if by_model else None,
        quotes=tuple(Quote(role, side.span, side.quote) for role, side in zip(roles, sides, strict=True)),
        cites=(finding.a.span, finding.b.span),
    )


def _of_own_finding(finding: OwnFinding) -> Subject:
    return Subject(
        summary=Summary(
            key="finding",
            kind=ItemKind.OWN_FINDING,
            label="Reviewer’s finding",
            text=finding.issue,
            outcome=f"Rated {finding.rating}",
            concern=Concern.FAILED if finding.rating is Rating.HIGH else Concern.DOUBTFUL,
        ),
        identity="finding",
        urgency=list(Rating).index(finding.rating),
        quotes=tuple(Quote("Selected words", passage.span, passage.quote) for passage in finding.passages),
        cites=tuple(passage.span for passage in finding.passages),
        states=(finding.rating,),
    )


def _references(rows: Sequence[checklist.ChecklistRow]) -> list[str]:
    """Each requirement's label, or its number. Those that share a label, such as their heading, have both."""
    labels = [row.requirement.label for row in rows]
    uses = Counter(labels)
    return [
        f"{number} ({label})" if label and uses[label] > 1 else label or str(number)
        for number, label in enumerate(labels, 1)
    ]


def _of_cells(body: checklist.Checklist) -> Iterator[Subject]:
    references = _references(body.rows)
    for at, supplier in enumerate(body.suppliers):
        for reference, row in zip(references, body.rows, strict=True):
            cell, source, key = row.cells[at], row.requirement.source, checklist.cell_key(row, supplier)
            outcome = cell.outcome.capitalize()
            quotes = [Quote("Requirement", source.span, source.quote)] if source else []
            quotes += [Quote(outcome, side.span, side.quote) for side in cell.quotes]
            yield Subject(
                summary=Summary(
                    key=key,
                    kind=ItemKind.CELL,
                    label=f"{supplier.name}, requirement {reference}",
                    text=row.requirement.text,
                    headline=row.requirement.point,
                    outcome=outcome,
                    concern=_CELLS[cell.outcome],
                    needs_reason=cell.outcome is not checklist.Outcome.EVIDENCE_FOUND,
                ),
                identity=key,
                urgency=list(checklist.Outcome).index(cell.outcome),
                because=(cell.explanation,),
                suggestion=None if cell.confidence is None else f"{outcome} (confidence {cell.confidence:.0%})",
                quotes=tuple(quotes),
                cites=_spans(quote.span for quote in quotes),
                searched=supplier.document_ids,
            )


def _of_row(row: checklist.ChecklistRow, number: int, names: dict[str, str]) -> Subject:
    order, source = list(checklist.Outcome), row.requirement.source
    worst = min((cell.outcome for cell in row.cells), key=order.index, default=checklist.Outcome.NOT_CHECKED)
    quotes = [Quote("Requirement", source.span, source.quote)] if source else []
    for cell in row.cells:
        quotes += [Quote(cell.outcome.capitalize(), side.span, side.quote) for side in cell.quotes]
    return Subject(
        summary=Summary(
            key=row.id,
            kind=ItemKind.REQUIREMENT,
            label=f"Requirement {row.requirement.label or number}",
            text=row.requirement.text,
            headline=row.requirement.point,
            outcome=worst.capitalize(),
            concern=_CELLS[worst],
            needs_reason=worst is not checklist.Outcome.EVIDENCE_FOUND,
        ),
        identity=row.id,
        urgency=order.index(worst),
        because=tuple(f"{names[cell.document_id]}: {cell.outcome}. {cell.explanation}" for cell in row.cells),
        quotes=tuple(quotes),
        cites=_spans(quote.span for quote in quotes),
        searched=tuple(cell.document_id for cell in row.cells if not cell.quotes),
        states=tuple(cell.outcome for cell in row.cells),
    )


def _spans(spans: Iterable[Span | None]) -> tuple[Span, ...]:
    return tuple(dict.fromkeys(span for span in spans if span))
