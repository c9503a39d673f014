"""The total that a document states for its lines, and whether they add up to it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from workbench.documents import BlockKind, Content, LineItem, LineItemTotals, Range
from workbench.text.numbers import NumberStyle, parse_number

CENT = Decimal("0.01")
# The total stands within this many blocks after the last line, past a breakdown of the tax.
NEARBY_BLOCKS = 60
LONGEST_TOTAL_LINE = 200

SUBTOTAL = re.compile(
    r"""\b(?: sub-?\s?total | net \s (?:total|amount) | (?:line|item|good)s? \s total | sous-total
    | total \s (?: net | excl\w* | before | ht | of \s (?:the \s)? (?:lines|items) )
    | zwischensumme | positionssumme | summe \s (?: netto | (?:der \s)? positionen )
    | netto-?(?:summe|betrag) | gesamt\w* \s netto | warenwert )\b""",
    re.VERBOSE | re.IGNORECASE,
)
TOTAL = re.compile(
    r"""^\W* (?: (?: (?:the|grand|invoice|order|gross) \s )? (?:totale?|totaal)       # Grand total, Total payable
               | (?:gesamt|rechnungs|end|brutto|zahl) -? (?:betrag|summe|preis)
               | gesamt | summe | sum | zu \s zahlen ) \b
    | \b (?:amount|balance) \s (?:due|payable)
    | \b total \W* $                                                                # Hardware total""",
    re.VERBOSE | re.IGNORECASE,
)
TAX = re.compile(
    r"""^\W* (?: (?: total | plus | zzgl\.? | sales | [\d.,]+ \s? % ) \s )*           # zzgl. 19 %
    (?: tax | vat | gst | tva | btw | iva | ust | mwst | (?:umsatz|mehrwert)? steuer (?:betrag)? ) \b
    (?: \W | \d | (?: at | on | auf | amount | total | (?-i:[A-Z]{3}) ) \b )* $       # but not "Tax advice"
    """,
    re.VERBOSE | re.IGNORECASE,
)
CHARGE = re.compile(r"(?i)\W*(?:shipping|freight|delivery|postage|handling|discount|less|versand|fracht|porto|rabatt)")
GROSS = re.compile(r"(?i)\b(?:in[ck]l|gross\b|brutto|ttc\b|with (?:vat|tax))")
CARRIED = re.compile(r"(?i)\b(?:(?:carried|brought) (?:forward|over)|übertrag|page total|seitensumme)\b")
NOT_MONEY = re.compile(r"(?i)weight|gewicht|quantity|menge|hours|stunden|packages|pages|pieces")
LAST_AMOUNT = re.compile(
    r"""(?<![\w.,/-]) (?P<amount> [-−(]? (?: [$€£¥] \s? -? )?
    (?: \d{1,3} (?: [ ] \d{3} ){1,4} (?: [.,] \d\d? )? | \d (?: [\d.,'’]{0,20} \d )? ) \)? )
    (?: \s? (?: [$€£¥] | [A-Z]{3} | [Ee]uros? ) )? [\s|.]{0,40} $""",  # -$1,500.25   1 500,25 €   48,289.70.
    re.VERBOSE,
)


class StatedAmount(NamedTuple):
    label: str
    amount: Decimal
    place: Range


def is_total(label: str) -> bool:
    return bool(SUBTOTAL.search(label) or TOTAL.search(label)) and not TAX.match(label)


def worth(item: LineItem) -> Decimal:
    """The line's amount or, where none is printed, its quantity times its unit price."""
    if item.amount is not None:
        return item.amount
    return (item.quantity or Decimal(0)) * (item.unit_price or Decimal(0))


def compared(items: Sequence[LineItem], stated: Decimal | None, place: Range | None = None) -> LineItemTotals:
    total = sum(map(worth, items), Decimal(0))
    adds_up = None if stated is None else abs(total - stated) < CENT
    return LineItemTotals(count=len(items), sum=total, stated_total=stated, stated_at=place, adds_up=adds_up)


def totals_of(items: Sequence[LineItem], content: Content, style: NumberStyle) -> LineItemTotals:
    """The lines against the first total after them that covers them all.

    A total that tax or charges make up to is no total of the lines, and is not held against them.
    """
    total = sum(map(worth, items), Decimal(0))
    last = items[-1].place
    added = Decimal(0)
    section = None
    for stated in stated_amounts(content, last.end if last else 0, style):
        if not is_total(stated.label):
            added += stated.amount if TAX.match(stated.label) or CHARGE.match(stated.label) else 0
        elif section is None and stated.amount != total and _is_last_section(stated.amount, items, content):
            section = stated
        elif stated.amount != total and _has_more_in_it(stated, total, added):
            break
        else:
            return compared(items, stated.amount, stated.place)
    # A summary above the lines may have other things in it, so it counts only when it agrees.
    above = (stated for stated in stated_amounts(content, 0, style) if is_total(stated.label))
    agreeing = next((stated for stated in above if stated.amount == total), None)
    return compared(items, agreeing.amount, agreeing.place) if agreeing else compared(items, None)


def stated_amounts(content: Content, after: int, style: NumberStyle) -> Iterator[StatedAmount]:
    """The short lines from an offset on that end in an amount."""
    blocks = (block for block in content.blocks if block.start >= after and block.kind is not BlockKind.FURNITURE)
    label = ""
    for block in islice(blocks, NEARBY_BLOCKS):
        text = block.slice(content.text).rstrip(" |")
        match = LAST_AMOUNT.search(text) if len(text) <= LONGEST_TOTAL_LINE else None
        amount = parse_number(match["amount"], style) if match else None
        own = " ".join(text[: match.start() if match else LONGEST_TOTAL_LINE].replace("|", " ").split())
        if match and amount is not None and not NOT_MONEY.search(own) and not CARRIED.search(own):
            start, end = match.span("amount")
            yield StatedAmount(own or label, amount, Range(start=block.start + start, end=block.start + end))
        label = "" if match else own


def _has_more_in_it(stated: StatedAmount, total: Decimal, added: Decimal) -> bool:
    if added:
        return abs(total + added - stated.amount) < CENT
    return stated.amount > total and GROSS.search(stated.label) is not None


def _is_last_section(amount: Decimal, items: Sequence[LineItem], content: Content) -> bool:
    """Whether the amount is that of the lines since an earlier subtotal."""
    running = Decimal(0)
    for before, item in zip(items[-2::-1], items[:0:-1], strict=True):
        running += worth(item)
        if running == amount and before.place and item.place:
            between = content.text[before.place.end : item.place.start].replace("|", "\n").splitlines()
            if any(is_total(line.strip()) for line in between):
                return True
    return False
