"""Holds documents against a list of requirements."""

from workbench.checklists.checking import check_all
from workbench.checklists.export import as_workbook
from workbench.checklists.requirements import requirements_of

__all__ = ["as_workbook", "check_all", "requirements_of"]
