"""A connected LLM's part: the doubtful pairs, and a free look through the statements. It only ever names ids."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, TypeVar

from pydantic import BaseModel, Field

from workbench.crosscheck.budget import fair_parts
from workbench.crosscheck.entries import LONGEST_READ, Entry, Source
from workbench.crosscheck.figures import Standing, matches
from workbench.crosscheck.verdicts import FINDING_FROM, LEAD_FROM, Verdict
from workbench.models.chat import ChatClient, ChatError, Prompt, UnusableReplyError, as_data
from workbench.progress import Progress
from workbench.results.crosscheck import Basis, Channel, FindingKind
from workbench.text.counting import counted

T = TypeVar("T")

LONGEST_EXPLANATION = 400
# Of each of two documents in one request. Together that is about 4,000 tokens.
SCAN_CHARACTERS = 8000

_TERMS = """- "contradiction": they speak of the same party, subject and occasion, and cannot both hold.
- "support": one is an obligation, and the other shows that it was met.
Another subject or party, the same value in other units, a stricter term that satisfies a looser one and a stated
exception are no contradictions. Explain in one sentence, in the language with the code "$lang", without quoting."""

JUDGE = Prompt(
    "cross_check_judge",
    f"""Two documents make the statements A and B. Decide how they stand to one another.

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
MEET = Prompt(
    "checklist_judge",
    """Here are a requirement and the nearest statements of a document, each after its id. Decide what they show.

- "support": a statement provides for the requirement, or for a main part of it. Say what is missing, if anything.
- "contradiction": a statement cannot hold together with the requirement.
- "none": anything else, and when you are unsure. A statement on the same subject is not enough.
Name the id of the statement that you rely on. Explain in one sentence, without quoting.

$requirement

$statements""",
)


class Opinion(BaseModel):
    verdict: Literal["contradiction", "support", "none"]
    confidence: float = Field(ge=0, le=1)
    explanation: str


class PairOpinion(Opinion):
    obligation: Literal["A", "B"] = "A"


class Choice(Opinion):
    id: str = ""


class Proposal(BaseModel):
    kind: FindingKind
    a: str
    b: str
    confidence: float = Field(ge=0, le=1)
    explanation: str


class Proposals(BaseModel):
    findings: list[Proposal]


@dataclass
class SecondOpinion:
    """For one run. Where the LLM fails, the local verdicts stand and `notices` says so."""

    chat: ChatClient
    lang: str
    progress: Progress
    most_asked: int
    """How many doubtful pairs, or requirements, it may be asked about."""
    notices: list[str]
    judged: int = 0
    _spent: int = 0

    @property
    def name(self) -> str:
        return self.chat.settings.model or "the connected LLM"

    def affordable(self, doubtful: Sequence[T], noun: str) -> Sequence[T]:
        """The first of these that the budget still covers."""
        asked = doubtful[: self.most_asked - self._spent]
        self._spent += len(asked)
        if len(asked) < len(doubtful):
            self.notices.append(
                f"The LLM was asked about {len(asked):,} of {counted(len(doubtful), noun)}. "
                "Raise WORKBENCH_CROSSCHECK_MAX_LLM_PAIRS for more."
            )
        return asked

    def settle(self, doubtful: Sequence[Verdict]) -> list[Verdict]:
        """For each, the verdict that takes its place."""
        replies = self.chat.map(
            self._ask, doubtful, progress=self.progress, stage="Asking the LLM about doubtful pairs"
        )
        self._note_failures(replies, "doubtful pair")
        self.judged += sum(not isinstance(reply, ChatError) for reply in replies)
        return [old if isinstance(reply, ChatError) else reply for old, reply in zip(doubtful, replies, strict=True)]

    def scan(self, sources: Sequence[Source], budget: int) -> list[Verdict]:
        """Each pair of documents gets an equal part of the requests."""
        wanted = [_portions(one, other) for one, other in combinations(sources, 2)]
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

    def choose(self, nearest: Mapping[Entry, Sequence[Entry]]) -> dict[Entry, Verdict]:
        """For requirements that nothing was found for, what the LLM makes of their nearest statements."""
        asked = self.affordable(list(nearest.items()), "open requirement")
        replies = self.chat.map(self._choose, asked, progress=self.progress, stage="Asking the LLM about requirements")
        self._note_failures(replies, "requirement")
        self.judged += sum(not isinstance(reply, ChatError) for reply in replies)
        return {reply.a: reply for reply in replies if isinstance(reply, Verdict)}

    def _choose(self, asked: tuple[Entry, Sequence[Entry]]) -> Verdict | None:
        wanted, known = asked[0], {f"S{number}": entry for number, entry in enumerate(asked[1], 1)}
        lines = [f"{id_}: {entry.text[:LONGEST_READ]}" for id_, entry in known.items()]
        shown = as_data(_with_names(asked[1][0].source, lines), "statements")
        messages = self.chat.messages(MEET, requirement=as_data(wanted.text, "requirement"), statements=shown)
        choice = self.chat.structured(messages, Choice).value
        if choice.verdict == "none":
            return None
        if (found := known.get(choice.id.strip("[] ").upper())) is None:
            raise UnusableReplyError(f"The LLM named “{choice.id[:12]}”, which it was not shown.")
        return _checked(FindingKind(choice.verdict), wanted, found, choice.confidence, choice.explanation)

    def _ask(self, doubtful: Verdict) -> Verdict:
        a, b = doubtful.a, doubtful.b
        shown = {
            label.lower(): as_data(_with_names(entry.source, [entry.caption + entry.text[:LONGEST_READ]]), label)
            for label, entry in (("A", a), ("B", b))
        }
        opinion = self.chat.structured(self.chat.messages(JUDGE, lang=self.lang, **shown), PairOpinion).value
        if opinion.verdict == "none":
            # What would have been a finding stays in sight, as a lead.
            explanation = f"{doubtful.explanation} The LLM disagrees: {_tidied(opinion.explanation)}"
            return replace(
                doubtful, confidence=LEAD_FROM * (doubtful.confidence >= FINDING_FROM), explanation=explanation
            )
        kind = FindingKind(opinion.verdict)
        swapped = kind is FindingKind.SUPPORT and opinion.obligation == "B"
        verdict = _checked(kind, *((b, a) if swapped else (a, b)), opinion.confidence, opinion.explanation)
        here, there = doubtful.marked
        return replace(verdict, marked=(there, here) if swapped else (here, there), channels=doubtful.channels)

    def _scan(self, portions: tuple[list[Entry], list[Entry]]) -> list[Verdict | str]:
        known: dict[str, Entry] = {}
        shown = {}
        for label, entries in zip("AB", portions, strict=True):
            ids = {f"{label}{number}": entry for number, entry in enumerate(entries, 1)}
            lines = [f"{id_}: {entry.text[:LONGEST_READ]}" for id_, entry in ids.items()]
            shown[label.lower()] = as_data(_with_names(entries[0].source, lines), label)
            known |= ids
        found: list[Verdict | str] = []
        for each in self.chat.structured(self.chat.messages(SCAN, lang=self.lang, **shown), Proposals).value.findings:
            a, b = (known.get(id_.strip("[] ").upper()) for id_ in (each.a, each.b))
            if a and b and a.source is not b.source:
                found.append(_checked(each.kind, a, b, each.confidence, each.explanation))
            else:
                found.append(f"{each.a[:12]} and {each.b[:12]}")
        return found

    def _note_failures(self, replies: Sequence[object], noun: str) -> None:
        for cause, count in Counter(str(each) for each in replies if isinstance(each, ChatError)).items():
            self.notices.append(f"The LLM gave no usable answer on {count} of {counted(len(replies), noun)}. {cause}")


def _checked(kind: FindingKind, a: Entry, b: Entry, confidence: float, explanation: str) -> Verdict:
    """However sure the LLM is, a duty is not met by a figure that code finds to break it."""
    explanation = _tidied(explanation)
    if kind is FindingKind.SUPPORT and any(each.standing is Standing.CLASH for each in matches(a, b)):
        confidence = min(confidence, (LEAD_FROM + FINDING_FROM) / 2)
        explanation += " That is the LLM's view, but the figures do not agree."
    return Verdict(kind, a, b, confidence, Basis.LLM, explanation, channels=frozenset([Channel.LLM]))


def _tidied(explanation: str) -> str:
    return " ".join(explanation.split())[:LONGEST_EXPLANATION] or "It gave no reason."


def _with_names(source: Source, lines: Sequence[str]) -> str:
    text = "\n".join(lines)
    aliases = [(alias, name) for alias, name in source.names.aliases.items() if alias not in name and alias in text]
    return "\n".join([f"Document: {source.title or source.name}", *(f"“{a}” is {name}." for a, name in aliases), text])


def _portions(one: Source, other: Source) -> tuple[list[list[Entry]], list[list[Entry]]]:
    """What each does not share with the other, cut to fit a request."""
    cut: tuple[list[list[Entry]], list[list[Entry]]] = [], []
    for portions, source, rest in zip(cut, (one, other), (other, one), strict=True):
        shared, room = {entry.key for entry in rest.entries}, 0
        for entry in (each for each in source.entries if each.key not in shared):
            if (length := min(len(entry.text), LONGEST_READ)) > room:
                portions.append([])
                room = SCAN_CHARACTERS
            portions[-1].append(entry)
            room -= length
    return cut
