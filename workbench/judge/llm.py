"""An LLM as the judge. It sees whole clauses with their context and names them by id; the quotes stay ours."""

from pydantic import BaseModel, Field

from workbench.evidence import Excerpt, Ranking
from workbench.evidence.excerpts import joined
from workbench.judge.decision import REFUTED_SCORE, Decision
from workbench.models.chat import ChatClient, Prompt, UnusableReplyError, as_data
from workbench.results.verification import PARTIAL_SCORE, SUPPORTED_SCORE, JudgedBy, Label

MOST_SHOWN = 6
MOST_DEFINITIONS = 4
LONGEST_REASON = 400

JUDGE = Prompt(
    "claim_judge",
    """Decide whether the passages support the claim. Use nothing but the passages.

- "supported": they state every part of the claim, in any words, with the same party, figures, starting event and
  strength of duty. A claim may leave out side details.
- "refuted": they state something that cannot be true together with it: another figure, party or starting event, a
  "may" for its "must" or the reverse, or the express opposite.
- "nei": anything else. That includes a claim that they support only in part, one that drops a condition or an
  exception, and one that reports as done what is only planned or required.

An exception or a definition may stand in another passage than the rule. Name the ids of the passages that you rely
on, the decisive one first. Give your reason in one sentence that says what differs.

$claim

$passages""",
)


class Reply(BaseModel):
    label: Label
    confidence: float = Field(ge=0, le=1)
    evidence_ids: list[str]
    rationale: str


def ask_llm(chat: ChatClient, ranking: Ranking) -> Decision:
    """Raises `ChatError` when the LLM fails, names a passage that it was not shown, or decides without naming one."""
    shown, passages = offered(ranking)
    messages = chat.messages(JUDGE, claim=as_data(ranking.statement, "claim"), passages=passages)
    reply = chat.structured(messages, Reply).value
    named = named_passages(reply.evidence_ids, shown, needed=reply.label is not Label.NEI) or (shown["E1"],)
    score = {
        Label.SUPPORTED: SUPPORTED_SCORE + (1 - SUPPORTED_SCORE) * reply.confidence,
        Label.REFUTED: REFUTED_SCORE * (1 - reply.confidence),
        Label.NEI: PARTIAL_SCORE * (1 - reply.confidence),
    }[reply.label]
    reason = f"The LLM's reason: {' '.join(reply.rationale.split())[:LONGEST_REASON]}"
    return Decision(reply.label, reply.confidence, score, JudgedBy.LLM, named, reason=reason)


def offered(ranking: Ranking) -> tuple[dict[str, Excerpt], str]:
    """The likeliest clauses by their ids, and as the text of a prompt. No clause is shown twice as a passage's own."""
    shown: dict[str, Excerpt] = {}
    passages = []
    for row, clause in zip(ranking.rows, ranking.clauses, strict=True):
        if len(shown) < MOST_SHOWN and not any(clause in excerpt.clauses for excerpt in shown.values()):
            shown[id_ := f"E{len(shown) + 1}"] = excerpt = ranking.excerpt(row, in_full=True)
            passages.append(as_data(in_context(excerpt), id_))
    return shown, "\n\n".join(passages)


def in_context(excerpt: Excerpt) -> str:
    """With its place, who its parties are, and the definitions that it uses."""
    clause, text, terms = excerpt.clause, joined(excerpt.clauses), excerpt.parties.glossary.terms
    used = [t for t in terms if t.term in clause.text and t.meaning not in text and not t.term.islower()]
    definitions = [f"“{term.term}” means: {' '.join(term.meaning.split())[:LONGEST_REASON]}" for term in used]
    place = ", ".join(filter(None, (clause.document_name, clause.section)))
    return "\n".join([place, *excerpt.parties.introduced(text), text, *definitions[:MOST_DEFINITIONS]]).strip()


def named_passages(given: list[str], shown: dict[str, Excerpt], *, needed: bool) -> tuple[Excerpt, ...]:
    ids = dict.fromkeys(id_.strip("[] ").upper() for id_ in given)
    if unknown := [id_[:20] for id_ in ids if id_ not in shown]:
        raise UnusableReplyError(f"The LLM named {', '.join(unknown[:3])}, which it was not shown.")
    if needed and not ids:
        raise UnusableReplyError("The LLM gave a verdict without naming a passage.")
    return tuple(shown[id_] for id_ in ids)
