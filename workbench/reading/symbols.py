"""Ticks, boxes and signs in the fonts that keep them under the codes of letters: Wingdings shows "ü" as a tick."""

import re
from functools import lru_cache

from workbench.reading.gaps import UNKNOWN_CHARACTER

TICKED, UNTICKED = "☒", "☐"
BOXES = (TICKED, UNTICKED, "☑")
NO_ANSWER = "[no answer]"
"""Stands for an empty field of a form, so that the words on its two sides never read as one sentence."""

# Office saves a symbol's code either as it is or moved up into the private-use area.
PRIVATE_USE = 0xF000

_GREEK = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_FONTS = {
    "symbol": {
        **{sign: sign for sign in "0123456789!#%&()+,./:;<=>?[]_{|}"},
        **{chr(first + n): letter for first, row in zip(b"Aa", _GREEK, strict=True) for n, letter in enumerate(row)},
        **dict(zip("-*£³¹±´¸»°¥·®¬«Þ¼¢²ÒÓÔâãäÖå×¾¨", "−*≤≥≠±×÷≈°∞•→←↔⇒…′″®©™®©™√∑·—•", strict=True)),
    },
    "wingdings": {
        **dict.fromkeys("opqr¨", UNTICKED),
        **dict.fromkeys("xý", TICKED),
        **dict.fromkeys("lnsuvw§Ø\x9e\x9f", "•"),
        **dict(zip("þüû¡¤àèßçJKL()*", "☑✓✗○◉→→←←☺😐☹☎☎✉", strict=True)),
    },
    "wingdings2": {
        **dict.fromkeys("£*0", UNTICKED),
        **dict.fromkeys("QST", TICKED),
        **dict.fromkeys("\x96\x97\x98¡¢", "•"),
        **dict(zip("RPO", "☑✓✗", strict=True)),
    },
    "wingdings3": {},
    "webdings": dict(zip("arc=<", "✓✗☐••", strict=True)),
    "marlett": dict(zip("abr", "✓✓✗", strict=True)),
}
# A PDF names a font "ABCDEF+Wingdings2-Regular" or "SymbolMT".
_NAME = re.compile(rf"(?:[a-z]{{6}}\+)?({'|'.join(_FONTS)})(?:mt|regular)?")


@lru_cache(maxsize=256)
def symbol_font(name: str) -> str | None:
    match = _NAME.fullmatch(re.sub(r"[ ,-]", "", name.lower()))
    return match[1] if match else None


def in_font(text: str, font: str | None) -> str:
    """The characters that the text shows in this font. A symbol that is not known becomes a gap."""
    family = symbol_font(font or "")
    return "".join(_shown(character, _FONTS[family]) for character in text) if family else text


def _shown(character: str, symbols: dict[str, str]) -> str:
    code = ord(character) - PRIVATE_USE if PRIVATE_USE <= ord(character) <= PRIVATE_USE + 0xFF else ord(character)
    if code > 0xFF or chr(code).isspace():
        return chr(code)
    return symbols.get(chr(code), UNKNOWN_CHARACTER)


def box(ticked: bool) -> str:
    return TICKED if ticked else UNTICKED
