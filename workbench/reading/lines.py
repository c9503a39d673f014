"""Plain text to blocks: which line breaks end a block, and which only wrap it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise

from workbench.documents import BlockKind, Content
from workbench.reading.contents import with_contents
from workbench.reading.draft import Draft
from workbench.reading.labels import BULLETS, System, counts, split_label
from workbench.reading.limits import MOST_BLOCKS, check_characters, check_limit
from workbench.reading.outline import with_depths
from workbench.reading.symbols import BOXES
from workbench.reading.words import Words, tidy

# Editors and mail programs wrap between these widths. Longer lines are whole paragraphs; shorter ones are entries.
NARROWEST_WRAP, WIDEST_WRAP = 50, 140
# People who wrap by hand stop somewhat short of their longest line.
FULL_SHARE = 0.8
TAB_WIDTH = 4

MORE_THAN = re.compile(r"> ?(?:=|(?:[$€£¥]|[A-Z]{3} ?)?\d(?!\d*[.)] ))")
"""A ">" that opens ">4 hours" or "> EUR 500" quotes nothing."""

_ENDS_POINT = re.compile(r"(?:[.:;,!?—–)*]|\b(?:and|or|und|oder|et|ou))[\"'”’]?$")
_AWAITS_NUMBER = re.compile(
    r"(?i)\b(?:(?:sub)?(?:article|paragraph|point|clause|section)s?|annex|schedule|absatz|artikel|art\.|no\.|nr\.)$"
)
_FIELD = re.compile(r"[*_]{0,2}[A-ZÄÖÜ][\w .#/-]{0,30}[*_]{0,2}:[*_]{0,2}\s")
_LEADERS = re.compile(r"(?:\. ?){4}\d{1,3}$")
_RULE = re.compile(r"[-=_*~ ]{3,}")
_OPENING_FENCE = re.compile(r"\s*```\w*[\r\n]+")
_LINE_END = re.compile(r"\r\n|[\n\r\f\v\x85\u2028\u2029]")


def read_text(text: str) -> Content:
    draft = Draft()
    add_text(draft, unfenced(text))
    return finish(draft)


def finish(draft: Draft, *, title: str = "", language: str | None = None) -> Content:
    """The content of a draft whose labelled blocks still have their indent for a depth."""
    text = draft.text
    draft.blocks = with_depths(with_contents(draft.blocks, text), text)
    return draft.content(title=title, language=language)


def unfenced(text: str) -> str:
    """What is copied whole from a chat comes inside a code fence."""
    opening, body = _OPENING_FENCE.match(text), text.rstrip()
    is_fenced = opening and body.endswith("```") and body.count("```") == 2
    return body[opening.end() : -len("```")] if opening and is_fenced else text


def split_lines(text: str) -> list[str]:
    check_characters(len(text))
    check_limit(text.count("\n"), 2 * MOST_BLOCKS, "lines")
    return _LINE_END.split(text)


def add_text(draft: Draft, text: str) -> None:
    for blank, lines in groupby(split_lines(text), key=lambda line: not line.strip() or bool(_RULE.fullmatch(line))):
        if not blank:
            add_lines(draft, list(lines), lambda words: Words(tidy(words)))


def add_lines(draft: Draft, lines: Sequence[str], words_of: Callable[[str], Words]) -> None:
    """Append lines that no empty line parts, as one block or several."""
    for source in _unwrapped(lines):
        label, rest = split_label(source, after=draft.last_clause)
        if is_initial(label, draft):
            label, rest = "", source
        words = words_of(rest)
        if not label and not source.lstrip().startswith(words.text[:1]):  # Markup hid the label: "**5.1** Fees".
            label, words = words.split_label(draft.last_clause)
        if words.text or label not in BULLETS:
            indent = len(source[: len(source) - len(source.lstrip())].expandtabs(TAB_WIDTH))
            draft.add(BlockKind.PARAGRAPH, words.text, label=label, depth=indent if label else 0, marks=words.marks)


def is_initial(label: str, draft: Draft) -> bool:
    """ "J. Smith" opens with an initial, unless a list has reached "I."."""
    if len(label) != 2 or not label[0].isupper() or label[1] != ".":
        return False
    reached = draft.last_capital
    return not any(c.is_first or (reached and any(map(c.follows, counts(reached)))) for c in counts(label))


def _unwrapped(lines: Sequence[str]) -> Iterator[str]:
    lines = [line for line in lines if line.strip()]
    if not lines:
        return
    width = max(len(line.rstrip()) for line in lines)
    block = [lines[0].rstrip()]
    for before, line in pairwise(lines):
        if _wraps(before, line.strip(), width):
            broken_compound = block[-1].endswith("-") and block[-1][-2:-1].isalnum()
            block.append(line.strip() if broken_compound and not _is_conjunction(line) else f" {line.strip()}")
        else:
            yield "".join(block)
            block = [line.rstrip()]
    yield "".join(block)


def _is_conjunction(line: str) -> bool:
    """After "short-" comes "and long-term", with its space."""
    return line.split(maxsplit=1)[0] in ("and", "or", "und", "oder")


def _wraps(before: str, line: str, width: int) -> bool:
    """Whether `line` goes on with the block that `before` belongs to."""
    before = before.rstrip()
    first_word = line.split(maxsplit=1)[0]
    reach = len(before) + 1 + len(first_word)
    full = width <= WIDEST_WRAP and reach > max(NARROWEST_WRAP, FULL_SHARE * width)
    tail = before[-20:]
    label, words = split_label(line)
    if label:
        if label in BULLETS:
            return False
        if _AWAITS_NUMBER.search(tail) and full:
            return True
        mid_sentence = full and not _ENDS_POINT.search(tail) and not split_label(before)[0]
        count = counts(label)[0]
        return mid_sentence and not count.is_first and (words[:1].islower() or count.system is System.NUMBER)
    if split_label(before)[1] == "":  # A label on a line of its own.
        return True
    if "\t" in line or _FIELD.match(line) or line.startswith(BOXES) or _LEADERS.search(tail):
        return False
    if line[0].islower():
        return full or not before.endswith((".", ":", ";", "!", "?"))
    return full and (not before.endswith((".", ":", ";", "!", "?")) or reach > width >= len(line) + 1)
