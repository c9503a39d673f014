"""Finds the clause that answers a question with no LLM, and declines when the documents only come near it."""

from workbench.ask.lookup.candidates import Candidate, Lookup
from workbench.ask.lookup.choosing import Choice, choose
from workbench.ask.lookup.entries import Entry

__all__ = ["Candidate", "Choice", "Entry", "Lookup", "choose"]
