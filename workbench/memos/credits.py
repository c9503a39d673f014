"""The document to which a claim ascribes itself, as in "According to the audit summary, …"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.documents import Reading
from workbench.evidence.naming import names_of
from workbench.sources.acts import KNOWN_ACTS, known_act, numbered_act
from workbench.sources.titles import OPENING, act_heading, act_of
from workbench.text.stems import words

# Stands for a name or a reference, so that one pattern serves every document.
HOLE = "\0"

UNDER = r"(?: according \s to | per | under | pursuant \s to )"
REPORTS = r"""(?: says | states | provides | stipulates | specifies | requires | adds | confirms | clarifies | explains
                | makes \s clear | lays \s down | reports | found | notes | shows )"""
_RULES = r"(?: sets \s out | establishes | obliges | allows | permits | prohibits )"
_CREDIT = re.compile(
    rf"""
      (?P<apart> ^ (?: {UNDER} | in ) \s {HOLE} (?: , \s | \s (?= (?: the | an? | each | every | all ) \b ) )
               | ^ {HOLE} (?: \s (?:also\s)? {REPORTS} (?: \s that | : ) | : ) \s
               | \s? [(\[] (?: see \s | source: \s )? {HOLE}
                 (?: , [^()\[\]]{{1,20}} \d )? [)\]] (?= \.? $ )                                   # (DPA, p. 2)
               | ; \s (?: source | (?:legal\s)? basis | reference ) : \s {HOLE} (?= ; | \.? $ ) )    # a table's cell
    | ^ {HOLE} \s (?:also\s)? (?: {REPORTS} | {_RULES} ) \b
    | (?P<in_passing> \b {UNDER} \s {HOLE} (?= \s? [,.;:)] | $ ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ACT_AS_SUBJECT = re.compile(
    rf"""{HOLE} \s (?:also\s)?
    (?: {REPORTS} | {_RULES} | applies | (?:shall | will | does\snot) \s apply | enter(?:s|ed) | covers ) \b""",
    re.VERBOSE,
)
_KIND = "(?: Agreement | Contract | Addendum | Terms | Policy | Plan | Report | Summary | Certificate | Register )"
_TITLE = rf"""
      (?: (?<=the\s) | (?<=see\s) | (?<=\() | (?<=:\s) ) (?! (?:see|the|this) \b )
      (?-i: (?: [A-Z][\w'’-]* \s ){{1,4}} {_KIND} )                     # the Security Policy
    | (?<= according \s to \s the \s ) (?: [\w-]+ \s ){{1,4}} {_KIND}     # according to the audit report
"""
_SHORT_NAME = "|".join(act.name.replace("-", r"[\s_-]") for act in KNOWN_ACTS)


class Credit(NamedTuple):
    substance: str
    """The claim without the words that only say whose statement it is."""
    source: Reading | None = None
    absent: str = ""
    """The name, where no document here goes by it."""


def credit_in(claim: str, readings: Sequence[Reading]) -> Credit:
    """A claim that only mentions a document credits none, and nor does one whose name fits several."""
    credited = [found for reading in readings if (found := _credit_to(reading, claim))]
    if len(credited) == 1:
        return credited[0]
    for name, holed in _holes(claim, f"(?-i:{_SHORT_NAME}) | {_TITLE}"):
        credit = _CREDIT.search(holed)
        if credit and not credit["in_passing"] and not any(_may_be(name, reading) for reading in readings):
            return Credit(_without(credit, claim), absent=name)
    return Credit(claim)


def spelling(name: str) -> str:
    """A pattern for a name, with spaces, hyphens and underscores taken for one another."""
    return r"[\s_-]".join(map(re.escape, re.split(r"[\s_-]+", name)))


def _credit_to(reading: Reading, claim: str) -> Credit | None:
    # A pattern is compiled only for the names that the claim may have, since a library has more than `re` keeps.
    said, heading = set(words(claim)), act_heading(reading)
    names = [spelling(name) for name in sorted(names_of(reading), key=len, reverse=True) if said >= set(words(name))]
    if heading:
        number = re.findall(r"\d+/\d+", heading.number)[0]
        kind = rf"(?:(?:commission|council|delegated|implementing)\s){{0,2}}(?:{heading.kind}|RTS|ITS)"
        names.append(rf"{kind}\s(?:\(E\w+\)\s)?(?:No\.?\s)?{number}(?:/E\w+)?")
    for _, holed in _holes(claim, "|".join(names)) if names else ():
        credit = _CREDIT.search(holed)
        if heading and _ACT_AS_SUBJECT.match(holed) and not (credit and credit["apart"]):
            # An act does not use its own name: where a memo has "DORA applies", it has "This Regulation applies".
            return Credit(f"This {heading.kind}{holed[1:]}", reading)
        if credit:
            return Credit(_without(credit, claim), reading)
    return None


def _holes(claim: str, names: str) -> Iterator[tuple[str, str]]:
    """Each of the names as the claim has it, and the claim with a hole for it and its article."""
    claim = claim.replace(HOLE, " ")
    for found in re.finditer(rf"(?<!\w) (?:the\s)? (?P<name> {names} ) (?!\w)", claim, re.VERBOSE | re.IGNORECASE):
        yield found["name"], claim[: found.start()] + HOLE + claim[found.end() :]


def _without(credit: re.Match[str], claim: str) -> str:
    rest = credit.string[: credit.start()] + credit.string[credit.end() :]
    return rest[0].upper() + rest[1:] if credit["apart"] and rest else claim


def _may_be(name: str, reading: Reading) -> bool:
    """Memos shorten titles, and call a contract's schedule by its own."""
    act, titles = known_act(name), [f"{reading.name} {reading.title}"]
    if act is None:
        titles += [reading.text[:OPENING], *(provision.title for provision in reading.provisions)]
    elif act in (act_of(reading), numbered_act(reading.title)):
        return True
    return any(set(words(name)) <= set(words(title)) for title in titles)
