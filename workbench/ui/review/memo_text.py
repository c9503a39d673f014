"""A memo as it was written, with its headings, lists and tables, and each claim marked."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from workbench.documents import Range, Record
from workbench.results.memo import MemoClaim
from workbench.results.verification import Wording
from workbench.ui.cards import Badge, Tone
from workbench.ui.components import mount
from workbench.ui.deciding.states import Mark, badge_of_state, mark_badges
from workbench.ui.review.marks import Marks
from workbench.ui.review.onward import focus_token
from workbench.ui.suggestion import SUGGESTIONS

HEIGHT = 490
# CommonMark would show 2*3*4 as 234.
_TIMES = re.compile(r"(?<=[^\W_])\*(?=\d)|(?<=\d)\*(?=[^\W_])")
_PROSE_FENCE = re.compile(r"\A\s*```(?:markdown|md|te?xt|plaintext)\b.*?\n(?P<prose>.*)```\s*\Z", re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")


class Piece(Record):
    """An element's start or end, or words. Tags come from the parser, never from the memo."""

    opens: str = ""
    closes: bool = False
    number: str = ""
    """Of a list's point, as it was typed."""
    text: str = ""
    claim: str | None = None


class _Claim(Record):
    text: str
    tone: Tone
    badge: Badge
    remarks: tuple[Badge, ...]


class _Shown(Record):
    pieces: tuple[Piece, ...]
    claims: dict[str, _Claim]
    selected: str | None
    focus: int
    height: int = HEIGHT


def marks_of(claim: MemoClaim, decisions: Mapping[str, Mark]) -> Marks:
    found, decided = map(badge_of_state, claim.faults), mark_badges(decisions.get(claim.id))
    return Marks(found=tuple(found), suggested=SUGGESTIONS[claim.wording], decided=tuple(decided))


def urgency(claim: MemoClaim) -> tuple[int, int]:
    return list(Tone).index(marks_of(claim, {}).tone), list(Wording).index(claim.wording)


def show_text(
    text: str,
    claims: Sequence[MemoClaim],
    page: slice,
    decisions: Mapping[str, Mark],
    *,
    selected: str | None = None,
    on_pick: Callable[[str], None] | None = None,
) -> None:
    """The part of the memo that holds a page of its claims."""
    start = max((claim.span.end for claim in claims[: page.start] if claim.span), default=0)
    end = min((claim.span.start for claim in claims[page.stop :] if claim.span), default=len(text))
    shown = {}
    for claim in claims[page]:
        marks = marks_of(claim, decisions)
        remarks = (*marks.found, *marks.decided)
        shown[claim.id] = _Claim(text=claim.text, tone=marks.tone, badge=SUGGESTIONS[claim.wording], remarks=remarks)
    found = pieces(text, Range(start=start, end=max(start, end)), claims[page])
    data = _Shown(pieces=tuple(found), claims=shown, selected=selected, focus=focus_token())
    mount("memo", data, key="memo" if on_pick else "memo-so-far", on_pick=on_pick)


def pieces(text: str, window: Range, claims: Sequence[MemoClaim]) -> Iterator[Piece]:
    """Where claims overlap, as when an LLM made several of one sentence, the words show the worst of them."""
    if fenced := _PROSE_FENCE.match(text):
        window = Range(start=max(window.start, fenced.start("prose")), end=min(window.end, fenced.end("prose")))
    source = _TIMES.sub("×", window.slice(text))
    lines = [0, *(found.end() for found in _LINE_END.finditer(source)), len(source)]
    places = [(claim.id, claim.span) for claim in sorted(claims, key=urgency) if claim.span]
    at, reach = 0, len(source)
    for token in _flattened(_parser().parse(source)):
        if token.map:
            at, reach = max(at, lines[token.map[0]]), lines[min(token.map[1], len(lines) - 1)]
        if token.nesting:
            if not token.hidden:
                yield Piece(opens=token.tag, number=token.info) if token.nesting > 0 else Piece(closes=True)
        elif token.type in ("softbreak", "hardbreak", "hr"):
            yield from (Piece(opens=token.tag), Piece(closes=True))
        elif token.type != "inline" and token.content:
            typed = token.markup if token.type == "text_special" else token.content
            start = source.find(typed, at, reach)
            place = Range(start=window.start + max(at, start), end=window.start + max(at, start) + len(typed))
            words = place.slice(text) if start >= 0 and typed == token.content else token.content
            yield from [Piece(opens="pre" if token.block else token.tag)] * bool(token.tag)
            yield from _cut(words, place.start, places)
            yield from [Piece(closes=True)] * bool(token.tag)
            at = start + len(typed) if start >= 0 else at


def _flattened(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


def _cut(words: str, start: int, places: Sequence[tuple[str, Range]]) -> Iterator[Piece]:
    inside = {edge - start for _, span in places for edge in (span.start, span.end) if 0 < edge - start < len(words)}
    for first, last in pairwise([0, *sorted(inside), len(words)]):
        claim = next((id_ for id_, span in places if span.start <= start + first < span.end), None)
        yield Piece(text=words[first:last], claim=claim)


@cache
def _parser() -> MarkdownIt:
    """HTML and images stay text. Without `text_join`, each piece of text stands in the source as it is."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.disable(["code", "image", "reference", "autolink", "text_join"])
