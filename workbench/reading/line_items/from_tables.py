"""Line items from a document's tables, be they a spreadsheet's, Markdown's or a printed page's."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from workbench.documents import Cell, Content, LineItem, Range, Table
from workbench.reading.line_items.bills import BILL, Bill, bills_of, told_apart
from workbench.reading.line_items.columns import Roles, roles_of
from workbench.reading.line_items.totals import CARRIED, CENT, CHARGE, SUBTOTAL, TAX, is_total, totals_of, worth
from workbench.text.numbers import NumberStyle, number_style, parse_number, style_of_language

# A bill says what it is in a heading or a short line within this many blocks. A contract only mentions invoices.
OPENING_BLOCKS = 40
LONGEST_TITLE = 60
# A service's subtotal is broken down into no more rows.
LONGEST_BREAKDOWN = 8
# In characters: how far below a line its section's subtotal is looked for.
LONGEST_SECTION = 4000

WITH_UNIT = re.compile(r"(?P<number>.{0,30}?\d) ?[€$£]? ?(?:/ ?)?[^\W\d][\w²³./ ]{0,15}")
CENTS = re.compile(r"\d[.,]\d\d\b")


def with_line_items(content: Content) -> Content:
    """The content with the lines of the invoice or order that it is, unless it has them or is none.

    A file of several has all their lines and no totals. Its receipt gives each one's sum.
    """
    if content.line_items or not content.tables:
        return content
    named = [(table, roles_of(table.columns)) for table in content.tables]
    is_bill = _is_bill(content)
    if not is_bill and not any(_is_priced(roles) for _, roles in named):
        return content
    sheet = _Cells(content)
    items: list[LineItem] = []
    for table, roles in named:
        found = sheet.items(table, roles) if _is_priced(roles) else []
        if ((is_bill or None not in roles) and _has_prices(found)) or _multiplies(found):
            items += found
    if items:
        totals = totals_of(items, content, sheet.style)
        # A total that covers them all makes them sections of one bill.
        bills = [Bill("", items)] if totals.adds_up else bills_of(items, content, sheet.style, by_title=True)
    elif not is_bill or not (bills := _plain_bills(named, sheet, content)):
        return content
    items = [item for bill in bills for item in bill.items]
    if len(bills) > 1:
        warnings = (*content.warnings, told_apart(bills, content, sheet.style))
        return content.model_copy(update={"line_items": tuple(items), "warnings": warnings})
    return content.model_copy(
        update={"line_items": tuple(items), "line_item_totals": totals_of(items, content, sheet.style)}
    )


def _is_bill(content: Content) -> bool:
    opening = (block.slice(content.text) for block in content.blocks[:OPENING_BLOCKS] if not block.label)
    names = [content.title, *(table.name for table in content.tables[:1])]
    lines = [*names, *(cell.strip() for text in opening for cell in text.split("|"))]
    return any(len(line) <= LONGEST_TITLE and not line.endswith(".") and BILL.search(line) for line in lines)


def _is_priced(roles: Roles) -> bool:
    return sum(column is not None for column in roles[1:]) >= 2


def _has_prices(items: Sequence[LineItem]) -> bool:
    return any(item.quantity is not None or item.unit_price is not None for item in items)


def _multiplies(items: Sequence[LineItem]) -> bool:
    """Where neither the title nor four named columns say so, the arithmetic must show that a table is a bill."""
    right = sum(
        abs(item.quantity * item.unit_price - worth(item)) <= CENT * max(Decimal(1), abs(item.quantity))
        for item in items
        if item.quantity is not None and item.unit_price is not None
    )
    return 2 * right >= len(items)


def _plain_bills(named: Sequence[tuple[Table, Roles]], sheet: "_Cells", content: Content) -> list[Bill]:
    """A bill without quantities lists a description and an amount. Of a summary and its detail, the longer counts."""
    lists: dict[tuple[str, ...] | int, list[LineItem]] = {}
    for table, roles in named:
        if roles.amount is not None and roles.description is not None:
            lists.setdefault(table.columns, []).extend(sheet.items(table, roles))
        elif not any(table.columns) and all(
            CENTS.search(sheet.text(row[-1])) for row in table.rows if sheet.text(row[-1])
        ):
            last = len(table.columns) - 1
            lists[table.start] = _without_breakdowns(sheet, table, Roles(None, None, None, last))
    listed_in = {item: key for key, items in lists.items() for item in items}
    if not listed_in:
        return []
    rows = sorted(listed_in, key=lambda item: item.place.start if item.place else 0)
    bills = []
    # A title above the detail opens no other bill, but a title above the same list does.
    for number, items in bills_of(rows, content, sheet.style, by_title=len(lists) == 1):
        [(longest, _)] = Counter(listed_in[item] for item in items).most_common(1)
        bills.append(Bill(number, [item for item in items if listed_in[item] == longest]))
    return bills


def _without_breakdowns(sheet: "_Cells", table: Table, roles: Roles) -> list[LineItem]:
    """Rows such as "Charges" and "Credits" that recur under each service, and add up to it, are not more items."""
    rows = sheet.items(table, roles)
    recurring = Counter(row.description for row in rows)
    kept, index = [], 0
    while index < len(rows):
        kept.append(rows[index])
        index += 1
        parts = rows[index : index + LONGEST_BREAKDOWN]
        count = next((n for n, part in enumerate(parts) if recurring[part.description] < 2), len(parts))
        if recurring[kept[-1].description] < 2 and sum(map(worth, parts[:count])) == worth(kept[-1]):
            index += count
    return kept


class _Cells:
    """Reads the cells of one document, in its style of writing numbers."""

    def __init__(self, content: Content) -> None:
        self._text = content.text
        self.style = number_style(self.text(cell) for table in content.tables for row in table.rows for cell in row)
        if self.style is NumberStyle.UNKNOWN:
            self.style = style_of_language(content.language)

    def text(self, cell: Cell) -> str:
        return cell.slice(self._text)

    def items(self, table: Table, roles: Roles) -> list[LineItem]:
        """Rows after a total count only if more priced lines follow, as under the next section's heading."""
        items: list[LineItem] = []
        closed, prices, amounts = False, Decimal(0), Decimal(0)
        for item, label in self._rows(table, roles):
            # A spreadsheet's last row may sum every column, the unit prices too.
            may_close = bool(items) and is_total(label) and item.description != items[-1].description
            sums_up = may_close and item.unit_price == prices and (len(items) > 1 or item.amount == amounts)
            priced = not sums_up and (
                item.unit_price is not None or (item.quantity is not None and not is_total(label))
            )
            if not priced and (is_total(label) or CARRIED.search(label)):
                closed = closed or not CARRIED.search(label)
            elif priced or not (TAX.match(label) or not label or (closed and not self._reopens(item, table))):
                items.append(item)
                closed, prices, amounts = False, prices + (item.unit_price or 0), amounts + worth(item)
        return items

    def _reopens(self, item: LineItem, table: Table) -> bool:
        """Whether a line after a subtotal has a subtotal of its own further down."""
        rest = self._text[item.place.end : min(table.end, item.place.end + LONGEST_SECTION)] if item.place else ""
        return not CHARGE.match(item.description) and SUBTOTAL.search(rest) is not None

    def _rows(self, table: Table, roles: Roles) -> Iterator[tuple[LineItem, str]]:
        """Each row that has an amount or a price, and all its words."""
        others = [n for n in range(len(table.columns)) if n not in roles[1:]]
        described = roles.description
        if described is None:
            described = max(
                others, key=lambda n: sum(sum(map(str.isalpha, self.text(r[n]))) for r in table.rows), default=None
            )
        for row in table.rows:
            quantity, unit_price, amount = (None if n is None else self._number(row[n]) for n in roles[1:])
            if amount is None and (quantity is None or unit_price is None):
                continue
            words = [self.text(cell) for cell in row if self._number(cell) is None]
            label = " ".join(dict.fromkeys(filter(None, words)))
            description = self.text(row[described]) if described is not None else ""
            place = Range(start=row[0].start, end=row[-1].end)
            item = LineItem(
                description=description or label, quantity=quantity, unit_price=unit_price, amount=amount, place=place
            )
            yield item, label

    def _number(self, cell: Cell) -> Decimal | None:
        """The cell's value, also when a unit follows it: "20 pcs", "95,00 €/h"."""
        if cell.number is not None:
            return cell.number
        text = self.text(cell)
        unit = WITH_UNIT.fullmatch(text)
        number = parse_number(text, self.style)
        return parse_number(unit["number"], self.style) if number is None and unit else number
