"""Which column of a table holds the description, the quantity, the unit price and the amount."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# A longer text at the top of a column is a sentence, not its name.
LONGEST_NAME = 80


def _any_of(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.VERBOSE | re.IGNORECASE) for pattern in patterns]


# English, German, French, Dutch, Spanish and Italian names. Within a role, an earlier pattern is the better sign.
QUANTITY = _any_of(
    r"(?: quantity | qty ) .{0,6} (?: billed | invoiced | shipped | delivered )",
    r"(?<!base \s) quantity | \bqty | (?<!basis) menge\b | \banz(?:ahl|\.)",
    r"quantité | \bqté | aantal | cantidad | quantità",
    r"""^ (?: (?:no\.?|number) \s of \s )?
    (?: units | hours | hrs | days | pcs | pieces | seats | licen[cs]es | stunden | std | stück | stk | tage ) \b""",
)
UNIT_PRICE = _any_of(
    r"""unit \s? (?:price|cost|rate) | (?:price|cost|rate) \s? (?:per|/|each) | einzel-?\s?preis | stückpreis
    | \be-?preis | preis \s? (?:je|pro|/) | (?:prix|precio|prezzo) \s unit | \bp\.?u\b | stukprijs""",
    r"""^ (?!.* (?: total | gesamt | \bg- | \bext | interest | zins ) )
    .* (?: price | preis | \brate\b | \beach\b | satz\b | prix | prijs | precio | prezzo )""",
)
AMOUNT = _any_of(
    r"""\bnet (?:to)? \b .* (?:amount|total|value) | netto (?:betrag|wert|summe)
    | (?:amount|total|betrag|gesamt|summe) .* \b (?:net|netto|ht|excl) \b""",
    r"""amount | total | betrag | gesamt | summe | \bg-?preis | extended | \bext\b
    | montant | bedrag | totaal | import[eo]""",
    r"^ (?: value | wert | net | netto | sum | costs? | fees? | charges? ) \b",
)
DESCRIPTION = _any_of(
    r"descri | beschreibung | bezeichnung | désignation | omschrijving | libellé | concepto | particulars",
    r"details | product | service | goods | leistung | produkt | activity | \bwork\b | \bname\b",
    r"item | article | artikel | position | \bpart\b | \btext\b",
)
# "Tax rate" is no unit price and "VAT amount" no line's amount, but "Amount excl. VAT" is.
ADJUSTMENT = re.compile(
    r"""^ (?!.* \b(?:[ei][xn][ck]l\w*|without|before|ohne|zzgl|after)\b )
    .* (?: \b(?:tax|vat|gst|tva|btw|iva|ust|mwst)\b | steuer | discount | rabatt | remise | weight | gewicht | % )""",
    re.VERBOSE | re.IGNORECASE,
)
IDENTIFIER = re.compile(r"(?i)\b(?:no|nr|number|code|id|sku|ref)\b|nummer|#")


class Roles(NamedTuple):
    description: int | None
    quantity: int | None
    unit_price: int | None
    amount: int | None


def roles_of(names: Sequence[str]) -> Roles:
    free = {n: name for n, name in enumerate(names) if 0 < len(name) <= LONGEST_NAME and not ADJUSTMENT.match(name)}

    def take(patterns: list[re.Pattern[str]], *, last: bool = False) -> int | None:
        for pattern in patterns:
            if fitting := [n for n, name in free.items() if pattern.search(name)]:
                chosen = fitting[-1 if last else 0]
                del free[chosen]
                return chosen
        return None

    unit_price, quantity, amount = take(UNIT_PRICE), take(QUANTITY), take(AMOUNT, last=True)
    free = {n: name for n, name in free.items() if not IDENTIFIER.search(name) or DESCRIPTION[0].search(name)}
    description = take(DESCRIPTION)
    if amount is None and quantity is None:  # A lone "Price" is what the line costs.
        unit_price, amount = None, unit_price
    return Roles(description, quantity, unit_price, amount)
