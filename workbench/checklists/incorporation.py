"""Finds the documents that a supplier's contract makes part of itself, and that were not handed in."""

import re
from collections.abc import Iterable, Sequence

from workbench.documents import BlockKind, Reading
from workbench.evidence import Clause
from workbench.evidence.sides import side_of
from workbench.results.checklist import Incorporated
from workbench.text.stems import words

CLAUSE_TYPE = "incorporation of another document"
LONGEST_TITLE = 120
MOST_NAMED = 8

_NAME = re.compile(
    r"""
    (?P<own> \b [Tt]h(?:is|ese) \s )? \b (?! Th(?:e|is|ese) \b )
    (?P<name>
        (?: Annex | Appendix | Exhibit | Schedule ) \s (?: [A-Z] | [IVX]+ | \d+ ) \b          # Annex II
      | (?: [A-Z][\w-]+ \s ){0,3} Terms \s (?: of | and ) \s [A-Z]\w+                         # Terms of Service
      | (?: [A-Z][\w-]+ \s ){1,4} (?: Addendum | Agreement | Annex | Clauses | Policy | Schedule | Terms ) \b
      | DPA \b | SLA \b
    )
    """,
    re.VERBOSE,
)


def missing_documents(incorporating: Iterable[Clause], readings: Sequence[Reading]) -> tuple[Incorporated, ...]:
    """A document is there if a file's name, its title or a heading has its name or its initials."""
    titles = [title for reading in readings for title in _titles(reading)]
    there = [f" {' '.join(title)} " for title in titles] + [f" {_initials(title)} " for title in titles]
    found: dict[str, Incorporated] = {}
    for clause in incorporating:
        for named in _NAME.finditer(" ".join(clause.quote.split())):
            name = words(named["name"])
            spellings = [" ".join(name), *[_initials(name)] * (len(name) > 2)]
            if not named["own"] and not any(f" {spelling} " in title for spelling in spellings for title in there):
                found.setdefault(spellings[-1], Incorporated(name=named["name"], clause=side_of(clause)))
    return tuple(found.values())[:MOST_NAMED]


def _titles(reading: Reading) -> list[list[str]]:
    headings = [b for at, b in enumerate(reading.blocks) if b.kind is BlockKind.HEADING or at == 0]
    texts = [block.slice(reading.text) for block in headings if block.end - block.start <= LONGEST_TITLE]
    texts += [provision.label for provision in reading.provisions]
    return [words(text) for text in (reading.name, reading.title, *texts)]


def _initials(name: Sequence[str]) -> str:
    return "".join(word[0] for word in name)
