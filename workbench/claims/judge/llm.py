"""An LLM as the judge. It names passages by id; the quotes and the check of figures stay ours."""

from pydantic import BaseModel, Field

from workbench.claims.judge.decision import REFUTED_SCORE, Decision, highest_score
from workbench.claims.judge.retrieval import Candidate, Found
from workbench.claims.judge.signals import differences_from
from workbench.models.chat import ChatClient, Prompt, UnusableReplyError, as_data
from workbench.results.verification import PARTIAL_SCORE, SUPPORTED_SCORE, JudgedBy, Label

NEAREST_SHOWN = 5
LONGEST_REASON = 400

JUDGE = Prompt(
    "claim_judge",
    """Decide whether the passages support the claim. Use nothing but the passages.

- "supported": they state every part of the claim, with the same party, figures and strength of duty.
- "refuted": they state something that cannot be true together with the claim.
- "nei": anything else, also when they support only a part of the claim.

Name the ids of the passages that you rely on, the decisive one first.
Give your reason in one sentence, without quoting.

$claim

$passages""",
)


class Opinion(BaseModel):
    label: Label
    confidence: float = Field(ge=0, le=1)
    evidence_ids: list[str]
    rationale: str


def ask_llm(chat: ChatClient, found: Found) -> Decision:
    """Raises `ChatError` when the LLM fails, names a passage that it was not shown, or decides without naming one."""
    offered = dict.fromkeys([*found.candidates[:NEAREST_SHOWN], *found.groups[0]])
    shown = {f"E{number}": candidate for number, candidate in enumerate(offered, 1)}
    passages = "\n\n".join(as_data(candidate.passage.text, id_) for id_, candidate in shown.items())
    messages = chat.messages(JUDGE, claim=as_data(found.claim.text, "claim"), passages=passages)
    opinion = chat.structured(messages, Opinion).value
    named = _named(opinion, shown)
    group = named or found.groups[0]
    differences = tuple(differences_from(found, group))
    if opinion.label is Label.SUPPORTED and differences:
        score = highest_score(differences)
        reason = "That overrules the LLM, which called the claim supported."
        return Decision(Label.NEI, 1 - score, score, JudgedBy.RULES, group, differences, reason)
    score = {
        Label.SUPPORTED: SUPPORTED_SCORE + (1 - SUPPORTED_SCORE) * opinion.confidence,
        Label.REFUTED: REFUTED_SCORE * (1 - opinion.confidence),
        Label.NEI: PARTIAL_SCORE * (1 - opinion.confidence),
    }[opinion.label]
    reason = f"The LLM's reason: {' '.join(opinion.rationale.split())[:LONGEST_REASON]}"
    score = min(score, highest_score(differences))
    return Decision(opinion.label, opinion.confidence, score, JudgedBy.LLM, group, differences, reason)


def _named(opinion: Opinion, shown: dict[str, Candidate]) -> tuple[Candidate, ...]:
    ids = dict.fromkeys(id_.strip("[] ").upper() for id_ in opinion.evidence_ids)
    if unknown := [id_[:20] for id_ in ids if id_ not in shown]:
        raise UnusableReplyError(f"The LLM named {', '.join(unknown[:3])}, which it was not shown.")
    if not ids and opinion.label is not Label.NEI:
        raise UnusableReplyError(f"The LLM called a claim {opinion.label} without naming a passage.")
    return tuple(shown[id_] for id_ in ids)
