"""The language of a file: what it says of itself, else what its words suggest."""

import re

from workbench.documents import Content

# A handful of words, or a table of codes, could be in any language.
FEWEST_WORDS = 5
SAMPLES, SAMPLE_LENGTH = 8, 500

_TAG = re.compile(r"([A-Za-z]{2})(?:[-_].*)?")
_WORD = re.compile(r"[^\W\d_]{3,}")


def language_of(content: Content) -> str | None:
    """An ISO 639-1 code, or None where there is too little text to tell."""
    if tag := _TAG.fullmatch((content.language or "").strip()):
        return tag[1].lower()
    step = max(SAMPLE_LENGTH, len(content.text) // SAMPLES)
    words = _WORD.findall(" ".join(content.text[at : at + SAMPLE_LENGTH] for at in range(0, len(content.text), step)))
    if 2 * sum(table.end - table.start for table in content.tables) > len(content.text):
        words = [word for word in words if word.islower()]  # The rest of a table is names, from any language.
    if len(words) < FEWEST_WORDS:
        return None
    import py3langid

    return next((str(code) for code, _ in py3langid.rank(" ".join(words)) if len(code) == 2), None)
