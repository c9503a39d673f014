"""A checked memo as a claim graph."""

from typing import Any

from workbench.errors import WorkbenchError
from workbench.graph.composing import GraphDraft
from workbench.library.catalogue import Catalogue
from workbench.results.memo import Memo, NamedProvision, Quote
from workbench.results.verification import Label


def as_graph(memo: Memo, title: str, catalogue: Catalogue, section: str | None = None) -> dict[str, Any]:
    """Each claim is a conclusion on what it quotes and on what supports it. One with neither reaches no provision."""
    claims = [claim for claim in memo.claims if section in (None, claim.section) and claim.text.strip()]
    if not claims:
        raise WorkbenchError("section: the memo has no claims there. Choose one of its headings, or the whole memo.")
    draft = GraphDraft(f"{title}: {section}" if section else title)
    for claim in claims:
        needs = []
        for quote in claim.quotes:
            if cited := quote.citation:
                named = [each for each in claim.references if cited.reference.endswith(f":{each.key}")]
                document = catalogue.document(cited.document_id)
                needs.append(draft.clause(document, cited.reference, quote.text, _pinpoint(quote, named)))
            else:
                needs.append(draft.assumption(f"Some source says: {quote.text}"))
        for span in claim.citations if claim.label is Label.SUPPORTED else ():
            document = catalogue.document(span.document_id)
            needs.append(draft.passage(document, catalogue.reading(document, span.reading_id), span))
        draft.conclusion(claim.text, needs)
    return draft.graph()


def _pinpoint(quote: Quote, named: list[NamedProvision]) -> str | None:
    """Of several paragraphs that the claim names, the one that has the quote."""
    holding = [each for each in named if each.span and quote.span and each.span.overlaps(quote.span)]
    return next((each.pinpoint or None for each in holding or named), None)
