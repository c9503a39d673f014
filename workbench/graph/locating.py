"""Where a quote stands in the text that was served for it, or else where it does stand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from workbench.claims.caveats import Caveat, caveats, recital_name, scope_limits
from workbench.documents import BlockKind, MarkKind, Part, Provision, Range, Reading
from workbench.sources.source import Served
from workbench.text.diffs import nearest
from workbench.text.omissions import Omission, omissions
from workbench.text.quotes import Quotation
from workbench.text.references import parts_with_inline

_ROWS = (BlockKind.TABLE_HEADER, BlockKind.TABLE_ROW)
_WORD = re.compile(r"[^\W_]")


@dataclass(frozen=True)
class Location:
    served: Served
    pieces: tuple[Range, ...]
    omissions: tuple[Omission, ...]
    caveats: tuple[Caveat, ...]

    @property
    def whole(self) -> Range:
        return Range(start=self.pieces[0].start, end=self.pieces[-1].end)

    def is_marked(self, kind: MarkKind) -> bool:
        return any(self.served.reading.is_marked(piece, kind) for piece in self.pieces)

    @property
    def has_pending_deletion(self) -> bool:
        """A tracked deletion leaves an empty mark. One at the quote's edge counts: it may have been a "No"."""
        marks = (mark for mark in self.served.reading.marks if mark.kind is MarkKind.PENDING_INSERTION)
        return any(piece.holds(mark) for mark in marks if mark.start == mark.end for piece in self.pieces)

    @property
    def has_gap_in_row(self) -> bool:
        """The cell that was not read may be the row's "No"."""
        rows = (self.served.reading.block_at(piece.start) for piece in self.pieces)
        return any(row and row.kind in _ROWS and self.served.reading.is_marked(row, MarkKind.GAP) for row in rows)

    @cached_property
    def scope_limits(self) -> list[Caveat]:
        return scope_limits(self.served.reading, self.pieces)

    @property
    def recital(self) -> str:
        return recital_name(self.served.reading, self.whole.start)

    @property
    def provision(self) -> Provision | None:
        return self.served.provision or self.served.reading.provision_at(self.whole.start)

    @cached_property
    def parts(self) -> list[Part]:
        """The numbered paragraphs and points that the quote touches."""
        parts = parts_with_inline(self.provision, self.served.reading.text) if self.provision else ()
        return [part for part in parts if any(part.overlaps(piece) for piece in self.pieces)]

    @property
    def pinpoints(self) -> list[str]:
        """Those of the innermost parts that the quote touches."""
        parts = self.parts
        outer = {part.path[:-1] for part in parts}
        return list(dict.fromkeys(part.pinpoint for part in parts if part.path not in outer))

    def fits(self, path: tuple[str, ...]) -> bool:
        """Whether the quote lies in the part with this path, or in it and the words that introduce it.

        The path may begin with the provision's own number, as in "19(1)" and "5.1(a)".
        """
        provision = self.served.provision
        if provision and path[0] == provision.number.lower():
            return self._lies_in(path) or (self._lies_in(path[1:]) if path[1:] else "." in path[0])
        return self._lies_in(path)

    def _lies_in(self, path: tuple[str, ...]) -> bool:
        wanted, paths = _steps(path), {_steps(part.path) for part in self.parts}
        inline = [part for part in self.parts if self.provision and part not in self.provision.parts]
        # A sentence that is quoted from its start may be cited by any of the points inside it.
        excused = {_steps(part.path) for part in inline if self.whole.start < inline[0].start}
        return wanted in paths and all(other[: len(wanted)] == wanted[: len(other)] for other in paths - excused)


def _steps(path: tuple[str, ...]) -> tuple[str, ...]:
    """Clause 5.1 holds 5.1.2 as it holds (a)."""
    return tuple(".".join(path).lower().split("."))


def locate(quotation: Quotation, served: Served, path: tuple[str, ...] = ()) -> Location | None:
    """Of the places where the quote stands, the one that its author most likely meant."""
    reading = served.reading
    found = [
        Location(served, pieces, tuple(omissions(reading, quotation, pieces)), tuple(caveats(reading, pieces)))
        for cited in served.ranges
        for pieces in served.binder.places(quotation, _with_overrun(served, cited) if served.page_no else cited)
        if any(cited.overlaps(piece) for piece in pieces) and not crosses_rows(reading, pieces)
    ]
    return min(found, key=lambda location: _faults(location, path), default=None)


def locate_anywhere(quotation: Quotation, served: Served) -> Range | None:
    """Where the quote stands in the whole document, unless it is only stitched together from far-apart places."""
    for pieces in served.binder.places(quotation):
        joined = any(omission.joins for omission in omissions(served.reading, quotation, pieces))
        if not joined and not crosses_rows(served.reading, pieces):
            return Range(start=pieces[0].start, end=pieces[-1].end)
    return None


def crosses_rows(reading: Reading, pieces: Sequence[Range]) -> bool:
    """Whether the end of one table row would read on into another. Whole rows stay what they are."""
    if reading.block_at(pieces[0].start) == reading.block_at(pieces[-1].end - 1):
        return False
    for piece in pieces:
        first, last = reading.block_at(piece.start), reading.block_at(piece.end - 1)
        if first and first.kind in _ROWS and _WORD.search(reading.without_note_calls, first.start, piece.start):
            return True
        if last and last.kind in _ROWS and _WORD.search(reading.without_note_calls, piece.end, last.end):
            return True
    return False


def resembling(quote: str, served: Served) -> Range | None:
    near = (nearest(quote, served.binder.prose, cited) for cited in served.ranges)
    return max(filter(None, near), key=lambda place: place.end - place.start, default=None)


def _with_overrun(served: Served, page: Range) -> Range:
    """A quote that is cited by its page may begin or end on the next one, in the same paragraph."""
    first, last = served.reading.block_at(page.start), served.reading.block_at(page.end - 1)
    return Range(start=min(page.start, first.start) if first else page.start, end=last.end if last else page.end)


def _faults(location: Location, path: tuple[str, ...]) -> tuple[bool, bool, bool, bool, int, int]:
    block = location.served.reading.block_at(location.whole.start)
    left_out = [omission for omission in location.omissions if not omission.position.frames_list]
    return (
        bool(path) and not location.fits(path),
        # A heading or a table of contents must not vouch for words that the text goes on to qualify.
        block is not None and block.kind in (BlockKind.HEADING, BlockKind.FURNITURE),
        bool(location.recital),
        bool(location.caveats) or any(omission.may_change_sense for omission in location.omissions),
        sum(not omission.marked for omission in left_out),
        sum(omission.end - omission.start for omission in left_out),
    )
