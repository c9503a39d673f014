"""Reads a checklist's requirements out of a provision, a policy or a spreadsheet."""

import re
from collections.abc import Sequence

from workbench.checklists.lines import as_point
from workbench.checklists.sheets import of_table
from workbench.claims.extraction import Statement, StatementKind, glossary, statements
from workbench.documents import Reading, Span
from workbench.evidence.sides import side_of_statement
from workbench.requests import Rule
from workbench.results.checklist import Requirement
from workbench.text.modality import Modality, modality

MOST_CITED = 6

_CITATION = re.compile(
    r"""
    \b (?: (?P<article>Articles?) | paragraphs? ) \s
    (?P<numbers> (?> \d{1,4} (?:\(\w{1,4}\))* (?: (?:,|\sand|\sor|\sto) \s \d{1,4} (?:\(\w{1,4}\))* )* ) )
    (?! \w | \.\d | (?:,\spoint\s\S+)? \s of \s (?!this) )        # Not one of another act.
    """,
    re.VERBOSE,
)


def requirements_of(reading: Reading, within: Span | None = None) -> list[Requirement]:
    """A spreadsheet gives its rows, and prose its duties with their points. Prose with no duty gives every sentence."""
    found = [each for each in statements(reading) if within is None or within.overlaps(each.span)]
    prose = [each for each in found if each.kind in (StatementKind.SENTENCE, StatementKind.ITEM)]
    rows = [row for table in reading.tables for row in of_table(table, reading)]
    rows = [row for row in rows if within is None or (row.source and within.overlaps(row.source.span))]
    # Around a table that makes up most of a file, the prose only says how to fill it in.
    chosen = [] if len(rows) > len(prose) else list(filter(_binds, prose)) or prose
    if chosen:
        rows = [row for row in rows if modality(row.text).binds]
    if not chosen and not rows:
        chosen = [each for each in found if each.kind is StatementKind.FRAGMENT]
    required = [*(_of_sentence(each, reading) for each in chosen), *rows]
    return sorted(required, key=lambda each: each.source.span.start if each.source else 0)


def in_their_context(listed: Sequence[Requirement], reading: Reading) -> list[Requirement]:
    """Saved rules that still have their document's words are understood as they would be in that document."""
    stated = {Rule(text=each.text).text: each for each in statements(reading)}

    def understood(rule: Requirement) -> Requirement:
        known = _of_sentence(stated[rule.text], reading)
        return rule.model_copy(update={"point": known.point, "firms": known.firms, "cited": known.cited})

    return [understood(each) if each.text in stated else each for each in listed]


def _binds(statement: Statement) -> bool:
    """A policy says "will" as often as "must"."""
    only_may = statement.undertaking is Modality.MAY and re.search(r"\b[Oo]nly\b", statement.text) is not None
    return only_may or statement.undertaking.binds


def _of_sentence(statement: Statement, reading: Reading) -> Requirement:
    point = as_point(statement.span.slice(reading.without_note_calls)) if statement.context else ""
    firms = {each.slice(statement.text): each.entity.name for each in glossary(reading).mentions(statement.text)}
    return Requirement(
        text=statement.text,
        label=statement.section,
        point=point,
        firms=tuple(firms.items()),
        cited=_cited(point or statement.text, statement, reading),
        source=side_of_statement(statement, reading),
    )


def _cited(text: str, statement: Statement, reading: Reading) -> tuple[str, ...]:
    """ "The duties under Articles 5 to 7" says nothing without those articles."""
    found = []
    own = reading.provision_at(statement.span.start)
    for citation in _CITATION.finditer(text):
        numbers = [
            number
            for first, last in re.findall(r"(?<![\d(])(\d+)(?: to (\d+))?", citation["numbers"])
            for number in range(int(first), int(last or first) + 1)[:MOST_CITED]
        ]
        for number in numbers:
            if citation["article"]:
                found += [article.title] if (article := reading.provision(f"art_{number}")) else []
            elif part := own and own.part((str(number),)):
                found += [each.text for each in statements(reading) if part.overlaps(each.span)][:1]
    return tuple(dict.fromkeys(filter(None, found)))[:MOST_CITED]
