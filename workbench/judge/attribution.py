"""Takes "Under Article 19(1) DORA," off a claim: a provision does not say its own number."""

import re

from workbench.text.references import find_references

_ACT = r"(?: \s+ (?: of \s+ (?:the\s+)? )? (?: [A-Z][\w-]* | \(E[UC]\) | \d{2,4}/\d{1,4} ) ){0,6}"
_BEFORE_OPENING = re.compile(r"(?:under|according to|pursuant to|(?:as )?per|in|by virtue of)\s", re.IGNORECASE)
_AFTER_OPENING = re.compile(rf"{_ACT} ,? \s+", re.VERBOSE)
_SAYS_THAT = re.compile(rf"{_ACT} \s+ (?: says | states | provides | stipulates | specifies ) \s+ that \s+", re.VERBOSE)
_REQUIRES = re.compile(
    rf"""{_ACT} \s+ (?P<verb> requires | obliges | allows | permits )
    \s+ (?!that\b) (?P<who> [^,.;]{{1,80}}? ) \s+ to \s+""",
    re.VERBOSE,
)
_BRACKET_OPENS = re.compile(r"\s?\((?:see\s|cf\.\s)?(?:[A-Z][\w-]*,?\s){0,3}$")
_BRACKET_CLOSES = re.compile(rf"{_ACT} \)", re.VERBOSE)


def without_attribution(claim: str) -> str:
    """What the claim says, without the reference that opens it or stands in brackets. Others are part of it."""
    claim = " ".join(claim.split())
    for reference in reversed(find_references(claim)):
        before, after = claim[: reference.start], claim[reference.end :]
        if (opens := _BRACKET_OPENS.search(before)) and (closes := _BRACKET_CLOSES.match(after)):
            claim = before[: opens.start()] + after[closes.end() :]
        elif _BEFORE_OPENING.fullmatch(before) and (rest := _AFTER_OPENING.match(after)):
            claim = after[rest.end() :] if "," in rest[0] or after[rest.end() :].startswith("the ") else claim
        elif not before and (rest := _SAYS_THAT.match(after)):
            claim = after[rest.end() :]
        elif not before and (rest := _REQUIRES.match(after)):
            modal = "must" if rest["verb"] in ("requires", "obliges") else "may"
            claim = f"{rest['who']} {modal} {after[rest.end() :]}"
    return claim
