"""Input fields that several pages need."""

from datetime import date
from typing import Any

import streamlit as st
from babel import Locale

_LANGUAGES = {
    code: str(name) for code, name in sorted(Locale("en").languages.items(), key=lambda item: item[1]) if len(code) == 2
}
# Streamlit's date fields reach back only ten years unless told otherwise.
EARLIEST, LATEST = date(1900, 1, 1), date(2200, 1, 1)


def language_name(code: str | None) -> str:
    return _LANGUAGES.get(code, code) if code else "language not known"


def language_input(label: str, *, value: str | None = None, **style: Any) -> str | None:
    codes = list(_LANGUAGES)
    return st.selectbox(label, codes, codes.index(value) if value in codes else None, language_name, **style)


def day_input(label: str, *, value: date | None = None, **style: Any) -> date | None:
    """A date that can be left empty, and emptied again. It needs a `key` to start with a `value`."""
    if value:
        st.session_state.setdefault(style["key"], value)
    day: date | None = st.date_input(label, None, EARLIEST, LATEST, format="YYYY-MM-DD", **style)
    return day
