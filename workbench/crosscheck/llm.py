"""A connected LLM's part: the doubtful pairs, and a free look through the statements. It only ever names ids."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import Literal

from pydantic import BaseModel, Field

from workbench.crosscheck.budget import in_turns
from workbench.crosscheck.compared import ComparedDocument
from workbench.crosscheck.verdicts import FINDING_FROM, LEAD_FROM, Verdict
from workbench.evidence import Clause
from workbench.evidence.excerpts import Selection
from workbench.judge.llm import Consultation, bare_id, in_context, one_line
from workbench.models.chat import ChatError, Prompt, as_data
from workbench.results.crosscheck import Basis, Channel, FindingKind
from workbench.text.counting import counted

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


_Portion = tuple[ComparedDocument, list[Clause]]


class SecondOpinion:
    """For one run. Where the LLM fails, the local verdicts stand."""

    def __init__(self, llm: Consultation, documents: Sequence[ComparedDocument], lang: str) -> None:
        self._llm, self._chat, self._documents, self._lang = llm, llm.chat, documents, lang

    def settle(self, doubtful: Sequence[Verdict], most: int) -> list[Verdict]:
        """The verdicts that take the place of the first of these."""
        replies = self._llm.ask_each(self._ask, doubtful, "doubtful pair", (most, "WORKBENCH_CROSSCHECK_MAX_LLM_PAIRS"))
        return [reply for reply in replies if isinstance(reply, Verdict)]

    def scan(self, most: int) -> list[Verdict]:
        """Each pair of documents gets an equal part of the requests."""
        wanted = in_turns(product(_portions(a, b), _portions(b, a)) for a, b in combinations(self._documents, 2))
        replies = self._llm.ask_each(self._scan, wanted, "text portion", (most, "WORKBENCH_CROSSCHECK_MAX_LLM_SCANS"))
        proposed = [each for reply in replies if not isinstance(reply, ChatError) for each in reply]
        if refused := [each for each in proposed if isinstance(each, str)]:
            self._llm.notices.append(
                f"{counted(len(refused), 'pair')} that the LLM proposed had to be refused, for an id that it was not "
                f"shown or for two of one document: {'; '.join(refused[:3])}."
            )
        return [each for each in proposed if isinstance(each, Verdict)]

    def _ask(self, doubtful: Verdict) -> Verdict:
        a, b = doubtful.a, doubtful.b
        shown = {"a": as_data(self._with_context(a), "A"), "b": as_data(self._with_context(b), "B")}
        opinion = self._chat.structured(self._chat.messages(JUDGE, lang=self._lang, **shown), PairOpinion).value
        if opinion.verdict == "none":
            # What would have been a finding stays in sight, as a lead.
            explanation = f"{doubtful.explanation} The LLM disagrees: {one_line(opinion.explanation)}"
            confidence = LEAD_FROM * (doubtful.confidence >= FINDING_FROM)
            return replace(doubtful, confidence=confidence, explanation=explanation)
        kind = FindingKind(opinion.verdict)
        swapped = kind is FindingKind.SUPPORT and opinion.obligation == "B"
        verdict = _verdict(kind, *((b, a) if swapped else (a, b)), opinion.confidence, opinion.explanation)
        here, there = doubtful.marked
        return replace(verdict, marked=(there, here) if swapped else (here, there), channels=doubtful.channels)

    def _with_context(self, clause: Clause) -> str:
        document = next(each for each in self._documents if clause.span and each.reading.id == clause.span.reading_id)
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
        messages = self._chat.messages(SCAN, lang=self._lang, **shown)
        for each in self._chat.structured(messages, Proposals).value.findings:
            a, b = bare_id(each.a), bare_id(each.b)
            if a in known and b in known and a[0] != b[0]:
                found.append(_verdict(each.kind, known[a], known[b], each.confidence, each.explanation))
            else:
                found.append(f"{each.a[:12]} and {each.b[:12]}")
        return found


def _verdict(kind: FindingKind, a: Clause, b: Clause, confidence: float, explanation: str) -> Verdict:
    reason = one_line(explanation) or "It gave no reason."
    return Verdict(kind, a, b, confidence, Basis.LLM, reason, channels=frozenset([Channel.LLM]))


def _portions(document: ComparedDocument, other: ComparedDocument) -> list[_Portion]:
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
