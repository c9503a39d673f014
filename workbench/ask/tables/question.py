"""What a question asks of a table, and what each of its words does. benchmarks/training/fit_tables.py fits both."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, cached_property
from itertools import pairwise

from workbench.ask.degrees import COMPARATIVE
from workbench.ask.fitted import word_weights
from workbench.ask.steps import Operation, unit_asked
from workbench.ask.tables.wording import WORD, Terms, key_of, spelt_out, term, terms, without_years, years

# What is counted is named within this many words: "how many open audit findings".
HEAD_REACH = 3

# These stand between their operands.
_JOINING_CUES = terms("plus exceed")


class Task(StrEnum):
    NOTHING = auto()
    COUNT = auto()
    LIST = auto()
    DIFFERENT = auto()
    """Count a column's different values."""
    CHECK = auto()
    """Hold line items against their stated total."""
    TOTAL = auto()
    """Unlike a sum, it may be a figure that is simply printed."""
    SUM = auto()
    AVERAGE = auto()
    CHANGE = auto()
    DIFFERENCE = auto()
    PERCENT_CHANGE = auto()
    RATIO = auto()
    SHARE = auto()


class Role(StrEnum):
    CUE = auto()
    """Says which task it is."""
    FRAME = auto()
    """Adds nothing: "entries", "are listed in the register"."""
    SETTING = auto()
    """A figure's label may leave it unsaid, though it might pick a register's rows: "fiscal year"."""
    CONTENT = auto()
    NESTED = auto()
    """Another task's cue. Unless a label has it, it asks for a second calculation: "the change in the average"."""


@dataclass(frozen=True)
class Word:
    text: str
    key: str | None
    """None for filler."""
    start: int
    end: int
    role: Role

    @property
    def is_telling(self) -> bool:
        return self.role not in (Role.CUE, Role.FRAME)


@dataclass(frozen=True)
class Asked:
    question: str
    task: Task
    words: Sequence[Word]

    @property
    def operation(self) -> Operation | None:
        return Operation.SUM if self.task is Task.TOTAL else Operation.__members__.get(self.task.name)

    @cached_property
    def subject(self) -> str:
        """The question without its cues, as `spelt_out` gives it."""
        text = self.question
        for word in reversed([each for each in self.words if each.role is Role.CUE]):
            text = text[: word.start] + "and" * (word.key in _JOINING_CUES) + text[word.end :]
        return " ".join(spelt_out(text).split())

    @cached_property
    def terms(self) -> Terms:
        return without_years(terms(self.subject)) - terms(unit_asked(self.question) or "")

    @cached_property
    def head(self) -> Word | None:
        """The things that are asked for: the first plural, as in "Which open findings…", or else the first word."""
        opens = next((at for at, word in enumerate(self.words) if word.text.lower() in ("which", "many")), 0)
        named = [word for word in self.words[opens:] if word.key and word.role is not Role.CUE][:HEAD_REACH]
        return next((word for word in named if word.text.endswith("s")), named[0] if named else None)

    def keys(self, role: Role) -> Terms:
        return frozenset(word.key for word in self.words if word.key and word.role is role)


def read_question(question: str) -> Asked:
    model, places = word_weights("table_tasks"), list(WORD.finditer(question))
    said = [place[0] for place in places]
    task = Task(model.classes[model.scores(task_features(said, model.weights)).argmax()])
    words = [Word(each[0], key_of(each[0]), *each.span(), _role(task, said, at)) for at, each in enumerate(places)]
    return Asked(question, task, words)


@cache
def generic_terms() -> Terms:
    """Those that mostly name no figure, such as "amount" and "year"."""
    model = word_weights("table_words")
    alone = (word for word in model.weights if " " not in word)
    return frozenset(word for word in alone if _likeliest([word]) in (Role.FRAME, Role.SETTING)) | terms("total")


def token(word: str) -> str:
    if years(word):
        return "YEAR"
    return "more" if re.fullmatch(COMPARATIVE, word.lower()) else term(word.lower())


def task_features(words: Sequence[str], known: Container[str]) -> list[str]:
    """A word that only ever named rows or figures counts by its shape, since the next table has other words."""
    tokens = [each if (each := token(word)) in known or each == "YEAR" else _shape(word) for word in words]
    telling = [each for each, word in zip(tokens, words, strict=True) if key_of(word) and not each.isupper()]
    openings = [f"opens {' '.join(tokens[:length])}" for length in (1, 2, 3)]
    pairs = [f"{one} then {other}" for one, other in pairwise(["^", *telling])]
    return [*tokens, *openings, *pairs, *(f"has {each}" for each in telling)]


def role_features(task: Task, words: Sequence[str], at: int) -> list[str]:
    before, own, after = (token(word) for word in ("^", *words, "$")[at : at + 3])
    is_repeated = own in map(token, words[:at])
    return [own, f"{task} task {own}", f"{before} {own}", f"{own} before {after}", *["said before"] * is_repeated]


def _role(task: Task, words: Sequence[str], at: int) -> Role:
    """A word that was never seen to frame a question is content, so that it must be accounted for."""
    features, weights = role_features(task, words, at), word_weights("table_words").weights
    if key_of(words[at]) is None:
        return Role.FRAME
    role = _likeliest(features) if features[0] in weights else Role.CONTENT
    cue_of = [each for each in Task if _likeliest(role_features(each, words, at)[1:2]) is Role.CUE]
    if role is Role.CUE and task in cue_of:
        return role
    return Role.NESTED if role is Role.CUE or (role is Role.CONTENT and cue_of) else role


def _likeliest(features: list[str]) -> Role:
    """Content, where none of the features is known."""
    model = word_weights("table_words")
    return Role(model.classes[model.scores(features).argmax()])


def _shape(word: str) -> str:
    return "NUMBER" if word[0].isdigit() else "PLURAL" if word.endswith("s") else "WORD"
