"""The blocks that may open an article, an annex or a clause, and those that only list or quote one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from workbench.documents import Block, BlockKind, ProvisionKind
from workbench.reading.labels import System, bare, counts

# The longest article titles in EU acts run to about 200 characters.
LONGEST_TITLE = 250
# An amendment quotes at most a chapter. An opening mark that is not closed by then was something else.
LONGEST_QUOTATION = 400
OUT_OF_FLOW = (BlockKind.FOOTNOTE, BlockKind.FURNITURE)

_TITLE = r"""
    (?: \.? $
      | (?P<mark> \s?[.:] | \s?[-–—] )? \s (?P<title> [^a-zà-ÿ(,;\s] .* )     # " – Reporting", ": Fees"
      | \s \( (?P<aside> \D{3,} ) \) $ )                                      # " (Scope)"
"""
_SPELLED = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty"""
_SPELLED_NUMBER = rf"(?i: {'|'.join(_SPELLED.split())} ) (?! [- ] (?i: {'|'.join(_SPELLED.split()[:9])} ) \b )"
_ARTICLE = re.compile(
    rf"""
    (?i: article | artikel | articolo | artículo | artigo | art\. ) \s?
    (?P<number> [LRD] \.? \s? \d{{1,4}} (?: -\d{{1,3}} )* | \d{{1,4}} (?: -\d{{1,3}} )+     # L. 561-12, 1231-1
              | \d{{1,4}} (?: er | \s? (?:bis|ter|quater) | [a-z]{{0,2}} ) | (?i:premier) | [IVXL]{{1,7}}
              | {_SPELLED_NUMBER} )
    {_TITLE}
    """,
    re.VERBOSE,
)
_ANNEX = re.compile(
    rf"""
    (?P<noun> (?i: annexe? | anhang | anlage | allegato | anexo | bijlage | schedule | appendix | exhibit
                 | (?: annexure | attachment | addendum ) (?= \s ) ) )
    (?: \s (?P<number> (?: [A-Z] | \d{{1,2}} ) [-.] \d{{1,2}}                                 # A-1, 2.01
                     | [IVXL]{{1,7}} [a-z]? | \d{{1,2}} [A-Za-z]? | [A-Z] | {_SPELLED_NUMBER} ) {_TITLE} | $ )
    """,
    re.VERBOSE,
)
_NAMED_CLAUSE = re.compile(
    rf"""
    (?: (?i: section | clause | rule | regulation | ziffer | klausel ) \s | (?P<noun> § | (?i: sec\. ) ) \s? )
    (?P<number> \d{{1,5}} [A-Za-z]{{0,3}} (?: [-.] \d{{1,4}} [A-Za-z]{{0,3}} )* )       # 5.1, 6802, 240.17a-4
    {_TITLE}
    """,
    re.VERBOSE,
)
_CLAUSE_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,3})*[A-Za-z]?")
# "2A." and "2A.1" were put in after clause 2.
_INSERTED_CLAUSE = re.compile(r"(?P<number>\d{1,3}[A-Z](?:(?:\.\d{1,3})+|(?=\.)))\.? (?P<title>[^a-z\d].*)")
_BARE_CLAUSE = re.compile(r"(?P<number>\d{1,3}[A-Z]{0,2}) (?P<title>[A-ZÄÖÜ].*)")
# A handbook's rule has the book's code before its number, and its status after: "COBS 2.1.1R".
_CODED_RULE = re.compile(r"[A-Z]{2,8} (?P<number>\d{1,2}[A-Z]?(?:\.\d{1,2}[A-Z]?){2,3}(?: ?[RGED])?)(?: [A-Z(]|$)")
RUN_IN_PARAGRAPH = re.compile(r"(?P<number>\d{1,3}[A-Z]{0,2})\. ?[—–-] ?(?=\(1\) )")
"""A UK regulation opens "3.—(1) A firm…"."""
_LAST_CALLS = re.compile(r"(?: ?\[(?:Comment |E)?\d{1,4}\]){1,20}$")
_ORDINALS = {"premier": "1", "1er": "1"} | {word: str(n) for n, word in enumerate(_SPELLED.split(), 1)}
_LATIN = {"bis": "a", "ter": "b", "quater": "c"}
_OPENING_MARKS = tuple("‘“„«'\"")
_CLOSES_QUOTATION = re.compile(r"[’”“»'\"] ?[.;,]?\"?(?: and| or)?$")
_QUOTED_TERM = re.compile(r".[^‘’“”„«»'\".]{1,80}[’”“»'\"][ ,:]")


@dataclass(slots=True)
class Opener:
    index: int
    kind: ProvisionKind
    number: str
    title: str = ""
    hollow: bool = False
    """Nothing is said under it."""
    noun: str = ""
    """What an annex is called ("schedule", "exhibit"), or a statute's section ("§")."""

    @property
    def steps(self) -> tuple[int, ...]:
        """(5, 1) for "5.1", (4,) for "4a" and for "IV"."""
        digits = tuple(map(int, re.findall(r"\d+", self.number)))
        return digits or (counts(self.number or "I")[0].ordinal,)


def find_openers(blocks: Sequence[Block], text: str) -> list[Opener]:
    """Every block that looks like the start of a provision, except the entries of a table of contents."""
    openers = [o for n, block in enumerate(blocks) if (o := _opener(n, block, text) or _unlabelled(n, blocks, text))]
    openers = sorted([*openers, *_bare_sections(blocks, text, openers)], key=lambda opener: opener.index)
    following = None
    for opener in reversed(openers):
        end = following.index if following else len(blocks)
        said = any(says_something(blocks[n], text) for n in range(opener.index, end))
        holds_more = following is not None and not following.hollow and _is_within(following, opener)
        opener.hollow = not said and not holds_more
        following = opener
    return _without_contents(openers)


def says_something(block: Block, text: str) -> bool:
    """Whether the block is more than a title."""
    if block.kind is BlockKind.HEADING or block.kind in OUT_OF_FLOW:
        return False
    if block.kind in (BlockKind.TABLE_ROW, BlockKind.ITEM) and not block.label[:1].isdigit():
        return True
    words = _LAST_CALLS.sub("", text[block.words_start : block.end])
    is_sentence = words.rstrip("’”»'\")").endswith((".", ";", ":", ",", " and", " or"))
    return is_sentence or len(words) > LONGEST_TITLE


def _is_within(inner: Opener, outer: Opener) -> bool:
    if inner.kind is not ProvisionKind.CLAUSE:
        return False
    return outer.kind is not ProvisionKind.CLAUSE or (inner.steps[: len(outer.steps)] == outer.steps != inner.steps)


def _without_contents(openers: list[Opener]) -> list[Opener]:
    """A table of contents names provisions for the first time, says nothing under them, and they come again."""
    last = {(opener.kind, opener.number): opener.index for opener in openers}
    last_filled = {(opener.kind, opener.number): opener.index for opener in openers if not opener.hollow}
    seen, kept, listing = set(), [], False
    for opener in openers:
        key = (opener.kind, opener.number)
        comes_again = opener.index < (last if listing and opener.hollow else last_filled).get(key, -1)
        is_entry = key not in seen and comes_again and (opener.hollow or listing)
        listing = is_entry and opener.hollow
        seen.add(key)
        if not is_entry:
            kept.append(opener)
    return kept


def _opener(index: int, block: Block, text: str) -> Opener | None:
    if block.kind not in (BlockKind.HEADING, BlockKind.PARAGRAPH, BlockKind.ITEM):
        return None
    start = text[block.start : min(block.end, block.start + LONGEST_TITLE + 1)]
    is_title = not says_something(block, text)
    for kind, pattern in (
        (ProvisionKind.ARTICLE, _ARTICLE),
        (ProvisionKind.ANNEX, _ANNEX),
        (ProvisionKind.CLAUSE, _NAMED_CLAUSE),
    ):
        if match := pattern.match(start):
            title = match["title"] or match["aside"] or ""
            labelled = bool(block.label) and match.end("number") <= len(block.label)
            runs_on = kind is not ProvisionKind.ANNEX and (match["mark"] or "." in match["number"])
            if is_title or not title or labelled or runs_on:
                noun = (match.groupdict().get("noun") or "").lower()
                return Opener(index, kind, _plain(match["number"] or ""), title if is_title else "", noun=noun)
    number = bare(block.label)
    if _CLAUSE_NUMBER.fullmatch(number) and not block.label.endswith(")"):
        is_list_entry = block.kind is BlockKind.ITEM and counts(block.label)[0].system is System.NUMBER
        title = text[block.words_start : block.end].rstrip(".") if is_title and not is_list_entry else ""
        return Opener(index, ProvisionKind.CLAUSE, number, "" if title[:1].islower() else title)
    return None


def _unlabelled(index: int, blocks: Sequence[Block], text: str) -> Opener | None:
    """ "2A. Taxes", a handbook's rule, or a regulation whose first paragraph follows its number."""
    block = blocks[index]
    if block.label or block.kind not in (BlockKind.HEADING, BlockKind.PARAGRAPH):
        return None
    place = (text, block.start, block.end)
    if match := _CODED_RULE.match(*place) or RUN_IN_PARAGRAPH.match(*place):
        return Opener(index, ProvisionKind.CLAUSE, match["number"].replace(" ", ""))
    match = _INSERTED_CLAUSE.match(*place)
    title = match["title"] if match and not says_something(block, text) else ""
    return match and Opener(index, ProvisionKind.CLAUSE, match["number"], title)


def _bare_sections(blocks: Sequence[Block], text: str, known: Sequence[Opener]) -> list[Opener]:
    """ "3 Liability" where 3.1 or (1) comes next, or next to such a section. Anywhere else "3" would be a figure."""
    taken = {opener.index for opener in known}
    titles = [
        Opener(index, ProvisionKind.CLAUSE, match["number"], match["title"])
        for index, block in enumerate(blocks[:-1])
        if index not in taken
        and not block.label
        and block.kind in (BlockKind.HEADING, BlockKind.PARAGRAPH)
        and (match := _BARE_CLAUSE.match(text, block.start, block.end))
        and not says_something(block, text)
    ]
    sure = {t.index for t in titles if blocks[t.index + 1].label.rstrip(".") in (f"{t.number}.1", "(1)")}
    for one, other in [*pairwise(titles), *pairwise(reversed(titles))]:
        if one.index in sure and other.steps[0] - one.steps[0] == (1 if other.index > one.index else -1):
            sure.add(other.index)
    return [title for title in titles if title.index in sure]


def _plain(number: str) -> str:
    """French "premier" and "4 bis" are cited as 1 and 4a, so that one reference serves every language."""
    number = re.sub(r"^([LRD])[. ]+", r"\1", _ORDINALS.get(number.lower(), number))
    return re.sub(r"\s?(bis|ter|quater)$", lambda match: _LATIN[match[1]], number)


def quoted_blocks(blocks: Sequence[Block], text: str) -> set[int]:
    """The indexes of blocks that an amendment quotes: "Article 7 is replaced by the following: ‘…’"."""
    quoted: set[int] = set()
    opening = [n for n in range(1, len(blocks)) if _opens_quotation(blocks[n - 1], blocks[n], text)]
    for index, following in zip(opening, [*opening[1:], len(blocks)], strict=False):
        # One whose closing mark is lost, or stands in a footnote, cannot reach into the next.
        reach = range(index, min(following, index + LONGEST_QUOTATION))
        last = next((n for n in reach if _CLOSES_QUOTATION.search(blocks[n].slice(text)[-12:])), index)
        quoted.update(range(index, last + 1))
    return quoted


def _opens_quotation(before: Block, block: Block, text: str) -> bool:
    opens = text.startswith(_OPENING_MARKS, block.start) and text[before.end - 1] == ":"
    return opens and not _QUOTED_TERM.match(text, block.start, block.end)
