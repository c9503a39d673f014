"""An answer's proof, as numbered steps."""

import streamlit as st

from workbench.results.answer import Answer
from workbench.results.proof import Computed, Ground, Observed, Proof, Ruled
from workbench.ui.ask import wording
from workbench.ui.ask.focus import pick
from workbench.ui.cards import Card, badge, show_cards
from workbench.ui.text import show_caution
from workbench.ui.titles import Titles


def show_proof(answer: Answer, proof: Proof, item: str | None, titles: Titles) -> None:
    verdict, meaning = wording.PROOFS[proof.verdict]
    st.markdown(f"{badge(verdict)} :gray[:small[{meaning}]]")
    if proof.holes:
        show_caution(f"In none of the sources: {'; '.join(proof.holes)}")
    cards = [_card(answer, step, titles) for step in proof.steps]
    show_cards("Steps of the proof", cards, key="proof", on_pick=pick, selected=item, height=380)


def _card(answer: Answer, step: Observed | Computed | Ruled, titles: Titles) -> Card:
    ground = wording.GROUNDS[step.ground]
    if isinstance(step, Observed):
        source = answer.trace.plan.spans[step.source_no - 1]
        action = f"Read in {titles.label(source)} (S{source.source_no})"
    elif isinstance(step, Computed):
        action = "Calculate"
        ground = wording.CALCULATED if step.ground in (Ground.EXACT, Ground.TOLERANT) else ground
    else:
        action, ground = "Hold the fact against the rule", wording.RULES[step.verdict]
    given = (
        [f"Your input, which no document confirms: {each}" for each in step.given] if isinstance(step, Computed) else []
    )
    text = step.statement if isinstance(step, Observed) else titles.told(step.statement)
    return Card(id=f"step-{step.no}", heading=f"{step.no}. {action}", text=text, badges=(ground,), notes=tuple(given))
