"""`Workbench` holds the parts of one home, and offers the verbs."""

from workbench.engine.verbs import DEFAULT_TENANT, Workbench

__all__ = ["DEFAULT_TENANT", "Workbench"]
