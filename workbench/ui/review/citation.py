"""Where a citation led: the quote in its source, or how it differs from the nearest text."""

from streamlit.delta_generator import DeltaGenerator

from workbench.results.graph import Citation
from workbench.text.diffs import Change
from workbench.ui.marked import Marking, show_diff
from workbench.ui.source import may_show, show_source

# Six lines, which leave the decision in view on a laptop.
SOURCE_HEIGHT = 168


def show_citation(cited: Citation, later: DeltaGenerator) -> None:
    """A misquote's differences take the source's place, and the text around them is drawn in `later`."""
    if cited.pieces:
        show_source(cited.pieces, omitted=cited.omitted, key="source", height=SOURCE_HEIGHT, pages_in=later)
    elif cited.diff and cited.nearest and may_show([cited.nearest.document_id]):
        show_diff(cited.diff, removed="the source says", added="the quote says", strike=Change.ADDED, key="misquote")
        with later:
            show_source(cited.nearest, marking=Marking.NEAREST, key="source")
    elif cited.nearest:
        meaning = "where the quote really stands" if cited.found_in else None
        show_source(
            cited.nearest, marking=Marking.NEAREST, meaning=meaning, key="source", height=SOURCE_HEIGHT, pages_in=later
        )
    else:
        show_source(cited.served, marking=None, key="source", height=SOURCE_HEIGHT, pages_in=later)
