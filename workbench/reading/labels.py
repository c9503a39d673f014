"""The labels of clauses, paragraphs and points: how one is told from the words after it, and what it counts."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

BULLETS = "•◦▪▫‣⁃●○■□►▸➢➤✓✔·*+-–—"
ROMAN_DIGITS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
# Lists do not run further in Roman numerals, and "(c)", "(d)" and "(m)" stay letters.
LAST_ROMAN = 89

_STEP = r"(?: \d{1,3}[a-z]{0,2} | [a-z]{1,2} | [A-Z] | [ivxl]{3,7} | [IVXL]{2,7} )"
_LABEL = re.compile(
    rf"""
    \s* (?P<label>
        [{re.escape(BULLETS)}]
      | (?: \( {_STEP} \) ){{1,3}}                            # (a)  (iv)  (12)  (1)(a)
      | {_STEP} \)                                            # a)  1)
      | [1-9]\d{{0,2}} (?: \. \d{{1,3}} ){{1,5}} [A-Z]? \.?   # 5.1  7.2.1.
      | \d{{1,3}} [a-z]? \.                                   # 1.  1a.
      | (?: [A-Za-z] | [ivx]{{2,5}} | [IVX]{{2,5}} ) \.       # a.  iv.
      | [1-9]\d? (?= \t [^\W\d] [^\t]* $ )                    # a bare number, set off by the line's only tab
    ) (?: \s+ | $ )
    """,
    re.VERBOSE,
)
_DECIMAL = re.compile(r"\d+\.\d+")
_GROUPED = re.compile(r"\d+(?:\.\d{3})+")
_UNIT = re.compile(r"[\d%€$£]|(?:EUR|USD|GBP|CHF|Euro|Mio|Mrd|Millionen|Prozent|[KMGT]B|[MG]W|Million|Billion)\b")
_MONTH = re.compile(
    r"(?:Jan(?:uar)?|Feb(?:ruar)?|März|April|Mai|Ju[nl]i|Aug(?:ust)?|Sep(?:tember)?|Oktober|November|Dezember)\.? \d{4}"
)
_NUMBERED = re.compile(r"(\d+)([a-z]*)")


class System(StrEnum):
    BULLET = "bullet"
    NUMBER = "number"
    DOTTED = "dotted"
    LETTER = "letter"
    ROMAN = "roman"


class Count(NamedTuple):
    """One way to read a label. Labels of one list share their system and their shape."""

    system: System
    shape: str
    ordinal: int
    inserted: str = ""
    """The "a" of "(4a)" or "(ba)", which an amendment put after "(4)" or "(b)"."""

    def is_like(self, other: "Count") -> bool:
        return self.system is other.system and self.shape == other.shape

    def follows(self, other: "Count") -> bool:
        step = self.ordinal - other.ordinal
        return self.is_like(other) and (step == 0 and self.inserted > other.inserted if self.inserted else step == 1)

    @property
    def is_first(self) -> bool:
        return self.ordinal == 1 and not self.inserted


def split_label(text: str, *, after: str = "") -> tuple[str, str]:
    """The label that opens `text`, as written, and the words after it. Without a label: `("", text)`.

    "1.5 million" opens with a number, so "5.1" before a lower-case word is a label only when it is the next one
    `after` the given clause label.
    """
    match = _LABEL.match(text)
    if not match:
        return "", text
    label, words = match["label"], text[match.end() :]
    if label[0].isdigit():
        decimal = _DECIMAL.fullmatch(label) and (_UNIT.match(words) or words[:1].islower())
        if (decimal and not _is_next_clause(label, after)) or _GROUPED.fullmatch(label):
            return "", text
        if label.endswith(".") and _MONTH.match(words):
            return "", text
    elif label == "p." and words[:1].isdigit():
        return "", text
    return label, words


def _is_next_clause(label: str, earlier: str) -> bool:
    chapter, number = label.split(".")
    before = [*bare(earlier).split("."), "0"]
    return before[0] == chapter and before[1].isdigit() and int(number) == int(before[1]) + 1


def bare(label: str) -> str:
    """A label as a pinpoint names it: "c" for "(c)", "5.1" for "5.1."."""
    return label.strip("()[].‘’'“”\"«» ")


@lru_cache(maxsize=4096)
def counts(label: str) -> tuple[Count, ...]:
    """The ways to read a label, the likelier first: "(i)" is the first numeral or the ninth letter."""
    step = bare(label.rpartition(" ")[2].rpartition(")(")[2])
    shape = "()" if label.endswith(")") else "."
    if "." in step and step[0].isdigit():
        last = _NUMBERED.match(step.rpartition(".")[2])
        return (Count(System.DOTTED, "." * step.count("."), int(last[1]) if last else 0),)
    if numbered := _NUMBERED.fullmatch(step):
        return (Count(System.NUMBER, shape, int(numbered[1]), numbered[2]),)
    if not (step.isascii() and step.isalpha()):
        return (Count(System.BULLET, "", 1),)
    shape += "A" if step.isupper() else "a"
    step = step.lower()
    found = [Count(System.ROMAN, shape, _ROMAN[step])] if step in _ROMAN else []
    if len(step) == 2 and step[0] == step[1]:
        found.append(Count(System.LETTER, shape, 26 + _place(step[0])))
    if len(step) == 2 and step[0] == "a":
        found.append(Count(System.LETTER, shape, 26 + _place(step[1])))
    if len(step) <= 2:
        found.append(Count(System.LETTER, shape, _place(step[0]), step[1:]))
    return tuple(found) or (Count(System.BULLET, "", 1),)


def _place(letter: str) -> int:
    return ord(letter) - ord("a") + 1


def letters(number: int) -> str:
    """As Word counts: y, z, aa, bb."""
    rounds, place = divmod(number - 1, 26)
    return chr(ord("a") + place) * (rounds + 1)


def roman(number: int) -> str:
    digits = []
    for value, digit in ROMAN_DIGITS:
        times, number = divmod(number, value)
        digits.append(digit * times)
    return "".join(digits)


_ROMAN = {roman(number): number for number in range(1, LAST_ROMAN + 1)}
