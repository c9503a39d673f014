"""The units that are known, how they are spelt, and which convert into which."""

import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from workbench.text.numbers import CURRENCY_SIGNS, currency_codes


class QuantityKind(StrEnum):
    DURATION = "duration"
    MONEY = "money"
    PERCENT = "percent"
    DATE = "date"
    TIME = "time"
    """A time of day."""
    FREQUENCY = "frequency"
    MEASURE = "measure"
    NUMBER = "number"
    ORDINAL = "ordinal"


@dataclass(frozen=True)
class Unit:
    name: str
    kind: QuantityKind
    scale: str
    """Units on one scale convert exactly. Days, months and working days are on three."""
    size: Fraction = Fraction(1)
    zero: Fraction = Fraction(0)
    """Where the unit's zero lies on its scale; only temperatures differ."""


_WORKING = ("working", "business", "banking", "trading", "work")
_WORKING_ABROAD = (
    "arbeitstage, arbeitstagen, werktage, werktagen, jours ouvrés, jours ouvrables, días hábiles, giorni lavorativi, "
    "werkdagen"
)
# Name, size on the scale, and the other spellings. A plural in -s is understood.
_SCALES: dict[tuple[QuantityKind, str], list[tuple[str, str, str]]] = {
    (QuantityKind.DURATION, "days"): [
        ("millisecond", "1/86400000", "ms"),
        ("second", "1/86400", "sec"),
        ("minute", "1/1440", "min, minuten"),
        ("hour", "1/24", "hr, h, stunde, stunden, heure, hora, uur"),
        ("day", "1", "tage, tagen, kalendertage, kalendertagen, jour, día, giorni, dagen"),
        ("week", "7", "wk, woche, wochen, semaine, semana, settimane, weken"),
        ("fortnight", "14", ""),
    ],
    (QuantityKind.DURATION, "months"): [
        ("month", "1", "monat, monate, monaten, mois, meses, mesi, maanden"),
        ("quarter", "3", ""),
        ("year", "12", "yr, annum, jahr, jahre, jahren, ans, année, año, anni, jaar"),
        ("decade", "120", ""),
        ("century", "1200", "centuries"),
    ],
    (QuantityKind.DURATION, "working days"): [
        ("working day", "1", ", ".join(f"{word} day" for word in _WORKING) + ", workday, weekday, " + _WORKING_ABROAD)
    ],
    (QuantityKind.DURATION, "working hours"): [("working hour", "1", "business hour, office hour")],
    (QuantityKind.PERCENT, "percent"): [
        ("%", "1", "percent, per cent, per centum, pct, prozent, pour cent, por ciento, procent")
    ],
    (QuantityKind.PERCENT, "points"): [("percentage point", "1", ""), ("basis point", "1/100", "bp")],
    (QuantityKind.MEASURE, "mass"): [
        ("mg", "0.000001", "milligram"),
        ("g", "0.001", "gram, gramme"),
        ("kg", "1", "kilo, kilogram, kilogramme"),
        ("tonne", "1000", "t, metric ton, metric tonne"),
        ("lb", "0.45359237", ""),
        ("oz", "0.028349523125", "ounce"),
    ],
    # A ton is 907, 1,000 or 1,016 kg, and a gallon 3.8 or 4.5 litres, by country.
    (QuantityKind.MEASURE, "tons"): [("ton", "1", "")],
    (QuantityKind.MEASURE, "gallons"): [("gallon", "1", "")],
    (QuantityKind.MEASURE, "length"): [
        ("mm", "0.001", "millimetre, millimeter"),
        ("cm", "0.01", "centimetre, centimeter"),
        ("m", "1", "metre, meter"),
        ("km", "1000", "kilometre, kilometer"),
        ("inch", "0.0254", "inches"),
        ("ft", "0.3048", "foot, feet"),
        ("yard", "0.9144", "yd"),
        ("mile", "1609.344", "mi"),
    ],
    (QuantityKind.MEASURE, "area"): [
        ("m²", "1", "m2, sq m, sqm, square metre, square meter"),
        ("km²", "1000000", "km2, sq km, square kilometre, square kilometer"),
        ("sq ft", "0.09290304", "square foot, square feet"),
        ("sq mi", "2589988.110336", "square mile"),
        ("hectare", "10000", "ha"),
        ("acre", "4046.8564224", ""),
    ],
    (QuantityKind.MEASURE, "volume"): [
        ("ml", "0.001", "millilitre, milliliter"),
        ("litre", "1", "l, liter"),
        ("m³", "1000", "m3, cubic metre, cubic meter"),
    ],
    (QuantityKind.MEASURE, "speed"): [
        ("km/h", "1", "kph, kilometres per hour, kilometers per hour"),
        ("mph", "1.609344", "miles per hour"),
    ],
    (QuantityKind.MEASURE, "data"): [
        ("bit", "1/8", ""),
        ("byte", "1", ""),
        ("kB", "1e3", "kilobyte"),
        ("MB", "1e6", "megabyte"),
        ("GB", "1e9", "gigabyte"),
        ("TB", "1e12", "terabyte"),
    ],
    (QuantityKind.MEASURE, "power"): [("kW", "1", "kilowatt"), ("MW", "1e3", "megawatt"), ("GW", "1e6", "gigawatt")],
    (QuantityKind.MEASURE, "energy"): [("kWh", "1", ""), ("MWh", "1e3", ""), ("GWh", "1e6", "")],
    (QuantityKind.MEASURE, "temperature"): [
        ("°C", "1", "° c, ºc, ℃, degree celsius, degrees celsius, degrees centigrade, degrees c, celsius"),
        ("°F", "5/9", "° f, ºf, ℉, degree fahrenheit, degrees fahrenheit, degrees f, fahrenheit"),
    ],
}
_CURRENCIES = {
    "EUR": "€, euro, eur",
    "USD": "$, us$, u.s.$, dollar, us dollar, u.s. dollar, united states dollar, usd",
    "GBP": "£, pound, pound sterling, pounds sterling, british pound, sterling, gbp",
    "CHF": "swiss franc, chf",
    "JPY": "¥, yen",
    "CNY": "yuan, renminbi, rmb",
    "INR": "₹, rupee, rs, rs.",
    "AUD": "a$, au$, australian dollar",
    "CAD": "c$, ca$, canadian dollar",
    "NZD": "nz$, new zealand dollar",
    "HKD": "hk$, hong kong dollar",
    "SGD": "s$, singapore dollar",
    "BRL": "r$",
    "KRW": "₩",
    "RUB": "₽, rouble, ruble",
    "TRY": "₺",
    "ILS": "₪, shekel",
    "PLN": "zł, zloty",
    "AED": "dirham",
}
# Currency codes that are far more often words or other abbreviations.
_NOT_MONEY = frozenset({"ALL", "ARM", "BAD", "BAN", "COP", "CUP", "CVE", "ESA", "PEN", "SIT", "SOS", "TOP", "USS"})

UNITS = {
    name: Unit(name, kind, scale, Fraction(size), Fraction(-160, 9) if name == "°F" else Fraction(0))
    for (kind, scale), units in _SCALES.items()
    for name, size, _ in units
}
_SPELLINGS = {
    spelling: UNITS[name]
    for units in _SCALES.values()
    for name, _, others in units
    for spelling in (name.lower(), *filter(None, others.split(", ")))
} | {
    spelling: Unit(code, QuantityKind.MONEY, code)
    for code, spellings in _CURRENCIES.items()
    for spelling in spellings.split(", ")
}
_SPELLINGS = {f"{word}s": unit for word, unit in _SPELLINGS.items() if len(word) > 1} | _SPELLINGS

_GAP = re.compile(r"[-‑\s]+")
# Words between a number and a unit of time that leave its length alone. "Clear days" are not such.
_FILLER = "calendar|consecutive|continuous|successive|full|whole|complete|further|additional|more|financial|fiscal"
_UNIT = re.compile(
    rf"(?: (?:{_FILLER}) [-‑\s]+ ){{0,2}} (?P<unit> "
    + "|".join(r"[-‑\s]+".join(map(re.escape, word.split())) for word in sorted(_SPELLINGS, key=len, reverse=True))
    + r") (?: \(s\) )? (?: (?<!\w) | (?![\w&]) )",
    re.VERBOSE,
)
_CODE = re.compile(r"[A-Z]{3}\b")
_SIGN_BEFORE = re.compile(rf"((?:\b(?:us|u\.s\.|au|ca|nz|hk|[acsr])(?=\$))?[{CURRENCY_SIGNS}])[^\S\n]{{0,2}}\(?\Z")
_CODE_BEFORE = re.compile(r"\b([a-z]{3}|rs\.?)[^\S\n]{0,2}\Z")
LONGEST_PREFIX = 8


def dollars_named(text: str) -> set[str]:
    """The codes of the dollars that a text tells apart, with an amount or without. A bare "$" names none."""
    return {
        code
        for code, spellings in _CURRENCIES.items()
        for spelling in (code, *spellings.split(", "))
        if "dollar" in spellings and spelling not in ("$", "dollar")
        if re.search(rf"\b{re.escape(spelling)}s?(?![A-Za-z])", text, 0 if spelling == code else re.IGNORECASE)
    }


def unit_at(text: str, lowered: str, at: int) -> tuple[Unit, int] | None:
    """The unit that is written at an offset, and where it ends."""
    if match := _UNIT.match(lowered, at):
        unit = _SPELLINGS[_GAP.sub(" ", match["unit"])]
        # "5G" and "3M" are names.
        if len(match["unit"]) > 1 or not text[match.start("unit")].isupper():
            return unit, match.end()
    code = _CODE.match(text, at)
    return (currency, code.end()) if code and (currency := _currency(code[0])) else None


def currency_before(text: str, lowered: str, at: int) -> tuple[Unit, int] | None:
    """The currency that is written just before an offset, and where it starts."""
    found = None
    if sign := _SIGN_BEFORE.search(lowered, max(0, at - LONGEST_PREFIX), at):
        at = sign.start()
        found = _SPELLINGS.get(sign[1]) or Unit(sign[1], QuantityKind.MONEY, sign[1]), at
    # A code outranks a sign: "CAD $5".
    if code := _CODE_BEFORE.search(lowered, max(0, at - LONGEST_PREFIX), at):
        unit = _currency(text[code.start() : code.end(1)]) or _SPELLINGS.get(code[1])
        if unit and unit.kind is QuantityKind.MONEY:
            return unit, code.start()
    return found


def _currency(code: str) -> Unit | None:
    return Unit(code, QuantityKind.MONEY, code) if code in currency_codes() and code not in _NOT_MONEY else None
