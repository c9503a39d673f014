"""References to provisions, as people write them in prose."""

import re
from collections import Counter
from itertools import pairwise
from string import ascii_lowercase

from workbench.documents import Part, Provision, ProvisionKind, Range

# A longer range names a part of an act, and is held to its two ends only.
LONGEST_RANGE = 30

_REFERENCE = re.compile(
    r"""
    (?<![^\W_])
    (?: (?P<art> articles? | artikel | art\.? )   [\s_]{0,3} (?P<art_no> \d{1,4} [a-z]? )       # Art. 19, art_4a
      | (?P<rct> recitals? | rct )                [\s_]{0,3} \(? (?P<rct_no> \d{1,4} ) \)?      # recital (12)
      | (?P<anx> annexe? | anhang | anx )         [\s_]{1,3} (?P<anx_no> (?-i: [IVXL]{1,7} [a-z]? | [A-Z] ) | \d{1,2} )
      | (?P<cl>  clauses? | sections? | cl\.? | § )  [\s_]{0,3} (?P<cl_no> \d{1,4} (?: \.\d{1,3} ){0,5} )   # clause 5.1
      | (?P<pa>  paragraphs? | para\.? )          \s{1,3} (?P<pa_no> \d{1,4} (?: \.\d{1,3} ){1,5} )  # paragraph 4.1
    ) (?![^\W_])
    (?P<path> (?: \s? \( (?-i: \d{1,3}[a-z]? | [a-z]{1,2} | [ivx]{1,5} ) \)                     # (1)(c)
              | ,?\s (?: paragraph | para\.? | point ) \s (?: \( \w{1,4} \) | \d{1,3}\b (?!\.\d) )  # , point (c)
              ){0,5} )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_NEXT_IN_LIST = re.compile(
    r"""
    (?: ,?\s(?:and|or|&)\s | ,\s | (?P<range> \sto\s | \s?[-–]\s? ) )
    (?P<number> \d{1,4} (?:\.\d{1,3}){0,5} [a-z]? (?!\w) )?                   # clauses 4.2 and 4.3
    (?P<path> (?: \( (?: \d{1,3}[a-z]? | [a-z] | [ivx]{2,4} ) \) ){0,5} )     # Article 19(1) and (4)
    """,
    re.VERBOSE,
)
_STEP = re.compile(r"\d+(?:\.\d+)+[a-z]?|[^\W_]+")
_ROMAN_STEPS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_SERIES = (list(ascii_lowercase), _ROMAN_STEPS, [str(number) for number in range(1, 100)])
# "shall (a) name a contact and (b) hold insurance", but not "Article 4(b)", "point (b)" or "one (1) year".
INLINE_POINT = re.compile(r"(?<=\s)(?<!point\s)(?<!\bone\s)\((?P<step>[a-z]|[ivx]{2,4}|\d{1,2})\)(?=\s\w)")
_STEP_NAMES = {
    "article",
    "art",
    "clause",
    "section",
    "paragraph",
    "para",
    "point",
    "letter",
    "lit",
    "subparagraph",
    "no",
}
# These have no label in the text, so there is nothing to hold them to.
_COUNTED = re.compile(r"\b(?:first|second|third|fourth|fifth|last) (?:subparagraph|sentence|indent)\b")


class Reference(Range):
    """Such as "Article 19(4)(a)". Which document it speaks of is for the caller to work out."""

    kind: ProvisionKind
    number: str
    path: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.kind}_{self.number}"

    @property
    def pinpoint(self) -> str:
        return "".join(f"({step})" for step in self.path)


def find_references(text: str) -> list[Reference]:
    found = []
    for match in _REFERENCE.finditer(text):
        group = next(group for group in ("art", "rct", "anx", "cl", "pa") if match[group])
        kind = ProvisionKind.CLAUSE if group == "pa" else ProvisionKind(group)
        number = match[f"{group}_no"]
        number = number if kind is ProvisionKind.ANNEX else number.lower()
        path = pinpoint_path(match["path"])
        found.append(Reference(start=match.start(), end=match.end(), kind=kind, number=number, path=path))
    return found


def listed_references(text: str, first: Reference, *, numbers: bool = True) -> list[list[Reference]]:
    """The items of "Articles 17 to 19 and 28" or "Article 5(1) and (2)". A range is one item, written out.

    Without `numbers`, only further points of the same provision count, as after "Article 19" in the singular.
    """
    items = [[first]]
    while more := _NEXT_IN_LIST.match(text, (last := items[-1][-1]).end):
        if not (numbers if more["number"] else more["path"] and last.path):
            break
        number, path = more["number"] or last.number, pinpoint_path(more["path"])
        path = path if more["number"] else last.path[: -len(path)] + path
        found = Reference(start=last.end, end=more.end(), kind=first.kind, number=number, path=path)
        if more["range"]:
            items[-1] += [found.model_copy(update={"number": n, "path": ()}) for n in _between(last.number, number)]
            if number == last.number and path[:-1] == last.path[:-1] and path and last.path:
                steps = _steps_between(last.path[-1], path[-1])
                items[-1] += [found.model_copy(update={"path": (*path[:-1], step)}) for step in steps]
            items[-1].append(found)
        else:
            items.append([found])
    return items


def _between(first: str, last: str) -> list[str]:
    (stem, dot, low), (other_stem, _, high) = first.rpartition("."), last.rpartition(".")
    if stem != other_stem or not (low + high).isdecimal() or int(high) - int(low) > LONGEST_RANGE:
        return []
    return [f"{stem}{dot}{number}" for number in range(int(low) + 1, int(high))]


def _steps_between(first: str, last: str) -> list[str]:
    """Of "(1) to (4)", "(a) to (c)" or "(i) to (iv)"."""
    for steps in (_ROMAN_STEPS, list(ascii_lowercase)):
        if first in steps and last in steps:
            return steps[steps.index(first) + 1 : steps.index(last)]
    return _between(first, last)


def pinpoint_path(pinpoint: str) -> tuple[str, ...]:
    """("1", "c") for "(1)(c)", "1(c)" or "paragraph 1, point (c)"."""
    return tuple(step for step in _STEP.findall(_COUNTED.sub("", pinpoint.lower())) if step not in _STEP_NAMES)


def parts_with_inline(provision: Provision, text: str) -> list[Part]:
    """Its parts, and the points that have no paragraph of their own. Beside those that do, a label only refers."""
    children = Counter(part.path[:-1] for part in provision.parts)
    found = []
    for part in provision.parts or [Part(start=provision.start, end=provision.end, path=())]:
        # A lone "(a)" that opens its paragraph may be the first of a list that runs on inside it.
        start = part.start + (children[part.path[:-1]] != 1)
        points = [] if children[part.path] else _inline_points(text, start, part.end)
        is_first_point = bool(points) and points[0].start == part.start
        outer = part.path[:-1] if is_first_point else part.path
        found += [part] if part.path and not is_first_point else []
        found += [point.model_copy(update={"path": (*outer, *point.path)}) for point in points]
    return found


def _inline_points(text: str, start: int, end: int) -> list[Part]:
    """Each runs to the next label of its own list or an outer one. A label that is out of order is no point."""
    labels = list(INLINE_POINT.finditer(text, start, end))
    last_at = {label["step"]: label.start() for label in labels}
    lists: list[list[str]] = []  # Of each open list, the series that numbers it.
    path: tuple[str, ...] = ()
    opened: list[tuple[int, tuple[str, ...]]] = []
    for label in labels:
        step = label["step"]
        going_on = [depth for depth, steps in enumerate(lists) if (path[depth], step) in pairwise(steps)]
        new = next((s for s in _SERIES if s[0] == step and last_at.get(s[1], 0) > label.start()), None)
        if going_on:
            lists = lists[: going_on[-1] + 1]
        elif new:
            lists = [*(lists[: lists.index(new)] if new in lists else lists), new]
        else:
            continue
        path = (*path[: len(lists) - 1], step)
        opened.append((label.start(), path))
    return [
        Part(start=at, end=next((to for to, later in opened[n:] if len(later) <= len(own)), end), path=own)
        for n, (at, own) in enumerate(opened, 1)
    ]
