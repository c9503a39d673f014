"""Finds passages by their words, their meaning, or a reference to them."""

from workbench.search.hybrid import Search
from workbench.search.passages import Passage
from workbench.search.results import FoundBy, Hit, SearchMode, SearchResult

__all__ = ["FoundBy", "Hit", "Passage", "Search", "SearchMode", "SearchResult"]
