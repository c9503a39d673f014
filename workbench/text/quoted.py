"""The quotations in a piece of prose."""

import re

from workbench.documents import Range

_QUOTED = re.compile(
    r"""
      “ (?P<curly> [^“”]+ ) ”
    | „ (?P<german> [^„“”]+ ) [“”]
    | « (?P<french> [^«»]+ ) »
    | (?<![\w"]) " (?P<straight> (?: [^"\n] | \n(?!\s*\n) )+ ) "        # not the inches of 5"
    | (?<![^\s(\[*_:]) ['‘] (?P<single> \w (?: [^'‘’\n] | (?<=\w)['’](?=\w) )* ) ['’] (?!\w)   # not an apostrophe
    | ^ (?P<block> (?: [ ]{0,3} > [^\n]* (?: \n | \Z ) )+ )             # > a Markdown block quote
    """,
    re.VERBOSE | re.MULTILINE,
)
_MARKUP = re.compile(r"^[ ]{0,3}>+|\*{1,3}|(?<!\w)_{1,2}|_{1,2}(?!\w)", re.MULTILINE)
_WORD = re.compile(r"[^\W_]")


class Quoted(Range):
    words: str
    """What is quoted, without Markdown's emphasis."""


def quoted_passages(prose: str) -> list[Quoted]:
    found = []
    for match in _QUOTED.finditer(prose):
        start, end = match.span(match.lastgroup or 0)
        words = " ".join(_MARKUP.sub("", prose[start:end]).split())
        # A block quote that opens with a quotation mark goes on, after the closing one, to name its source.
        if match["block"] and (inner := _QUOTED.match(words)):
            words = inner[inner.lastgroup or 0]
        if _WORD.search(words):
            found.append(Quoted(start=start, end=end, words=words))
    return found
