"""Puts a source's own words before the judge, and has the last word where code knows better than a model."""

from collections.abc import Sequence

from workbench.claims.extraction import StatementKind, statements
from workbench.claims.judge import Premise
from workbench.documents import Range, Reading
from workbench.results.verification import PARTIAL_SCORE, JudgedBy, JudgedClaim, Label, Wording


def premises_at(reading: Reading, places: Sequence[Range], premise_id: str = "") -> list[Premise]:
    """The whole statements that the places touch, so that a quote's omission of "not" cannot mislead the judge."""
    touched = [found for found in statements(reading) if any(found.span.overlaps(place) for place in places)]
    # Each point repeats its lead-in, which alone would seem to say more than it does.
    whole = [found for found in touched if found.kind is not StatementKind.LEAD_IN] or touched
    return [
        Premise(text=found.quote, span=found.span, context=_context(reading, found.span, found.context), id=premise_id)
        if not found.values
        else Premise(text=found.text, span=found.span, id=premise_id)
        for found in whole
    ]


def _context(reading: Reading, statement: Range, context: Sequence[Range]) -> str:
    return " ".join(place.slice(reading.without_note_calls) for place in context if place.start < statement.start)


def overruled(claim: JudgedClaim, because: str) -> JudgedClaim:
    """A claim whose quote or citation failed is not supported, however sure a model is of the rest."""
    if claim.label is not Label.SUPPORTED:
        return claim.model_copy(update={"rationale": f"{claim.rationale} Also, {because}."})
    partly = {"label": Label.NEI, "score": PARTIAL_SCORE, "wording": Wording.PARTLY, "judged_by": JudgedBy.RULES}
    rationale = f"The sources seem to bear out its substance, but {because}."
    return claim.model_copy(update={**partly, "confidence": 1.0, "rationale": rationale})
