"""What kind of answer a question asks for, and a yes-or-no question as the statement that a "Yes" would affirm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

from workbench.ask.fitted import word_weights
from workbench.text.quantities import Quantity, find_quantities
from workbench.text.stems import stems, stop_words, words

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
# They bring in a rule, and say nothing of its subject.
RULE_WORDS = """time timely late early deadline within meet met comply compliance compliant satisfy fulfil violate
    exceed enough sufficient adequate require requirement allow permit limit cap maximum minimum threshold ceiling
    promptly quickly soon too over under above below target overdue rule obligation agreed"""
TIMELINESS = re.compile(r"(?i)\b(?:(?:in|on) time|late|deadline|timely|overdue|promptly|quickly|soon)\b")


class Kind(StrEnum):
    DATE = "date"
    LENGTH = "length"
    """How long, or how often."""
    AMOUNT = "amount"
    YES_NO = "yes_no"
    RULE = "rule"
    """Whether a rule was kept, or broken."""
    OTHER = "other"

    @property
    def is_closed(self) -> bool:
        return self in (Kind.YES_NO, Kind.RULE)


@dataclass(frozen=True)
class Form:
    question: str

    @cached_property
    def kind(self) -> Kind:
        model = word_weights("kinds")
        scores = dict(zip(map(Kind, model.classes), model.scores(kind_features(self.question)), strict=True))
        is_closed = self._inverted is not None
        kind = max((kind for kind in Kind if kind.is_closed == is_closed), key=scores.__getitem__)
        names_a_rule = _with_stems(RULE_WORDS) & _with_stems(self.question)
        return Kind.YES_NO if kind is Kind.RULE and not names_a_rule else kind

    @cached_property
    def figures(self) -> list[Quantity]:
        """Those that the reviewer gives."""
        return [figure for figure in find_quantities(self.question) if not figure.weak]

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
        tokens = _SENTENCE_END.split(self.question.strip())[-1].rstrip("?.! ").split()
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


def _with_stems(text: str) -> set[str]:
    """Stop words such as "under" have no stem."""
    return {*words(text), *stems(text)}


def _shape(word: str) -> str:
    if word.lower() in stop_words() or word == "$":
        return word.lower()
    ending = next((each for each in ("'s", "’s", "ed", "ing", "ly", "s") if word.endswith(each)), "")
    return ("X" if word[0].isupper() else "x" if word[0].isalpha() else "0") + ending.replace("’", "'")
