"""The unit of evidence: a sentence, a list's point or a table's row, with what is needed to read it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.claims import Assertion, Statement, StatementKind, statements
from workbench.claims.assertion import RowValue
from workbench.claims.form_answers import is_unticked
from workbench.claims.grammar import FINITE_VERB
from workbench.claims.qualifiers import qualifiers
from workbench.claims.reading_cache import cached_by_reading
from workbench.documents import BlockKind, ProvisionKind, Range, Reading, Span
from workbench.evidence.index import Index
from workbench.text.modality import Modality
from workbench.text.quantities import Quantity, QuantityKind

# A longer sentence is cut at its semicolons and points, so that the judge reads all of what it is shown.
LONGEST_CLAUSE = 1100
# How much of such a sentence's opening, or of a list's lead-in, is repeated before each piece.
LONGEST_OPENING = 400
# "Limitation of Liability." opens a paragraph as its heading.
MOST_CAPTION_WORDS = 8

_BREAKS = (re.compile(r"(?<=[;:])\s+"), re.compile(r"\s+(?=\(\w{1,4}\)\s)|(?<=,)\s+"), re.compile(r"\s+"))
_DEFINITION = re.compile(r".{0,60}[\"”’']\)? (?:shall )?(?:means?|ha(?:s|ve) the meaning)\b", re.IGNORECASE)
_LABELLED_VALUE = re.compile(r"\w[:|]\s*\S")


@dataclass(frozen=True)
class Clause:
    text: str
    """Stands alone: a point has its lead-in, and a row its headers."""
    quote: str
    """The stored text at `span`."""
    span: Span | None
    """None for a premise that stands in no document."""
    kind: StatementKind = StatementKind.SENTENCE
    lead_in: str = ""
    """The start of `text` that stands before `quote` in the document."""
    heading: str = ""
    section: str = ""
    page_no: int | None = None
    document_name: str = ""
    paragraph: int = 0
    """The same number for the sentences of one paragraph, and for a list with its lead-in."""
    qualifiers: tuple[int, ...] = ()
    """The clauses of the same document that limit it, by their position."""
    is_recital: bool = False
    is_unticked: bool = False
    """An option of a form that was not chosen."""
    premise_id: str = ""
    statement: Statement | None = None
    """The statement that it is the whole of."""

    @classmethod
    def of(cls, statement: Statement, reading: Reading) -> "Clause":
        return cls(
            text=statement.text,
            quote=statement.quote,
            span=statement.span,
            kind=statement.kind,
            section=statement.section,
            page_no=statement.page_no,
            document_name=reading.name,
            statement=statement,
        )

    @classmethod
    def given(cls, text: str, premise_id: str = "") -> "Clause":
        """Words that are taken as true, such as a declared fact."""
        return cls(text=" ".join(text.split()), quote=text, span=None, premise_id=premise_id)

    @property
    def wording(self) -> str:
        return f"{self.heading}: {self.text}" if self.heading else self.text

    @property
    def is_definition(self) -> bool:
        return bool(_DEFINITION.match(self.text))

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        return self._parsed.quantities

    @property
    def limits(self) -> tuple[Quantity, ...]:
        """The quantities as what is allowed: under "must not exceed 900 kg", at most 900 kg."""
        return self._parsed.limits

    @property
    def modality(self) -> Modality:
        return self._parsed.modality

    @property
    def undertaking(self) -> Modality:
        return self._parsed.undertaking

    @property
    def cells(self) -> tuple[RowValue, ...]:
        """Those of a table's row."""
        return self.statement.values if self.statement else ()

    @cached_property
    def _parsed(self) -> Assertion:
        return self.statement or Assertion(text=self.text)


@cached_by_reading
def clause_index(reading: Reading) -> Index[Clause]:
    found = clauses(reading)
    return Index(found, [clause.wording for clause in found], reading)


def clauses_at(reading: Reading, places: Sequence[Range], premise_id: str = "") -> list[Clause]:
    """The whole clauses that the places touch and those that limit them, so that no omission can mislead a judge."""
    units = clause_index(reading).units
    touched = [at for at, each in enumerate(units) if each.span and any(map(each.span.overlaps, places))]
    # Each point repeats its lead-in, which alone would seem to say more than it does.
    whole = [at for at in touched if units[at].kind is not StatementKind.LEAD_IN] or touched
    limiting = [position for at in whole for position in units[at].qualifiers]
    return [replace(units[at], premise_id=premise_id) for at in sorted({*whole, *limiting})]


def clauses(reading: Reading) -> list[Clause]:
    """In the order of the text. Titles, captions, page furniture and an act's front matter are none."""
    pieces: list[tuple[str, Clause]] = []
    positions = {}
    for clause in _evidence(reading):
        assert clause.statement
        positions[clause.statement.id] = len(pieces)
        pieces += [(clause.statement.id, piece) for piece in pieces_of(clause)]
    limits = qualifiers(reading)
    return [
        replace(piece, qualifiers=tuple(positions[q.id] for q in limits.get(id_, ()) if q.id in positions))
        for id_, piece in pieces
    ]


def title_of(reading: Reading) -> str:
    """The one that its file gives, or else its first line if that is one."""
    if reading.title or not reading.blocks:
        return reading.title
    first = reading.blocks[0]
    is_title = (first.kind is BlockKind.HEADING and not first.label) or _opens_with_title(reading)
    return " ".join(first.slice(reading.text).split()) if is_title else ""


def pieces_of(clause: Clause) -> Iterator[Clause]:
    """The clause itself, or the pieces of a very long one, each after the words that open it."""
    own = " ".join(clause.quote.split())
    lead_in = (
        clause.text[: max(0, clause.text.rfind(own[:30].rstrip(",;. ")))]
        if clause.kind is not StatementKind.ROW
        else ""
    )
    if len(clause.quote) <= LONGEST_CLAUSE:
        yield replace(clause, text=_shortened(lead_in) + clause.text[len(lead_in) :], lead_in=_shortened(lead_in))
        return
    for place in _cut(clause.quote):
        opening = lead_in + (own[: LONGEST_OPENING // 2].rpartition(" ")[0] + " … " if place.start else "")
        quote, span = place.slice(clause.quote), clause.span
        moved = span and span.model_copy(update={"start": span.start + place.start, "end": span.start + place.end})
        text = (opening := _shortened(opening)) + " ".join(quote.split())
        yield replace(clause, text=text, lead_in=opening, quote=quote, span=moved, statement=None)


def _evidence(reading: Reading) -> Iterator[Clause]:
    recitals = [provision for provision in reading.provisions if provision.kind is ProvisionKind.RECITAL]
    is_act = recitals and any(provision.kind is ProvisionKind.ARTICLE for provision in reading.provisions)
    untitled = statements(reading)[int(_opens_with_title(reading)) :]
    stated = [each for each in untitled if not is_act or each.span.start >= recitals[0].start]
    caption, paragraph = "", 0
    for at, statement in enumerate(stated):
        block = reading.block_at(statement.span.start)
        opens_block = block is None or not at or stated[at - 1].span.start < block.start
        continues = statement.kind is not StatementKind.ROW and bool(statement.context)
        if opens_block and not continues:
            caption, paragraph = "", paragraph + 1
        if opens_block and _is_caption(statement, stated[at + 1 : at + 2], block):
            caption = statement.text.rstrip(".:")
        elif statement.kind is not StatementKind.FRAGMENT or _states_a_value(statement, reading):
            provision = reading.provision_at(statement.span.start)
            is_recital = bool(provision and provision.kind is ProvisionKind.RECITAL)
            heading = "" if is_recital else caption or (provision.title if provision else "") or statement.heading
            adds_nothing = statement.text.startswith(heading) or heading == reading.title
            yield replace(
                Clause.of(statement, reading),
                heading="" if adds_nothing else heading[: LONGEST_OPENING // 4],
                paragraph=paragraph,
                is_recital=is_recital,
                is_unticked=is_unticked(reading, statement),
            )


def _opens_with_title(reading: Reading) -> bool:
    """Plain text marks none. A first line with no verb is a form's field if it has an amount, or another follows."""
    stated = statements(reading)
    if len(stated) < 2 or not reading.blocks or stated[0].kind is not StatementKind.FRAGMENT:
        return False
    first, second = stated[:2]
    stands_alone = reading.blocks[0].holds(first.span) and not reading.blocks[0].holds(second.span)
    has_amount = any(not each.weak and each.kind is not QuantityKind.DATE for each in first.quantities)
    is_form = second.kind is StatementKind.FRAGMENT and bool(_LABELLED_VALUE.search(first.text))
    has_body = any(each.kind is not StatementKind.FRAGMENT for each in stated)
    return stands_alone and has_body and not has_amount and not is_form


def _is_caption(statement: Statement, following: Sequence[Statement], block: Range | None) -> bool:
    runs_in = bool(following and block and following[0].span.start < block.end)
    words = statement.quote.split()
    if not runs_in or len(words) > MOST_CAPTION_WORDS or statement.kind is StatementKind.ROW:
        return False
    capitalised = all(not word[0].islower() for word in words if len(word) > 3)
    return (capitalised or len(words) <= 3) and not FINITE_VERB.search(statement.quote) and not statement.quantities


def _states_a_value(fragment: Statement, reading: Reading) -> bool:
    """As "Notice period: 30 days" does, and "Master Services Agreement 2024" does not."""
    block = reading.block_at(fragment.span.start)
    is_title = fragment.text == reading.title or (block is not None and block.kind is BlockKind.HEADING)
    capitalised = all(not word[0].islower() for word in fragment.text.split() if len(word) > 3)
    return not is_title and (bool(_LABELLED_VALUE.search(fragment.text)) or not capitalised)


def _cut(text: str) -> Iterator[Range]:
    start = 0
    while len(text) - start > LONGEST_CLAUSE:
        # Pieces of about equal length, so that the last is no stub.
        limit = start + min(LONGEST_CLAUSE - LONGEST_OPENING // 2, (len(text) - start) * 2 // 3)
        gaps = next(filter(None, (list(gap.finditer(text, (start + limit) // 2, limit)) for gap in _BREAKS)), None)
        yield Range(start=start, end=gaps[-1].start() if gaps else limit)
        start = gaps[-1].end() if gaps else limit
    yield Range(start=start, end=len(text))


def _shortened(opening: str) -> str:
    """Its start has who must do what, and its end leads into the point."""
    half = LONGEST_OPENING // 2
    if len(opening) <= LONGEST_OPENING + half // 2:
        return opening
    return f"{opening[:half].rpartition(' ')[0]} … {opening[-half:].partition(' ')[2]}"
