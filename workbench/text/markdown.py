"""Keeps users' text from being read as Markdown."""

import re

_SPECIAL = re.compile(
    r"""
      [\\`*\[\]<>$~|]
    | (?<![^\W_]) _ | _ (?![^\W_])     # An underscore inside a word, as in art_19, is never emphasis.
    | & (?= \#? \w+ ; )                # &amp;
    | : (?= [\w+-]+ : | // | material/ )   # :smile: and links
    | ^ [#+=-] | (?<= www ) \. | (?<= \w ) @
    """,
    re.VERBOSE,
)


def literal(text: str) -> str:
    """Markdown that shows the text as it is, on one line."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def first_line(markdown: str) -> str:
    """Without the marks of a heading or of bold type, to serve as a title."""
    return markdown.strip("\ufeff#* \t\r\n").partition("\n")[0].replace("**", "").strip("* \r")
