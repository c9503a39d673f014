"""The text of an answer before it is checked, and the source markers in it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from workbench.claims import claims_in
from workbench.documents import Range
from workbench.models.chat import Usage
from workbench.results.answer import Basis, Notice
from workbench.results.plan import Note

NOT_FOUND = "No answer to this question was found in the documents."
MARKERS = re.compile(r"\[ *S\d{1,9}(?: *[,;] *S?\d{1,9}){0,50} *\]", re.IGNORECASE)
_TRAILING_MARKERS = re.compile(rf"(?: ?{MARKERS.pattern})+\.?", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """One sentence of a draft."""

    text: str
    span: Range
    cites: tuple[int, ...]


@dataclass(frozen=True)
class Draft:
    text: str = NOT_FOUND
    basis: Basis = Basis.QUOTED
    lines: tuple[Line, ...] = ()
    cites: tuple[int, ...] = ()
    """Every source number that the text names, known or not."""
    answered: bool = False
    failure: str | None = None
    chance: float = 1.0
    """That quoted words answer the question, where models chose them."""
    notices: tuple[Notice, ...] = ()
    truncated: bool = False
    ungrounded: bool = False
    model: str = "local"
    prompt_hash: str = ""
    usage: Usage = Usage()  # noqa: RUF009  It is frozen.


def drafted(sentences: Iterable[tuple[str, Sequence[int]]], basis: Basis) -> Draft:
    """Our own sentences, each with its markers. A document's "[S7]" is put in round brackets, so that it is none."""
    text, lines = "", []
    for words, cites in sentences:
        words = defused(words)
        text += " " if text else ""
        start, text = len(text), text + f"{words} {marked(cites)}".rstrip()
        lines.append(Line(words, Range(start=start, end=len(text)), tuple(cites)))
    every = tuple(dict.fromkeys(number for line in lines for number in line.cites))
    return Draft(text, basis, tuple(lines), every, answered=True)


def from_note(note: Note) -> Draft:
    """A rule with no fact to hold against it is shown, and is no answer."""
    draft = drafted([(each.text, note.markers(each.cites)) for each in note.working.sentences], Basis.WORKED_OUT)
    return replace(draft, answered=all(rule.fact for rule in note.working.rules[:1]))


def marked(source_nos: Iterable[int]) -> str:
    return "".join(f"[S{number}]" for number in source_nos)


def cited_in(text: str) -> tuple[int, ...]:
    """The numbers in "[S1, S2]" and "[S1][S2]" alike."""
    return tuple(dict.fromkeys(int(n) for markers in MARKERS.findall(text) for n in re.findall(r"\d+", markers)))


def defused(text: str) -> str:
    return MARKERS.sub(lambda markers: f"({markers[0][1:-1]})", text)


def lines_in(text: str, shift: int = 0) -> tuple[Line, ...]:
    """Each claim with its markers, also where they stand after its full stop."""
    lines = []
    for claim in claims_in(text):
        after = _TRAILING_MARKERS.match(text, claim.span.end)
        start, end = claim.span.start, after.end() if after else claim.span.end
        words = " ".join(MARKERS.sub("", claim.text).split())
        lines.append(Line(words, Range(start=start + shift, end=end + shift), cited_in(text[start:end])))
    return tuple(lines)
