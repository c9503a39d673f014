"""Tells the lines of a table of contents from the headings and statements that they only name."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from workbench.documents import Block, BlockKind
from workbench.reading.openers import LONGEST_TITLE

TITLE = re.compile(
    r"(?i)(?:table of )?contents|index|inhalt(?:sverzeichnis)?|table des matières|sommaire|índice|indice"
)
# A price list has dots and figures too, but hardly ever this many that only rise.
FEWEST_UNTITLED_ENTRIES = 5

_PAGE = re.compile(r"(?P<dots>(?:[.·…_] ?){3,}|… ?)?(?<![\d,])(?<!\d\.)(?P<page>\d{1,3})$")


def with_contents(blocks: list[Block], text: str) -> list[Block]:
    """The blocks, with each entry made furniture."""
    entries = {*_under_title(blocks, text), *_dotted(blocks, text)}
    aside = {"kind": BlockKind.FURNITURE, "depth": 0}
    return [block.model_copy(update=aside) if n in entries else block for n, block in enumerate(blocks)]


def _page(block: Block, text: str) -> re.Match[str] | None:
    is_line = block.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM) and text[block.end - 1 : block.end].isdigit()
    return _PAGE.search(text, max(block.words_start, block.end - 20), block.end) if is_line else None


def _under_title(blocks: list[Block], text: str) -> Iterator[int]:
    """After the word "Contents": lines that end in a page number, or whose words come again as a line of their own."""
    titles = (n for n, b in enumerate(blocks) if TITLE.fullmatch(text[b.start : min(b.end, b.start + 25)].rstrip(":")))
    if (title := next(titles, None)) is None:
        return
    lines = [text[b.words_start : min(b.end, b.start + LONGEST_TITLE)].lower() for b in blocks]
    last = {words: n for n, words in enumerate(lines)}
    listed: set[str] = set()
    for n in range(title + 1, len(blocks)):
        if blocks[n].kind not in (BlockKind.PARAGRAPH, BlockKind.ITEM) or lines[n] in listed:
            return
        if not _page(blocks[n], text) and last[lines[n]] == n:
            return
        listed.add(lines[n].rstrip("0123456789.·…_ "))
        yield n


def _dotted(blocks: list[Block], text: str) -> Iterator[int]:
    pages = [int(match["page"]) if (match := _page(block, text)) and match["dots"] else 0 for block in blocks]
    for dotted, group in groupby(range(len(blocks)), key=lambda n: pages[n] > 0):
        run = list(group)
        if dotted and len(run) >= FEWEST_UNTITLED_ENTRIES and all(pages[a] <= pages[b] for a, b in pairwise(run)):
            yield from run
