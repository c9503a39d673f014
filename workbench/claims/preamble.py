"""Reads the sentence that brings in a contract's parties: "between A, … (the "Supplier"), and B … ("Bank")"."""

import re
from collections.abc import Iterator

from workbench.claims.names import NO_PARTY, Name
from workbench.claims.terms import EntityKind

# The parties are brought in on the first pages.
OPENING = 6000
# Room for "a company incorporated in …, whose registered office is at …".
LONGEST_DESCRIPTION = 400
MOST_PARTIES = 6

_BETWEEN = re.compile(
    r"\b(?:between|among(?!\s+other)|(?:entered\s+into|made)\s+by(?!\s+and))\b(?:[^:.(\"“]{0,40}:)?", re.I
)
_JOINER = re.compile(r"(?: [\s,;:.–-] | \band\b | \(\w\) | \d\.\s | party\s\w: )*", re.IGNORECASE | re.VERBOSE)
_NAME = re.compile(
    r"""
    (?P<name> [^\s(\"“\[_] [^,;:(\"“\n]{1,80}?
              # A name may be cut by a line's end.
              (?: \n+ [A-Z][\w -]{1,40}? (?= ,? \s (?i: inc | ltd | limited | llc | plc ) \b ) )? )
    (?P<form> ,? \s (?i: inc | ltd | limited | llc | l\.l\.c | l\.p | llp | plc | corp ) \b \.? )?
    (?= \s* [,;(\"“\n] | \s (?: an? | is | of\s\d | having | with | whose | located | herein\w* | and | \d{3,} ) \b )
    """,
    re.VERBOSE,
)
_CALLED = re.compile(
    r"""
      \( (?P<bracketed> [^()]{0,60} [\"“‘'] [^()]{1,120} ) \)                    # (the "Supplier" or "Acme")
    | \b (?i: hereinafter | referred \s+ to \s+ as ) [^\"“.;()]{0,40} (?P<quoted> [\"“] [^\"“”]{1,40} [\"”] )
    | \( (?i: hereinafter | hereafter ) (?: ,? \s+ (?: called | referred \s+ to \s+ as | the ) )* \s+
      (?P<bare> [A-Z] [\w -]{1,30} ) \)
    """,
    re.VERBOSE,
)
_QUOTED = re.compile(r"[\"“‘'](?:[Tt]he\s)?([^\"“”‘’]{1,40}?)[,.]?(?:[\"”’'](?!\w)|$)")
_NEXT_PARTY = re.compile(r"(?:[,;)]|\d|\n|Inc\.|Ltd\.?|LLC)\s*(?i:and):?\s+(?![a-z])|\sAnd\s|\sand\s(?=the\s[A-Z])")
# Past these, the parties have been brought in.
_OPERATIVE = re.compile(r"\b(?:shall|will|agrees?|hereby|whereas|agreement)\b", re.IGNORECASE)


def parties_in(text: str) -> Iterator[tuple[Name, tuple[str, ...]]]:
    """Those that the contract gives aliases, with these. They may repeat, as on a cover page and in the preamble."""
    for between in _BETWEEN.finditer(text, 0, OPENING):
        position = between.end()
        for _ in range(MOST_PARTIES):
            joiner = _JOINER.match(text, position)
            name = _NAME.match(text, joiner.end()) if joiner else None
            if name is None or name["name"].split()[0] in ("the", "this", "a", "an"):
                break
            reach = name.end() + LONGEST_DESCRIPTION
            called, following = _CALLED.search(text, name.end(), reach), _NEXT_PARTY.search(text, name.end() - 4, reach)
            if called and _OPERATIVE.search(text, name.start(), called.start()):
                break
            if called and (following is None or called.start() < following.start()):
                aliases = _QUOTED.findall(called["bracketed"] or called["quoted"] or f'"{called["bare"]}"')
                if own := tuple(" ".join(alias.split()) for alias in aliases if not NO_PARTY.search(alias)):
                    whole, short = " ".join(name[0].split()).rstrip("."), " ".join(name["name"].split())
                    yield Name(*name.span(), whole, EntityKind.ORGANISATION, short), own
                following = _NEXT_PARTY.search(text, called.end() - 1, reach)
            if following is None:
                break
            position = following.end()
