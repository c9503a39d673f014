"""What a report is made of. The HTML, the PDF and the Word file draw the same blocks, so they say the same."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from workbench.text.workbook import Tone

INK, FAINT, ACCENT, RULE, SHADE = "#1b2433", "#545e6d", "#1f4e8c", "#d0d5dd", "#f2f4f7"
MARKED, STRUCK, INSERTED = "#fff1a8", "#a1261d", "#17602e"

# Control characters, half surrogates, and the overrides that would let one text reorder the words around it.
_UNSHOWABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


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
    """Repeated on each page that the table reaches. It may be empty."""
    rows: Sequence[Sequence[Text]]
    card: bool = False
    """It is about one item, and is kept on one page where it fits."""


def table(columns: Mapping[str, int], rows: Iterable[Sequence[Text | str]]) -> list[Table]:
    """With each column's name and width. Where there is no row, there is no table."""
    cells = [[text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return [Table(list(columns.values()), [text(strong(name)) for name in columns], cells)] if cells else []


def facts(named: Mapping[str, str]) -> list[Table]:
    """Each beside its name, less those that are empty."""
    rows = [(text(faint(name)), text(strong(words))) for name, words in named.items() if words]
    return [Table([18, 82], [], rows)] if rows else []


@dataclass(frozen=True)
class PageBreak:
    """All before it is one page, and a heading follows."""


Block = Heading | Text | Table | PageBreak


@dataclass(frozen=True)
class Paper:
    kind: str
    """Such as "Audit report"."""
    title: str
    subtitle: str
    standing: str
    """"DRAFT", or who signed. It stands on every page."""
    blocks: Sequence[Block]
