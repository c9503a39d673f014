"""Line items from the XML that a ZUGFeRD, Factur-X or XRechnung PDF carries, in the CII or the UBL syntax."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from lxml import etree

from workbench.documents import Content, LineItem, Range
from workbench.reading.line_items.from_tables import with_line_items
from workbench.reading.line_items.totals import compared
from workbench.reading.words import tidy

XML_DECIMAL = re.compile(r"[-+]?(?:\d{1,18}(?:\.\d{0,18})?|\.\d{1,18})")


class Syntax(NamedTuple):
    """Paths of local names. Each may start at any depth."""

    line: str
    description: str
    quantity: str
    price: str
    priced_quantity: str
    amount: str
    total: str


def _cii(summation: str, line_summation: str) -> Syntax:
    return Syntax(
        line="IncludedSupplyChainTradeLineItem",
        description="SpecifiedTradeProduct/Name",
        quantity="BilledQuantity",
        price="NetPriceProductTradePrice/ChargeAmount",
        priced_quantity="NetPriceProductTradePrice/BasisQuantity",
        amount=f"{line_summation}/LineTotalAmount",
        total=f"{summation}/LineTotalAmount",
    )


def _ubl(line: str, quantity: str) -> Syntax:
    return Syntax(
        line=line,
        description="Item/Name",
        quantity=quantity,
        price="Price/PriceAmount",
        priced_quantity="Price/BaseQuantity",
        amount="LineExtensionAmount",
        total="LegalMonetaryTotal/LineExtensionAmount",
    )


SYNTAXES = {
    "CrossIndustryInvoice": _cii(
        "SpecifiedTradeSettlementHeaderMonetarySummation", "SpecifiedTradeSettlementLineMonetarySummation"
    ),
    "CrossIndustryDocument": _cii(  # ZUGFeRD 1
        "ApplicableSupplyChainTradeSettlement/SpecifiedTradeSettlementMonetarySummation",
        "SpecifiedTradeSettlementMonetarySummation",
    ),
    "Invoice": _ubl("InvoiceLine", "InvoicedQuantity"),
    "CreditNote": _ubl("CreditNoteLine", "CreditedQuantity"),
}


def with_e_invoice(content: Content, attachments: Iterable[bytes]) -> Content:
    """The content with the lines of its e-invoice, each tied to its printed row. Several are read from the pages."""
    invoices: dict[tuple[Decimal | None, ...], tuple[list[LineItem], Decimal | None]] = {}
    for attachment in attachments:
        try:
            root = etree.fromstring(attachment, etree.XMLParser(resolve_entities=False, no_network=True))
        except etree.XMLSyntaxError:
            warning = "An XML file inside this PDF is damaged. Any line items were read from the printed page."
            content = content.model_copy(update={"warnings": (*content.warnings, warning)})
            continue
        syntax = SYNTAXES.get(etree.QName(root).localname)
        if syntax and (items := [_item(line, syntax) for line in root.iterfind(_path(syntax.line))]):
            # One invoice may come in both syntaxes.
            invoices.setdefault(tuple(item.amount for item in items), (items, _number(root, syntax.total)))
    return _beside_print(content, *invoices.popitem()[1]) if len(invoices) == 1 else content


def _beside_print(content: Content, items: Sequence[LineItem], total: Decimal | None) -> Content:
    printed = with_line_items(content)
    if printed.line_items and printed.line_item_totals is None:  # The e-invoice is only one of those printed.
        return content
    rows: dict[Decimal | None, deque[Range | None]] = defaultdict(deque)
    for row in printed.line_items:
        rows[row.amount].append(row.place)
    placed = [
        item.model_copy(update={"place": rows[item.amount].popleft()}) if rows[item.amount] else item for item in items
    ]
    shown = printed.line_item_totals
    totals = compared(placed, total, shown.stated_at if shown and shown.stated_total == total else None)
    warnings = content.warnings
    if shown and (any(rows.values()) or any(item.place is None for item in placed)):
        warnings += (
            f"The e-invoice inside this PDF and its printed page differ: {totals.count} lines that sum to {totals.sum} "
            f"against {shown.count} that sum to {shown.sum}. The line items are the e-invoice's. Check the page.",
        )
    return content.model_copy(update={"line_items": tuple(placed), "line_item_totals": totals, "warnings": warnings})


def _item(line: Any, syntax: Syntax) -> LineItem:
    price, priced_quantity = _number(line, syntax.price), _number(line, syntax.priced_quantity)
    return LineItem(
        description=tidy(line.findtext(_path(syntax.description)) or ""),
        quantity=_number(line, syntax.quantity),
        unit_price=price / priced_quantity if price and priced_quantity and priced_quantity != 1 else price,
        amount=_number(line, syntax.amount),
    )


def _number(element: Any, path: str) -> Decimal | None:
    text = (element.findtext(_path(path)) or "").strip()
    return Decimal(text) if XML_DECIMAL.fullmatch(text) else None


def _path(names: str) -> str:
    return ".//" + "/".join(f"{{*}}{name}" for name in names.split("/"))
