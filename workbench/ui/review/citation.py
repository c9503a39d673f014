"""Where a citation led: the quote in its source, or how it differs from the nearest text."""

from workbench.results.graph import Citation
from workbench.text.diffs import Change
from workbench.ui.marked import Marking, show_diff
from workbench.ui.source import may_show, show_source


def show_citation(cited: Citation) -> None:
    if cited.diff and cited.nearest and may_show([cited.nearest.document_id]):
        show_diff(cited.diff, removed="the source says", added="the quote says", strike=Change.ADDED, key="misquote")
    if cited.pieces:
        show_source(cited.pieces, omitted=cited.omitted, key="source")
    elif cited.nearest:
        meaning = "where the quote really stands" if cited.found_in else None
        show_source(cited.nearest, marking=Marking.NEAREST, meaning=meaning, key="source")
    else:
        show_source(cited.served, marking=None, key="source")
