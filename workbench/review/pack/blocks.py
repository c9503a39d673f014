"""What a report is made of. The HTML and the PDF draw the same blocks, so they cannot say different things."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from workbench.text.workbook import Tone

INK, FAINT, ACCENT, RULE, SHADE = "#1b2433", "#545e6d", "#1f4e8c", "#d0d5dd", "#f2f4f7"
MARKED, STRUCK, INSERTED = "#fff1a8", "#a1261d", "#17602e"

# Control characters, half surrogates, and the overrides that would let one text reorder the words around it.
_UNSHOWABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Style(StrEnum):
    PLAIN = "plain"
    STRONG = "strong"
    FAINT = "faint"
    MARKED = "marked"
    REMOVED = "removed"
    ADDED = "added"


@dataclass(frozen=True)
class Run:
    """Always plain text, never markup."""

    text: str
    style: Style = Style.PLAIN

    @property
    def shown(self) -> str:
        text = unicodedata.normalize("NFC", self.text.replace("\r\n", "\n"))
        return re.sub(r"\n\s*\n", "\n", _UNSHOWABLE.sub(lambda found: code_of(found[0]), text))


def code_of(character: str) -> str:
    return f"[U+{ord(character):04X}]"


@dataclass(frozen=True)
class Text:
    """A paragraph or a cell. A paragraph with a tone is drawn as a box."""

    runs: tuple[Run, ...]
    tone: Tone | None = None


def text(*runs: Run | str, tone: Tone | None = None) -> Text:
    return Text(tuple(Run(run) if isinstance(run, str) else run for run in runs if run), tone)


def strong(words: str) -> Run:
    return Run(words, Style.STRONG)


def faint(words: str) -> Run:
    return Run(words, Style.FAINT)


@dataclass(frozen=True)
class Heading:
    level: int
    words: Run


@dataclass(frozen=True)
class Table:
    widths: Sequence[int]
    """In per cent."""
    head: Sequence[Text]
    """Repeated on each page that the table reaches."""
    rows: Sequence[Sequence[Text]]
    card: bool = False
    """It is about one item, and is kept on one page where it fits."""


Block = Heading | Text | Table


@dataclass(frozen=True)
class Paper:
    title: str
    subtitle: str
    standing: str
    """"DRAFT", or who signed. It stands on every page."""
    blocks: Sequence[Block]
