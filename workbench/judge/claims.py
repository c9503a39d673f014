"""What the judge is given, and how a check overrules what it gave back."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.documents import Range, Reading, Span
from workbench.evidence import Clause
from workbench.evidence.clauses import clauses_at
from workbench.results.verification import PARTIAL_SCORE, JudgedBy, JudgedClaim, Label, Wording


@dataclass(frozen=True)
class ClaimText:
    text: str
    span: Range | None = None
    """Where the claim stands in the text that it was taken from."""
    within: tuple[Span, ...] = ()
    """The provisions or the document that it cites. It is judged on those alone, with what limits them."""


@dataclass(frozen=True)
class Argument:
    claim: ClaimText
    premises: tuple[Clause, ...]


def held_to_its_limits(claim: JudgedClaim, reading_of: Callable[[Span], Reading]) -> JudgedClaim:
    """Among given premises, a rule has no link to its exception, so the judge may have read it without."""
    deciding = claim.evidence[0].span if claim.evidence else None
    if claim.label is not Label.SUPPORTED or deciding is None:
        return claim
    read = [each.span for each in claim.evidence if each.span and each.span.reading_id == deciding.reading_id]
    whole = clauses_at(reading_of(deciding), [deciding])
    unread = next((each for each in whole if each.span and not any(map(each.span.overlaps, read))), None)
    return overruled(claim, f"it was not read with “{unread.quote}”, which limits it") if unread else claim


def overruled(claim: JudgedClaim, because: str) -> JudgedClaim:
    """A claim whose quote or citation failed is not supported, however sure a model is of the rest."""
    if claim.label is not Label.SUPPORTED:
        return claim.model_copy(update={"rationale": f"{claim.rationale} Also, {because}."})
    partly = {"label": Label.NEI, "score": PARTIAL_SCORE, "wording": Wording.PARTLY, "judged_by": JudgedBy.RULES}
    rationale = f"The sources seem to bear out its substance, but {because}."
    return claim.model_copy(update={**partly, "confidence": 1.0, "rationale": rationale})
