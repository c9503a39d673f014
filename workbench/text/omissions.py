"""What a bound quote leaves out of the sentences that it is taken from, and whether that matters."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import chain, pairwise

from workbench.documents import Block, BlockKind, Content, Range
from workbench.text import legal_cues
from workbench.text.modality import conditions, exceptions, modal_cues, negations, qualifiers
from workbench.text.quantities import find_quantities
from workbench.text.quotes import Quotation
from workbench.text.sentences import sentences

KNOWN_LANGUAGES = ("en", "fr", "de")
"""Those whose negations, exceptions and conditions are known."""
# Far enough to take in "two hundred and fifty thousand euros" from either end.
FIGURE_REACH = 60
# A list without labels is looked for over this many paragraphs.
LONGEST_PLAIN_LIST = 12

_WORD = re.compile(r"[^\W_]")
_LIST_JOINT = re.compile(r"\W*(?:and|or|and/or)\W*")
# For a judge "not later than" is a bound. Left out of a quote it is a lost negation like any other.
_NEGATED_BOUND = re.compile(r"\bnot?(?=\s+\w+(?:\s+\w+)?\s+than\b)", re.IGNORECASE)
_RESTRICTION = re.compile(r"(?<!not )\b(?:only|solely)\b", re.IGNORECASE)
_CLOSED = re.compile(r"[.!?][\"'”’)]*\s*$")
_ANNOUNCES_LIST = re.compile(r"\b(?:the following|as follows|suivante?s|folgenden?)\b[^.]*\.$", re.IGNORECASE)
_AWAITS_VERB = re.compile(r"\b(?:not|never)(?: to)?:$", re.IGNORECASE)
# "… and the Customer", "… ensure that its Subcontractors", "…'s auditor"
_NEW_SUBJECT = re.compile(
    r"""(?: (?: \b (?:and|but|while|whereas|that|which|when) | ; ) \s
            (?: (?:the|each|its|any) \s )? (?: [A-Z][\w-]+ \s ){1,3}
          | \w \s \w+ \s (?:and|but|while|whereas) \s the \s \w+ \s
          | ^ ['’]s (?: \s \w+ )+ \s ) $""",
    re.VERBOSE,
)
# "shall … mend" from "shall consider whether to mend"; "refund … the fee" from "refund half of the fee".
_ENDS_IN_MODAL = re.compile(r"\b(?:shall|will|must)\s?$")
_OTHER_VERB = re.compile(r"(?<=^\s)\w[^,;]*\sto(?=\s$)")
_SHARE = re.compile(r"(?:[\d.,]+\s?(?:%|per\s?cent)|\b(?:half|\w+[ -](?:third|quarter)s?|part|some))\sof(?=\s$)")
_NO_VERB = re.compile(r"(?:to|of|in|on|for|with|by|at|as|and|or)\b")
_SAME_SUBJECT = re.compile(r"(?:\b(?:and|or|but|it|they)|,)\s$")
_CUMULATIVE = re.compile(r"[;,] (and)\n")


class Position(StrEnum):
    LEAD_IN = "lead_in"
    """The words that introduce the list from which a point is quoted."""
    HEAD = "head"
    MIDDLE = "middle"
    TAIL = "tail"
    LEAD_OUT = "lead_out"
    """The words after that list which finish its sentence."""

    @property
    def frames_list(self) -> bool:
        return self in (Position.LEAD_IN, Position.LEAD_OUT)


class Omission(Range):
    position: Position
    marked: bool
    qualifiers: tuple[str, ...]
    """The words in it that negate, except, condition or limit."""
    joins: bool = False
    """It makes one statement of two paragraphs, or of the halves of two sentences."""
    swaps: bool = False
    """It puts what is said of one party, or of one figure's subject, to another."""
    cut_figure: str = ""
    """A figure of which the quote has only a part, such as "EUR 5 million" or "ten working days"."""
    unread: bool = False
    """It is in a language whose negations are not known."""

    @property
    def may_change_sense(self) -> bool:
        return bool(self.qualifiers or self.cut_figure) or self.joins or self.swaps or self.unread


def omissions(content: Content, quotation: Quotation, pieces: Sequence[Range]) -> list[Omission]:
    text = content.without_note_calls
    first, last = _sentence(content, pieces[0].start), _sentence(content, pieces[-1].end - 1)
    left_out = [(Position.HEAD, first.start, pieces[0].start, quotation.marked_head, False)]
    if first.start <= _block(content, pieces[0].start).words_start:
        lead_ins = [_sentence(content, block.end - 1) for block in _lead_ins(content, pieces[0].start)]
        left_out[:0] = [(Position.LEAD_IN, lead.start, lead.end, quotation.marked_head, False) for lead in lead_ins]
    left_out += [(Position.MIDDLE, a.end, b.start, True, _joins(content, a, b)) for a, b in pairwise(pieces)]
    rest, lead_out = _rest_of_list(content, last)
    # One point may be quoted alone. With its lead-in it reads as the whole sentence, which goes on.
    opens_above = [lead for lead in _lead_ins(content, last.start) if pieces[0].start < lead.end]
    if opens_above and rest:
        left_out.append((Position.TAIL, pieces[-1].end, rest.end, quotation.marked_tail, False))
    elif not _LIST_JOINT.fullmatch(text, pieces[-1].end, max(last.end, pieces[-1].end)):
        left_out.append((Position.TAIL, pieces[-1].end, last.end, quotation.marked_tail, False))
    if lead_out:
        left_out.append((Position.LEAD_OUT, lead_out.start, lead_out.end, quotation.marked_tail, False))
    lists_conditions = any(conditions(_sentence(content, lead.end - 1).slice(text)) for lead in opens_above)
    found = []
    for position, start, end, marked, joins in left_out:
        worded = bool(_WORD.search(text, start, end))
        cut_figure = "" if position.frames_list else _cut_figure(text, start, end)
        if joins or worded or cut_figure:
            limiting = _cues(text[start:end], english=content.language == "en")
            if position is Position.LEAD_IN:
                limiting += [cue.lower() for cue in legal_cues.FORBIDS.findall(text, start, end)][: not limiting]
            elif not position.frames_list:
                limiting += _lost_bounds(text, Range(start=start, end=end), pieces)
            if position is Position.MIDDLE:
                limiting += _SHARE.findall(text[start:end])
                if not limiting and _ENDS_IN_MODAL.search(text, max(0, start - FIGURE_REACH), start):
                    limiting += _OTHER_VERB.findall(text[start:end])
            if lists_conditions and not position.frames_list:
                limiting += _CUMULATIVE.findall(text, start, end)
            found.append(
                Omission(
                    start=start,
                    end=end,
                    position=position,
                    marked=marked,
                    qualifiers=tuple(dict.fromkeys(limiting)),
                    joins=joins,
                    swaps=position is Position.MIDDLE and _swaps(content, Range(start=start, end=end), pieces),
                    cut_figure=cut_figure,
                    unread=worded and content.language not in (None, *KNOWN_LANGUAGES),
                )
            )
    return found


def _cut_figure(text: str, start: int, end: int) -> str:
    for cut in (start, end) if text[start:end].strip(" .;:,") else ():
        offset = max(cut - FIGURE_REACH, text.rfind("\n", max(0, cut - FIGURE_REACH), cut) + 1)
        around = text[offset : cut + FIGURE_REACH].partition("\n")[0]
        for figure in find_quantities(around):
            if figure.start < cut - offset < figure.end and not figure.weak:
                return figure.slice(around)
    return ""


def _cues(words: str, *, english: bool) -> list[str]:
    if not english:
        return [cue.slice(words).lower() for cue in qualifiers(words)]
    cues = [cue.slice(words) for cue in (*negations(words), *exceptions(words), *conditions(words))]
    for pattern in (_NEGATED_BOUND, legal_cues.DENIES, _RESTRICTION, legal_cues.SOFTENS):
        cues += pattern.findall(words)
    return [word.lower() for word in cues]


def _lost_bounds(text: str, left_out: Range, pieces: Sequence[Range]) -> list[str]:
    """Such as "at least" or "or more", where the quote keeps the figure."""
    offset = max(0, left_out.start - FIGURE_REACH)
    around = text[offset : left_out.end + FIGURE_REACH]

    def is_in(inner: Range, outer: Range) -> bool:
        return outer.start <= inner.start + offset and inner.end + offset <= outer.end

    return [
        figure.cue.slice(around).lower()
        for figure in find_quantities(around)
        if figure.cue and is_in(figure.cue, left_out) and any(is_in(figure, piece) for piece in pieces)
    ]


def _swaps(content: Content, left_out: Range, pieces: Sequence[Range]) -> bool:
    """Whether the words after an ellipsis belong to another subject, duty or figure than those before it."""
    text, sentence = content.without_note_calls, _sentence(content, left_out.end)
    if not sentence.holds(left_out):
        return False
    words, resumed = left_out.slice(text), next(piece for piece in pieces if piece.start == left_out.end)
    first_figure = next(iter(find_quantities(resumed.slice(text)[:FIGURE_REACH])), None)
    opens_with_figure = first_figure and not first_figure.weak and first_figure.start <= len("within ")
    if first_figure and opens_with_figure and any(other.kind is first_figure.kind for other in find_quantities(words)):
        return True
    if _NEW_SUBJECT.search(words) and not _NO_VERB.match(text, resumed.start):
        return True
    # The duty that the quote goes on with, against the one that it had begun.
    cues = [cue for cue in modal_cues(sentence.slice(text)) if sentence.start + cue.start <= left_out.end]
    if len(cues) < 2 or sentence.start + cues[-1].start < left_out.start:
        return False
    kept = [cue for cue in cues if sentence.start + cue.start < left_out.start]
    shares_subject = _SAME_SUBJECT.search(text, sentence.start, sentence.start + cues[-1].start)
    changes_duty = (
        kept and kept[-1].modality is not cues[-1].modality and sentence.start + cues[-1].start < left_out.end
    )
    return not shares_subject or bool(changes_duty)


def _block(content: Content, offset: int) -> Block:
    return content.block_at(offset) or Block(start=0, end=len(content.text), kind=BlockKind.PARAGRAPH)


def _sentence(content: Content, offset: int) -> Range:
    """The sentence at the offset, without its block's label. In a table, a cell is a unit of its own."""
    block, text = _block(content, offset), content.without_note_calls
    start, end = block.words_start, block.end
    if block.kind in (BlockKind.TABLE_ROW, BlockKind.TABLE_HEADER):
        start = max(start, text.rfind("|", start, offset) + 1)
        end = rule if (rule := text.find("|", offset, end)) >= 0 else end
    found = sentences(text, start, end) or [Range(start=start, end=end)]
    return next((sentence for sentence in found if offset < sentence.end), found[-1])


def next_sentence(content: Content, place: Range) -> Range | None:
    """The one after the sentence in which the place ends, past any heading. A table row has none."""
    block = _block(content, place.end - 1)
    if block.kind in (BlockKind.TABLE_ROW, BlockKind.TABLE_HEADER, BlockKind.FOOTNOTE):
        return None
    text = content.without_note_calls
    later = (content.blocks[index] for index in range(_index(content, block.start) + 1, len(content.blocks)))
    for each in chain([block], (each for each in later if each.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM))):
        for sentence in sentences(text, each.words_start, each.end):
            if sentence.start >= place.end:
                return sentence
    return None


def _lead_ins(content: Content, offset: int) -> list[Block]:
    """The blocks whose sentence the point at the offset continues, outermost first."""
    return list(_climb(content, offset))[::-1]


def _climb(content: Content, offset: int) -> Iterator[Block]:
    index, point = _index(content, offset), _block(content, offset)
    if point.kind is BlockKind.PARAGRAPH and not point.label:
        index = _plain_lead_in(content, index)
        if index < 0:
            return
        yield (point := content.blocks[index])
    while point.kind is BlockKind.ITEM and (index := index - 1) >= 0:
        block = content.blocks[index]
        if block.kind is BlockKind.ITEM and block.depth >= point.depth:
            continue
        if not _leads_in(block, content.text):
            return
        yield (point := block)


def _index(content: Content, offset: int) -> int:
    return bisect_right(content.blocks, offset, key=lambda block: block.start) - 1


def _is_closed(block: Block, text: str) -> bool:
    return bool(_CLOSED.search(block.slice(text)[-9:]))


def _leads_in(block: Block, text: str) -> bool:
    if block.kind is BlockKind.HEADING:
        return text.endswith(":", block.start, block.end)
    is_prose = block.kind in (BlockKind.ITEM, BlockKind.PARAGRAPH)
    return is_prose and (not _is_closed(block, text) or bool(_ANNOUNCES_LIST.search(text, block.start, block.end)))


def _plain_lead_in(content: Content, index: int) -> int:
    """The index of the block, ending in a colon, whose list of unlabelled paragraphs this one is in; or else -1.

    A full stop ends such a list, unless each entry has to finish the lead-in: "The Supplier shall not:".
    """
    text, closed = content.text, False
    for above in reversed(range(max(0, index - LONGEST_PLAIN_LIST), index)):
        block = content.blocks[above]
        if text.endswith(":", block.start, block.end) and _leads_in(block, text):
            return above if not closed or _AWAITS_VERB.search(text, block.start, block.end) else -1
        if block.kind is not BlockKind.PARAGRAPH or block.label:
            break
        closed = closed or _is_closed(block, text)
    return -1


def _rest_of_list(content: Content, sentence: Range) -> tuple[Range | None, Range | None]:
    """Where a point's sentence goes on: the points after it, and the words after the last that finish it."""
    text, index, point = content.text, _index(content, sentence.start), _block(content, sentence.start)
    if point.kind is not BlockKind.ITEM or sentence.end < point.end - 1:
        return None, None
    last, lead_out = point, None
    for block in (content.blocks[below] for below in range(index + 1, len(content.blocks))):
        if _is_closed(last, text):
            break
        if block.kind is not BlockKind.ITEM:
            if block.kind is BlockKind.PARAGRAPH and not block.label and text[block.start : block.end][:1].islower():
                lead_out = _sentence(content, block.start)
            break
        last = block
    return None if last is point else Range(start=point.end, end=last.end), lead_out


def _joins(content: Content, before: Range, after: Range) -> bool:
    left, right = _block(content, before.end - 1), _block(content, after.start)
    left_trail, right_trail = [*_lead_ins(content, left.start), left], [*_lead_ins(content, right.start), right]
    finishes_list = _rest_of_list(content, _sentence(content, before.end - 1))[1] == _sentence(content, after.start)
    if left_trail[0] != right_trail[0]:
        return not finishes_list
    ending, beginning = _sentence(content, before.end - 1), _sentence(content, after.start)
    if ending == beginning or left in right_trail[:-1]:
        return False
    text = content.without_note_calls
    return bool(_WORD.search(text, before.end, ending.end) and _WORD.search(text, beginning.start, after.start))
