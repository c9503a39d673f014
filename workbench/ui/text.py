"""Keeps users' text literal.

Labels, headings, captions, tooltips and messages are Markdown, so users' text goes through `plain`. `st.text`, the
options of a select box, data frames and our own components take it as it is.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import streamlit as st

from workbench.errors import WorkbenchError
from workbench.sources.editions import spelled
from workbench.text.markdown import literal

WORD_JOINER = "\u2060"
# Streamlit rewrites these after it has undone Markdown's escapes, so only an invisible character stops it.
_REWRITTEN = re.compile(
    r"""
      (?<= : ) (?= [\w+-]{1,60} : | // | material/ )   # :smile:  https://  :material/home:
    | (?<= : ) (?= (?: red | orange | yellow | green | blue | violet | gr[ae]y | rainbow
                     | primary | small | color | shimmer ) \b )     # :red is a directive even without its brackets
    | (?<= www ) (?= \. ) | (?<= @ )                   # www.example.org  name@example.org
    | (?<= [<-] ) (?= [->] ) | (?<= [<>~] ) (?= = )    # ->  <-  --  >=  <=  ~=
    | ^ (?= \d+ [.)] )                                 # 1. starts a list
    """,
    re.VERBOSE | re.IGNORECASE,
)


def plain(text: str) -> str:
    """Markdown that Streamlit shows as the text itself, on one line."""
    return literal(_REWRITTEN.sub(WORD_JOINER, text.strip()))


def sentence(text: str) -> str:
    """One of the engine's clauses, to stand alone."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", ".”")) else ".")


def shortened(text: str, length: int) -> str:
    words = " ".join(text.split())
    return words if len(words) <= length else words[: length - 1].rstrip() + "…"


def moment(time: datetime) -> str:
    local = time.astimezone()
    return f"{spelled(local.date())}, {local:%H:%M}"


def show_fault(message: str) -> None:
    st.error("  \n".join(map(plain, message.splitlines())), icon=":material/error:")


def show_caution(message: str) -> None:
    """A warning that is too small, or one of too many, for a box of its own."""
    st.markdown(f":orange[:material/warning:] {plain(sentence(message))}")


@contextmanager
def faults_shown() -> Iterator[None]:
    """Shows a refusal where it happened, and lets the rest of the page be drawn."""
    try:
        yield
    except WorkbenchError as error:
        show_fault(str(error))
