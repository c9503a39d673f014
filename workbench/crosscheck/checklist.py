"""Looks for each requirement in one document: for a conflict as a cross-check does, and then for words that meet it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from workbench.claims.extraction import Assertion, Statement, StatementKind
from workbench.claims.judge import compare
from workbench.crosscheck.candidates import Field, Pair
from workbench.crosscheck.clauses import Clauses
from workbench.crosscheck.entries import Authority, Entry, Source
from workbench.crosscheck.figures import Standing, in_words, matches
from workbench.crosscheck.fulfilment import lacks_figure, may_show
from workbench.crosscheck.judging import MOST_CONFIDENT, chance, log_odds, promise, weigh
from workbench.crosscheck.llm import SecondOpinion
from workbench.crosscheck.opinions import NOWHERE, Opinions
from workbench.crosscheck.points import has_parts
from workbench.crosscheck.registers import Register, registers_of
from workbench.crosscheck.rules import rule_against_rows
from workbench.crosscheck.suspicions import Topic, elsewhere, spoken, suspicions
from workbench.crosscheck.verdicts import FINDING_FROM, LEAD_FROM, Verdict, side_of
from workbench.results.checklist import ChecklistCell, Outcome, Requirement
from workbench.results.crosscheck import Basis, FindingKind
from workbench.results.verification import Aspect
from workbench.text.modality import Modality, negations

# For each requirement: the statements that are looked at, those that the judge reads, and those that are quoted.
NEAREST, MOST_READ, MOST_QUOTES = 12, 4, 3
# With a clause as long as a law's, the judge sees a contradiction in less than this even where there is none.
DENIED = 0.95

# Log-odds that a statement meets a requirement. The judge alone will not do: it seldom finds a law's long
# sentence entailed, even by a clause that was copied from it.
_EVIDENCE = {"base": -4.6, "meaning": 5, "words": 7, "entailment": 0.35, "figures met": 1, "other actor": -4}
_HOPE = 2.2
# For a requirement of more words than this, the judge's doubt counts for no more than that.
LONG, LONG_DOUBT = 40, -2
# With no rival requirements to tell by, a less near statement is not taken to go against one in words alone.
LEAST_NEARNESS = 0.3

# A law or a policy speaks of roles. They are given the names that the document uses for the same side of a contract.
_SIDES = _SUPPLIER, _CUSTOMER = (
    r"(?:ICT )?(?:third-party )?(?:service )?provider|supplier|vendor|(?:data )?processor|contractor|seller",
    r"financial entity|customer|(?:data )?controller|client|buyer|purchaser",
)
_ASIDE = re.compile(
    r",? (?:including|indicating|namely|in particular|unless|taking into account|in accordance with|as referred to)\b.*"
    r"|;.*|^(?:taking into account|with regard to) [^,]*, "
)
_OBLIGATION = re.compile(r"^(?:the |an? )?(?:obligation|requirement)s? (?:of|for|on) (.{3,60}?) to ")
_NO_TERM = re.compile(r"\[\s*(?:\]|drafting|insert|optional|note)|☐", re.IGNORECASE)
_DEFINITION = re.compile(r".{0,60}\b(?:means|ha(?:s|ve) the meaning)", re.IGNORECASE)


@dataclass(frozen=True)
class _Search:
    """One document, ready for its requirements."""

    field: Field
    registers: list[Register]
    opinions: Opinions


def cells_of(
    requirements: Sequence[Requirement], document: Source, opinions: Opinions, llm: SecondOpinion | None
) -> list[ChecklistCell]:
    """One for each requirement, in their order. An LLM is asked only where nothing was found without it."""
    assert document.reading
    document_id = document.reading.document_id
    if not document.entries or document.reading.language not in (None, "en"):
        reason = "It is not in English." if document.entries else "It has no statement that could be read."
        return [ChecklistCell(document_id=document_id, outcome=Outcome.NOT_CHECKED, explanation=reason)] * len(
            requirements
        )
    names = _names_in(document)
    wanted = _as_source(requirements, document, names)
    search = _Search(Field(wanted, document, opinions, one_way=True), registers_of(document), opinions)
    terms = [each for each in search.field.fresh[1] if _is_term(each)]
    nearest = search.field.nearest(search.field.fresh[0], terms, NEAREST)
    pairs: dict[Entry, list[Pair]] = {entry: [] for entry in nearest}
    for pair in search.field.pairs:
        pairs[pair.a] += [pair] * _is_term(pair.b)
    verdicts = {}
    for done, entry in enumerate(nearest):
        opinions.report(f"Checking {document.name}", done, len(nearest))
        verdicts[entry] = _verdicts(entry, pairs[entry], search)
    cells = {entry.key: _cell(document, entry, verdicts[entry], nearest[entry]) for entry in nearest}
    cited = {
        entry: [_with_names(each, names) for each in requirements[entry.position].cited]
        for entry in nearest
        if cells[entry.key].outcome is Outcome.NOTHING_FOUND and has_parts(requirements[entry.position])
    }
    if cited and terms and opinions.has_reader:
        clauses = Clauses(cited, terms, names.values(), opinions)
        for done, entry in enumerate(cited):
            opinions.report(f"Reading {document.name} point by point", done, len(cited))
            if verdict := clauses.evidence(entry, partial(_may_meet_part, entry, verdicts[entry])):
                cells[entry.key] = _cell(document, entry, [verdict, *verdicts[entry]], nearest[entry])
    still_open = {
        entry: [pair.b for pair in near]
        for entry, near in nearest.items()
        if near and cells[entry.key].outcome is Outcome.NOTHING_FOUND
    }
    for entry, verdict in llm.choose(still_open).items() if llm else ():
        cells[entry.key] = _cell(document, entry, [verdict, *verdicts[entry]], nearest[entry])
    return [cells[entry.key] for entry in wanted.entries]


def _cell(document: Source, wanted: Entry, verdicts: list[Verdict], nearest: list[Pair]) -> ChecklistCell:
    assert document.reading
    outcomes = {FindingKind.CONTRADICTION: Outcome.CONFLICT, FindingKind.SUPPORT: Outcome.EVIDENCE_FOUND}
    verdicts.sort(key=lambda each: -each.confidence)
    doubt = next((each for each in verdicts if each.kind is FindingKind.CONTRADICTION), None)
    for kind, outcome in outcomes.items():
        found = [each for each in verdicts if each.kind is kind and each.confidence >= FINDING_FROM]
        if kind is FindingKind.SUPPORT:
            # Words that may conflict with a requirement are no evidence for it.
            found = [each for each in found if not (doubt and _theirs(each, wanted)[0] is _theirs(doubt, wanted)[0])]
        if found:
            quotes = dict(reversed([_theirs(each, wanted) for each in found]))
            return ChecklistCell(
                document_id=document.reading.document_id,
                outcome=outcome,
                explanation=found[0].explanation,
                basis=found[0].basis,
                confidence=round(found[0].confidence, 2),
                quotes=tuple(
                    side_of(entry, quotes[entry]) for entry in dict.fromkeys(_theirs(each, wanted)[0] for each in found)
                )[:MOST_QUOTES],
            )
    closest = _theirs(verdicts[0], wanted)[0] if verdicts else nearest[0].b if nearest else None
    explanation = "No statement clearly meets this."
    if doubt and doubt is verdicts[0]:
        explanation += f" The nearest may conflict with it: {doubt.explanation}"
    elif verdicts:
        explanation += " The nearest is on a related point."
    if document.reading.unread_pages or len(document.entries) < document.statements:
        explanation += " Part of the document was not examined."
    return ChecklistCell(
        document_id=document.reading.document_id,
        outcome=Outcome.NOTHING_FOUND,
        explanation=explanation,
        nearest=side_of(closest) if closest else None,
    )


def _verdicts(wanted: Entry, pairs: list[Pair], search: _Search) -> list[Verdict]:
    verdicts = [each for register in search.registers for each in rule_against_rows(wanted, register)]
    suspected = [
        each
        for pair in pairs
        for each in suspicions(pair)
        if each.topic is not Topic.SUPPORT and promise(each)
        if each.basis is not Basis.NLI or pair.nearness >= LEAST_NEARNESS
    ]
    for suspicion in sorted(suspected, key=promise, reverse=True)[:MOST_READ]:
        verdicts += filter(None, [weigh(suspicion, search.opinions)])
    hopes = {pair: chance(_EVIDENCE, _signals(pair), _HOPE) for pair in pairs if _may_meet(wanted, pair.b)}
    for pair in sorted(hopes, key=lambda each: -hopes[each])[:MOST_READ]:
        verdicts += [_evidence(pair, search.opinions)] if hopes[pair] >= FINDING_FROM else []
    return [each for each in verdicts if each.confidence >= LEAD_FROM]


def _may_meet(wanted: Entry, found: Entry, part: Entry | None = None) -> bool:
    """A figure that is missing or falls short, another place, a "may" or a "not" rules out the likest words."""
    matched, asked = matches(wanted, found), part or wanted
    met = [each.mine for each in matched if each.standing is not Standing.CLASH]
    if len(met) < len(matched) or lacks_figure(wanted, met, once_will_do=False):
        return False
    # One side's duty is no evidence of the other's. A part that names no side is asked of the supplier.
    mine = _acting_side(wanted) or (_SUPPLIER if part else None)
    if mine and found.is_duty and _acting_side(found) not in (None, mine):
        return False
    if found.is_reported and not wanted.is_ban and not may_show(wanted, found, met):
        return False
    denied = [bool(each.is_ban or negations(_ASIDE.sub("", each.focus or each.text))) for each in (asked, found)]
    if elsewhere(wanted, found) or (
        denied[0] != denied[1] and not met and not (asked.is_exclusive or found.is_exclusive)
    ):
        return False
    optional = wanted.is_duty and found.said.modality in (Modality.MAY, Modality.NEED_NOT) and not wanted.asks_a_right
    return not optional and not any(
        each.aspect is Aspect.NEGATION for each in compare(asked.said, found.said) if not met
    )


def _may_meet_part(wanted: Entry, verdicts: Sequence[Verdict], part: Entry, found: Entry) -> bool:
    """Where something may conflict with a requirement, evidence for a part of it would only hide that."""
    doubted = any(each.kind is FindingKind.CONTRADICTION for each in verdicts)
    return not doubted and _may_meet(wanted, found, part)


def _evidence(pair: Pair, opinions: Opinions) -> Verdict:
    wanted, found = pair.a, pair.b
    matched = matches(wanted, found)
    premise = spoken(pair, found, [(each.theirs, each.mine.text) for each in matched])
    hypothesis = _ASIDE.sub("", wanted.focus or spoken(pair, wanted))
    view = opinions.infer(found.source.id, premise, hypothesis)
    entailment = log_odds(view.entailment, view.neutral + view.contradiction)
    signals = _signals(pair) | {
        "entailment": max(entailment, LONG_DOUBT) if wanted.text.count(" ") > LONG else entailment
    }
    compared = "; ".join(f"{in_words(found, each.theirs)} against {in_words(wanted, each.mine)}" for each in matched)
    explanation = (
        f"The figures agree: {compared}." if matched else "These words are on the point, and seem to agree with it."
    )
    confidence = MOST_CONFIDENT * chance(_EVIDENCE, signals)
    if view.contradiction >= DENIED:
        confidence = min(confidence, LEAD_FROM)
    basis, marked = Basis.VALUES if matched else Basis.NLI, ((), [each.theirs.text for each in matched])
    return Verdict(FindingKind.SUPPORT, wanted, found, confidence, basis, explanation, marked)


def _signals(pair: Pair) -> dict[str, float]:
    return {
        "meaning": pair.cosine,
        "words": pair.overlap,
        "figures met": bool(matches(pair.a, pair.b)),
        "other actor": pair.among.cast.other_actor(pair.a, pair.b),
    }


def _acting_side(entry: Entry) -> str | None:
    """The side whose role a sentence opens with, or else that acts in it."""
    for words in (entry.focus or entry.text, entry.said.party or ""):
        for side in _SIDES:
            if re.match(rf"(?i:(?:the |an? )?(?:{side}))\b(?! [A-Z]| data|['’])", words):
                return side
    return None


def _theirs(verdict: Verdict, wanted: Entry) -> tuple[Entry, Sequence[str]]:
    return (verdict.b, verdict.marked[1]) if verdict.a is wanted else (verdict.a, verdict.marked[0])


def _is_term(entry: Entry) -> bool:
    """A caption, a definition, a drafting note and a box that nobody ticked bind nobody."""
    caption = getattr(entry.said, "kind", None) is StatementKind.FRAGMENT and ": " not in entry.text
    if caption or entry.text.count(" ") <= 2 or _NO_TERM.match(entry.text) or _DEFINITION.match(entry.text):
        return False
    assert entry.source.reading and isinstance(entry.said, Statement)
    # A box stands before a whole paragraph.
    text, start = entry.source.reading.text, entry.said.span.start
    return not _NO_TERM.match(text, text.rfind("\n", 0, start) + 1)


def _names_in(document: Source) -> dict[str, str]:
    """What it calls each side, where it has a name for it."""
    text = document.reading.text if document.reading else ""
    used = {side: Counter(re.findall(rf"\b(?i:{side})\b(?! [A-Z])", text)) for side in _SIDES}
    names = {side: max(filter(str.istitle, each), key=each.__getitem__, default="") for side, each in used.items()}
    return {side: name for side, name in names.items() if name}


def _with_names(words: str, names: dict[str, str]) -> str:
    for side, name in names.items():
        words = re.sub(rf"\b(?i:(?:the|an?) (?:{side}))\b(?! [A-Z])", f"the {name}", words)
    return words


def _as_source(requirements: Sequence[Requirement], document: Source, names: dict[str, str]) -> Source:
    source = Source(NOWHERE, "the requirement", document.names, Authority.LAW)

    def renamed(words: str, requirement: Requirement) -> str:
        for alias, firm in requirement.firms:
            if " " in alias and (known := document.names.entity(firm)) and known.aliases:
                words = re.sub(rf"\b{re.escape(alias)}\b", firm.replace("\\", ""), words, count=1)
        return _with_names(words, names)

    source.entries = [
        Entry(source, Assertion(text=renamed(each.text, each)), position, renamed(_focus(each), each))
        for position, each in enumerate(requirements)
    ]
    return source


def _focus(requirement: Requirement) -> str:
    """A point without the lead-in that it shares with others, but with the subject that the lead-in gives it."""
    lead_in, found, _ = requirement.text.partition(requirement.point) if requirement.point else ("", "", "")
    subject = "" if not found or lead_in.rstrip().endswith(":") else re.split(r"\bthat |[,:] ", lead_in)[-1]
    point = _OBLIGATION.sub(r"\1 will ", re.sub(r"^taking into account [^,]*, ", "", requirement.point))
    return subject + point
