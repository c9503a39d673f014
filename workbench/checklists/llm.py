"""Asks an LLM about a cell that the local judge left open. It names passages by id; the quotes stay ours."""

from enum import StrEnum

from pydantic import BaseModel, Field

from workbench.checklists.verdicts import Verdict
from workbench.evidence import Ranking
from workbench.judge.llm import LONGEST_REASON, named_passages, offered
from workbench.models.chat import ChatClient, Prompt, as_data
from workbench.results.checklist import Outcome
from workbench.results.crosscheck import Basis

CHECKLIST = Prompt(
    "checklist_cell",
    """Decide whether a supplier's contract meets the requirement. Use nothing but the passages, which are the likeliest
of the contract and may all be beside the point. "We" in a requirement is the customer.

- "met": a passage gives what is required, in any words, to the right party. A stricter term meets a looser one.
- "conflict": a passage cannot hold together with the requirement: a longer period, a lower amount, another place or
  party, or the express opposite.
- "partly": a passage gives only a part of it, leaves it to the other side's discretion, or has an exception that
  empties it.
- "absent": no passage deals with it.

An exception or a definition may stand in another passage than the rule. Name the ids of the passages that you rely
on, the decisive one first. Give your reason in one sentence.

$requirement

$passages""",
)


class Finding(StrEnum):
    MET = "met"
    CONFLICT = "conflict"
    PARTLY = "partly"
    ABSENT = "absent"


class Reply(BaseModel):
    verdict: Finding
    confidence: float = Field(ge=0, le=1)
    evidence_ids: list[str]
    rationale: str


_OUTCOMES = {Finding.MET: Outcome.EVIDENCE_FOUND, Finding.CONFLICT: Outcome.CONFLICT}


def ask_llm(chat: ChatClient, ranking: Ranking) -> Verdict:
    """Raises `ChatError` when the LLM fails, names a passage that it was not shown, or decides without naming one."""
    shown, passages = offered(ranking)
    messages = chat.messages(CHECKLIST, requirement=as_data(ranking.statement, "requirement"), passages=passages)
    reply = chat.structured(messages, Reply).value
    named = named_passages(reply.evidence_ids, shown, needed=reply.verdict in _OUTCOMES)
    opening = "The LLM finds it met only in part" if reply.verdict is Finding.PARTLY else "The LLM's reason"
    return Verdict(
        _OUTCOMES.get(reply.verdict, Outcome.NOTHING_FOUND),
        f"{opening}: {' '.join(reply.rationale.split())[:LONGEST_REASON]}",
        tuple(excerpt.clause for excerpt in named),
        reply.confidence,
        Basis.LLM,
    )
