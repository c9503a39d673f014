"""Holds documents against one another, and against a list of requirements."""

from workbench.crosscheck.checker import CrossChecker
from workbench.crosscheck.export import as_workbook
from workbench.crosscheck.graphing import as_graph
from workbench.crosscheck.requirements import requirements_of
from workbench.crosscheck.results import (
    Basis,
    Channel,
    CheckedDocument,
    Checklist,
    ChecklistCell,
    ChecklistRow,
    CrossCheck,
    Finding,
    FindingKind,
    Outcome,
    Requirement,
    Side,
    Stats,
    Status,
)

__all__ = [
    "Basis",
    "Channel",
    "CheckedDocument",
    "Checklist",
    "ChecklistCell",
    "ChecklistRow",
    "CrossCheck",
    "CrossChecker",
    "Finding",
    "FindingKind",
    "Outcome",
    "Requirement",
    "Side",
    "Stats",
    "Status",
    "as_graph",
    "as_workbook",
    "requirements_of",
]
