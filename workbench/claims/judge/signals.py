"""Reads a claim against its nearest passages, and gathers what code and the models say of each reading."""

from dataclasses import dataclass
from math import log, log1p, sqrt

from workbench.claims.extraction import Assertion
from workbench.claims.judge.comparison import additions, compare
from workbench.claims.judge.passages import Passage, terms
from workbench.claims.judge.results import Difference
from workbench.claims.judge.retrieval import Found, Group
from workbench.models.nli import Inference, Nli, Pair
from workbench.text.quantities import QuantityKind

# Above this the model has seen the whole claim borne out, and no other passage need be read.
SURE_ENTAILMENT = 0.9
# Below this, words after an "and" that the source lacks are an addition, and not another way of saying the same.
COVERS_ADDITIONS = 0.9
# Keeps a saturated probability from outweighing all else.
LEAST_PROBABILITY = 1e-3

_CONVERTED = (QuantityKind.DURATION, QuantityKind.MONEY, QuantityKind.MEASURE, QuantityKind.NUMBER)


@dataclass(frozen=True)
class Trial:
    """One group of passages, read against the claim."""

    group: Group
    inference: Inference
    differences: tuple[Difference, ...]
    signals: dict[str, float]
    """What the combiner weighs. Each is a property of the pair, so none can name a claim or a kind of text."""


def trials(found: Found, nli: Nli) -> list[Trial]:
    made = []
    for group in found.groups:
        (inference,) = nli.infer([pair(found, group)])
        differences = differences_from(found.claim, group)
        if inference.entailment < COVERS_ADDITIONS:
            first, *further = (candidate.passage.terms for candidate in group)
            differences += additions(found.claim, first, further)
        made.append(Trial(group, inference, tuple(differences), closeness(found, group) | _opinion(inference)))
        if inference.entailment >= SURE_ENTAILMENT and not differences:
            break
    return made


def differences_from(claim: Assertion, group: Group) -> list[Difference]:
    first, *others = (candidate.passage for candidate in group)
    headings = [Assertion(text=each.heading) for each in (first, *others) if each.heading]
    return compare(claim, first.assertion, [*(each.assertion for each in others), *headings], first.names)


def closeness(found: Found, group: Group) -> dict[str, float]:
    """The signals that need no NLI model."""
    first, known = group[0], _known(group)
    lacking = [term for term in found.weights if term not in known]
    return {
        "coverage": first.coverage,
        "similarity": first.similarity,
        "fusion": sqrt(first.coverage * first.similarity),
        "words_found": 1 - len(lacking) / max(1, len(found.weights)),
        "words_lacking": log1p(len(lacking)),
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
