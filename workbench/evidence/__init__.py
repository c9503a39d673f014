"""Finds the clauses that bear on a statement, and the passages that answer a search."""

from workbench.evidence.clauses import Clause
from workbench.evidence.excerpts import Excerpt
from workbench.evidence.finder import Finder, Ranking, Scope
from workbench.evidence.search import Search
from workbench.evidence.search_results import FoundBy, Hit, SearchMode, SearchResult

__all__ = ["Clause", "Excerpt", "Finder", "FoundBy", "Hit", "Ranking", "Scope", "Search", "SearchMode", "SearchResult"]
