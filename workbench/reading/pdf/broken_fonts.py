"""A font may show one letter and name another. Its letters' frequencies raise the doubt, and OCR settles it."""

import numpy as np

from workbench.reading.pdf.glyphs import Glyphs
from workbench.reading.pdf.lines import Page
from workbench.reading.pdf.overprints import as_inset

# These make up about 60% of a text in a European language, and about 30% when its letters are exchanged.
COMMON_LETTERS = [ord(letter) for letter in "etaoinsrETAOINSR"]
LEAST_COMMON_SHARE = 0.42
FEWEST_LETTERS = 60
_FIGURES_AND_RULES = [ord(sign) for sign in "0123456789.,-_=*/:()%$"]


def doubtful_words(glyphs: Glyphs) -> list[str]:
    """The words in fonts whose Latin letters are spread like no language's."""
    words = []
    for font in np.unique(glyphs.font):
        codes = glyphs.code[glyphs.font == font]
        letters = codes[~np.isin(codes, _FIGURES_AND_RULES)]
        is_latin_text = len(letters) >= max(FEWEST_LETTERS, len(codes) / 2) and np.mean(letters < 0x100) > 0.9
        if is_latin_text and np.isin(letters, COMMON_LETTERS).mean() < LEAST_COMMON_SHARE:
            words += as_inset(glyphs.only(glyphs.font == font)).text.split()
    return [word for word in words if len(word) > 2]


def are_shown(words: list[str], scan: Page) -> bool:
    seen = "".join(line.text for line in scan.lines).replace(" ", "").lower()
    return 2 * sum(word.lower() in seen for word in words) >= len(words)
