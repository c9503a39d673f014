"""What the judge says of a claim. It is drawn apart from what was found, and from what a reviewer decided."""

import streamlit as st

from workbench.results.verification import JudgedBy, JudgedClaim, Label, Wording
from workbench.ui.cards import Badge, Tone, badge
from workbench.ui.source import may_show
from workbench.ui.text import plain, show_caution
from workbench.ui.titles import Titles

SUGGESTIONS = {
    Wording.NOT_CHECKED: Badge(sign="?", words="Not checked", tone=Tone.ORANGE),
    Wording.CONTRADICTED: Badge(sign="✕", words="Possibly contradicted", tone=Tone.RED),
    Wording.NOT_FOUND: Badge(sign="?", words="No support found", tone=Tone.ORANGE),
    Wording.PARTLY: Badge(sign="?", words="Partly supported at most", tone=Tone.ORANGE),
    # It is wrong too often to reassure anyone.
    Wording.POSSIBLY: Badge(sign="?", words="Unsure, please check", tone=Tone.ORANGE),
    Wording.LIKELY: Badge(sign="+", words="Likely supported", tone=Tone.BLUE),
    Wording.WORKED_OUT: Badge(sign="=", words="Worked out by code", tone=Tone.BLUE),
}
SUPPORT_NOT_CHECKED = Badge(sign="?", words="Support not checked", tone=Tone.ORANGE)
# Rounded up to 100%, a fallible suggestion would read as a certainty.
MOST_CONFIDENCE = 0.99
_RESTRICTED = "Its reasons are not shown, since a source has been restricted."
_SPEAKERS = {
    JudgedBy.NLI: "A model suggests",
    JudgedBy.LLM: "An LLM suggests",
    JudgedBy.RULES: "Fixed rules suggest",
    JudgedBy.NOBODY: "Support",
}


def support_badge(found: Badge, wording: Wording | None, *, is_conclusion: bool) -> Badge | None:
    """For beside what code `found`. Real quotes under a conclusion that nothing has judged must not look calm."""
    if wording is None:
        return SUPPORT_NOT_CHECKED if is_conclusion and found.tone not in (Tone.RED, Tone.ORANGE) else None
    if wording is Wording.NOT_CHECKED:
        return SUPPORT_NOT_CHECKED
    shown = SUGGESTIONS[wording]
    return shown.model_copy(update={"words": f"Model: {shown.words.lower()}"})


def show_suggestion(claim: JudgedClaim, *, bare: bool = False) -> None:
    """`bare` leaves out the frame and the badge, for where the badge stands above it."""
    confidence = {
        JudgedBy.NLI: f"confidence {min(claim.confidence, MOST_CONFIDENCE):.0%}",
        JudgedBy.LLM: f"{claim.confidence:.0%} sure, by its own word",
    }.get(claim.judged_by)
    # An LLM's support is marked as unsure, which alone would not tell what it said.
    supported = " that it is supported" * (claim.judged_by is JudgedBy.LLM and claim.label is Label.SUPPORTED)
    speaker = f":material/smart_toy: **{_SPEAKERS.get(claim.judged_by, 'The check suggests')}{supported}:**"
    sure = f":gray[:small[{confidence}]]" if confidence else ""
    cited = {piece.span.document_id for piece in claim.evidence if piece.span}
    rationale = claim.rationale.removeprefix("The LLM's reason: ")
    reason = plain(Titles.of(cited).told(rationale)) if may_show(cited) else _RESTRICTED
    if bare:
        st.markdown(f"{speaker} {reason} {sure}")
    else:
        st.container(border=True).markdown(f"{speaker} {badge(SUGGESTIONS[claim.wording])} {sure}  \n{reason}")


def show_why_not_checked(reason: str) -> None:
    """A reason that names a setting or a command is an operator's, and stays in the tooltip."""
    if "`" in reason or "WORKBENCH_" in reason:
        told = "Support was not checked, because a model that it needs could not be had. See Settings."
        st.markdown(f":orange[:material/warning:] {told}", help=plain(reason))
    else:
        show_caution(f"Support was not checked. {reason}")
