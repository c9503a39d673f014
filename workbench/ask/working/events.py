"""Has the judge confirm that a record is of the event in question. Asked for, promised and planned are not done."""

import re
from dataclasses import dataclass
from itertools import pairwise

from workbench.ask.fitted import word_weights
from workbench.ask.form import AUXILIARIES
from workbench.ask.working.index import StatementIndex
from workbench.ask.working.moments import Moment, moments_of
from workbench.ask.working.pairing import Pairing
from workbench.ask.working.sides import KEEPING
from workbench.ask.working.verdicts import is_binding
from workbench.ask.working.wording import FILLER, terms
from workbench.claims import Assertion
from workbench.evidence import Clause
from workbench.judge import Judge
from workbench.text.modality import Modality, modal_cues
from workbench.text.quantities import QuantityKind
from workbench.text.stems import stems, words

CONFIRMED_FROM = 0.5
# How many times likelier entailment must be than contradiction.
CLEARLY = 10
AS_REQUIRED, NOT_AS_REQUIRED = "This was as it should be.", "A requirement was not met."
MOST_RECORDS, MOST_EVENTS_JUDGED = 8, 3

_DUE = re.compile(r" (?:is|are) due\b")
_IDENTIFIER = re.compile(r"\b[\w/-]*\d[\w/-]*")


@dataclass(frozen=True)
class Events:
    """Asks the judge's NLI model itself, since the head was fitted on rules and claims. It may be unavailable."""

    judge: Judge

    def confirm(self, pairing: Pairing, asked: str | None = None) -> bool:
        """Whether a verdict may rest on the pairing's fact. `asked` is the question as a statement."""
        if pairing.fact_is_rule or (pairing.fact.statement.values and not pairing.between):
            return True
        if is_only_intended(pairing.fact.statement.text):  # The NLI model takes "is planned for" as done.
            return False
        if not (pairing.between or pairing.limit.kind is QuantityKind.DATE):
            return True
        when = pairing.between[not pairing.is_floor].quantity if pairing.between else pairing.found
        acts = (act_asked_about(asked) if asked else None, _act_required(pairing))
        return any(self.shows(pairing.text, f"{act} on {when.text}") for act in acts if act)

    def dated(self, event: str, question: str, index: StatementIndex) -> Moment | None:
        """When an event such as "the end of the lease" took place. None unless the records give it just one day."""
        named = _IDENTIFIER.findall(question)
        moments = [
            moment
            for entry in index.nearest(terms(f"{event} {question}"), MOST_RECORDS, moments_of)
            if not is_binding(entry.statement) and all(name in entry.statement.text for name in named)
            for moment in moments_of(entry)
        ]
        moments.sort(key=lambda moment: -index.meaning.nearness(event, moment.clause))
        claim = f"{event[0].upper()}{event[1:]} was on"
        confirmed = [
            moment
            for moment in moments[:MOST_EVENTS_JUDGED]
            if self.shows(moment.entry.statement.text, f"{claim} {moment.quantity.text}")
        ]
        return confirmed[0] if len({moment.day for moment in confirmed}) == 1 else None

    def shows(self, record: str, act: str) -> bool:
        """Whether the record bears out an act such as "The rent was paid"."""
        return self.judge.nli.read(record, f"{act}.").inference.entailment >= CONFIRMED_FROM

    def says_kept(self, statement: str) -> bool | None:
        """True for "It was paid on time", False for "It was paid late", and None where the judge cannot tell."""
        readings = (self.judge.nli.read(statement, each).inference for each in (AS_REQUIRED, NOT_AS_REQUIRED))
        kept, broken = (each.entailment >= CLEARLY * each.contradiction for each in readings)
        return kept if kept != broken else None


def deed_features(sentence: str) -> list[str]:
    said = words(sentence)
    return ["^", *said, *(f"stem {each}" for each in stems(sentence)), *map(" ".join, pairwise(said))]


def is_only_intended(sentence: str) -> bool:
    """True for "We aim for 99%", and false for "We reached 99%"."""
    return bool(word_weights("deeds").scores(deed_features(sentence))[0] > 0)


def is_a_promise(said: Assertion | Clause) -> bool:
    """A record of what someone meant to do, which is no duty."""
    return said.modality is Modality.STATEMENT and is_only_intended(said.text)


def act_asked_about(statement: str) -> str | None:
    """The statement up to the words that bring in the rule, such as "on time"."""
    tokens = statement.rstrip(".").split()
    verb = next(at for at, token in enumerate(tokens) if at and token in AUXILIARIES)
    end = next((at for at in range(verb + 1, len(tokens)) if terms(tokens[at]) & KEEPING), len(tokens))
    if tokens[end : end + 1] == ["enough"]:
        if tokens[verb] == "did" and end == verb + 2:  # "did give enough notice"
            return " ".join(tokens[:end] + tokens[end + 1 :])
        end -= 1  # "were tested often enough"
    elif tokens[verb] == "did" and end <= verb + 3:  # "did miss the deadline" names no act.
        return None
    while end > verb + 1 and tokens[end - 1] in FILLER:
        end -= 1
    return " ".join(tokens[:end]) if end > verb + 1 else None


def _act_required(pairing: Pairing) -> str | None:
    text, limit = pairing.requirement.statement.text, pairing.limit
    end = min(limit.start, (limit.cue or limit).start)
    duty = next((cue for cue in modal_cues(text) if cue.end < end), None)
    if duty is None:
        due = _DUE.search(text, 0, limit.start)
        return f"{text[: due.start()]} was delivered" if due else None
    if not (act := text[duty.end : end].strip(" ,")):
        return None
    return text[: duty.start] + re.sub(r"^did be ", "was ", f"did {act}")
