"""Has the judge check each sentence of an answer against the planned spans."""

from collections.abc import Sequence

from workbench.ask.draft import Draft, Line, marked
from workbench.ask.proving import Chain
from workbench.ask.scope import Scope
from workbench.claims import Statement
from workbench.claims.document import statements_at
from workbench.evidence import Clause
from workbench.judge import Argument, ClaimText, Judge, overruled
from workbench.judge.claims import held_to_its_limits
from workbench.progress import Progress, silent
from workbench.results.answer import AnswerSentence, Basis
from workbench.results.plan import Plan, Source
from workbench.results.verification import (
    PARTIAL_SCORE,
    SUPPORTED_SCORE,
    Evidence,
    JudgedBy,
    JudgedClaim,
    Label,
    Status,
    Verification,
    Wording,
)

# A reviewer takes "likely supported" to be said of the answer, not of its spelling. Where a contract is silent, a
# clause on a neighbouring topic can reach 0.97.
LIKELY_CHANCE = 0.98
QUOTED = "These are the document's own words. Check that they answer your question."
WORKED_OUT = "Code worked this out from the cited places. Check that they are the ones that you meant."


def check(draft: Draft, plan: Plan, chain: Chain, scope: Scope, judge: Judge, progress: Progress) -> Verification:
    """One claim for each sentence. What code copied or worked out needs no judge, and the judge cannot add."""
    if not draft.answered:
        return Verification.unavailable("No answer was given, so nothing was checked.")
    if draft.ungrounded:
        return Verification.unavailable("There was no evidence to check the answer against.")
    if draft.basis is not Basis.WRITTEN:
        claims = tuple(_by_code(number, line, draft, plan) for number, line in enumerate(draft.lines, 1))
        return Verification(status=Status.VERIFIED, claims=claims)
    # An exception may stand in a source that the sentence does not cite, so the judge first reads all of them.
    sources = [source for source in plan.spans if source.tokens]
    verification = _weighed(draft.lines, sources, scope, judge, progress)
    judged = [
        _with_chain(_held_to_markers(claim, line, sources, scope, judge), line, chain)
        for claim, line in zip(verification.claims, draft.lines, strict=False)
    ]
    return verification.model_copy(update={"claims": tuple(judged)})


def _weighed(
    lines: Sequence[Line], sources: list[Source], scope: Scope, judge: Judge, progress: Progress = silent
) -> Verification:
    planned = _planned(sources, scope)
    premises = tuple(Clause.given(statement.text, key) for key, (_, statement) in planned.items())
    arguments = [Argument(claim=ClaimText(text=line.text, span=line.span), premises=premises) for line in lines]
    readings = {source.span.reading_id: scope.reading(source.span) for source in sources}
    verification = judge.weigh(arguments, list(readings.values()), progress)
    claims = (held_to_its_limits(_located(claim, planned), scope.reading) for claim in verification.claims)
    return verification.model_copy(update={"claims": tuple(claims)})


def _held_to_markers(claim: JudgedClaim, line: Line, sources: list[Source], scope: Scope, judge: Judge) -> JudgedClaim:
    """Where the support is from a source that is not cited, the cited ones must bear the sentence out by themselves."""
    if claim.label is not Label.SUPPORTED or not line.cites:
        return claim
    cited, best = [source for source in sources if source.source_no in line.cites], claim.evidence[0]
    if any(statement.span == best.span for _, statement in _planned(cited, scope).values()):
        return claim
    again = _weighed([line], cited, scope, judge).claims if cited else ()
    if again and again[0].label is Label.SUPPORTED:
        return again[0].model_copy(update={"id": claim.id})
    return overruled(claim, f"it cites {marked(line.cites)}, and its support was found in [{best.premise_id}]")


def sentences(draft: Draft, plan: Plan, verification: Verification) -> tuple[AnswerSentence, ...]:
    found = []
    for index, line in enumerate(draft.lines):
        claim = verification.claims[index] if verification.claims else None
        cited = [source for number in line.cites if (source := plan.source(number))]
        first = cited[0].span if cited else None
        decisive = claim.citations[0] if claim and claim.citations and draft.basis is Basis.WRITTEN else None
        found.append(
            AnswerSentence(
                text=line.text,
                span=line.span,
                basis=draft.basis,
                source_nos=tuple(source.source_no for source in cited),
                unknown_markers=tuple(f"S{number}" for number in line.cites if plan.source(number) is None),
                verdict=claim.verdict if claim and claim.judged_by is not JudgedBy.NOBODY else None,
                wording=claim.wording if claim else Wording.NOT_CHECKED,
                rationale=claim.rationale if claim else verification.reason or "",
                evidence=decisive or first,
            )
        )
    return tuple(found)


def _planned(sources: list[Source], scope: Scope) -> dict[str, tuple[Source, Statement]]:
    """Each planned sentence or row once, under its id."""
    found: dict[str, tuple[Source, Statement]] = {}
    for source in sources:
        for statement in statements_at(scope.reading(source.span), source.span):
            found.setdefault(statement.id, (source, statement))
    return found


def _located(claim: JudgedClaim, planned: dict[str, tuple[Source, Statement]]) -> JudgedClaim:
    """The judge read sentences as they stand alone. Its evidence is quoted from the stored text."""
    evidence = {}
    for piece in claim.evidence:
        source, statement = planned[piece.premise_id]
        evidence[statement.id] = Evidence(
            snippet=statement.quote,
            span=statement.span,
            score=piece.score,
            context=statement.text if statement.context else "",
            document_name=source.document_name,
            page_no=statement.page_no,
            section=statement.section,
            premise_id=f"S{source.source_no}",
        )
    return claim.model_copy(update={"evidence": tuple(evidence.values())})


def _with_chain(claim: JudgedClaim, line: Line, chain: Chain) -> JudgedClaim:
    if wrong := chain.wrong.get(line):
        found = {"label": Label.REFUTED, "score": 0.0, "wording": Wording.CONTRADICTED, "rationale": wrong.statement}
        return claim.model_copy(update=found | {"confidence": 1.0, "numeric_gated": True, "judged_by": JudgedBy.RULES})
    if line in chain.worked and claim.numeric_gated:
        rationale = "Code confirmed its figures. The words around them could not be confirmed, so read the sources."
        found = {"label": Label.NEI, "score": PARTIAL_SCORE, "wording": Wording.PARTLY, "rationale": rationale}
        return claim.model_copy(update=found | {"numeric_gated": False, "differences": (), "judged_by": JudgedBy.RULES})
    return claim


def _by_code(number: int, line: Line, draft: Draft, plan: Plan) -> JudgedClaim:
    """The quotation or the sum is sure and its choice is not, so it gets the lowest score that counts as support."""
    quoted = draft.basis is Basis.QUOTED
    wording = Wording.LIKELY if draft.chance >= LIKELY_CHANCE else Wording.POSSIBLY
    sources = [plan.spans[source_no - 1] for source_no in line.cites]
    return JudgedClaim(
        id=f"c{number}",
        text=line.text,
        span=line.span,
        label=Label.SUPPORTED,
        confidence=SUPPORTED_SCORE,
        score=SUPPORTED_SCORE,
        wording=wording if quoted else Wording.WORKED_OUT,
        numeric_gated=False,
        evidence=tuple(
            Evidence(
                snippet=source.quote,
                span=source.span,
                score=1,
                document_name=source.document_name,
                page_no=source.page_no,
                section=source.section or "",
                premise_id=f"S{source.source_no}",
            )
            for source in sources
        ),
        candidates_considered=len(sources),
        rationale=QUOTED if quoted else WORKED_OUT,
        judged_by=JudgedBy.RULES,
    )
