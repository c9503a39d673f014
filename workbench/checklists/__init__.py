"""Holds suppliers' documents against a list of requirements."""

from workbench.checklists.checking import Checker, Watcher
from workbench.checklists.extraction import requirements_of
from workbench.checklists.requirements import Requirements

__all__ = ["Checker", "Requirements", "Watcher", "requirements_of"]
