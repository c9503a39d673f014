"""Decisions, re-checks, sign-off and the audit pack. `reviews.py` lists what a reviewer can do."""

from workbench.review.reviews import Reviews

__all__ = ["Reviews"]
