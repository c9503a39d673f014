"""A connected LLM's part: the doubtful pairs, and a free look through the statements. It only ever names ids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from pydantic import BaseModel, Field

from workbench.crosscheck.budget import fair_parts
from workbench.crosscheck.compared import Compared
from workbench.crosscheck.verdicts import FINDING_FROM, LEAD_FROM, Verdict
from workbench.evidence import Clause
from workbench.evidence.excerpts import Selection
from workbench.judge.llm import in_context
from workbench.models.chat import ChatClient, ChatError, Prompt, as_data, failures
from workbench.progress import Progress
from workbench.results.crosscheck import Basis, Channel, FindingKind
from workbench.text.counting import counted

LONGEST_EXPLANATION = 400
# Of each of two documents in one request. Together that is about 4,000 tokens.
SCAN_CHARACTERS = 8000

_TERMS = """- "contradiction": they speak of the same party, subject and occasion, and cannot both hold.
- "support": one is an obligation, and the other shows that it was met.
Another subject or party, the same value in other units, a stricter term that satisfies a looser one and a stated
exception are no contradictions. A rule is no evidence that another rule was met, and nor is a plan.
Explain in one sentence, in the language with the code "$lang", without quoting."""

JUDGE = Prompt(
    "cross_check_judge",
    f"""Two documents make the statements A and B. Decide how they stand to one another. Each comes with what
stands beside it, which may hold an exception or a definition.

{_TERMS}
Answer "none" for anything else, and when you are unsure. For support, say which is the obligation.

$a

$b""",
)
SCAN = Prompt(
    "cross_check_scan",
    f"""Here are two documents' statements, each after its id. List the pairs, one from each document, that are:

{_TERMS}
Look above all for a rule in one that a fact in the other breaks, even in quite other words.
For support, "a" is the obligation. An empty list is a good answer. Leave out what you are unsure of.

$a

$b""",
)


class PairOpinion(BaseModel):
    verdict: Literal["contradiction", "support", "none"]
    confidence: float = Field(ge=0, le=1)
    explanation: str
    obligation: Literal["A", "B"] = "A"


class Proposal(BaseModel):
    kind: FindingKind
    a: str
    b: str
    confidence: float = Field(ge=0, le=1)
    explanation: str


class Proposals(BaseModel):
    findings: list[Proposal]


_Portion = tuple[Compared, list[Clause]]


@dataclass
class SecondOpinion:
    """For one run. Where the LLM fails, the local verdicts stand and `notices` says so."""

    chat: ChatClient
    documents: Sequence[Compared]
    lang: str | None
    progress: Progress
    notices: list[str]
    judged: int = 0

    def __post_init__(self) -> None:
        # Anything but a language's code is dropped, so that it cannot reach the prompt.
        code = re.fullmatch(r"([a-z]{2})(?:[-_]\w{2,4})?", (self.lang or "").strip().lower())
        self.lang = code[1] if code else "en"

    @property
    def name(self) -> str:
        return self.chat.settings.model or "the connected LLM"

    def settle(self, doubtful: Sequence[Verdict], budget: int) -> list[Verdict]:
        """The verdicts that take the place of the first of these."""
        if len(asked := doubtful[:budget]) < len(doubtful):
            self.notices.append(
                f"The LLM was asked about {len(asked):,} of {counted(len(doubtful), 'doubtful pair')}. "
                "Raise WORKBENCH_CROSSCHECK_MAX_LLM_PAIRS for more."
            )
        replies = self.chat.map(self._ask, asked, progress=self.progress, stage="Asking the LLM about doubtful pairs")
        self._note_failures(replies, "doubtful pair")
        settled = [reply for reply in replies if isinstance(reply, Verdict)]
        self.judged += len(settled)
        return settled

    def scan(self, budget: int) -> list[Verdict]:
        """Each pair of documents gets an equal part of the requests."""
        wanted = [(_portions(one, other), _portions(other, one)) for one, other in combinations(self.documents, 2)]
        needs = [len(mine) * len(theirs) for mine, theirs in wanted]
        asked = [
            (mine[index // len(theirs)], theirs[index % len(theirs)])
            for (mine, theirs), part in zip(wanted, fair_parts(needs, budget), strict=True)
            for index in range(part)
        ]
        if len(asked) < sum(needs):
            self.notices.append(
                f"The LLM's free scan covered {len(asked):,} of {sum(needs):,} portions of the text. "
                "Raise WORKBENCH_CROSSCHECK_MAX_LLM_SCANS for more."
            )
        replies = self.chat.map(self._scan, asked, progress=self.progress, stage="The LLM is looking for conflicts")
        self._note_failures(replies, "scan")
        proposed = [each for reply in replies if not isinstance(reply, ChatError) for each in reply]
        if refused := [each for each in proposed if isinstance(each, str)]:
            self.notices.append(
                f"{counted(len(refused), 'pair')} that the LLM proposed had to be refused, for an id that it was not "
                f"shown or for two of one document: {'; '.join(refused[:3])}."
            )
        return [each for each in proposed if isinstance(each, Verdict)]

    def _ask(self, doubtful: Verdict) -> Verdict:
        a, b = doubtful.a, doubtful.b
        shown = {"a": as_data(self._with_context(a), "A"), "b": as_data(self._with_context(b), "B")}
        opinion = self.chat.structured(self.chat.messages(JUDGE, lang=str(self.lang), **shown), PairOpinion).value
        if opinion.verdict == "none":
            # What would have been a finding stays in sight, as a lead.
            explanation = f"{doubtful.explanation} The LLM disagrees: {_tidied(opinion.explanation)}"
            confidence = LEAD_FROM * (doubtful.confidence >= FINDING_FROM)
            return replace(doubtful, confidence=confidence, explanation=explanation)
        kind = FindingKind(opinion.verdict)
        swapped = kind is FindingKind.SUPPORT and opinion.obligation == "B"
        verdict = _verdict(kind, *((b, a) if swapped else (a, b)), opinion.confidence, opinion.explanation)
        here, there = doubtful.marked
        return replace(verdict, marked=(there, here) if swapped else (here, there), channels=doubtful.channels)

    def _with_context(self, clause: Clause) -> str:
        document = next(each for each in self.documents if clause.span and each.reading.id == clause.span.reading_id)
        selection = Selection(document.clauses, document.clauses.index(clause))
        return f"{clause.text}\n\nIt stands in: {in_context(selection.excerpt('', document.parties, 1, in_full=True))}"

    def _scan(self, portions: tuple[_Portion, _Portion]) -> list[Verdict | str]:
        known: dict[str, Clause] = {}
        shown = {}
        for label, (document, clauses) in zip("AB", portions, strict=True):
            ids = {f"{label}{number}": clause for number, clause in enumerate(clauses, 1)}
            text = "\n".join(f"{id_}: {clause.wording}" for id_, clause in ids.items())
            title = f"Document: {document.reading.title or document.reading.name}"
            shown[label.lower()] = as_data("\n".join([title, *document.parties.introduced(text), text]), label)
            known |= ids
        found: list[Verdict | str] = []
        messages = self.chat.messages(SCAN, lang=str(self.lang), **shown)
        for each in self.chat.structured(messages, Proposals).value.findings:
            a, b = (id_.strip("[] ").upper() for id_ in (each.a, each.b))
            if a in known and b in known and a[0] != b[0]:
                found.append(_verdict(each.kind, known[a], known[b], each.confidence, each.explanation))
            else:
                found.append(f"{each.a[:12]} and {each.b[:12]}")
        return found

    def _note_failures(self, replies: Sequence[object], noun: str) -> None:
        for cause, count in failures(replies).items():
            self.notices.append(f"The LLM gave no usable answer on {count} of {counted(len(replies), noun)}. {cause}")


def _verdict(kind: FindingKind, a: Clause, b: Clause, confidence: float, explanation: str) -> Verdict:
    return Verdict(kind, a, b, confidence, Basis.LLM, _tidied(explanation), channels=frozenset([Channel.LLM]))


def _tidied(explanation: str) -> str:
    return " ".join(explanation.split())[:LONGEST_EXPLANATION] or "It gave no reason."


def _portions(document: Compared, other: Compared) -> list[_Portion]:
    """What a document does not share with the other, cut to fit a request."""
    portions: list[_Portion] = []
    room = 0
    for clause in (document.clauses[row] for row in document.apart_from(other)):
        if len(clause.wording) > room:
            portions.append((document, []))
            room = SCAN_CHARACTERS
        portions[-1][1].append(clause)
        room -= len(clause.wording)
    return portions
