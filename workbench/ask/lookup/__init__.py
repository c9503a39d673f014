"""Finds the sentence that answers a question with no LLM, and declines when the documents only come near it."""

from workbench.ask.lookup.choosing import Choice, Weighed, choose
from workbench.ask.lookup.nearest import Candidate, nearest

__all__ = ["Candidate", "Choice", "Weighed", "choose", "nearest"]
