"""Questions answered from the documents, with their proof."""

from workbench.ask.asker import Asker
from workbench.ask.explaining import why_not_cited
from workbench.ask.graphing import as_graph

__all__ = [
    "Asker",
    "as_graph",
    "why_not_cited",
]
