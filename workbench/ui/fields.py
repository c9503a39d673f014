"""Input fields that several pages need, and when they are locked."""

from datetime import date
from typing import Any

import streamlit as st
from babel import Locale

from workbench.library.cases import Case
from workbench.library.results import Result
from workbench.ui.served import visitor, workbench

_LANGUAGES = {
    code: str(name) for code, name in sorted(Locale("en").languages.items(), key=lambda item: item[1]) if len(code) == 2
}
# Streamlit's date fields reach back only ten years unless told otherwise.
EARLIEST, LATEST = date(1900, 1, 1), date(2200, 1, 1)
ADMINS_ONLY = "Only an admin can change this."


def language_name(code: str | None) -> str:
    return _LANGUAGES.get(code, code) if code else "language not known"


def language_input(label: str, *, value: str | None = None, **style: Any) -> str | None:
    codes = list(_LANGUAGES)
    at = codes.index(value) if value in codes else None
    chosen: str | None = st.selectbox(label, codes, at, language_name, **style)
    return chosen


def day_input(label: str, *, value: date | None = None, **style: Any) -> date | None:
    """A date that can be left empty, and emptied again. It needs a `key` to start with a `value`."""
    if value:
        st.session_state.setdefault(style["key"], value)
    day: date | None = st.date_input(label, None, EARLIEST, LATEST, format="YYYY-MM-DD", **style)
    return day


def largest_upload() -> int:
    """In megabytes, as Streamlit takes it."""
    return max(1, workbench().settings.reading.max_bytes // 1024**2)


def why_locked(case: Case) -> str | None:
    """Why the visitor can change nothing in the case, if that is so."""
    if not visitor().may_change:
        return "Your role is viewer, which can read but not change."
    return "This case is signed. Reopen it on the Cases page to change it." if case.signed_at else None


def why_read_only(case: Case, result: Result) -> str | None:
    is_latest = workbench().results.revisions(result)[0].id == result.id
    return why_locked(case) or (None if is_latest else "This is an earlier revision. Open the latest, or restore it.")


def locking(case: Case, about: str | None = None, result: Result | None = None) -> dict[str, Any]:
    """The keywords of a button that changes the case, or that result. `about` is its usual tooltip."""
    locked = why_read_only(case, result) if result else why_locked(case)
    return {"disabled": bool(locked), "help": locked or about}
