"""What makes a real quote unfair from outside its own sentence: its qualifiers, and where in the document it stands."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import StrEnum

from workbench.claims.assertion import Statement, StatementKind
from workbench.claims.document import section_at, statements_at
from workbench.claims.footnotes import limiting_notes
from workbench.claims.form_answers import line_answer, other_than_yes, row_answer
from workbench.claims.qualifiers import Reach, naming_exceptions, qualifiers
from workbench.claims.reading_cache import cached_by_reading
from workbench.documents import Block, BlockKind, Cell, MarkKind, ProvisionKind, Range, Reading, Table
from workbench.text import legal_cues
from workbench.text.modality import modal_cues, negations
from workbench.text.sentences import sentences

# Deleted wording is looked for under its lead-in over this many paragraphs.
LONGEST_DELETION = 12
# A line without a stop that is no longer than this is taken for a heading, however it is set.
LONGEST_CAPTION = 80

_OPENING_MARKS = "\"“‘'«„"
_QUOTED = re.compile(r"""“[^”]*”|‘[^’]*’(?!\w)|"[^"]*"|«[^»]*»|„[^“]*“|(?<!\w)'[^']*'(?!\w)""")
_WORDING = re.compile(
    r"\b(?:words?|wording|text|sentences?|clauses?|paragraphs?|sections?|provisions?|points?|following (?:is|from))\b",
    re.IGNORECASE,
)
_A_DUTY = re.compile(r"\b(?:shall|must|may|will|(?<!agree )to) (?:delete|omit|strike|replace|remove)\b")
_CONTENTS = re.compile(r"(?:table of )?contents|index", re.IGNORECASE)
_RECITALS = re.compile(r"(?:recitals|whereas|preamble|witnesseth|(?P<if_lettered>background))\W*", re.IGNORECASE)
_MAIL_HEADER = re.compile(r"(?:From|To|Cc|Date|Subject|Attachments?):|.*wrote:$")


class CaveatKind(StrEnum):
    QUALIFIER = "qualifier"
    HEADING = "heading"
    UNTICKED = "unticked"
    ANSWER = "answer"
    DELETED = "deleted"
    EARLIER_MAIL = "earlier_mail"
    NO_STATEMENT = "no_statement"
    COMMENT = "comment"


class Caveat(Range):
    """The words that a reader of the quote must see too."""

    kind: CaveatKind
    where: str = ""
    """Such as "Article 5(5)", or a column's name."""


def caveats(reading: Reading, pieces: Sequence[Range]) -> list[Caveat]:
    """For the quoted pieces. What they hold themselves is not left out, and so is no caveat."""
    found: list[Caveat] = []
    standing: list[Caveat] = []
    for piece in pieces:
        first = reading.block_at(piece.start)
        for block in dict.fromkeys([*filter(None, [first]), *reading.blocks_in(piece)]):
            place = Range(start=max(piece.start, block.start), end=min(piece.end, block.end))
            standing += _of_block_kind(reading, block, place) if block is first else ()
            is_row = block.kind is BlockKind.TABLE_ROW
            found += _of_row(reading, block, place) if is_row else _of_prose(reading, block, place)
    title = reading.block_at(pieces[0].start)
    if title and title.kind is BlockKind.HEADING and title.holds(pieces[-1]) and _is_in_contents(reading, title):
        standing.append(_caveat(CaveatKind.NO_STATEMENT, title))
    left_out = (caveat for caveat in found if not any(_is_quoted(caveat, piece, reading) for piece in pieces))
    return list({(caveat.start, caveat.end): caveat for caveat in (*standing, *left_out)}.values())


def scope_limits(reading: Reading, pieces: Sequence[Range]) -> list[Caveat]:
    """The exceptions to a whole chapter that the pieces stand in. Leaving one out does not make a quote unfair."""
    stated = [statement for piece in pieces for statement in statements_at(reading, piece)]
    found = _as_caveats(reading, _naming(reading, stated, Reach.SCOPE), stated)
    return [caveat for caveat in found if not any(piece.overlaps(caveat) for piece in pieces)]


def _is_in_contents(reading: Reading, heading: Block) -> bool:
    """The heading that a line of the contents names says no more than that line."""
    title = _words(heading, reading)
    return any(block.kind is BlockKind.FURNITURE and title in block.slice(reading.text) for block in reading.blocks)


def _is_quoted(caveat: Caveat, piece: Range, reading: Reading) -> bool:
    """A quote may drop a last stop. One that has only a part of a sentence answers for the rest as an omission."""
    if caveat.kind is CaveatKind.QUALIFIER:
        return piece.overlaps(caveat)
    return piece.start <= caveat.start and not reading.text[piece.end : caveat.end].strip(".:; ")


def _caveat(kind: CaveatKind, words: Range, where: str = "") -> Caveat:
    return Caveat(start=words.start, end=words.end, kind=kind, where=where)


def _of_block_kind(reading: Reading, block: Block, place: Range) -> Iterator[Caveat]:
    """Words that the document shows, but does not say."""
    table = _row_at(reading, block)[0] if block.kind is BlockKind.TABLE_ROW else None
    if block.kind is BlockKind.FURNITURE or (table and _CONTENTS.fullmatch(table.name)):
        yield _caveat(CaveatKind.NO_STATEMENT, block)
    elif block.kind is BlockKind.FOOTNOTE and reading.is_marked(place, MarkKind.COMMENT):
        yield _caveat(CaveatKind.COMMENT, block)
    elif reading.is_marked(place, MarkKind.QUOTED_MAIL):
        yield _caveat(CaveatKind.EARLIER_MAIL, _retraction(reading) or block)


def recital_name(reading: Reading, offset: int) -> str:
    """Of an act's numbered recital, or of one that a contract sets before its terms. Empty anywhere else."""
    if provision := reading.provision_at(offset):
        return provision.label if provision.kind is ProvisionKind.RECITAL else ""
    block, captions = reading.block_at(offset), _captions(reading)
    if block is None:
        return ""
    at = bisect_left(captions, block.start, key=lambda each: each.start)
    above = _RECITALS.fullmatch(_words(captions[at - 1], reading)) if at else None
    is_lettered = block.label.strip("().").isupper()
    if _words(block, reading).lower().startswith("whereas") or (above and (is_lettered or not above["if_lettered"])):
        return f"Recital {block.label.strip('().')}" if is_lettered else "a recital"
    return ""


@cached_by_reading
def _retraction(reading: Reading) -> Range | None:
    """Of the sender's own paragraphs, the one that most likely withdraws what is quoted."""
    text = reading.text
    own = [b for b in reading.blocks if not reading.is_marked(b, MarkKind.QUOTED_MAIL)]
    own = [b for b in own if not _MAIL_HEADER.match(b.slice(text))]
    return max(own, key=lambda b: (bool(legal_cues.RETRACTS.search(b.slice(text))), b.end - b.start), default=None)


def _of_prose(reading: Reading, block: Block, place: Range) -> Iterator[Caveat]:
    stated = statements_at(reading, place)
    yield from _of_qualifiers(reading, stated)
    if block.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM):
        yield from _of_headings(reading, block, gives_no_rule=bool(stated) and not any(map(_gives_a_rule, stated)))
        if answer := line_answer(reading, block, place):
            yield _caveat(CaveatKind.UNTICKED if answer.is_box else CaveatKind.ANSWER, answer)
        if deleting := _deletion_notice(reading, block, place):
            yield _caveat(CaveatKind.DELETED, deleting)


def _of_qualifiers(reading: Reading, stated: Sequence[Statement]) -> Iterator[Caveat]:
    near = [limit for statement in stated for limit in qualifiers(reading).get(statement.id, ())]
    return _as_caveats(reading, [*near, *_naming(reading, stated, Reach.LONG_PROVISION)], stated)


def _naming(reading: Reading, stated: Sequence[Statement], reach: Reach) -> list[Statement]:
    exceptions = (each for each in naming_exceptions(reading) if each.reach is reach)
    return [each.statement for each in exceptions if any(each.place.overlaps(quoted.span) for quoted in stated)]


def _as_caveats(reading: Reading, limiting: Sequence[Statement], stated: Sequence[Statement]) -> Iterator[Caveat]:
    """The points of one list are one caveat, from the words that lead into them."""
    lists: dict[int, list[Statement]] = defaultdict(list)
    for limit in limiting:
        is_point = limit.kind is StatementKind.ITEM and limit.context and limit.context[0] not in stated[0].context
        lists[limit.context[0].start if is_point else limit.span.start].append(limit)
    for start, limits in lists.items():
        where = "a note" if limits[0].kind is StatementKind.FOOTNOTE else section_at(reading, start)
        yield Caveat(start=start, end=max(limit.span.end for limit in limits), kind=CaveatKind.QUALIFIER, where=where)


def _gives_a_rule(statement: Statement) -> bool:
    """Under any heading, "Staff must not share keys" means the same. "Share keys" does not."""
    text = statement.text
    return bool(modal_cues(text) or negations(text) or legal_cues.FORBIDS.search(text) or " shall " in text)


def _of_headings(reading: Reading, block: Block, *, gives_no_rule: bool) -> Iterator[Caveat]:
    above = _forbidding_headings(reading)
    for heading, end in above[: bisect_right(above, block.start, key=lambda each: each[0].start)]:
        if (
            heading != block
            and block.start < end
            and (gives_no_rule or legal_cues.VOIDS.search(_words(heading, reading)))
        ):
            yield _caveat(CaveatKind.HEADING, heading)


@cached_by_reading
def _forbidding_headings(reading: Reading) -> list[tuple[Block, int]]:
    """Those that forbid or void what stands under them, each with the offset at which that ends."""
    captions = _captions(reading)

    def end(at: int, heading: Block) -> int:
        later = captions[at + 1 :]
        if heading.kind is BlockKind.HEADING:
            later = [each for each in later if each.kind is BlockKind.HEADING and each.depth <= heading.depth]
        return later[0].start if later else len(reading.text)

    # A lead-in speaks only for its own list, and a form's line only for itself.
    return [
        (caption, end(at, caption))
        for at, caption in enumerate(captions)
        if _forbids_or_voids(words := _words(caption, reading))
        and (caption.kind is BlockKind.HEADING or ":" not in words)
    ]


@cached_by_reading
def _captions(reading: Reading) -> list[Block]:
    """Headings, and short lines that stand for one."""
    return [
        block
        for block in reading.blocks
        if block.kind is BlockKind.HEADING
        or (
            block.kind is BlockKind.PARAGRAPH
            and block.end - block.start <= LONGEST_CAPTION
            and _words(block, reading)[:1].isupper()
            and not _words(block, reading).rstrip("”\"') ").endswith((".", ";", ",", "?", "!", " and", " or"))
        )
    ]


def _forbids_or_voids(title: str) -> bool:
    return bool(legal_cues.FORBIDS.search(title) or legal_cues.VOIDS.search(title))


def _words(block: Block, reading: Reading) -> str:
    return reading.without_note_calls[block.words_start : block.end]


def _of_row(reading: Reading, block: Block, place: Range) -> Iterator[Caveat]:
    table, cells = _row_at(reading, block)
    named = list(zip(cells, table.columns if table else (), strict=False))
    for cell, column in named:
        words, there = cell.slice(reading.without_note_calls), Range(start=cell.start, end=cell.end)
        if not there.overlaps(place):
            if legal_cues.CARVES_OUT.search(words):
                yield _caveat(CaveatKind.QUALIFIER, there, column)
            continue
        if table and _forbids_or_voids(column) and len(words.split()) > 1 and not modal_cues(words):
            yield _caveat(CaveatKind.HEADING, reading.block_at(table.start) or table, column)
        elif table and legal_cues.VOIDS.search(column):
            yield _caveat(CaveatKind.DELETED, reading.block_at(table.start) or table, column)
        for sentence in sentences(reading.without_note_calls, cell.start, cell.end):
            if sentence.start >= place.end and _limits_the_last(sentence.slice(reading.without_note_calls)):
                yield _caveat(CaveatKind.QUALIFIER, sentence, column)
    if answered := row_answer(reading, named) or (table and other_than_yes(reading, table, cells)):
        answer, column = answered
        yield _caveat(CaveatKind.UNTICKED if answer.is_box else CaveatKind.ANSWER, answer, column)
    yield from (_caveat(CaveatKind.QUALIFIER, n, "a note") for call, n in limiting_notes(reading) if block.holds(call))
    yield from _of_headings(reading, block, gives_no_rule=not modal_cues(place.slice(reading.text)))
    if reading.provision_at(block.start):  # Only then can a clause name it, and a register is spared the search.
        yield from _of_qualifiers(reading, statements_at(reading, place))


def _limits_the_last(words: str) -> bool:
    return bool(legal_cues.LIMITS_THE_LAST.search(words) or legal_cues.CARVES_OUT.search(words))


def _row_at(reading: Reading, block: Block) -> tuple[Table | None, Sequence[Cell]]:
    table = next((table for table in reading.tables if table.holds(block) and table.rows and table.columns), None)
    if table is None:
        return None, ()
    return table, table.rows[bisect_right(table.rows, block.start, key=lambda row: row[0].start) - 1]


def _deletion_notice(reading: Reading, block: Block, place: Range) -> Range | None:
    """The words by which an amendment deletes the place: in its own paragraph, or above or below it."""
    text = reading.without_note_calls
    for quoted in _QUOTED.finditer(text, block.words_start, block.end):
        if quoted.start() <= place.start and place.end <= quoted.end():
            before, after = (
                _QUOTED.sub("", side) for side in (text[block.start : quoted.start()], text[quoted.end() : block.end])
            )
            is_new = legal_cues.INSERTS.search(before) or after.lstrip().startswith("replaces")
            if (legal_cues.DELETES.search(before + after) or legal_cues.VOIDS.search(before)) and not is_new:
                return block
    opening = text[block.words_start : place.start].rpartition(":")[0]
    if opening and _announces_deletion(opening):
        return Range(start=block.words_start, end=block.words_start + len(opening))
    at = bisect_right(reading.blocks, block.start, key=lambda each: each.start) - 1
    below = reading.blocks[at + 1] if at + 1 < len(reading.blocks) else None
    if below and (words := _words(below, reading))[:1].islower() and legal_cues.DELETES.match(words):
        return below
    for above in reversed(reading.blocks[max(0, at - LONGEST_DELETION) : at]):
        words = _words(above, reading).rstrip()
        if words.endswith(":"):
            is_under = block.depth > above.depth or not block.label or text[block.start] in _OPENING_MARKS
            return above if is_under and _announces_deletion(words) else None
        # Past a finished paragraph, only a list or a quotation goes on.
        if above.kind is BlockKind.HEADING or not (
            block.depth or text[block.start] in _OPENING_MARKS or _is_open(words)
        ):
            break
    return None


def _is_open(words: str) -> bool:
    return words[:1] in _OPENING_MARKS and not _QUOTED.fullmatch(words.rstrip(".;"))


def _announces_deletion(lead_in: str) -> bool:
    """Of wording: "The Supplier shall delete the following data:" is a duty."""
    deletes = legal_cues.DELETES.search(lead_in) and _WORDING.search(lead_in) and not _A_DUTY.search(lead_in)
    return bool(deletes or legal_cues.VOIDS.search(lead_in)) and not legal_cues.INSERTS.search(lead_in)
