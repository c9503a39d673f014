"""The words of a text as search and comparison see them: folded, stemmed and without stop words."""

import re
import threading
import unicodedata
from functools import cache

import Stemmer

_WORD = re.compile(
    r"""
    \d+ (?: [.,] \d+ )+     # 99.5, 1,000 and 5.1.2 stay whole
    | [^\W_]+
    """,
    re.VERBOSE,
)
# Soft hyphens, zero-width and direction marks stand inside words without being seen.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_STOP_LISTS = {
    "da": "DANISH",
    "de": "GERMAN",
    "en": "EN_PLUS",
    "es": "SPANISH",
    "fr": "FRENCH",
    "it": "ITALIAN",
    "nl": "DUTCH",
    "no": "NORWEGIAN",
    "pt": "PORTUGUESE",
    "ru": "RUSSIAN",
    "sv": "SWEDISH",
}
# A Snowball stemmer keeps state between calls.
_STEMMING = threading.Lock()


def words(text: str) -> list[str]:
    """Every word and number, in order and case-folded."""
    return _WORD.findall(unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold())


def stems(text: str, language: str | None = "en") -> list[str]:
    """The stems of the words that carry the topic, in order.

    "Not" and "no" are stop words, so equal stems never show that two texts agree. None means English,
    and the words of a language without a stemmer stay whole.
    """
    language = (language or "en").lower()
    stop = stop_words(language)
    kept = [word for word in words(text) if word not in stop]
    stemmer = _stemmer(language)
    if stemmer is None:
        return kept
    with _STEMMING:
        return list(stemmer.stemWords(kept))


@cache
def stop_words(language: str = "en") -> frozenset[str]:
    """Empty for a language without a list."""
    from bm25s import stopwords

    listed = getattr(stopwords, f"STOPWORDS_{_STOP_LISTS[language]}") if language in _STOP_LISTS else ()
    return frozenset(word.casefold() for word in listed)


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language)
    except KeyError:
        return None
