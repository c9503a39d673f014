"""Holds documents against one another."""

from workbench.crosscheck.checker import CrossChecker
from workbench.crosscheck.graphing import as_graph

__all__ = ["CrossChecker", "as_graph"]
