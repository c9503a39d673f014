"""Reads a claim against its nearest passages, and gathers what code and the models say of each reading."""

from dataclasses import dataclass
from math import log, log1p, sqrt

from workbench.claims.extraction import Assertion
from workbench.claims.judge.comparison import additions, compare
from workbench.claims.judge.passages import Passage, terms
from workbench.claims.judge.retrieval import Found, Group
from workbench.claims.judge.scope import added_only, dropped_proviso, widened
from workbench.models.nli import Impression, Inference, Nli, Pair
from workbench.models.transformer import Floats
from workbench.results.verification import Difference
from workbench.text.modality import Modality
from workbench.text.quantities import QuantityKind

# Above this the model has seen the whole claim borne out, and no other passage need be read.
SURE_ENTAILMENT = 0.9
# Below this, words after an "and" that the source lacks are an addition, and not another way of saying the same.
COVERS_ADDITIONS = 0.9
# Keeps a saturated probability from outweighing all else.
LEAST_PROBABILITY = 1e-3
# A passage that is less near is on another subject, and is not worth the model's time.
LEAST_NEARNESS = 0.2
# Where the passages together lack more of a fact's words, the nearest alone will not bear it out either.
SECOND_LOOK_WORDS = 0.5
# A claim with this share of its word pairs in a passage was made from that passage.
RESTATES = 0.5

UNREAD = Impression(Inference(0, 1, 0), None)
_CONVERTED = (QuantityKind.DURATION, QuantityKind.MONEY, QuantityKind.MEASURE, QuantityKind.NUMBER)


@dataclass(frozen=True)
class Trial:
    """One group of passages, read against the claim."""

    group: Group
    inference: Inference
    differences: tuple[Difference, ...]
    signals: dict[str, float]
    """What the combiner weighs."""
    gist: Floats | None


def trials(found: Found, nli: Nli, *, with_gist: bool = True) -> list[Trial]:
    """`with_gist` is for the model that the combiner was fitted on: another's states mean something else."""
    made = []
    for group in found.groups:
        texts = pair(found, group)
        inference, gist = nli.read(texts) if group[0].nearness >= LEAST_NEARNESS else UNREAD
        differences = differences_from(found, group)
        if inference.entailment < COVERS_ADDITIONS:
            first, *further = (candidate.passage.terms for candidate in group)
            differences += additions(found.claim, first, further)
        signals = _closeness(found, group) | _opinion(inference)
        signals |= {"length": log1p(texts[0].count(" ")), "opposed": any(each.opposed for each in differences)}
        made.append(Trial(group, inference, tuple(differences), signals, gist if with_gist else None))
        if inference.entailment >= SURE_ENTAILMENT and not differences:
            break
        if not found.is_rule and signals["words_found"] < SECOND_LOOK_WORDS:
            break
    return made


def differences_from(found: Found, group: Group) -> list[Difference]:
    claim, (first, *others) = found.claim, (candidate.passage for candidate in group)
    headings = [Assertion(text=each.heading) for each in (first, *others) if each.heading]
    differences = compare(claim, first.assertion, [*(each.assertion for each in others), *headings], first.names)
    facts = [
        each.passage.assertion
        for each in found.candidates
        if each.passage.evidence.premise_id != first.evidence.premise_id
        and each.passage.assertion.modality is Modality.STATEMENT
    ]
    scope = (
        widened(claim, first.assertion)
        or (found.is_rule and added_only(claim, [each.assertion for each in (first, *others)]))
        or (group[0].phrasing >= RESTATES and dropped_proviso(claim, first.assertion, facts))
    )
    return [*differences, scope] if scope else differences


def _closeness(found: Found, group: Group) -> dict[str, float]:
    """The signals that need no NLI model."""
    first, known = group[0], _known(group)
    names = terms(" ".join(word for word in found.claim.text.split()[1:] if word[0].isupper()))
    return {
        "coverage": first.coverage,
        "similarity": max(candidate.similarity for candidate in group),
        "fusion": sqrt(first.coverage * first.similarity),
        "words_found": len(known & found.weights.keys()) / max(1, len(found.weights)),
        "names_lacking": log1p(len(names - known)),
    }


def pair(found: Found, group: Group) -> Pair:
    """The passages in their sources' order, each heading that names part of the claim, and the claim."""
    passages = sorted((candidate.passage for candidate in group), key=lambda each: (each.source, each.position))
    lacking = set(found.weights).difference(*(passage.own_terms for passage in passages))
    parts: list[str] = []
    for passage in passages:
        if lacking & terms(passage.heading):
            parts.append(passage.heading)
            lacking -= terms(passage.heading)
        parts.append(passage.text)
    premise = " ".join(part if part.endswith(tuple('.!?;:"”')) else f"{part}." for part in parts)
    first = group[0].passage
    return premise, _with_names_of(first, _with_units_of(first, found.claim))


def _with_units_of(passage: Passage, claim: Assertion) -> str:
    """The claim with each figure as the passage writes it: a model cannot tell that 240 minutes are four hours."""
    text = claim.text
    for figure in reversed(claim.quantities):
        same = [stated for stated in passage.assertion.quantities if stated.same_value(figure)]
        if same and figure.kind in _CONVERTED and not passage.assertion.values and not (figure.weak or same[0].weak):
            text = text[: figure.start] + same[0].text + text[figure.end :]
    return text


def _with_names_of(passage: Passage, claim: str) -> str:
    """The claim with each party named as the passage names it: "the Supplier" for "Nimbrel"."""
    used = {mention.entity.name: mention.slice(passage.text) for mention in passage.names.mentions(passage.text)}
    for mention in reversed(passage.names.mentions(claim)):
        name = used.get(mention.entity.name)
        if name and terms(name) and terms(name).isdisjoint(terms(mention.slice(claim))):
            claim = claim[: mention.start] + name + claim[mention.end :]
    return claim


def _known(group: Group) -> frozenset[str]:
    return frozenset().union(*(candidate.passage.terms for candidate in group))


def _opinion(inference: Inference) -> dict[str, float]:
    entailment, neutral, contradiction = (max(LEAST_PROBABILITY, each) for each in inference)
    return {
        "entailment": log(entailment / (neutral + contradiction)),
        "contradiction": log(contradiction / (neutral + entailment)),
    }
