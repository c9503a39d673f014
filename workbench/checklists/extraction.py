"""Reads a checklist's requirements out of a provision, a policy or a spreadsheet."""

import re
from collections.abc import Sequence
from itertools import groupby

from workbench.claims.extraction import Statement, StatementKind, glossary, statements
from workbench.claims.extraction.grammar import FINITE_VERB
from workbench.documents import Reading, Span
from workbench.evidence import Clause
from workbench.evidence.sides import side_of, side_of_statement
from workbench.results.checklist import Requirement
from workbench.text.modality import Modality, modality

# A cell with fewer words is a reference, an owner or a status.
FEWEST_WORDS = 3
LONGEST_HEADING = 6
LONGEST_LABEL = 24
MOST_CITED = 6

_BINDING = (Modality.MUST, Modality.MUST_NOT)
_CITATION = re.compile(
    r"""
    \b (?: (?P<article>Articles?) | paragraphs? ) \s
    (?P<numbers> (?> \d{1,4} (?:\(\w{1,4}\))* (?: (?:,|\sand|\sor|\sto) \s \d{1,4} (?:\(\w{1,4}\))* )* ) )
    (?! \w | \.\d | (?:,\spoint\s\S+)? \s of \s (?!this) )        # Not one of another act.
    """,
    re.VERBOSE,
)
_REQUIREMENT_COLUMN = re.compile(r"(?i)requirement|obligation|criteri|question")
_LABEL_COLUMN = re.compile(r"(?i)(?:^|[\s_])(?:id|ref|reference|no|nr|number|clause|article|#)(?:$|[\s_.])")


def requirements_of(reading: Reading, within: Span | None = None) -> list[Requirement]:
    """A spreadsheet gives its rows, and prose its duties with their points. Prose with no duty gives every sentence."""
    found = [each for each in statements(reading) if within is None or within.overlaps(each.span)]
    rows = [each for each in found if each.values]
    prose = [each for each in found if each.kind in (StatementKind.SENTENCE, StatementKind.ITEM)]
    duties = [each for each in prose if each.modality in _BINDING or _only_may(each)]
    # Around a table that makes up most of a file, the prose only says how to fill it in.
    chosen = [] if len(rows) > len(prose) else duties or prose
    if chosen:
        rows = [row for row in rows if any(modality(cell.slice(row.text)) in _BINDING for cell in row.values)]
    if not chosen and not rows:
        chosen = [each for each in found if each.kind is StatementKind.FRAGMENT]
    required = [_of_sentence(each, reading) for each in chosen]
    for _, table in groupby(rows, key=lambda row: row.context):
        required += _of_table(list(table), reading)
    return sorted(without_headings(required), key=lambda each: each.source.span.start if each.source else 0)


def without_headings(listed: Sequence[Requirement]) -> list[Requirement]:
    """Among sentences, a few words with no verb head a section. In a list of nothing else, they are the items."""
    kept = [
        each for each in listed if each.point or len(each.text.split()) > LONGEST_HEADING or _is_sentence(each.text)
    ]
    return kept if 2 * sum(_is_sentence(each.text) for each in listed) >= len(listed) else list(listed)


def _is_sentence(text: str) -> bool:
    return bool(FINITE_VERB.search(text)) or (text.endswith((".", "?")) and len(text.split()) >= FEWEST_WORDS)


def _only_may(statement: Statement) -> bool:
    return statement.modality is Modality.MAY and re.search(r"\b[Oo]nly\b", statement.text) is not None


def _of_sentence(statement: Statement, reading: Reading) -> Requirement:
    own = " ".join(statement.span.slice(reading.without_note_calls).split()).rstrip(";,.")
    point = re.sub(r"[;,] (?:and|or)$", "", own) if statement.context else ""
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


def _of_table(rows: Sequence[Statement], reading: Reading) -> list[Requirement]:
    """The wording is in the column that is named for it, or else in the one with the most words."""
    cells = [{cell.column: cell.slice(row.text) for cell in row.values} for row in rows]
    columns = list(dict.fromkeys(column for row in cells for column in row))
    lengths = {column: sum(len(row.get(column, "").split()) for row in cells) for column in columns}
    named = [each for each in columns if _REQUIREMENT_COLUMN.search(each) and not _LABEL_COLUMN.search(each)]
    wording = max(
        [each for each in named if lengths[each] >= FEWEST_WORDS * len(rows) / 2] or columns, key=lengths.__getitem__
    )
    labelling = next((each for each in columns if _LABEL_COLUMN.search(each)), columns[0])
    found = []
    if len(wording.split()) > FEWEST_WORDS and (wording.endswith(".") or modality(wording) in _BINDING):
        # The sheet has no header, so what was taken for one is its first row.
        header = rows[0].context[0]
        first = Clause(wording, header.slice(reading.text), header, document_name=reading.name)
        label = labelling if labelling != wording and len(labelling) <= LONGEST_LABEL else ""
        found.append(Requirement(text=wording, label=label, source=side_of(first)))
    for row, values in zip(rows, cells, strict=True):
        label = values.get(labelling, "") if labelling != wording else ""
        if text := values.get(wording):
            label = label if len(label) <= LONGEST_LABEL else ""
            found.append(Requirement(text=text, label=label, source=side_of_statement(row, reading)))
    return found
