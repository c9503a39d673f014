"""Tells a list of requirements, which says what is wanted, from a document that says what was agreed or done."""

import re

from workbench.checklists.sheets import REQUIREMENT_COLUMN
from workbench.claims import statements
from workbench.claims.preamble import parties_in
from workbench.documents import Reading
from workbench.evidence.clauses import title_of
from workbench.text.modality import modality

SPREADSHEETS = (".csv", ".tsv", ".xlsx")
# Enough to tell what a document lists.
SAMPLED = 50

_LIST = r"requirements|checklist"
# "Schedule 3: Security Requirements" is part of a contract, and "Contract requirements" is not.
_AGREED = re.compile(rf"(?i)(?:agreement|contract|terms)(?!\w*[\W_]+(?:{_LIST}))|addendum|annex|appendix|schedule")


def lists_requirements(reading: Reading, file_name: str) -> bool:
    """A contract is full of duties too, so any other file than a spreadsheet must show no sign of being one."""
    sample = statements(reading)[:SAMPLED]
    tables = [table for table in reading.tables if any(map(REQUIREMENT_COLUMN.search, table.columns))]
    if file_name.lower().endswith(SPREADSHEETS):
        return bool(tables) or 2 * sum(modality(each.quote).binds for each in sample) > len(sample)
    title = title_of(reading)
    called = f"{title} / {file_name}"
    if _AGREED.search(called) or any(parties_in(reading.text)):
        return False
    is_table = 2 * sum(table.end - table.start for table in tables) > len(reading.text)
    only_demands = not title and len(sample) > 1 and all(re.search(r"\b(?:must|should)\b", s.text) for s in sample)
    return is_table or only_demands or bool(re.search(_LIST, called, re.IGNORECASE))
