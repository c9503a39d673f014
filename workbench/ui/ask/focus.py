"""What each part of an answer points to in the documents. The URL's `item` names the part that is open."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import streamlit as st

from workbench.documents import Span
from workbench.results.answer import Answer, AnswerSentence, Basis
from workbench.results.proof import Computed, Observed, Ruled
from workbench.results.verification import JudgedClaim, Verdict, Wording
from workbench.ui import address
from workbench.ui.marked import Marking
from workbench.ui.source import show_source
from workbench.ui.suggestion import show_suggestion
from workbench.ui.text import plain
from workbench.ui.titles import Titles

# Shared between the documents that are shown together. More would push the decision off a laptop's screen.
SOURCE_HEIGHT = 190
LEAST_HEIGHT = 120


@dataclass(frozen=True)
class Focus:
    title: str
    spans: Sequence[Span]
    meaning: str
    """The legend of the marked words."""
    remark: str = ""
    marking: Marking = Marking.QUOTED
    claim: JudgedClaim | None = None
    """What the judge said of the sentence."""


def pick(item: str) -> None:
    address.put(item=item)


def focuses(answer: Answer) -> dict[str, Focus]:
    """By item, the one to open first at the front."""
    worst_first = sorted(enumerate(answer.sentences, 1), key=lambda numbered: list(Wording).index(numbered[1].wording))
    found = {f"sentence-{no}": _of_sentence(answer, no, each) for no, each in worst_first}
    for no, lead in enumerate(answer.leads, 1):
        found[f"lead-{no}"] = Focus(f"Nearest passage {no}", [lead.span], "near, but no answer", "", Marking.NEAREST)
    for source in answer.trace.plan.spans:
        found[f"S{source.source_no}"] = Focus(f"Source S{source.source_no}", [source.span], "the evidence")
    for no, notice in enumerate(answer.notices, 1):
        if notice.places:
            spans = [place.span for place in notice.places]
            found[f"notice-{no}"] = Focus("Behind the notice", spans, "what the notice is about")
    for step in answer.proof.steps if answer.proof else ():
        remark = "" if isinstance(step, Observed) else step.statement
        found[f"step-{step.no}"] = Focus(f"Step {step.no}", _read_by(answer, step), "what the step reads", remark)
    return found


def show_focus(focus: Focus, titles: Titles) -> None:
    if focus.claim:
        show_suggestion(focus.claim)
    elif focus.remark:
        st.markdown(plain(titles.told(focus.remark)))
    if documents := len({span.reading_id for span in focus.spans}):
        height = max(LEAST_HEIGHT, SOURCE_HEIGHT // documents)
        show_source(focus.spans, marking=focus.marking, meaning=focus.meaning, key="source", height=height)
    else:
        st.warning("Nothing in the documents stands behind this.", icon=":material/link_off:")


def _of_sentence(answer: Answer, number: int, sentence: AnswerSentence) -> Focus:
    title = "Behind the answer" if len(answer.sentences) == 1 else f"Behind sentence {number}"
    spans, meaning, marking = _spans(answer, sentence.source_nos), "the cited words", Marking.QUOTED
    if sentence.basis is Basis.QUOTED:
        return Focus(title, spans, meaning, "Check that these words answer your question.")
    if sentence.basis is Basis.WORKED_OUT:
        return Focus(title, spans, meaning, sentence.rationale)
    spans = [sentence.evidence] if sentence.evidence else spans
    if sentence.verdict is Verdict.SUPPORTED or sentence.wording is Wording.CONTRADICTED:
        meaning = "the words that it was checked against"
    else:
        meaning, marking = "cited, but not confirmed as support", Marking.NEAREST
    claim = next((claim for claim in answer.verification.claims if claim.span == sentence.span), None)
    return Focus(title, spans, meaning, sentence.rationale, marking, claim)


def _read_by(answer: Answer, step: Observed | Computed | Ruled) -> list[Span]:
    if isinstance(step, Observed):
        return [step.span]
    if isinstance(step, Ruled):
        return [span for span in (step.requirement, step.fact) if span]
    steps = answer.proof.steps if answer.proof else ()
    figures = [other.span for other in steps if isinstance(other, Observed) and other.source_no in step.source_nos]
    return figures or _spans(answer, step.source_nos)


def _spans(answer: Answer, source_nos: Iterable[int]) -> list[Span]:
    return [source.span for number in source_nos if (source := answer.trace.plan.source(number))]
