"""The runs of words that two texts share, also in scripts that are written without spaces."""

import re
import unicodedata
from collections.abc import Sequence

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Chinese characters.
_UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
# There each character counts as a word. Elsewhere a vowel sign or an accent belongs to its word.
_WORD = re.compile(rf"[{_UNSPACED}]|(?:(?![{_UNSPACED}])[^\W_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])+")


def find_words(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def runs(words: Sequence[re.Match[str]], length: int) -> list[int]:
    """A hash of each run of so many words, whatever their letter case and however their letters are composed."""
    folded = [unicodedata.normalize("NFKC", word[0]).casefold() for word in words]
    return [hash(tuple(folded[i : i + length])) for i in range(len(folded) - length + 1)]


def shared_share(one: Sequence[re.Match[str]], other: Sequence[re.Match[str]], length: int) -> float:
    """How many of the shorter text's runs the longer has too, from 0 to 1."""
    fewer, more = sorted((set(runs(one, length)), set(runs(other, length))), key=len)
    return len(fewer & more) / len(fewer) if fewer else 0
