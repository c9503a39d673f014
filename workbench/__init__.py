"""Claim Workbench: check what an AI's conclusions really rest on. All that is not named here is internal."""

from workbench.engine import Workbench
from workbench.errors import WorkbenchError

__all__ = ["Workbench", "WorkbenchError"]
