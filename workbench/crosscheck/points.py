"""Cuts a long requirement into the things that it asks for, since no clause of a contract says all of it at once."""

import re

from workbench.results.checklist import Requirement

# In words, with any lead-in. For a shorter requirement the judge does as well, at a fraction of the cost.
LONG = 30
# Fewer words than this are one point, and every one of them counts.
SHORT = 12
MOST_PARTS = 6

_CITATION = re.compile(
    r"""
    ,? \s (?: (?:as\s)? (?: referred \s to | laid \s down | set \s out | provided \s for | specified | defined ) \s in
            | pursuant \s to | in \s accordance \s with | under )
    \s (?: this \s [A-Z]\w+
         | (?i: articles? | paragraphs? | chapters? | sections? | annex | clauses? | points? )
           \s [\dIVX(][\w.()]* (?<!\.) (?: (?:,|\sand|\sor|\sto) \s \d[\w()]* )* )        # under Articles 5 to 7
    """,
    re.VERBOSE,
)
# These say when or how far a duty holds, and ask for nothing.
_PROVISO = re.compile(
    r"""
    (?: ^ With \s regard \s to
      | (?: ^ | ,? \s ) (?i: unless | in\s?so\s?far \s as | taking \s into \s account | with \s a \s view \s to
                           | having \s regard \s to | without \s prejudice \s to
                           | where \s (?: applicable | appropriate | relevant ) )
    ) \b [^,;]* ,?
    """,
    re.VERBOSE,
)
_FURTHER = re.compile(
    r"""
      ; \s | , \s and \s (?!by\b) | \s and \s (?:that|which) \s
    | ,? \s (?: including | indicating | specifying | namely | in \s particular | such \s as | as \s well \s as ) \s
    """,
    re.VERBOSE,
)


def has_parts(requirement: Requirement) -> bool:
    return bool(requirement.cited) or len(requirement.text.split()) >= LONG


def parts_of(text: str) -> list[str]:
    """Its core comes first, and then what it asks for besides. Citations and provisos are left out."""
    pieces = _FURTHER.split(_PROVISO.sub(" ", _CITATION.sub("", text))) if text.count(" ") >= SHORT else [text]
    return [" ".join(piece.split()).strip(",.") for piece in pieces][:MOST_PARTS]
