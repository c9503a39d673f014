"""A decision as the record that is stored and shown."""

from workbench.evidence import Clause, Ranking
from workbench.judge.claims import ClaimText
from workbench.judge.decision import Decision
from workbench.judge.reasons import deciding_clause, difference_of, rationale, wording
from workbench.results.verification import Difference, Evidence, JudgedClaim, Label

# A claim that is not settled shows the runners-up too, so that the reviewer need not search.
FEWEST_SHOWN = 3


def as_judged(
    id_: str, claim: ClaimText, decision: Decision, ranking: Ranking | None, *, calibrated: bool
) -> JudgedClaim:
    said, difference = wording(decision, calibrated=calibrated), difference_of(decision, claim.text)
    nearness = dict(zip(map(id, ranking.clauses), map(ranking.nearness, ranking.rows), strict=True)) if ranking else {}
    return JudgedClaim(
        id=id_,
        text=claim.text,
        span=claim.span,
        label=decision.label,
        confidence=decision.confidence,
        score=decision.score,
        wording=said,
        numeric_gated=decision.numeric_gated,
        evidence=tuple(_evidence(each, nearness.get(id(each), 0)) for each in _shown(decision, difference, ranking)),
        differences=(difference,) if difference else (),
        candidates_considered=len(ranking.shortlist.rows) if ranking else 0,
        rationale=rationale(decision, said, difference),
        judged_by=decision.judged_by,
    )


def _shown(decision: Decision, difference: Difference | None, ranking: Ranking | None) -> list[Clause]:
    if not decision.excerpts or ranking is None:
        return []
    first = decision.excerpts[0]
    read = [clause for clause in ranking.clauses[:FEWEST_SHOWN] if clause in first.clauses]
    shown = [
        deciding_clause(first, difference),
        *(excerpt.clause for excerpt in decision.excerpts),
        *read,
        *first.supplements,
    ]
    distinct = list({id(clause): clause for clause in shown}.values())
    if decision.label is Label.NEI:
        distinct += [clause for clause in ranking.clauses if clause not in distinct][
            : max(0, FEWEST_SHOWN - len(distinct))
        ]
    return distinct


def _evidence(clause: Clause, nearness: float) -> Evidence:
    has_context = clause.statement.context if clause.statement else clause.lead_in
    return Evidence(
        snippet=clause.quote,
        span=clause.span,
        score=nearness,
        context=clause.text if has_context else "",
        document_name=clause.document_name,
        page_no=clause.page_no,
        section=clause.section,
        premise_id=clause.premise_id,
    )
