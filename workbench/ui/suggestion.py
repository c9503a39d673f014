"""What the judge says of a claim. It is drawn apart from what was found, and from what a reviewer decided."""

import streamlit as st

from workbench.results.verification import JudgedBy, JudgedClaim, Wording
from workbench.ui.cards import Badge, Tone, badge
from workbench.ui.source import may_show
from workbench.ui.text import plain

SUGGESTIONS = {
    wording: Badge(sign=sign, words=wording.capitalize(), tone=tone)
    for wording, sign, tone in (
        (Wording.NOT_CHECKED, "–", Tone.GRAY),
        (Wording.CONTRADICTED, "✕", Tone.RED),
        (Wording.NOT_FOUND, "?", Tone.ORANGE),
        (Wording.PARTLY, "!", Tone.ORANGE),
        (Wording.POSSIBLY, "≈", Tone.VIOLET),
        (Wording.LIKELY, "+", Tone.BLUE),
        (Wording.WORKED_OUT, "=", Tone.BLUE),
    )
}
# Rounded up to 100%, a fallible suggestion would read as a certainty.
MOST_CONFIDENCE = 0.99
_RESTRICTED = "Its reasons are not shown, since a source has been restricted."
_SPEAKERS = {
    JudgedBy.NLI: "A model suggests",
    JudgedBy.LLM: "The connected LLM suggests",
    JudgedBy.RULES: "Fixed rules suggest",
    JudgedBy.NOBODY: "Support",
}


def show_suggestion(claim: JudgedClaim) -> None:
    confidence = {
        JudgedBy.NLI: f"confidence {min(claim.confidence, MOST_CONFIDENCE):.0%}",
        JudgedBy.LLM: f"{claim.confidence:.0%} sure, by its own word",
    }.get(claim.judged_by)
    head = f"**{_SPEAKERS.get(claim.judged_by, 'The check suggests')}:** {badge(SUGGESTIONS[claim.wording])}"
    head += f" :gray[:small[{confidence}]]" if confidence else ""
    told = may_show(piece.span.document_id for piece in claim.evidence if piece.span)
    with st.container(border=True):
        st.markdown(f":material/smart_toy: {head}  \n{plain(claim.rationale) if told else _RESTRICTED}")
