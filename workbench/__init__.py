"""Claim Workbench: check what an AI's conclusions really rest on. All that is not named here is internal."""

import os

# onnxruntime, which reads scans, reports to its maker unless this is set when it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from workbench.engine import Workbench
from workbench.errors import WorkbenchError

__all__ = ["Workbench", "WorkbenchError"]
