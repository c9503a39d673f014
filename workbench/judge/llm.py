"""An LLM as the judge. It sees whole clauses with their context and names them by id; the quotes stay ours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from pydantic import BaseModel, Field

from workbench.evidence import Clause, Excerpt, Ranking
from workbench.evidence.excerpts import joined
from workbench.judge.decision import REFUTED_SCORE, Decision
from workbench.judge.opinion import Question
from workbench.models.chat import ChatClient, ChatError, Prompt, UnusableReplyError, as_data, failures
from workbench.progress import Progress
from workbench.results.verification import PARTIAL_SCORE, SUPPORTED_SCORE, JudgedBy, Label
from workbench.text.counting import counted

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_SHOWN = 6
MOST_DEFINITIONS = 4
LONGEST_REASON = 400

_HOW_TO_REPLY = """An exception or a definition may stand in another passage than the rule. Name the ids of the
passages that you rely on, the decisive one first. Give your reason in one sentence that says what differs."""

CLAIM = Prompt(
    "claim_judge",
    f"""Decide whether the passages support the claim. Use nothing but the passages.

- "supported": they state every part of the claim, in any words, with the same party, figures, starting event and
  strength of duty. A claim may leave out side details.
- "refuted": they state something that cannot be true together with it: another figure, party or starting event, a
  "may" for its "must" or the reverse, or the express opposite.
- "nei": anything else. That includes a claim that they support only in part, one that drops a condition or an
  exception, and one that reports as done what is only planned or required.

{_HOW_TO_REPLY}

$claim

$passages""",
)
REQUIREMENT = Prompt(
    "checklist_cell",
    f"""Decide whether a supplier's contract meets the requirement. Use nothing but the passages, which are the
likeliest of the contract and may all be beside the point. "We" in a requirement is the customer.

- "supported": a passage gives what is required, in any words, to the right party. A stricter term meets a looser one.
- "refuted": a passage cannot hold together with the requirement: a longer period, a lower amount, another place or
  party, or the express opposite.
- "nei": no passage deals with it, or one gives only a part of it, leaves it to the other side's discretion, or has an
  exception that empties it.

{_HOW_TO_REPLY}

$requirement

$passages""",
)


class Reply(BaseModel):
    label: Label
    confidence: float = Field(ge=0, le=1)
    evidence_ids: list[str]
    rationale: str


@dataclass(frozen=True)
class Consultation:
    """One check's requests to an LLM. What failed, and what the budget left out, is added to `notices`."""

    chat: ChatClient
    notices: list[str]
    progress: Progress

    def ask_each(
        self, ask: Callable[[Item], Result], items: Sequence[Item], noun: str, budget: tuple[int, str] | None = None
    ) -> list[Result | ChatError]:
        """A reply for each of the first items. `budget` is how many, and the setting that allows more."""
        asked = items[: budget[0]] if budget else items
        replies = self.chat.map(ask, asked, progress=self.progress, stage=f"Asking the LLM about each {noun}")
        for cause, count in failures(replies).items():
            self.notices.append(f"The LLM gave no usable opinion on {count} of {counted(len(asked), noun)}. {cause}")
        if budget and len(asked) < len(items):
            share = f"{len(asked):,} of {counted(len(items), noun)}"
            self.notices.append(f"The LLM was asked about {share}. Raise {budget[1]} for more.")
        return replies


def ask_llm(chat: ChatClient, ranking: Ranking, question: Question) -> Decision:
    """Raises `ChatError` when the LLM fails, names a passage that it was not shown, or decides without naming one."""
    shown: dict[str, Excerpt] = {}
    above: list[Clause] = []
    passages = []
    for row, clause in zip(ranking.rows, ranking.clauses, strict=True):
        if len(shown) < MOST_SHOWN and clause not in above:
            # A cell quotes the clause that is named, so a rival from elsewhere needs an id of its own.
            excerpt = ranking.excerpt(row, complements=question is not Question.MET, in_full=True)
            shown[id_ := f"E{len(shown) + 1}"] = excerpt
            passages.append(as_data(in_context(excerpt, above), id_))
            above += excerpt.clauses
    prompt, noun = (REQUIREMENT, "requirement") if question is Question.MET else (CLAIM, "claim")
    messages = chat.messages(prompt, passages="\n\n".join(passages), **{noun: as_data(ranking.statement, noun)})
    reply = chat.structured(messages, Reply).value
    ids = dict.fromkeys(map(bare_id, reply.evidence_ids))
    if unknown := [id_[:20] for id_ in ids if id_ not in shown]:
        raise UnusableReplyError(f"The LLM named {', '.join(unknown[:3])}, which it was not shown.")
    if reply.label is not Label.NEI and not ids:
        raise UnusableReplyError("The LLM gave a verdict without naming a passage.")
    score = {
        Label.SUPPORTED: SUPPORTED_SCORE + (1 - SUPPORTED_SCORE) * reply.confidence,
        Label.REFUTED: REFUTED_SCORE * (1 - reply.confidence),
        Label.NEI: PARTIAL_SCORE * (1 - reply.confidence),
    }[reply.label]
    named, reason = tuple(shown[id_] for id_ in ids or ["E1"]), f"The LLM's reason: {one_line(reply.rationale)}"
    return Decision(reply.label, reply.confidence, score, JudgedBy.LLM, named, reason=reason)


def in_context(excerpt: Excerpt, above: Sequence[Clause] = ()) -> str:
    """With its place, who its parties are, and the definitions that it uses. What was shown `above` is only named."""
    clause, text, terms = excerpt.clause, joined(excerpt.clauses), excerpt.parties.glossary.terms
    used = [t for t in terms if t.term in clause.text and t.meaning not in text and not t.term.islower()]
    definitions = [f"“{term.term}” means: {one_line(term.meaning)}" for term in used]
    place = ", ".join(filter(None, (clause.document_name, clause.section)))
    # With no number to name it by, a clause is shown again.
    named = [each for each in excerpt.clauses if each in above and each.section not in ("", clause.section)]
    lines = _by_section([each for each in excerpt.clauses if each not in named])
    if named:
        lines.append(f"Read it with these, shown above: {', '.join(dict.fromkeys(each.section for each in named))}.")
    return "\n".join([place, *excerpt.parties.introduced(text), *lines, *definitions[:MOST_DEFINITIONS]]).strip()


def _by_section(clauses: Sequence[Clause]) -> list[str]:
    """A line for each, under its own label. A heading or a lead-in that goes on from the line before is left out."""
    lines: list[str] = []
    before: list[Clause] = []
    for section, group in groupby(clauses, key=lambda each: each.section):
        own = list(group)
        words = joined([*before, *own])
        if before:
            words = words[len(joined(before).rstrip(".")) :].partition(" ")[2]
        lines.append(f"{section}: {words}" if section else words)
        before = own[-1:]
    return lines


def bare_id(written: str) -> str:
    return written.strip("[] ").upper()


def one_line(text: str) -> str:
    return " ".join(text.split())[:LONGEST_REASON]
