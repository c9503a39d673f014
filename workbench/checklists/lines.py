"""A list of requirements, one a line: its numbers, its lead-ins, and the headings among its items."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from workbench.claims.grammar import FINITE_VERB
from workbench.reading.labels import BULLETS, split_label
from workbench.requests import Rule
from workbench.results.checklist import Requirement

FEWEST_WORDS = 3
LONGEST_HEADING = 6

_COUNTER = re.compile(r"\d+|\b(?:[A-Za-z]|[ivx]+)\b")


def of_lines(text: str) -> Iterator[Requirement]:
    """A sentence that ends with a colon opens each point under it that is no sentence of its own."""
    lead_in, numbering = "", ""
    lines = [split_label(tidy) for line in text.splitlines() if (tidy := Rule(text=line).text)]
    for line, below in pairwise([*lines, ("", "")]):
        label, words = line
        if words.endswith(":") and FINITE_VERB.search(words) and _goes_on(*below):
            lead_in, numbering = words.removesuffix(":"), _numbering(below[0])
        elif lead_in and _goes_on(*line) and _numbering(label) == numbering:
            point = as_point(words)
            yield Requirement(text=f"{lead_in} {point}.", label=label.rstrip("."), point=point)
        elif words:
            lead_in = ""
            yield Requirement(text=words, label=label.rstrip("."))


def as_point(words: str) -> str:
    """Without the "; and" that leads to the next."""
    return re.sub(r"[;,] (?:and|or)$", "", " ".join(words.split()).rstrip(";,."))


def apart_from_headings(listed: Sequence[Requirement]) -> tuple[list[Requirement], list[str]]:
    """Among sentences, words with no verb head a section, unless they are numbered or bulleted as the sentences are.

    In a list of little else, they are the items.
    """
    sentences = [each for each in listed if each.point or _is_sentence(each.text)]
    numbering = {_numbering(each.label) for each in sentences if each.label}

    def is_heading(at: int) -> bool:
        own, words = listed[at], len(listed[at].text.split())
        if 2 * len(sentences) < len(listed) or own.point or _is_sentence(own.text) or at + 1 == len(listed):
            return False
        if words > 1 and _numbering(own.label) in numbering:
            return False
        return words <= LONGEST_HEADING or (bool(own.label) and listed[at + 1].label.startswith(own.label))

    items = [
        each.model_copy(update={"label": each.label.strip(BULLETS)})
        for at, each in enumerate(listed)
        if not is_heading(at)
    ]
    return items, [each.text for at, each in enumerate(listed) if is_heading(at)]


def _goes_on(label: str, words: str) -> bool:
    return words[:1].islower() or (bool(label and words) and not FINITE_VERB.search(words))


def _numbering(label: str) -> str:
    """The same for "A1" and "A2", or "(a)" and "(b)", and another for "A" or "1.1"."""
    return _COUNTER.sub("0", label)


def _is_sentence(text: str) -> bool:
    return bool(FINITE_VERB.search(text)) or (text.endswith((".", "?")) and len(text.split()) >= FEWEST_WORDS)
