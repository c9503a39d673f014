"""The language of a file: what it says of itself, else what its words suggest."""

import re

from workbench.documents import Content

# A handful of words, or a table of codes, could be in any language.
FEWEST_WORDS = 5
SAMPLES, SAMPLE_LENGTH = 8, 500

_TAG = re.compile(r"([A-Za-z]{2})(?:[-_].*)?")
_WORD = re.compile(r"[^\W\d_]{3,}")
# An address on the internet, and the "van der" or "de la" of a name.
_PART_OF_A_NAME = re.compile(r"(?<!\S)\S*\w[@.]\w\S*|\b(?:[a-z]{1,3} ){1,4}(?=[A-Z])")


def language_of(content: Content) -> str | None:
    """An ISO 639-1 code, or None where there is too little text to tell."""
    if tag := _TAG.fullmatch((content.language or "").strip()):
        return tag[1].lower()
    step = max(SAMPLE_LENGTH, len(content.text) // SAMPLES)
    sample = " ".join(content.text[at : at + SAMPLE_LENGTH] for at in range(0, len(content.text), step))
    words = _WORD.findall(sample)
    if 2 * sum(table.end - table.start for table in content.tables) > len(content.text):
        # The rest of a table is names, from any language.
        words = [word for word in _WORD.findall(_PART_OF_A_NAME.sub(" ", sample)) if word.islower()]
    if len(words) < FEWEST_WORDS:
        return None
    import py3langid

    return next((str(code) for code, _ in py3langid.rank(" ".join(words)) if len(code) == 2), None)
