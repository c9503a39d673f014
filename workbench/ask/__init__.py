"""Questions answered from the documents, with their proof."""

from workbench.ask.asker import Asker
from workbench.ask.explaining import why_not_cited
from workbench.ask.graphing import as_graph
from workbench.ask.repeating import asked_before
from workbench.ask.rows import cited_rows

__all__ = [
    "Asker",
    "as_graph",
    "asked_before",
    "cited_rows",
    "why_not_cited",
]
