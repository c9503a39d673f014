"""What every page that shows a result has: its standing, and the reviewer's decisions on its items."""

from workbench.ui.deciding.panel import show_decision
from workbench.ui.deciding.standing import show_standing
from workbench.ui.deciding.states import decision_marks

__all__ = ["decision_marks", "show_decision", "show_standing"]
