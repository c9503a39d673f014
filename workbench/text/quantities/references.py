"""Numbers that name something and measure nothing: "Article 19(4)", "2022/2554", "OR-106", "ISO 27001"."""

import re

from workbench.text.quantities.units import unit_at

LOOK_BACK = 24

_NAMES = """article art paragraph para subparagraph subsection subclause clause cl section sec point recital annex
    appendix schedule exhibit attachment chapter title part rule regulation directive decision circular guideline
    principle item note footnote table figure fig page pp p step phase tier level class category type version
    form volume vol no nr ref unit suite room box"""
_NAME_BEFORE = re.compile(
    rf"(?: \b (?P<name> {'|'.join(_NAMES.split())} ) (?P<plural> e?s )? (?P<stop> \. )? | [§#№¶] ) \s{{0,2}} $",
    re.VERBOSE,
)
_ABBREVIATED = frozenset({"art", "para", "cl", "sec", "fig", "pp", "p", "vol", "no", "nr", "ref"})
# These are verbs or measure words too ("records 5 items"), so only the singular names a thing.
_SINGULAR_ONLY = frozenset({"note", "form", "unit", "room", "box", "level", "type", "class", "no", "p", "title"})
_ACRONYM_BEFORE = re.compile(r"\b[A-Z]{2,}(?:[^\S\n][A-Z])?[^\S\n]$")
_NUMBERING = r"[0-9]+ [a-z]? \b (?: [./:] [0-9a-z]+ )* (?: \s? \( [0-9a-z]{1,4} \) )*"
_FIRST = re.compile(_NUMBERING, re.VERBOSE)
_FURTHER = re.compile(
    rf"(?: (?P<comma> ,\s* ) | ,?\s+ (?:and|or|to|through) \s+ | \s?[-–]\s? ) {_NUMBERING} [-\s]?", re.VERBOSE
)
_JOINED = re.compile(r"\w*(?:[-‑/._:@][\w]+)*")
_CODED = re.compile(
    r"""
      [0-9]+ (?: / \w+ )+                       # 2022/2554, 95/46/EC
    | [0-9]+ (?: [-‑.] [0-9]+ ){2,}  (?![0-9,]) # 5.1.2, 020-7946-0018
    | (?<=\() [0-9]{3} \) [-\s]? [0-9]{3} [-\s] [0-9]{4} \b      # (602) 555-0143
    | [0-9]{5} - [0-9]{4} \b                    # a ZIP code
    | 0 [0-9]+ (?: [-\s] [0-9]+ )*              # 0047719
    | (?<=\+) [0-9]{1,3} (?: [-\s] \(?[0-9]+\)? ){2,}   # +44 20 7946 0018
    | [0-9]+ (?: \.[0-9]+ )? (?: \( [0-9a-z]{1,4} \) )+ # 19(4)
    | (?<=\() [0-9]{1,2} (?=\))                 # (4)
    | (?<=\[) [0-9]{1,3} (?: [,–-] \s? [0-9]{1,3} )* (?=\])   # [12]
    """,
    re.VERBOSE,
)
_GROUPED_WITH_STOPS = re.compile(r"[0-9]{1,3}(?:\.[0-9]{3})+")
_LABEL = re.compile(r"[0-9]{1,3}(?:(?:\.[0-9]{1,2})+\.?|[.)])(?=\s+[A-Z(\"“‘])")
_LINE_START = re.compile(r"(?:^[ \t]*|[‘“])\Z", re.MULTILINE)
_GLUED_BEFORE = re.compile(r"(?:[^\W\d]|_|\w[/@]|[A-Z]\w{0,12}[-‑]|[A-Z]\.)$")


def identifier_end(text: str, lowered: str, at: int) -> int | None:
    """Where the identifier ends whose digits start at an offset, going by its shape alone."""
    if _GLUED_BEFORE.search(text, max(0, at - LOOK_BACK), at):
        return word_end(lowered, at)
    if (coded := _CODED.match(lowered, at)) and not _GROUPED_WITH_STOPS.fullmatch(coded[0]):
        return coded.end()
    starts_line = _LINE_START.search(text, max(0, at - LOOK_BACK), at)
    return label.end() if starts_line and (label := _LABEL.match(text, at)) else None


def reference_end(text: str, lowered: str, at: int) -> int | None:
    """Where the numbers end that follow a word such as "Articles", if one stands before the offset."""
    name = _NAME_BEFORE.search(lowered, max(0, at - LOOK_BACK), at)
    first = _FIRST.match(lowered, at) if name else None
    if name is None or first is None:
        return None
    if (name["stop"] and name["name"] not in _ABBREVIATED) or (name["plural"] and name["name"] in _SINGULAR_ONLY):
        return None
    end = first.end()
    while further := _FURTHER.match(lowered, end):
        # "Under clause 8, 30 days" and "in Article 5, 12 firms" go on to a quantity.
        listed = name["plural"] or not further["comma"] or _FURTHER.match(lowered, further.end())
        if not listed or unit_at(text, lowered, further.end()):
            break
        end = further.start() + len(further[0].rstrip("-").rstrip())
    return end


def follows_acronym(text: str, at: int) -> bool:
    """Whether a bare number here is part of a name, as in "ISO 27001" or "OJ L 333"."""
    return _ACRONYM_BEFORE.search(text, max(0, at - LOOK_BACK), at) is not None


def word_end(lowered: str, at: int) -> int:
    """The end of the run of letters, digits and joining marks at an offset."""
    match = _JOINED.match(lowered, at)
    return max(at + 1, match.end() if match else at)
