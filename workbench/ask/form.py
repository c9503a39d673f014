"""What kind of answer a question asks for, and a yes-or-no question as the statement that a "Yes" would affirm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from workbench.ask.fitted import word_weights
from workbench.models.linear import softmax
from workbench.text.quantities import Quantity, find_quantities
from workbench.text.stems import stop_words, words

# English has no more of either, so they are listed and not learned.
BE = frozenset({"am", "is", "are", "was", "were"})
HAVE = frozenset({"has", "have", "had"})
AUXILIARIES = (
    BE | HAVE | {"do", "does", "did", "can", "could", "may", "might", "must", "shall", "should", "will", "would"}
)
_PRONOUNS = frozenset({"i", "we", "you", "he", "she", "it", "they", "there", "anyone", "anybody", "someone"})
_QUESTION_WORDS = frozenset({"what", "which", "who", "whose", "when", "where", "why", "how"})
_PAST = frozenset({"did", "was", "were"}) | HAVE
LONGEST_SUBJECT = 9

_SENTENCE_END = re.compile(r"(?<=[\w%)][.;!])\s+(?=[A-Z])")
# From this chance on, code tries to work out such an answer, whatever else the question may ask.
WORTH_A_TRY = 0.2


class Kind(StrEnum):
    DATE = "date"
    LENGTH = "length"
    """How long, or how often."""
    AMOUNT = "amount"
    YES_NO = "yes_no"
    RULE = "rule"
    """Whether a rule was kept, or broken."""
    MARGIN = "margin"
    """By how much."""
    OTHER = "other"

    @property
    def is_closed(self) -> bool:
        return self in (Kind.YES_NO, Kind.RULE)


@dataclass(frozen=True)
class Form:
    question: str

    @cached_property
    def kind(self) -> Kind:
        return max(self._chances, key=self._chances.__getitem__)

    def may_ask_for(self, *kinds: Kind) -> bool:
        return sum(self._chances.get(kind, 0) for kind in kinds) >= WORTH_A_TRY

    @cached_property
    def _chances(self) -> dict[Kind, float]:
        """Word order tells a yes-or-no question from any other, but "Check that…" asks about a rule too."""
        model, is_inverted = word_weights("kinds"), self._inverted is not None
        scores = dict(zip(map(Kind, model.classes), model.scores(kind_features(self.question)), strict=True))
        kinds = [kind for kind in Kind if kind is Kind.RULE or kind.is_closed == is_inverted]
        return dict(zip(kinds, softmax(np.array([scores[kind] for kind in kinds])).tolist(), strict=True))

    @cached_property
    def figures(self) -> list[Quantity]:
        """Those that the reviewer gives."""
        return [figure for figure in find_quantities(self.question) if not figure.weak]

    @property
    def asking(self) -> str:
        """The last sentence, without the facts before it."""
        return _SENTENCE_END.split(self.question.strip())[-1]

    @property
    def is_about_the_past(self) -> bool:
        return self._inverted is not None and self._inverted[1].lower() in _PAST

    @cached_property
    def statement(self) -> str | None:
        """ "The tenant can sublet." for "Can the tenant sublet?". None for any other form of question."""
        return self._stated(is_denied=False)

    @cached_property
    def denial(self) -> str | None:
        """ "The tenant cannot sublet.", which a "No" would affirm."""
        return self._stated(is_denied=True)

    @cached_property
    def act(self) -> str | None:
        """ "The rent was paid" for "Was the rent paid on time?". None where the question names no deed."""
        if self._inverted is None:
            return None
        _, auxiliary, rest = self._inverted
        length = max(range(len(rest)), key=lambda at: float(word_weights("acts").scores(act_features(rest, at))[0]))
        subject = subject_length(auxiliary, rest)
        text = " ".join([*rest[:subject], auxiliary.lower(), *rest[subject:length]])
        return f"{text[0].upper()}{text[1:]}" if length > subject else None

    def _stated(self, *, is_denied: bool) -> str | None:
        if self._inverted is None:
            return None
        opening, auxiliary, rest = self._inverted
        length, verb = subject_length(auxiliary, rest), auxiliary.lower()
        if is_denied:
            verb = "cannot" if verb == "can" else f"{verb} not"
        text = " ".join([*opening, *rest[:length], verb, *rest[length:]])
        return f"{text[0].upper()}{text[1:]}."

    def without(self, figures: Sequence[Quantity]) -> str:
        """The question less some of its figures, which no document has and which would mislead the search."""
        text = self.question
        for figure in sorted(figures, key=lambda figure: -figure.start):
            before = re.sub(r"\s(?:on|at|of)\s$", " ", text[: figure.start])
            text = before.rstrip() + text[figure.end :]
        return text.strip()

    @cached_property
    def _inverted(self) -> tuple[list[str], str, list[str]] | None:
        """Any opening phrase, the auxiliary verb, and what follows it."""
        tokens = self.asking.rstrip("?.! ").split()
        for at, token in enumerate(tokens[:-2]):
            if token.lower() in AUXILIARIES and (at == 0 or tokens[at - 1][-1] in ",:"):
                asks_already = tokens[0].lower() != "when" and _QUESTION_WORDS & set(words(" ".join(tokens[:at][:2])))
                return None if asks_already else (tokens[:at], token, tokens[at + 1 :])
        return None


def kind_features(question: str) -> list[str]:
    """The words of the sentence that asks, and apart from them those of the facts before it."""
    for figure in reversed(find_quantities(question)):
        if not figure.weak:
            question = f"{question[: figure.start]}X{figure.kind}{question[figure.end :]}"
    *facts, asking = _SENTENCE_END.split(question.strip())
    asked, given = ["^", *words(asking), "$"], words(" ".join(facts))
    pairs = [" ".join(pair) for each in (asked, given) for pair in pairwise(each)]
    at = next((at for at, word in enumerate(asked) if word in _QUESTION_WORDS), 1)
    openings = [f"asks {' '.join(asked[at : at + length])}" for length in (1, 2, 3)]
    near = [f"near {word}" for word in asked[at + 1 : at + 6]]
    head = next((word for word in asked[at + 1 :] if word not in stop_words()), "")
    return [*asked, *pairs, *openings, *near, f"{asked[at]} head {head}", *(f"given {word}" for word in given)]


def subject_length(auxiliary: str, rest: Sequence[str]) -> int:
    """How many of the words after the auxiliary verb are its subject."""
    if rest[0].lower() in _PRONOUNS:
        return 1
    model = word_weights("subjects")
    lengths = range(1, min(len(rest), LONGEST_SUBJECT + 1))
    return max(lengths, key=lambda length: float(model.scores(subject_features(auxiliary, rest, length))[0]))


def subject_features(auxiliary: str, rest: Sequence[str], length: int) -> list[str]:
    """What speaks for the subject ending after `length` words."""
    verb = "be" if auxiliary.lower() in BE else "have" if auxiliary.lower() in HAVE else "modal"
    last, following, second = (*rest, "$")[length - 1 : length + 2]
    shapes = [_shape(word) for word in (last, following, second)]
    small = [word.lower() for word in rest[1:length] if word.lower() in stop_words()]
    return [
        f"length {length}",
        f"last {last.lower()}",
        f"last shape {shapes[0]}",
        f"{verb} next {following.lower()}",
        f"{verb} ending {following[-3:].lower()}",
        f"{verb} shape {shapes[1]}",
        f"{verb} shapes {shapes[1]} {shapes[2]}",
        f"around {shapes[0]} {shapes[1]}",
        *(f"holds {word}" for word in small),
        *(f"{verb} holds {_shape(word)}" for word in rest[1:length]),
    ]


def act_features(rest: Sequence[str], length: int) -> list[str]:
    """What speaks for the deed ending after `length` of the words that follow the auxiliary verb. 0 is for no deed."""
    said = [word.lower() for word in rest]
    if not length:
        return ["none", *(f"none with {word}" for word in said)]
    after = [*said[length:], "$"]
    return [
        f"last {said[length - 1]}",
        f"last shape {_shape(rest[length - 1])}",
        f"left {min(len(after), 6)}",
        *(f"next {' '.join(after[:count])}" for count in (1, 2, 3)),
        f"second {after[1] if after[1:] else ''}",
        *(f"inside {word}" for word in said[:length]),
        *(f"outside {word}" for word in after),
    ]


def _shape(word: str) -> str:
    if word.lower() in stop_words() or word == "$":
        return word.lower()
    ending = next((each for each in ("'s", "’s", "ed", "ing", "ly", "s") if word.endswith(each)), "")
    return ("X" if word[0].isupper() else "x" if word[0].isalpha() else "0") + ending.replace("’", "'")
