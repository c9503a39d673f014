"""A decision in a reviewer's words."""

from workbench.claims.extraction import Assertion
from workbench.claims.judge.comparison import other_party
from workbench.claims.judge.decision import Decision
from workbench.claims.judge.passages import terms
from workbench.claims.judge.scope import provisos_left_out
from workbench.results.verification import PARTIAL_SCORE, Aspect, Difference, JudgedBy, Label, Wording
from workbench.text.stems import words

MOST_WORDS_NAMED = 6


def wording(claim: Assertion, decision: Decision, *, calibrated: bool) -> Wording:
    """Only a confidence that was measured can earn "likely"."""
    if decision.judged_by is JudgedBy.NOBODY:
        return Wording.NOT_CHECKED
    if decision.label is Label.SUPPORTED:
        plain = calibrated and decision.likely and not _cautions(claim, decision)
        return Wording.LIKELY if plain else Wording.POSSIBLY
    if decision.label is Label.REFUTED:
        return Wording.CONTRADICTED
    return Wording.PARTLY if decision.score >= PARTIAL_SCORE else Wording.NOT_FOUND


def rationale(claim: Assertion, decision: Decision, said: Wording) -> str:
    if not decision.group:
        return decision.reason or "Nothing in the sources is about this."
    found = [_difference(difference) for difference in decision.differences]
    if decision.reason:
        return " ".join([*found, decision.reason])
    if found:
        return " ".join(found)
    if said is Wording.CONTRADICTED:
        return "The model reads the source as saying otherwise. Compare the two."
    if said is Wording.LIKELY:
        return "The model reads the source as saying this."
    if said is Wording.POSSIBLY:
        cautions = _cautions(claim, decision)
        doubt = "but not in so many words" if decision.likely and cautions else "but the model is not sure"
        return " ".join([f"The source may say this, {doubt}: read it.", *_lacking(claim, decision), *cautions])
    opening = "The nearest passage is on this subject, but does not seem to say all of this."
    opening = opening if said is Wording.PARTLY else "Even the nearest passage does not seem to say this."
    return " ".join([opening, *_lacking(claim, decision)])


def _difference(difference: Difference) -> str:
    claimed, stated = f"“{difference.claimed}”", f"“{difference.stated}”"
    if difference.aspect is Aspect.ADDITION:
        return f"The claim adds {claimed}, which was not found."
    if difference.aspect is Aspect.CONDITION and not difference.claimed:
        return f"The claim leaves out {stated}."
    if difference.aspect is Aspect.PARTY:
        return f"The source says this of {stated}, not of {claimed}."
    if difference.stated is None:
        return f"The source does not give {claimed} for this."
    if not difference.claimed or not difference.stated:
        return (
            f"The claim has a {claimed} that the source lacks."
            if difference.claimed
            else f"The source has a {stated} that the claim lacks."
        )
    return f"The claim says {claimed} where the source says {stated}."


def _lacking(claim: Assertion, decision: Decision) -> list[str]:
    known = frozenset().union(*(candidate.passage.terms for candidate in decision.group))
    lacking = list(dict.fromkeys(word for word in words(claim.text) if word.isalpha() and terms(word) - known))
    if not 0 < len(lacking) <= MOST_WORDS_NAMED:
        return []
    return [f"Words of the claim that it lacks: {', '.join(lacking)}."]


def _cautions(claim: Assertion, decision: Decision) -> list[str]:
    """What code saw, and is too unsure of to overrule the model: a proviso, or another party in other words."""
    first, *others = (candidate.passage for candidate in decision.group)
    found = [f"Mind that the source adds “{each}”." for each in provisos_left_out(claim, first.assertion)[:1]]
    if party := other_party(claim, first.assertion, [each.assertion for each in others], first.names, loosely=True):
        found.append(f"Mind that the source speaks of “{party.stated}”, and the claim of “{party.claimed}”.")
    return found
