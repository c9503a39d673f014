"""Tells apart the invoices or orders that were saved as one file, so that their lines are never summed together."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from workbench.documents import BlockKind, Content, LineItem, LineItemTotals, Range
from workbench.reading.line_items.totals import SUBTOTAL, is_total, stated_amounts, totals_of
from workbench.text.counting import counted
from workbench.text.numbers import NumberStyle

# A receipt has room for this many sums.
MOST_LISTED = 12

_ORDER = r"(?:purchase|sales) \s order | quotation | bestellung | angebot"
_INVOICE = r"""invoice | credit \s (?:note|memo) | receipt | (?:teil|schluss|handels|proforma-?)?rechnung | gutschrift
    | facture | factuur | factura | fattura"""
BILL = re.compile(rf"\b(?: {_ORDER} | (?:{_INVOICE}) (?:s-?(?:nummer|nr|datum))? )\b", re.VERBOSE | re.IGNORECASE)
_KIND = rf"(?: (?:tax|commercial|pro\s?forma) \s )? (?: (?P<order> {_ORDER} ) | {_INVOICE} )"
_TITLE = re.compile(rf"(?: ^ | \|\s ) {_KIND} (?: \s \( [^()]* \) )? (?: $ | \s\| )", re.VERBOSE | re.IGNORECASE)
_NUMBERED = re.compile(
    rf"""(?P<opens> ^ | \|\s )? \b {_KIND} s? [\s-]?
    (?(opens) | (?= n[or°º] | num | \# ) )                   # "Invoice 17" counts only at the start of a cell.
    (?: number | nummer | n[or°º] | \# )? [\s.:|\#]{{0,6}} (?P<number> [\w/.-]{{0,20}} \d [\w/-]{{0,20}} )""",
    re.VERBOSE | re.IGNORECASE,
)


class Bill(NamedTuple):
    number: str
    items: list[LineItem]


def bills_of(items: Sequence[LineItem], content: Content, style: NumberStyle, *, by_title: bool) -> list[Bill]:
    """The items in their order, cut where another number heads them.

    `by_title` also cuts where a final total is followed by a title with no number, or by a copy of the same bill.
    """
    places = [item.place for item in items if item.place]
    lines = sorted(_lines(content, {place.start for place in places}))
    named = [(at, match) for at, words in lines if (match := _NUMBERED.search(words))]
    # An invoice may list its lines order by order.
    named = [(at, match) for at, match in named if not match["order"]] or named
    titles = [at for at, words in lines if _TITLE.search(words) or _NUMBERED.match(words)]

    def number_in(gap: Range) -> str:
        first = bisect_left(named, gap.start, key=lambda each: each[0])
        return named[first][1]["number"] if first < len(named) and named[first][0] <= gap.end else ""

    bills = [Bill(number_in(Range(start=0, end=places[0].start)), [items[0]])]
    for item, (before, place) in zip(items[1:], pairwise(places), strict=True):
        gap, last = Range(start=before.end, end=place.start), bills[-1]
        number = number_in(gap)
        if number and last.number and number != last.number:
            is_new = _is_closed(gap, content, style) or not any(t.holds(gap) for t in content.tables)
        else:
            is_titled = by_title and bisect_left(titles, gap.start) < bisect_right(titles, gap.end)
            goes_on = bool(number and last.number) and item.description != last.items[0].description
            is_new = is_titled and not goes_on and _is_closed(gap, content, style, for_good=True)
        if is_new:
            bills.append(Bill(number, []))
        bills[-1].items.append(item)
    return bills


def told_apart(bills: Sequence[Bill], content: Content, style: NumberStyle) -> str:
    """For the receipt: each one's own sum, and first those that differ from their stated total."""
    starts = [place.start for bill in bills if (place := bill.items[0].place)]
    sums = []
    for at, (bill, (start, end)) in enumerate(zip(bills, pairwise([*starts, len(content.text)]), strict=True), 1):
        totals = totals_of(bill.items, _only(Range(start=start, end=end), content), style)
        sums.append((totals.adds_up is not False, at, f"{bill.number or f'No. {at} in the file'}: {_in_words(totals)}"))
    listed = "; ".join(words for *_, words in sorted(sums)[:MOST_LISTED])
    more = f"; and {len(bills) - MOST_LISTED:,} more" * (len(bills) > MOST_LISTED)
    return f"It holds {len(bills):,} invoices or orders, each with its own sum. {listed}{more}."


def _in_words(totals: LineItemTotals) -> str:
    summed = f"{totals.sum:,f} in {counted(totals.count, 'line item')}"
    if totals.stated_total is None:
        return summed
    return f"{summed}, as stated" if totals.adds_up else f"{summed}, but it states {totals.stated_total:,f}"


def _lines(content: Content, rows: set[int]) -> Iterator[tuple[int, str]]:
    """Those that name a bill and are no items, each after its offset. A running header heads its page."""
    openings = {page.page_no: page.start for page in reversed(content.pages)}
    for block in content.blocks:
        if block.start not in rows and BILL.search(words := block.slice(content.text)):
            page_no = content.page_at(block.start) if block.kind is BlockKind.FURNITURE else None
            yield openings[page_no] if page_no else block.start, words


def _is_closed(gap: Range, content: Content, style: NumberStyle, *, for_good: bool = False) -> bool:
    labels = (stated.label for stated in stated_amounts(_only(gap, content), 0, style))
    return any(is_total(label) and not (for_good and SUBTOTAL.search(label)) for label in labels)


def _only(place: Range, content: Content) -> Content:
    return content.model_copy(update={"blocks": content.blocks_in(place)})
