"""Whether two statements' figures agree, supposing that both speak of the same thing. Code alone decides this."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from workbench.crosscheck.entries import Entry, terms, with_bound
from workbench.text.modality import Modality
from workbench.text.quantities import Bound, Quantity, QuantityKind

_UPWARD = (Bound.AT_LEAST, Bound.MORE_THAN)
_DOWNWARD = (Bound.AT_MOST, Bound.LESS_THAN)
_CLAUSE_BREAK = re.compile(r"[;:]\s|,\s(?=\D)|,?\s(?:and|but|while|whereas)\s|\s(?=until\s)")
_STARTS = re.compile(r"\b(?:start|beg[aiu]n|commenc|effect|since|launch|under way|into force|from\s*$)", re.IGNORECASE)
_ENDS = re.compile(r"\b(?:end(?:s|ed)?\b|expir|until|matur|terminat|finish|laps|ceas|repaid)", re.IGNORECASE)
_SIGNED = re.compile(r"\b(?:sign(?:ed|ature)|dated|made on|executed)\b", re.IGNORECASE)
_AHEAD = re.compile(r"['’]?s?\s(?:\w+\s){0,2}(?:notice|warning|before|in advance|ahead)\b")
_GRANTS = re.compile(r"\b(?:ha(?:s|ve)|allowed|given)\s(?:up to\s)?$")
_PERIODS = {
    unit: re.compile(rf"\b(?:{adjective}|(?:a|an|per|each|every) (?:calendar )?{unit})\b", re.IGNORECASE)
    for unit, adjective in {
        "year": "annual(?:ly)?|yearly|per annum",
        "quarter": "quarterly",
        "month": "monthly",
        "week": "weekly",
        "day": "daily",
        "hour": "hourly",
    }.items()
}
_COUNTED = re.compile(r"(?:\s[a-z-]+){1,2}")


class Standing(Enum):
    SAME = auto()
    MEETS = auto()
    """One is a limit, and the other keeps to it."""
    CLASH = auto()


@dataclass(frozen=True)
class Match:
    """A figure of each of two statements, in their order."""

    standing: Standing
    mine: Quantity
    theirs: Quantity


def matches(a: Entry, b: Entry) -> list[Match]:
    """Each figure is matched once: to one that agrees with it if there is one, or else by the words around it."""
    options = [
        (Match(found, x, y), len(terms(clause_of(a, x)) & terms(clause_of(b, y))))
        for x in a.figures
        for y in b.figures
        if x.comparable(y) or {x.kind, y.kind} == {QuantityKind.FREQUENCY, QuantityKind.DURATION}
        if (found := standing(a, x, b, y))
    ]
    chosen: list[Match] = []
    for match, _ in sorted(options, key=lambda option: (option[0].standing.value, -option[1])):
        if not any(match.mine is each.mine or match.theirs is each.theirs for each in chosen):
            chosen.append(match)
    return chosen


def standing(a: Entry, x: Quantity, b: Entry, y: Quantity) -> Standing | None:
    """None where the two measure different things, or cannot be compared for sure."""
    if x.kind is not y.kind:
        x, y = _as_interval(a, x, b), _as_interval(b, y, a)
    if not _same_measure(a, x, b, y):
        return None
    if x.same_value(y) and not x.excludes(y):
        return Standing.SAME
    if is_threshold(a, x) != is_threshold(b, y):
        return None
    x, y = _implied(a, x, b), _implied(b, y, a)
    if b.source.authority > a.source.authority:
        a, x, b, y = b, y, a, x
    if x.excludes(y):
        return None if x.weak or y.weak else Standing.CLASH
    outranks = a.source.authority > b.source.authority
    if y.satisfies(x):
        looser_term = _is_limit(y) and not outranks
        return Standing.CLASH if looser_term or (_is_limit(y) and _grants(a, x)) else Standing.MEETS
    if x.satisfies(y):
        return Standing.CLASH if _is_limit(x) or (outranks and _is_limit(y) and not a.is_past) else Standing.MEETS
    return None


def clause_of(entry: Entry, figure: Quantity) -> str:
    """The words around a figure, or its column's name."""
    if entry.is_row:
        return next(cell.column for cell in entry.said.values if cell.start <= figure.start < cell.end).replace(
            "_", " "
        )
    before = _CLAUSE_BREAK.split(entry.text[: figure.start])[-1]
    return before + figure.text + _CLAUSE_BREAK.split(entry.text[figure.end :], maxsplit=1)[0]


def in_words(entry: Entry, figure: Quantity) -> str:
    """With its bound, and with any unit that only its column's name gives."""
    written = with_bound(figure).slice(entry.text)
    if figure.cue and figure.cue.start < figure.start:
        forbidden = all(each.bound is not figure.bound for each in entry.said.quantities if each.start == figure.start)
        reworded = forbidden or "exceed" in written
        written = f"{figure.bound.replace('_', ' ')} {figure.text}" if reworded else written[0].lower() + written[1:]
    if figure.upper is not None and " and " in written and not written.lower().startswith("between"):
        written = f"between {written}"
    bare = entry.is_row and figure.kind is not QuantityKind.DATE and re.fullmatch(r"[\d.,\s-]+", figure.text)
    return f"{written} ({clause_of(entry, figure)})" if bare else written


def is_threshold(entry: Entry, figure: Quantity) -> bool:
    """Whether a figure says when a rule applies ("any loan above £5m must…"), and not what it requires."""
    if figure.bound in (Bound.EXACT, Bound.ABOUT) or entry.is_row:
        return False
    if any(figure.text in clause for clause in entry.said.conditions if not clause.lower().startswith("only")):
        return entry.text.count(figure.text) == 1
    if entry.demand_at is None or figure.kind is QuantityKind.DATE:
        return False
    return figure.bound is Bound.MORE_THAN or (figure.end <= entry.demand_at and with_bound(figure).start > 0)


def period_of(entry: Entry, figure: Quantity) -> str:
    """What a sum is paid for: "month" in "a monthly charge of £900". Empty where its words do not tell."""
    clause = clause_of(entry, figure) if figure.kind is QuantityKind.MONEY else ""
    return next((name for name, pattern in _PERIODS.items() if pattern.search(clause)), "")


def occasion(entry: Entry, figure: Quantity) -> str:
    """Whether a date is that of a start, an end or a signing. Empty where its words do not tell."""
    clause = clause_of(entry, figure)
    before = clause.partition(figure.text)[0]
    kinds = {"start": _STARTS, "end": _ENDS, "signing": _SIGNED}
    found = [(hit.start(), name) for name, pattern in kinds.items() for hit in pattern.finditer(before)]
    return max(found)[1] if found else ""


def _same_measure(a: Entry, x: Quantity, b: Entry, y: Quantity) -> bool:
    if not x.comparable(y) or x.kind is QuantityKind.ORDINAL:
        return False
    if x.kind is QuantityKind.NUMBER:
        restated = any(map(x.same_value, b.figures)) or any(map(y.same_value, a.figures))
        return bool(_counted(a, x) & _counted(b, y)) and (x.same_value(y) or not restated)
    told = occasion if x.kind is QuantityKind.DATE else period_of
    mine, theirs = told(a, x), told(b, y)
    return mine == theirs or not (mine and theirs)


def _counted(entry: Entry, figure: Quantity) -> frozenset[str]:
    if entry.is_row:
        return terms(clause_of(entry, figure)) | entry.terms
    following = _COUNTED.match(entry.text, figure.end)
    return terms(following[0]) if following else frozenset()


def _as_interval(entry: Entry, figure: Quantity, other: Entry) -> Quantity:
    """Against a column such as "Months between audits", "at least once a year" is at most a year."""
    columns = " ".join(cell.column for cell in other.said.values)
    if figure.kind is not QuantityKind.FREQUENCY or not re.search(r"(?i)between|interval|cycle|frequency", columns):
        return figure
    bound = Bound.AT_MOST if figure.bound in _UPWARD or entry.is_rule else Bound.EXACT
    length = {"kind": QuantityKind.DURATION, "value": figure.period / (figure.value or 1), "bound": bound}
    return figure.model_copy(update=length)


def _implied(entry: Entry, figure: Quantity, other: Entry) -> Quantity:
    """To do a thing more often than one must, or to give longer notice than one had to, breaks nothing."""
    if figure.bound is not Bound.EXACT or figure.upper is not None or other.is_duty:
        return figure
    notice = figure.kind is QuantityKind.DURATION and other.is_past and _AHEAD.match(entry.text, figure.end)
    if (entry.is_duty and figure.kind is QuantityKind.FREQUENCY) or (notice and not entry.is_past):
        return figure.model_copy(update={"bound": Bound.AT_LEAST, "weak": False})
    return figure


def _is_limit(figure: Quantity) -> bool:
    return figure.bound in (*_UPWARD, *_DOWNWARD)


def _grants(entry: Entry, figure: Quantity) -> bool:
    """Whether a period is someone's right, which a shorter one would cut."""
    if figure.kind is not QuantityKind.DURATION:
        return False
    within = figure.cue is not None and figure.cue.slice(entry.text) == "within"
    return (entry.said.modality is Modality.MAY and within) or bool(_GRANTS.search(entry.text[: figure.start]))
