"""Which footnotes and comments limit a place in the text."""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict

from workbench.claims.reading_cache import cached_by_reading
from workbench.documents import Block, BlockKind, MarkKind, Range, Reading
from workbench.text.legal_cues import CARVES_OUT, FORBIDS, LIMITS_THE_LAST, NARROWS, RETRACTS, SOFTENS
from workbench.text.modality import conditions, exceptions, negations

# In "99.9%*" or "each month.†", which no reader takes for a footnote's mark.
_TYPED_CALL = re.compile(r"(?<=[\w%.,)])(?:\*{1,3}|[†‡]|[¹²³⁴-⁹]|\s?\[\d{1,2}\])(?![\w*])|\b[Nn]ote \d{1,2}(?=\))")
_TYPED_NOTE = re.compile(r"\*{1,3}|[†‡¹²³⁴-⁹]|\[\d{1,2}\]|Note \d{1,2}(?=[:.] )")
_ONLY = re.compile(r"\b(?:only|solely)\b", re.IGNORECASE)
# A note that only cites an act repeats its title, with any "not" or "where" in it.
_CITES_AN_ACT = re.compile(r"\(OJ\s[LC]\s?\d|Official Journal")


@cached_by_reading
def limiting_notes(reading: Reading) -> tuple[tuple[Range, Block], ...]:
    return tuple((call, note) for call, note in called_notes(reading) if _limits(note, reading))


@cached_by_reading
def called_notes(reading: Reading) -> tuple[tuple[Range, Block], ...]:
    """Each call of a note that does more than cite an act, with that note, in the order of the text."""
    notes: dict[str, list[Block]] = defaultdict(list)
    for block in reading.blocks:
        typed = _TYPED_NOTE.match(reading.text, block.start)
        if block.kind is BlockKind.FOOTNOTE or typed:
            notes[_label(typed[0] if typed else block.label)].append(block)
    if not notes:
        return ()
    calls: list[Range] = [mark for mark in reading.marks if mark.kind is MarkKind.NOTE_CALL]
    calls += [Range(start=call.start(), end=call.end()) for call in _TYPED_CALL.finditer(reading.without_note_calls)]
    found = []
    for call in sorted(calls, key=lambda call: call.start):
        alike, page = notes.get(_label(call.slice(reading.text)), []), reading.page_at(call.start)
        later = alike[bisect_left(alike, call.end, key=lambda note: note.start) :]
        note = next((note for note in later if reading.page_at(note.start) == page), later[0] if later else None)
        if note and not _CITES_AN_ACT.search(reading.text, note.words_start, note.end):
            found.append((call, note))
    return tuple(found)


def _label(label: str) -> str:
    return unicodedata.normalize("NFKC", label).strip("[](). ").lower()


def _limits(note: Block, reading: Reading) -> bool:
    words = reading.text[note.words_start : note.end]
    cues = (CARVES_OUT, FORBIDS, LIMITS_THE_LAST, NARROWS, RETRACTS, SOFTENS, _ONLY)
    return bool(negations(words) or exceptions(words) or conditions(words) or any(cue.search(words) for cue in cues))
