"""The files that a reviewer takes away beside the pack. None holds a restricted document's words.

The Word and PDF libraries are slow to load, so each is imported where it is needed.
"""

from collections.abc import Sequence

from workbench.review import case_file, replies
from workbench.review.checklist_runs import by_supplier, grid_of
from workbench.review.grid_workbook import as_workbook
from workbench.review.listing import Listing
from workbench.review.overview import overview_of
from workbench.review.pack.withholding import Withholding
from workbench.review.passages import Passages


def letter(listing: Listing, case: str | None, reviewer: str, supplier: str | None) -> bytes:
    from workbench.review.pack.as_docx import as_docx
    from workbench.review.pack.letter import letter_of

    context, place = listing.context, listing.context.cases.get(case)
    answered = replies.in_case(context, place)
    unanswered = [item for item in listing.requests(case) if item.decision and item.decision.number not in answered]
    if supplier is not None:
        unanswered = by_supplier(context, unanswered).get(supplier, [])
    withholding = Withholding(context.catalogue, place)
    withholding.knowing(context.results, (item.result_id for item in unanswered))
    return as_docx(letter_of(*withholding.masked((case_file.of_case(context, place).subject, unanswered)), reviewer))


def extract(listing: Listing, case: str | None, item_id: str) -> bytes:
    from workbench.review.pack.as_pdf import as_pdf
    from workbench.review.pack.extract import extract_of

    detail, signature = listing.detail(case, item_id), overview_of(listing, case).signature
    context, place = listing.context, listing.context.cases.get(case)
    withholding = Withholding(context.catalogue, place)
    withholding.knowing(context.results, [detail.item.result_id])
    told = withholding.masked((case_file.of_case(context, place), signature, detail, replies.in_case(context, place)))
    return as_pdf(extract_of(place.name, *told))


def checklist_workbook(listing: Listing, result_ids: Sequence[str]) -> bytes:
    context, grid = listing.context, grid_of(listing, result_ids)
    for case in {column.result.case for column in grid.columns}:
        grid = Withholding(context.catalogue, context.cases.get(case)).masked(grid)
    return as_workbook(grid, Passages(context.catalogue))
