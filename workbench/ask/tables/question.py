"""Which calculation a question asks for, and the ways in which its words may name the operands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from workbench.ask.degrees import COMPARATIVE
from workbench.ask.steps import Operation
from workbench.ask.tables.wording import YEAR, Terms, spelt_out, terms, without_years, years

ADDING = (Operation.SUM, Operation.AVERAGE)


class Operand(NamedTuple):
    terms: Terms
    year: int | None


@dataclass(frozen=True)
class Asked:
    operation: Operation
    cue: str
    subject: str
    """The question without its cue, as `spelt_out` gives it."""

    @cached_property
    def terms(self) -> Terms:
        return without_years(terms(self.subject))

    @property
    def years(self) -> list[int]:
        """For a sum or an average, "2017 to 2019" is three years."""
        named = years(self.subject)
        if len(named) == 2 and self.operation in ADDING and _RANGE.search(self.subject):
            return list(range(min(named), max(named) + 1))
        return named

    @property
    def is_explicit(self) -> bool:
        """ "The total" and "the average" may be asked of a figure that is simply printed."""
        return self.cue not in ("total", "average", "mean", "aggregate") or bool(_ALL.search(self.subject))


# A longer list of operands is read off a table, and the ways to part it double with each one.
MOST_JOINTS = 6

_MOVES = r"""(?: chang(?:e[sd]?) | increased? | decreased? | gr[oe]w(?:th|n)? | declined? | r[io]sen? | f[ae]ll(?:en)?
    | drop(?:ped)? | reduction | movement | go(?:ne)?\s(?:up|down) )"""
_MOVE = rf"{_MOVES} (?: \s? (?:/|or) \s? \(? {_MOVES} \)? | \s \( {_MOVES} \) )?"
_PERCENT = r"(?: percent(?:age)? | per\scent | % )"
_PART = rf"(?: {_PERCENT} | proportion | share | fraction | portion )"
_MORE = rf"(?: {COMPARATIVE} | extra | additional )"
_CUES = {
    Operation.PERCENT_CHANGE: rf"""(?: {_PERCENT} | relative ) \s (?: {_MOVE} | difference ) | growth\srate
        | (?: by\swhat | how\smany ) \s {_PERCENT} (?!\spoint)
        | {_MOVE} \s \(? (?:in\s)? {_PERCENT} \)? \s (?=in|for|of\s\D+from)""",
    Operation.SHARE: rf"""as \s an? \s {_PART} \s of | (?<=what\s) {_PART} \s of
        | (?<=the\s) {_PART} (?: \s\w+ | ,\sin\spercentage, )? \s of""",
    Operation.RATIO: r"as\san?\sratio\s(?:of|to) | ratio (?=\s(?:of|between))",
    Operation.CHANGE: _MOVE,
    Operation.DIFFERENCE: rf"""differ(?:ence|s)? | gap | discrepancy | variance | shortfall | by\show\s(?:much|many)
        | how \s (?: much | many ) \s (?:\w+\s){{0,2}} {_MORE} | how\sfar""",
    Operation.AVERAGE: r"average | (?<=the\s) mean",
    Operation.SUM: r"""sum | combined | (?:al)?together | adds?\sup(?:\sto)? | added\sup | in\s(?:total|all)
        | (?:comes?|amount)\sto | between\sthem | aggregate | cumulative | plus | (?:over|across|for)\sboth""",
}
_CUE_PATTERNS = {name: re.compile(rf"(?<!\w)(?:{cue})(?!\w)", re.VERBOSE) for name, cue in _CUES.items()}
_TOTAL = re.compile(r"\btotal\b")
_NO_FIGURE = re.compile(
    r"""
      \b (?: why | who | whom | reasons? | caus(?:e[sd]?|ing) | led\sto | dr[io]ve[ns]? | factors? | explain
           | describe | respective(?:ly)? | components? | attribut\w+ | mean\? | over\show\smany )  (?!\w)
    | ^ (?: (?:in|for|from|during|at) \s )? (?: which | when | where | what\syears? ) \b
    | \b how \s (?: is | are | was | were ) \b | ^ how \s (?: do | does ) \b
    | ^ (?: is | are | was | were | do | does | did | has | have | must | may ) \b
    """,
    re.VERBOSE,
)
_RANGE = re.compile(rf"{YEAR.pattern}\s?(?:-|–|to|through|until)\s?(?:\w+\s){{0,3}}?{YEAR.pattern}")
_ALL = re.compile(r"\b(?:across|all|both|(?:two|three|four|five|[2-5])[- ](?:fiscal\s)?(?:years?|quarters|months))\b")
_LIST_JOINT = re.compile(r",?\s(?:and|plus|with|\|)\s|,\s(?![0-9]{4})")
_JOINT = re.compile(r",? (?:and|than|versus|against|compared (?:to|with)|to|from|over|exceeds?|above|below|out of) ")
_WHOLE_JOINT = re.compile(r" (?:over|out of|among(?:st)?|to|in|of|against|within) ")
_PART_JOINT = re.compile(r" (?:is|are|was|were|do|does|did|comes?|came) ")


def read_question(question: str) -> Asked | None:
    """The first cue decides, since "the change in average pay" is a change. None if no figure is asked for."""
    text = " ".join(spelt_out(question).split())
    if _NO_FIGURE.search(text):
        return None
    cues = {name: match for name, pattern in _CUE_PATTERNS.items() if (match := pattern.search(text))}
    if Operation.PERCENT_CHANGE in cues:
        cues.pop(Operation.CHANGE, None)
    if Operation.CHANGE in cues and Operation.DIFFERENCE in cues and cues[Operation.DIFFERENCE][0].startswith("by"):
        del cues[Operation.DIFFERENCE]
    if not cues:
        total = _TOTAL.search(text)
        return Asked(Operation.SUM, "total", text) if total else None
    operation = min(cues, key=lambda name: cues[name].start())
    cue = cues[operation]
    before, after = text[: cue.start()], text[cue.end() :]
    if operation is Operation.PERCENT_CHANGE and cue[0].startswith(("by", "how")):
        after = re.sub(rf"\b{_MOVE}\b", " ", after, flags=re.VERBOSE)
    joins = cue[0].startswith("as ") or cue[0] == "plus"
    return Asked(operation, cue[0], f"{before.strip()} {'| ' if joins else ''}{after.strip()}")


def operand_lists(asked: Asked) -> Iterator[list[Operand]]:
    """Each way to read the subject as operands, in the order in which the operation takes them."""
    named = asked.years
    if named[1:] and asked.operation is not Operation.SHARE:
        if len(named) == 2 or asked.operation in ADDING:
            ordered = named if asked.operation is Operation.RATIO else sorted(named)
            yield [Operand(asked.terms, year) for year in ordered]
        return
    for phrases in _phrase_lists(asked):
        own = [without_years(terms(phrase)) for phrase in phrases]
        dated = [years(phrase) or named or [0] for phrase in phrases]
        if all(own) and all(len(each) == 1 for each in dated):
            yield [Operand(mine, year or None) for mine, (year,) in zip(own, dated, strict=True)]


def _phrase_lists(asked: Asked) -> Iterator[list[str]]:
    text = asked.subject
    if asked.operation in ADDING:
        joints = list(_LIST_JOINT.finditer(text))[:MOST_JOINTS]
        for chosen in (each for size in range(len(joints)) for each in combinations(joints, size + 1)):
            edges = [0, *(edge for joint in chosen for edge in joint.span()), len(text)]
            yield [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    elif " | " in text:
        yield text.split(" | ", 1)
    else:
        # "What share of the whole is the part?" and "…more in May than in April?" name the second operand first.
        is_share, moves = asked.operation is Operation.SHARE, asked.operation.name.endswith("CHANGE")
        for pattern in (_PART_JOINT, _WHOLE_JOINT) if is_share else (_JOINT,):
            for joint in list(pattern.finditer(text, len("what is the")))[:MOST_JOINTS]:
                pair = [text[: joint.start()], text[joint.end() :]]
                is_reversed = pattern is _PART_JOINT or (moves and joint[0].strip(" ,") not in ("and", "to"))
                if pattern is not _WHOLE_JOINT or not re.search(r"what (?!is|was|were|are)", text):
                    yield pair[::-1] if is_reversed else pair
