"""Finds a run of words in a text, exactly but for typography, and maps it back to the text's own offsets.

Both sides are reduced to a skeleton without spaces or dashes, which `str.find` searches at full speed. Each candidate
is then held to the spaces and dashes that carry meaning, so "re-sign" never finds "resign", nor "1, 5" finds "1,5".
"""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from workbench.documents import Range

HYPHENS = "-‐‑‒–−"
DASHES = HYPHENS + "—―"
QUOTATION_MARKS = "\"'‘’‚‛“”„‟«»‹›`´ʼ"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
LIGATURES = "ﬀﬁﬂﬃﬄﬅﬆ…"
FULL_WIDTH = "０１２３４５６７８９，．％"
CELL_RULE = "|"

_LETTER = r"[^\W\d_]"
_INSIDE_WORD_OR_NUMBER = re.compile(
    rf"""
      (?<= [^\W_] ) (?= [^\W_] | [\u0300-\u036f\u00ad] ) | (?<= [\u0300-\u036f\u00ad] ) (?= [^\W_] )
    | (?<= [^\W_] ) (?= [{HYPHENS}] [^\W_] ) | (?<= [^\W_] [{HYPHENS}] ) (?= [^\W_] )     # non|-|compliant
    | (?<= {_LETTER} ) (?= ['’] {_LETTER} )                                               # can|'t
    | (?<= {_LETTER}{{2}} ['’] ) (?<! qu['’] ) (?= {_LETTER} )                            # can'|t, but not l'|entité
    | (?<= \d ) (?= [.,:/'’] \d ) | (?<= \d [.,:/'’] ) (?= \d )                           # 1|,|500
    | (?<= \d ) (?= [%‰] )                                                                # 5|%
    | (?<= \d ) (?<! \d{{4}} ) (?= [^\S\n] \d{{3}} (?!\d) )                               # 10| 000
    | (?<= \d [^\S\n] ) (?<! \d{{4}} [^\S\n] ) (?= \d{{3}} (?!\d) )                       # 10 |000
    | (?<= [{HYPHENS}.] ) (?<! [^\W_] \. ) (?= \d )                                       # -|5 and .|5
    """,
    re.VERBOSE,
)
_DASH = re.compile(f"[{DASHES}]")
_BROKEN_WORD = re.compile(rf"[{HYPHENS}\u00ad]\s+")
_MINUS = re.compile(rf"(?<![^\W_])[{HYPHENS}]\d")


def fold(character: str) -> str:
    if character.isspace() or character in DASHES or character in INVISIBLE or character == CELL_RULE:
        return ""
    if character in QUOTATION_MARKS:
        return '"'
    # Compatibility folding is kept to ligatures and full-width figures: in general it would turn 10² into 102.
    return unicodedata.normalize("NFKD" if character in LIGATURES + FULL_WIDTH else "NFD", character)


class Folded:
    """A text with its skeleton. `line_end_hyphens` are offsets at which a word was broken over two lines."""

    def __init__(self, text: str, line_end_hyphens: frozenset[int] = frozenset()) -> None:
        self.text = text
        self._line_end_hyphens = line_end_hyphens
        table = {ord(character): fold(character) for character in set(text)}
        self.skeleton = text.translate(table)
        widths = np.zeros(max(table, default=0) + 1, dtype=np.uint8)
        widths[list(table)] = [len(folded) for folded in table.values()]
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
        self._offsets = np.repeat(np.arange(len(text), dtype=np.int32), widths[codes])

    def index_of(self, offset: int) -> int:
        """The first place in the skeleton that comes from `offset` or later."""
        return int(self._offsets.searchsorted(np.int32(offset)))

    def offset_of(self, index: int) -> int:
        return int(self._offsets[index])

    def occurrences(self, words: "Folded", start: int, end: int) -> Iterator[Range]:
        """Each place in `text[start:end]` where the words stand, never starting or ending inside a word or number."""
        index, last = self.index_of(start), self.index_of(end)
        while words.skeleton and (index := self.skeleton.find(words.skeleton, index, last)) >= 0:
            if place := self._place(words, index):
                yield place
            index += 1

    def _place(self, words: "Folded", index: int) -> Range | None:
        after = index + len(words.skeleton)
        start, end = self.offset_of(index), self.offset_of(after - 1) + 1
        if self.index_of(start) != index or self.index_of(end) != after:
            return None  # It takes only half of a ligature or of an accented letter.
        if _MINUS.match(words.text):
            start -= 1
            if start < 0 or not _MINUS.match(self.text, start):
                return None
        if _INSIDE_WORD_OR_NUMBER.match(self.text, start) or _INSIDE_WORD_OR_NUMBER.match(self.text, end):
            return None
        ours, theirs = self._offsets[index:after], words._offsets
        gaps = np.flatnonzero((np.diff(ours) > 1) | (np.diff(theirs) > 1)).tolist()
        here, there = ours.tolist(), theirs.tolist()
        for i in gaps:
            gap, quoted = self.text[here[i] + 1 : here[i + 1]], words.text[there[i] + 1 : there[i + 1]]
            if gap != quoted and not self._gaps_agree(gap, quoted, here[i] + 1, words.skeleton, i):
                return None
        return Range(start=start, end=end)

    def _gaps_agree(self, gap: str, quoted: str, offset: int, skeleton: str, index: int) -> bool:
        before, after = skeleton[index], skeleton[index + 1]
        plain, plain_quoted = gap.strip(INVISIBLE), quoted.strip(INVISIBLE)
        in_word = (before.isalpha() or unicodedata.combining(before)) and after.isalpha()
        if in_word and not plain and _BROKEN_WORD.fullmatch(quoted):
            return True
        if in_word and offset in self._line_end_hyphens and (not plain_quoted or _DASH.match(plain_quoted)):
            return True
        if CELL_RULE in quoted and "\n" not in gap and 0 < gap.count(CELL_RULE) != quoted.count(CELL_RULE):
            return False  # An empty cell that is left out moves a value into another column.
        dashed = bool(_DASH.search(gap))
        if dashed != bool(_DASH.search(quoted)):
            return False
        if dashed or bool(plain) == bool(plain_quoted):
            return True
        # A space beside punctuation is typography ("19 (1)"), unless it splits a word or a number.
        in_number = re.search(r"\d[.,:/]\d", skeleton[max(0, index - 1) : index + 3])
        return not (in_word or (before.isalnum() and after.isalnum()) or in_number)
