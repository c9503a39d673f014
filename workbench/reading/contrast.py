"""Whether text can be told from its background. Colours are red, green and blue, each from 0 to 1."""

import re

Colour = tuple[float, float, float]
BLACK: Colour = (0, 0, 0)
WHITE: Colour = (1, 1, 1)
# #f0f0f0 on white is lost on paper and on most screens. The palest grey that people use for small print is #ccc.
LEAST_DIFFERENCE = 0.07
# Text that is lighter than this in every primary is lost on a light picture.
PALE = 0.8
MAY_NOT_SHOW = (
    "Some text may not show against its background, or against a picture. It was read, and a quote of it says so."
)

_HEX = re.compile(r"(?:[0-9a-f]{2})?([0-9a-f]{2})([0-9a-f]{2})([0-9a-f]{2})", re.IGNORECASE)


def from_hex(code: str | None) -> Colour | None:
    """Office writes RRGGBB or AARRGGBB."""
    match = _HEX.fullmatch(code or "")
    return match and (int(match[1], 16) / 255, int(match[2], 16) / 255, int(match[3], 16) / 255)


def blends_in(text: Colour | None, background: Colour | None) -> bool:
    """None is a colour that is not known, such as a picture's. `may_blend_in` answers for that."""
    if text is None or background is None:
        return False
    return all(abs(one - other) < LEAST_DIFFERENCE for one, other in zip(text, background, strict=True))


def may_blend_in(text: Colour | None, background: Colour | None) -> bool:
    return blends_in(text, background) or (background is None and text is not None and min(text) > PALE)
