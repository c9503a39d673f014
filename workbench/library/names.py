"""The names that people give to cases, documents and sources."""

import re
import unicodedata

from babel import Locale

from workbench.errors import WorkbenchError

LONGEST_NAME = 200


def checked_name(field: str, name: str) -> str:
    """The name with its spaces tidied."""
    tidy = unicodedata.normalize("NFC", " ".join(name.split())) if isinstance(name, str) else ""
    if not tidy or len(tidy) > LONGEST_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in tidy):
        raise WorkbenchError(f"{field}: give a name of 1 to {LONGEST_NAME} printable characters.")
    return tidy


def folded_name(name: str) -> str:
    """What two spellings of one name have in common."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def language_code(language: str) -> str:
    """ "en" for "en", "EN", "en-GB" or "English". Anything else comes back in lower case."""
    spelled = language.strip().lower()
    by_name = {name.lower(): code for code, name in Locale("en").languages.items()} if len(spelled) > 3 else {}
    return re.split(r"[-_]", by_name.get(spelled, spelled))[0]


def first_language(*wanted: str | None) -> str:
    """The code of the first of these that is a language, or else that of English."""
    codes = (language_code(each) for each in wanted if each)
    return next((code for code in codes if code in Locale("en").languages), "en")


def checked_language(language: str) -> str:
    code = language_code(language)
    if not re.fullmatch(r"[a-z]{2}", code) or code not in Locale("en").languages:
        raise WorkbenchError(f"language: “{language}” is not a language code. Give two letters, such as en or de.")
    return code
