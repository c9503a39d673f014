"""Holds a rule against every row of a table, and a required language against every sentence. No model is asked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workbench.crosscheck.entries import Entry, Source, terms
from workbench.crosscheck.figures import Standing, in_words, is_threshold, standing
from workbench.crosscheck.places import language_codes, languages_in
from workbench.crosscheck.registers import Column, Register
from workbench.crosscheck.scope import is_excepted
from workbench.crosscheck.verdicts import Verdict
from workbench.results.crosscheck import Basis, Channel, FindingKind
from workbench.text.counting import counted
from workbench.text.modality import Modality
from workbench.text.quantities import Bound, Quantity, QuantityKind
from workbench.text.stems import stop_words, words

# Estimates of how often code has rightly matched the rule to the column.
BROKEN, KEPT, DOUBTFUL = 0.75, 0.65, 0.3
# More rows than this against one rule are counted in the explanation, and not listed.
MOST_ROWS_SHOWN = 10
# A table must have this share of the words for what a rule covers.
SUBJECT_SHARE = 0.5
FEWEST_WORDS = 4
# A sentence in a language has more of its stop words than this.
STOP_WORD_SHARE = 0.15

_PRECONDITION = re.compile(r"\b(?:until|unless|without|before)\b")
_ABSENT = re.compile(
    r"(?i)(?:no|n|none|missing|never|overdue|expired|lapsed|failed|false|absent|outstanding)$"
    r"|(?:no|not|none|never)\s(?!required|applicable|needed|due)"
)
_EXCUSED = re.compile(r"(?i)not (?:required|applicable|needed|due)|n/?a$|exempt|waived")
_WAIVER = re.compile(r"(?i)waiver|exempt|exception|dispensation|derogation")
_PAPERS = re.compile(r"(?i)\b(?:document|paperwork|correspondence|communication|deliverable)")
_FILLERS = terms("every worth date done completed complete status held place")


@dataclass(frozen=True)
class _Demand:
    """What a rule asks of one column."""

    column: Column
    words: str
    breaking: set[Entry]
    marked: str = ""


def rule_against_rows(rule: Entry, register: Register) -> Iterator[Verdict]:
    """The rows that break the rule; or, where all that it covers keep it, the first as evidence."""
    if (cut := rule.demand_at) is None or rule.said.modality in (Modality.MAY, Modality.NEED_NOT):
        return
    subject, demanded = terms(rule.text[:cut]), rule.text[cut:]
    if rule.said.modality is Modality.MUST_NOT:
        demanded = "".join(_PRECONDITION.split(demanded, maxsplit=1)[1:])
    covered = _covered(rule, cut, register)
    narrowed = covered is not None and len(covered) < len(register.rows)
    named = terms(rule.said.subject or "") or subject
    about = bool(named) and len(named & register.terms) >= SUBJECT_SHARE * len(named)
    if not covered or not (about or narrowed):
        return
    for column in register.columns:
        rows = [row for row in covered if row in column.texts and not _EXCUSED.match(column.texts[row])]
        demand = _limit(rule, column, rows) or _class(terms(demanded), subject, column, rows, narrowed=narrowed)
        if demand and (rows := [row for row in rows if row not in demand.breaking or not _is_excused(rule, row)]):
            yield from _verdicts(rule, demand, rows)


def rule_against_language(rule: Entry, other: Source) -> Iterator[Verdict]:
    """ "All documents shall be in English" against a document's sentences that are not."""
    required = languages_in(rule.text) if rule.is_duty else []
    subject = rule.text[: required[0].at.start] if required else ""
    if not required or not (_PAPERS.search(subject) or terms(rule.said.subject or "") & terms(other.title)):
        return
    allowed = {code for each in required for code in each.codes}
    foreign = [(entry, code) for entry in other.entries if (code := _foreign_language(entry, allowed))]
    if foreign:
        entry, code = max(foreign, key=lambda each: len(each[0].text))
        name = next((name for name, each in language_codes().items() if each == code), "another language")
        wanted = [each.words for each in required]
        explanation = (
            f"{' or '.join(wanted)} is required in {rule.source.name}, but {other.name} has "
            f"{counted(len(foreign), 'sentence')} in what seems to be {name}."
        )
        yield _verdict(FindingKind.CONTRADICTION, rule, entry, BROKEN, explanation, (wanted, []))


def _covered(rule: Entry, cut: int, register: Register) -> list[Entry] | None:
    """The rows of the class and size that the rule's subject names. None where the table cannot tell."""
    rows, subject = register.rows, terms(rule.text[:cut])
    for column in register.columns:
        if named := {value for value, stems in column.classes.items() if stems and stems <= subject}:
            rows = [row for row in rows if column.texts.get(row) in named]
    for figure in (each for each in rule.figures if is_threshold(rule, each)):
        fitting = [each for each in register.columns if any(map(figure.comparable, each.figures.values()))]
        fitting = [each for each in fitting if each.terms & rule.terms] or fitting
        if len(fitting) != 1:
            return None
        rows = [row for row in rows if row in fitting[0].figures and fitting[0].figures[row].satisfies(figure)]
    return rows


def _limit(rule: Entry, column: Column, rows: Sequence[Entry]) -> _Demand | None:
    limits = [each for each in rule.figures if not is_threshold(rule, each) and _is_bounded(each)]
    for limit in limits if column.figures else ():
        if limit.kind is not QuantityKind.MEASURE and not _names(column, rule.terms):
            continue
        standings = {row: standing(rule, limit, row, column.figures[row]) for row in rows if row in column.figures}
        if standings and None not in standings.values():
            breaking = {row for row, each in standings.items() if each is Standing.CLASH}
            return _Demand(column, in_words(rule, limit), breaking, limit.text)
    return None


def _class(
    demanded: frozenset[str], subject: frozenset[str], column: Column, rows: Sequence[Entry], *, narrowed: bool
) -> _Demand | None:
    """The rule names one of the column's values, such as an approver, or names a column that says yes or no."""
    wanted = [
        value
        for value, stems in column.classes.items()
        if stems and stems <= demanded and not stems <= subject and not _ABSENT.match(value)
    ]
    absent = {row for row in rows if _ABSENT.match(column.texts[row])}
    if wanted and column.terms & demanded:
        breaking = {row for row in rows if column.texts[row] not in wanted}
        return _Demand(column, " or ".join(wanted), breaking, wanted[0])
    if absent and not _WAIVER.search(column.name) and ((wanted and narrowed) or _names(column, demanded, whole=True)):
        return _Demand(column, " or ".join(wanted) or "an entry", absent)
    return None


def _names(column: Column, said: frozenset[str], *, whole: bool = False) -> bool:
    own = column.terms - _FILLERS - terms("months days years hours between")
    return bool(own) and len(own & said) >= len(own) * (1 if whole else SUBJECT_SHARE)


def _is_bounded(figure: Quantity) -> bool:
    return (
        figure.bound not in (Bound.EXACT, Bound.ABOUT)
        or figure.upper is not None
        or figure.kind is QuantityKind.FREQUENCY
    )


def _is_excused(rule: Entry, row: Entry) -> bool:
    waivers = [cell.slice(row.text) for cell in row.said.values if _WAIVER.search(cell.column)]
    return is_excepted(rule, row) or any(not _ABSENT.match(each) and each.strip("-–") for each in waivers)


def _verdicts(rule: Entry, demand: _Demand, rows: Sequence[Entry]) -> Iterator[Verdict]:
    column, breaking = demand.column, [row for row in rows if row in demand.breaking]
    requires, table = f"For “{column.name}”, {rule.source.name} requires {demand.words}", rows[0].source.name
    if not breaking:
        explanation = f"{requires}, and {table} keeps to that in every row that the rule covers ({len(rows):,})."
        yield _verdict(
            FindingKind.SUPPORT, rule, rows[0], KEPT, explanation, ([demand.marked], [column.texts[rows[0]]])
        )
    # Where most rows break a rule, it is likelier that the rule is about something else.
    confidence = BROKEN if 2 * len(breaking) <= max(len(rows), 2) else DOUBTFUL
    for row in breaking[: MOST_ROWS_SHOWN if confidence == BROKEN else 1]:
        explanation = (
            f"{requires}, but this row of {table} has “{column.texts[row]}” "
            f"({len(breaking):,} of the {counted(len(rows), 'row')} that the rule covers)."
        )
        marked = [demand.marked], [column.texts[row]]
        yield replace(_verdict(FindingKind.CONTRADICTION, rule, row, confidence, explanation, marked), repeats=True)


def _foreign_language(entry: Entry, allowed: set[str]) -> str | None:
    """A language detector alone takes names and short phrases for anything, so stop words must agree with it."""
    said = words(" ".join(re.findall(r"\b[^\W\d_]+\b", entry.text)))
    lower = sum(word.islower() for word in entry.text.split())
    if entry.is_row or lower < FEWEST_WORDS:
        return None
    own = max(sum(word in stop_words(code) for word in said) for code in allowed)
    if own > 2 * STOP_WORD_SHARE * len(said):
        return None
    import py3langid

    code = str(py3langid.classify(entry.text)[0])
    foreign = sum(word in stop_words(code) for word in said) if stop_words(code) else len(said) * (own == 0)
    return code if code not in allowed and foreign > max(own, STOP_WORD_SHARE * len(said)) else None


def _verdict(
    kind: FindingKind,
    rule: Entry,
    other: Entry,
    confidence: float,
    explanation: str,
    marked: tuple[list[str], list[str]],
) -> Verdict:
    return Verdict(kind, rule, other, confidence, Basis.RULE, explanation, marked, frozenset([Channel.RULE]))
