"""A decision in a reviewer's words."""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from textwrap import shorten

from workbench.evidence import Clause, Excerpt
from workbench.evidence.excerpts import joined
from workbench.judge.decision import LIKELY_FROM, Decision
from workbench.judge.opinion import Fault, Opinion
from workbench.judge.quantity_comparison import Figures, with_bound
from workbench.results.verification import PARTIAL_SCORE, Aspect, Difference, JudgedBy, Label, Wording
from workbench.text.modality import Modality, modal_cues, modality
from workbench.text.quantities import QuantityKind

# Below this chance the kind of a fault is a guess, and only its words are given.
LEAST_SURE_KIND = 0.5
LONGEST_OPENING = 60

_UNNUMBERED = "the source"
_WORDS_AFTER_MODAL = re.compile(r"(?:,?\s[^\s,;:.]+){0,5}")
_TOKEN = re.compile(r"\w+|\S")
_OPEN_FAULTS = (Fault.CONDITION, Fault.ADDITION, Fault.PLANNED)
_SENTENCES = {
    Aspect.QUANTITY: "The {what} says “{claimed}”; {place} says “{stated}”.",
    Aspect.DATE: "The {what} says “{claimed}”; {place} says “{stated}”.",
    Aspect.PARTY: "The party differs: the {what} has “{claimed}”; {place} has “{stated}”.",
    Aspect.EVENT: "The {what} goes by “{claimed}”; {place} goes by “{stated}”.",
    Aspect.MODALITY: "The strength of the duty differs: the {what} says “{claimed}”; {place} says “{stated}”.",
    Aspect.NEGATION: "The {what} says “{claimed}”; {place} says the opposite: “{stated}”.",
    Aspect.SCOPE: "What is covered differs: the {what} says “{claimed}”; {place} says “{stated}”.",
    Aspect.SUBJECT: "The {what} says “{claimed}”; {place} says “{stated}”.",
    Aspect.CONDITION: "{place} sets a limit that the {what} does not have: “{stated}”.",
    Aspect.ADDITION: "The {what} adds “{claimed}”, which {place} does not say.",
    Aspect.PLANNED: "The {what} says “{claimed}”; {place} only plans or asks for it: “{stated}”.",
}


def wording(decision: Decision, *, calibrated: bool) -> Wording:
    """Only a confidence that was measured can earn "likely", and only where code found the claim's figures."""
    if decision.judged_by is JudgedBy.NOBODY:
        return Wording.NOT_CHECKED
    if decision.label is Label.SUPPORTED:
        likely = calibrated and decision.judged_by is JudgedBy.NLI and decision.confidence >= LIKELY_FROM
        return Wording.LIKELY if likely and not _figures(decision.excerpts[0]).missing else Wording.POSSIBLY
    if decision.label is Label.REFUTED:
        return Wording.CONTRADICTED
    return Wording.PARTLY if decision.score >= PARTIAL_SCORE else Wording.NOT_FOUND


def _figures(excerpt: Excerpt) -> Figures:
    return Figures.of(excerpt.statement, excerpt.text)


def difference_of(decision: Decision, written: str) -> Difference | None:
    """None for a claim that is supported, or that no clause comes near. `written` is the claim as its author put it."""
    opposed = decision.label is Label.REFUTED
    near = opposed or decision.numeric_gated or (decision.label is Label.NEI and decision.score >= PARTIAL_SCORE)
    if not near or decision.opinion is None:
        return None
    excerpt = decision.excerpts[0]
    found = difference(excerpt.statement, excerpt.text, decision.opinion, opposed=opposed)
    return in_own_words(found, (excerpt.statement, written), (excerpt.text, joined(excerpt.clauses)))


def in_own_words(found: Difference | None, statement: tuple[str, str], clause: tuple[str, str]) -> Difference | None:
    """Each text comes as the judge read it, with its parties renamed, and as it was written. Only that may be quoted.

    None where the judge points to words that were only added for it.
    """
    if found is None:
        return None
    claimed = found.claimed and _as_written(found.claimed, *statement)
    stated = found.stated and _as_written(found.stated, *clause)
    if (found.claimed and not claimed) or (found.stated and not stated):
        return None
    return found.model_copy(update={"claimed": claimed, "stated": stated})


def _as_written(marked: str, read: str, written: str) -> str:
    """The stretch of `written` that became the `marked` words of `read`."""
    place = re.search(r"\s+".join(map(re.escape, marked.split())), read)
    if place is None:
        return marked if marked in written else ""
    theirs, own = list(_TOKEN.finditer(read)), list(_TOKEN.finditer(written))
    wanted = {at for at, token in enumerate(theirs) if token.start() < place.end() and place.start() < token.end()}
    matcher = SequenceMatcher(None, [token[0] for token in theirs], [token[0] for token in own], autojunk=False)
    kept: list[re.Match[str]] = []
    for change, start, end, own_start, own_end in matcher.get_opcodes():
        if shared := sorted(wanted.intersection(range(start, end))):
            kept += [own[own_start + at - start] for at in shared] if change == "equal" else own[own_start:own_end]
    return written[kept[0].start() : kept[-1].end()] if kept else ""


def difference(statement: str, clause: str, opinion: Opinion, *, opposed: bool) -> Difference | None:
    """A wrong figure is code's to name. For anything else the judge points to the words."""
    faults = [(fault, chance) for fault, chance in opinion.faults if not opposed or fault not in _OPEN_FAULTS]
    fault, chance = faults[0] if faults else (Fault.FIGURE, 0)
    rivals = Figures.of(statement, clause).rivals
    if rivals and (fault is Fault.FIGURE or rivals[0][0].text in opinion.claimed):
        claimed, stated = max(
            rivals, key=lambda two: (two[0].text in opinion.claimed) + (two[1].text in opinion.stated)
        )
        aspect = Aspect.DATE if claimed.kind is QuantityKind.DATE else Aspect.QUANTITY
        said = with_bound(claimed, statement), with_bound(stated, clause)
        return Difference(aspect=aspect, claimed=said[0], stated=said[1], opposed=True)
    if not opinion.claimed or not opinion.stated:
        return None
    # A statement that itself only asks for something cannot report a plan as done.
    no_deed = fault is Fault.PLANNED and modality(statement) is not Modality.STATEMENT
    if no_deed or chance < LEAST_SURE_KIND * sum(each for _, each in faults):
        fault = Fault.SUBJECT
    if fault is Fault.MODALITY:
        opinion = replace(opinion, stated=_with_other_modal(clause, opinion.stated, modality(statement)))
    return Difference(
        aspect=Aspect.QUANTITY if fault is Fault.FIGURE else Aspect(fault),
        claimed="" if fault is Fault.CONDITION else opinion.claimed,
        stated=None if fault is Fault.ADDITION else opinion.stated,
        opposed=opposed,
    )


def _with_other_modal(clause: str, marked: str, claimed: Modality) -> str:
    """A duty's strength lies in its "may" or "shall", which the marked words can miss."""
    start = clause.find(marked)
    cues = [cue for cue in modal_cues(clause) if cue.modality is not claimed]
    if not cues or any(start <= cue.start < start + len(marked) for cue in cues):
        return marked
    cue = min(cues, key=lambda each: (each.start > start, abs(each.start - start)))
    following = _WORDS_AFTER_MODAL.match(clause, cue.end)
    return clause[cue.start : following.end() if following else cue.end]


def rationale(decision: Decision, said: Wording, found: Difference | None, what: str = "claim") -> str:
    """`what` is the word for the statement, such as "claim" or "requirement"."""
    if decision.reason or not decision.excerpts:
        return decision.reason or "The sources have nothing to hold it against."
    if decision.disputed:
        here, there = (_with_document(excerpt.clause) for excerpt in decision.excerpts)
        return f"This seems to be said in {here}, and contradicted in {there}. Check which prevails."
    place = place_of(deciding_clause(decision.excerpts[0], found))
    if found:
        sentence = _SENTENCES[found.aspect].format(what=what, place=place, claimed=found.claimed, stated=found.stated)
        sentence += "" if said is Wording.CONTRADICTED else " Check whether that matters."
    elif said is Wording.POSSIBLY and _figures(decision.excerpts[0]).missing:
        sentence = _figure_to_check(decision.excerpts[0], place, what)
    else:
        nearest = "" if place == _UNNUMBERED else f" The nearest is {place}."
        sentence = {
            Wording.LIKELY: f"{place} says this, as the model reads it.",
            Wording.POSSIBLY: f"Check this against {place}: it may say so, but the model is not sure.",
            Wording.CONTRADICTED: f"{place} seems to say otherwise. Compare the two.",
            Wording.PARTLY: f"{place} is on the point, but does not seem to say all of this. Check it.",
        }.get(said, f"Nothing was found that says this.{nearest}")
    return sentence.replace("t", "T", 1) if sentence.startswith(_UNNUMBERED) else sentence


def _with_document(clause: Clause) -> str:
    if not clause.document_name:
        return f"“{shorten(clause.text, LONGEST_OPENING, placeholder='…')}”"
    return f"{place_of(clause).replace(_UNNUMBERED, 'a passage')} of {clause.document_name}"


def _figure_to_check(excerpt: Excerpt, place: str, what: str) -> str:
    """Only a hint: a true paraphrase often has a figure that its clause lacks, such as "the two sides"."""
    figures = _figures(excerpt)
    if not figures.rivals:
        claimed = with_bound(figures.missing[0], excerpt.statement)
        return f"Check the figures: the {what} has “{claimed}”, which was not found in {place}."
    meant = max(figures.rivals, key=lambda two: two[0].unit == two[1].unit)
    claimed, stated = map(with_bound, meant, (excerpt.statement, excerpt.text))
    return f"Check the figures: the {what} has “{claimed}”; {place} has “{stated}”."


def deciding_clause(excerpt: Excerpt, found: Difference | None) -> Clause:
    """The clause that has the deciding words."""
    stated = (found and found.stated) or ""
    return next((each for each in (excerpt.clause, *excerpt.clauses) if stated in each.text), excerpt.clause)


def place_of(clause: Clause) -> str:
    """Such as "Article 5(1)(b)", or "the source" where the clause has no number."""
    return clause.section if any(map(str.isdigit, clause.section)) and clause.section[0].isalpha() else _UNNUMBERED
