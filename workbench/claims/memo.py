"""The claims of a memo or an answer, with their places in the text as it was given."""

import html
import re
from collections.abc import Iterator

from workbench.claims.assertion import StatementKind
from workbench.claims.courtesy import is_courtesy
from workbench.claims.cutting import Piece, cut
from workbench.claims.grammar import FINITE_VERB
from workbench.claims.passages import by_passage
from workbench.claims.results import Alignment, Claim
from workbench.documents import Range
from workbench.reading.cell_values import with_cell_values
from workbench.reading.markdown import read_markdown
from workbench.settings.claims import ExtractionMode
from workbench.text.hashing import derived_id
from workbench.text.modality import negations
from workbench.text.quantities import find_quantities
from workbench.text.quoted import quoted_passages
from workbench.text.references import find_references
from workbench.text.stems import stems

# How many characters of markup may stand between two that are shown.
MARKUP_REACH = 80
MOST_CAPTION_WORDS = 8

_NOT_PROSE = re.compile(
    r"""
      \A\ufeff | \A --- \r?\n [\w-]+: (?: .*\n ){1,60}? --- \r?$                # front matter
    | ^ [ \t]* ``` (?! (?:markdown|md|te?xt|plaintext) \b ) \w .*\n             # code
      (?: (?![ \t]*```) .*\n )* (?: [ \t]* ``` )?
    | ^ [ \t]* ``` .* $                                                         # a fence around prose
    """,
    re.VERBOSE | re.MULTILINE,
)
_UNSEEN = re.compile(
    r"""
      (?<=\]) \( [^\s()]{0,2000} (?: \([^\s()]{0,200}\) [^\s()]{0,200} )?       # a link's address
      (?: \s"[^"\n]{0,200}" )? \)
    | !\[ [^\]\n]{0,300} \] (?=\()                                              # an image
    | <!-- (?s: (?!<!--) . )*? --> | ~~ [^~\n]+ ~~ | <(del|s|strike)> [^<]* </\1>
    | </? (?: a|b|i|u|p|br|em|strong|span|div|code|mark|sup|sub|li|ul|ol|img|font ) \b [^<>\n]{0,300} >
    """,
    re.VERBOSE,
)
_ENTITY = re.compile(r"&#?\w{1,30};")
_MARKER = re.compile(r"\s?\[S?\d{1,3}(?:\s?[,;]\s?S?\d{1,3}){0,9}\]")
_QUESTION = re.compile(r"\?[)\]*_]*$")
# These hold a name, which the courtesies' weights cannot know. What follows a closing one is a signature.
_GREETING = re.compile(
    r"""
    (?i: dear | hi | hello | good \s (?:morning|afternoon)
       | (?:\w+\s){0,2} (?: regards | wishes | sincerely | faithfully | truly | best | cheers | thanks ) (?=,) )
    (?: ,? \s (?: [A-Z][\w.'’-]* | all | everyone | there | team ) ){0,4} [,.!:]?
    """,
    re.VERBOSE,
)
_HEADER_FIELD = re.compile(r"(?:to|from|cc|bcc|date|subject|re|ref|author|sources?|references?)\s?:", re.IGNORECASE)
_INTRODUCES = re.compile(r"\b(?:says|states|reads|provides|follows|following|below)(?: that)?:$")
_ASSERTS = re.compile(r"\w: \w|\b[a-z]{2,}ed\b")


class TextClaim(Claim):
    span: Range
    """Offsets in the text as it was given, markup included."""


def claims_in(text: str) -> list[TextClaim]:
    """Every sentence, point and table row of plain text or Markdown that asserts something, in order.

    Questions, headings, salutations, courtesies, disclaimers and code are left out. A claim's `text` has no markup
    and no citation markers such as [S1]; its `quote` keeps them.
    """
    return [claim for passage in memo_passages(text) for claim in passage]


def memo_passages(text: str) -> list[list[TextClaim]]:
    """The claims of each passage."""
    prose = _NOT_PROSE.sub(_blank, text)
    content = with_cell_values(read_markdown(prose).model_copy(update={"language": "en"}))
    origins = _origins(content.text, prose)

    def claim(piece: Piece) -> TextClaim:
        span = _with_emphasis(text, origins[piece.start], min(len(text), origins[piece.end - 1] + 1))
        return TextClaim(
            id=derived_id("st", span.slice(text), span.start),
            text=piece.text if piece.values else _MARKER.sub("", piece.text).strip(),
            values=piece.values,
            mode=ExtractionMode.HEURISTIC,
            alignment=Alignment.EXACT,
            span=span,
            quote=span.slice(text),
            section=piece.headings[-1] if piece.headings else "",
        )

    def is_run_in_heading(piece: Piece) -> bool:
        block = content.block_at(piece.start)
        if block is None or piece.start > block.words_start or piece.context or piece.values:
            return False
        bold = claim(piece).span.slice(text).endswith(("**", "**."))
        return _heads(piece.text, content.text[piece.end : block.end], bold=bold)

    pieces = [piece for piece in _asserting(list(cut(content))) if not is_run_in_heading(piece)]
    return by_passage(content, [(piece.start, claim(piece)) for piece in pieces])


def _asserting(pieces: list[Piece]) -> Iterator[Piece]:
    signed = False
    for index, piece in enumerate(pieces):
        words = _MARKER.sub("", piece.text).strip()
        if piece.kind is StatementKind.LEAD_IN or not any(map(str.isalpha, words)) or _QUESTION.search(words[-8:]):
            continue
        if _GREETING.fullmatch(words):
            signed = index > 0
            continue
        figures = any(not quantity.weak for quantity in find_quantities(words))
        if not figures and not piece.values and is_courtesy(words) and not _cites(words):
            continue
        short = words.count(" ") < 2 * MOST_CAPTION_WORDS
        if (short and _HEADER_FIELD.match(words)) or (_INTRODUCES.search(words[-20:]) and not figures):
            continue
        if piece.kind is StatementKind.FRAGMENT:
            following = pieces[index + 1] if index + 1 < len(pieces) else None
            if signed or (not figures and _is_caption(words, following)):
                continue
        signed = False
        yield piece


def _cites(words: str) -> bool:
    return bool(find_references(words) or quoted_passages(words))


def _is_caption(words: str, following: Piece | None) -> bool:
    """Whether a line with no stop and no telling verb is a heading. In doubt it is a claim, since those get checked."""
    long_words = [word for word in words.split() if len(word) > 3]
    is_salutation = words.endswith(",") and words.count(" ") < MOST_CAPTION_WORDS
    if words.count(" ") < 2 or words.endswith(":") or is_salutation:
        return True
    if _ASSERTS.search(words):
        return False
    heads_prose = following is not None and following.kind is not StatementKind.FRAGMENT
    return all(word[0].isupper() for word in long_words) or (heads_prose and words.count(" ") < MOST_CAPTION_WORDS // 2)


def _heads(words: str, rest: str, *, bold: bool) -> bool:
    """Whether a paragraph's first words only name the subject of the rest. In doubt they are a claim."""
    if words.count(" ") >= MOST_CAPTION_WORDS or not stems(rest):
        return False
    if FINITE_VERB.search(words) or negations(words) or find_quantities(words) or _cites(words):
        return False
    return (bold and _is_caption(words, None)) or set(stems(words)) <= set(stems(rest))


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def _origins(shown: str, source: str) -> list[int]:
    """For each character that is shown, where it stands in the source. Reading only drops characters, in order."""
    source = _ENTITY.sub(lambda entity: html.unescape(entity[0]).ljust(len(entity[0])), _UNSEEN.sub(_blank, source))
    offsets = [offset for offset, character in enumerate(source) if not character.isspace()]
    packed = "".join(source.split())
    origins, at = [], 0
    for character in shown:
        found = -1 if character.isspace() else packed.find(character, at, at + MARKUP_REACH)
        # The reader adds some punctuation of its own, such as the bars of a short row.
        if found > at and not character.isalnum() and any(map(str.isalnum, packed[at:found])):
            found = -1
        at = max(at, found + 1)
        origins.append(offsets[max(0, at - 1)] if offsets else 0)
    return origins


def _with_emphasis(text: str, start: int, end: int) -> Range:
    """Takes in the marks at either end, so that a span holds whole pairs of them."""
    while start and text[start - 1] in "*_`[":
        start -= 1
    while end < len(text) and text[end] in "*_`":
        end += 1
    return Range(start=start, end=end)
