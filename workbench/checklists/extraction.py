"""Reads a checklist's requirements out of a provision, a policy or a spreadsheet."""

import re

from workbench.checklists.lines import as_point
from workbench.checklists.sheets import of_table
from workbench.claims import Statement, StatementKind, statements
from workbench.documents import Reading, Span
from workbench.evidence import Clause
from workbench.evidence.sides import side_of
from workbench.results.checklist import Requirement
from workbench.text.modality import Modality, modality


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


def _binds(statement: Statement) -> bool:
    """A policy says "will" as often as "must"."""
    only_may = statement.undertaking is Modality.MAY and re.search(r"\b[Oo]nly\b", statement.text) is not None
    return only_may or statement.undertaking.binds


def _of_sentence(statement: Statement, reading: Reading) -> Requirement:
    point = as_point(statement.span.slice(reading.without_note_calls)) if statement.context else ""
    source = side_of(Clause.of(statement, reading))
    return Requirement(text=statement.text, label=statement.section, point=point, source=source)
