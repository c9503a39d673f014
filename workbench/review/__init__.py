"""Decisions, re-checks, sign-off and the audit pack. The records that they give are in `records`."""

from workbench.review.reviews import Reviews

__all__ = ["Reviews"]
