"""Holds documents against one another, and against a list of requirements."""

from workbench.crosscheck.checker import CrossChecker
from workbench.crosscheck.export import as_workbook
from workbench.crosscheck.graphing import as_graph
from workbench.crosscheck.requirements import requirements_of

__all__ = [
    "CrossChecker",
    "as_graph",
    "as_workbook",
    "requirements_of",
]
