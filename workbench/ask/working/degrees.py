"""Adjectives of measure: what "heavier" measures, and which way "the lightest" points."""

import re

from workbench.text.quantities import Bound, Quantity

# The measure, its adjectives for more, and those for less.
_SCALES = (
    ("weight", "heavy", "light"),
    ("height", "tall high", ""),
    ("width", "wide broad", "narrow"),
    ("depth", "deep", "shallow"),
    ("age", "old", "young new"),
    ("temperature", "warm hot", "cold cool"),
    ("cost", "dear costly", "cheap"),
    ("", "long great large big late slow", "short low small few early soon quick fast"),
)


def _forms(adjectives: str) -> list[str]:
    forms = []
    for each in adjectives.split():
        root = re.sub(r"^([^aeiou][aeiou])([gt])$", r"\1\2\2", re.sub(r"y$", "i", each.removesuffix("e")))
        forms += [each, f"{root}er", f"{root}est"]
    return forms


MEASURES = {measure: _forms(f"{more} {less}") for measure, more, less in _SCALES if measure}
_UPWARD = dict.fromkeys(["more", "most"], True) | dict.fromkeys(["less", "least"], False)
_UPWARD |= {form: side is more for _, more, less in _SCALES for side in (more, less) for form in _forms(side)}
COMPARATIVE = f"(?:{'|'.join(form for form in _UPWARD if form.endswith('er'))}|more|less)"
_THAN = re.compile(rf"(?i)\b(?P<denied>no\s)?(?P<word>{COMPARATIVE})\sthan\s$")
_LONGEST_CUE = 24


def points_up(word: str) -> bool | None:
    """True for "heavier", False for "soon" and "quickly", None for any other word."""
    word = word.lower()
    return _UPWARD.get(word, _UPWARD.get(word.removesuffix("ly")))


def extreme(word: str) -> bool | None:
    """True for "highest", False for "lowest", None for a word that is no superlative."""
    return points_up(word) if word.lower().endswith(("est", "most", "least")) else None


def compared(quantity: Quantity, text: str) -> Quantity:
    """With the bound of any comparative before it: "colder than 4 °C"."""
    cue = _THAN.search(text, max(0, quantity.start - _LONGEST_CUE), quantity.start)
    if cue is None or quantity.bound is not Bound.EXACT:
        return quantity
    bound = Bound.MORE_THAN if points_up(cue["word"]) else Bound.LESS_THAN
    return Quantity.model_validate(
        dict(quantity)
        | {"bound": bound.opposite if cue["denied"] else bound, "cue": {"start": cue.start(), "end": cue.end()}}
    )
