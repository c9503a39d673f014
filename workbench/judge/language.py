"""The local judge was measured on English alone, so it gives no opinion on anything else."""

from workbench.documents import Reading
from workbench.text.stems import stop_words, words

NOT_ENGLISH = "not in English, the only language that the local judge was measured on. A connected LLM can judge it."


def is_english(reading: Reading) -> bool:
    return reading.language in (None, "en")


def foreign_language(sentence: str) -> str | None:
    """The code of a sentence's language, if it is plainly not English.

    A detector takes names and short phrases for any language, so the script or the small words must agree with it.
    """
    said = [word for word in words(sentence) if word.isalpha()]
    english = sum(word in stop_words("en") and len(word) > 1 for word in said)
    if not said or 4 * english >= len(said):
        return None
    import py3langid

    code = str(py3langid.classify(sentence)[0])
    letters = "".join(said)
    other_script = 2 * sum(letter > "\u024f" for letter in letters) > len(letters)
    if own := stop_words(code):
        agrees = sum(word in own and len(word) > 1 for word in said) > max(english, 1)
    else:
        agrees = not english and sum(word.islower() for word in sentence.split()) > 4
    return code if code != "en" and (other_script or agrees) else None
