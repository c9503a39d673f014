"""What code can tell about two statements: other figures, another party, "must" for "may", a "not" more or less."""

import re
from collections.abc import Sequence

from workbench.claims.extraction import Assertion, EntityKind, Glossary
from workbench.claims.judge.figures import figure_differences
from workbench.claims.judge.passages import NO_NAMES, terms, terms_by_any_name, topic
from workbench.results.verification import Aspect, Difference
from workbench.text.modality import ModalCue, Modality, modal_cues, negations
from workbench.text.stems import stems

# Parties and duties are compared only where the source has this share of the words for the claim's act.
SAME_ACT = 0.6
# A "not" is compared only between sentences that are nearly the same, since there are many ways to deny.
SAME_WORDS = 0.8

_ACTOR = re.compile(
    r"""
    (?: \w{2,} (?: er | or | ee | ient | ant )      # supplier, processor, licensee, recipient
      | part(?:y|ie) | entit(?:y|ie) | authorit(?:y|ie) | compan(?:y|ie) | bod(?:y|ie)
      | bank | firm | board | institution | undertaking | state | commission | staff | personnel
    ) s? $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ANY_PARTY = re.compile(r"(?:part(?:y|ies)|we|you)\b|.*\b(?:receiv|disclos)ing part", re.IGNORECASE)
_PARTICIPLE = re.compile(r"\s[a-z]{3,}(?:ed|ing)$")
_ANSWERS_FOR = re.compile(r"\b(?:responsible|liable|accountable)\b")
_ENSURES = re.compile(r"\b(?:ensure|procure) that(?:, [^,]{1,80},)? (?P<who>(?:\S+ ){1,12})")
_RESTRICTS = re.compile(r"\b(?:only|solely|exclusively)\b", re.IGNORECASE)
_CONJUNCT = re.compile(r",?\s(?:and|as\swell\sas|plus|but\salso|along\swith)\s")
_EXAMPLES = re.compile(r"\((?:including|such as|for example|e\.g\.)[^()]*\)")
_PHRASE_ENDS = re.compile(r"[,;()]|\s(?:before|after|within|in|on|at|by|for|from|if|when|where|unless|and|or)\s")
_ASIDE = re.compile(r"^\s*,[^,]{1,80},")
_OPPOSED = (
    {Modality.MUST, Modality.MUST_NOT},
    {Modality.MAY, Modality.MUST_NOT},
    {Modality.MUST, Modality.NEED_NOT},
)


def compare(
    claim: Assertion, source: Assertion, others: Sequence[Assertion] = (), names: Glossary = NO_NAMES
) -> list[Difference]:
    """Where `claim` departs from `source`. Finding nothing does not show that they agree.

    `others` are further statements that may supply a figure or say who a party is. `names` tells aliases.
    """
    worded = other_party(claim, source, others, names) or _duty(claim, source, names) or _negation(claim, source)
    return [*figure_differences(claim, source, others), *([worded] if worded else [])]


def additions(claim: Assertion, first: frozenset[str], further: Sequence[frozenset[str]]) -> list[Difference]:
    """The phrases after an "and" whose words the passages, given by their stems, mostly lack.

    A synonym looks like an addition too, so this counts only where a model also doubts the claim.
    """
    found = []
    for part in _CONJUNCT.split(_EXAMPLES.sub("", claim.text))[1:]:
        phrase = _PHRASE_ENDS.split(part, maxsplit=1)[0].rstrip(". ")
        wanted = terms(phrase)
        rest = topic(claim) - wanted
        # Beside one sentence that has all the rest, a stray word in another does not make up for the phrase.
        restated = len(rest & first) >= SAME_WORDS * len(rest)
        known = first.union(*(each for each in further if not restated or wanted <= each | first))
        if len(wanted - known) > len(wanted) / 2:
            found.append(Difference(aspect=Aspect.ADDITION, claimed=phrase, stated=None, opposed=False))
    return found


def _is_actor(party: str | None, names: Glossary) -> bool:
    """Tells "the Supplier shall" from "the term shall"."""
    if party is None:
        return False
    entity = names.entity(party)
    return bool(_ACTOR.search(party)) or (entity is not None and entity.kind is not EntityKind.OTHER)


def other_party(
    claim: Assertion, source: Assertion, others: Sequence[Assertion], names: Glossary, *, loosely: bool = False
) -> Difference | None:
    """`loosely` is for a caution: the act may be in other words, and the source may go on to narrow its party."""
    mine, theirs = claim.party, source.party
    if loosely and theirs:
        theirs = _PARTICIPLE.sub("", theirs)
    if not mine and not theirs and _ANSWERS_FOR.search(claim.text) and _ANSWERS_FOR.search(source.text):
        mine, theirs = claim.subject, source.subject
    if not mine or not theirs or not _is_actor(mine, names) or not _is_actor(theirs, names):
        return None
    # Without its hyphen, a sub-processor is not taken for a kind of processor.
    one, other = (terms(names.resolve(each, any_case=True).lower().replace("sub-", "sub")) for each in (mine, theirs))
    act, stated = topic(claim) - terms(mine), terms_by_any_name(source.text, names)
    if one <= other or other <= one or (not loosely and len(act & stated) < SAME_ACT * len(act)):
        return None
    # "Member States shall ensure that entities report" is the entities' duty too.
    if (ensured := _ENSURES.search(source.text)) and terms(mine) <= terms(ensured["who"]):
        return None
    swapped = terms(theirs) <= act and terms(mine) <= stated
    linked = any(terms(mine) | terms(theirs) <= terms(each.text) and each.party is None for each in others)
    if not swapped and (linked or _ANY_PARTY.match(mine) or _ANY_PARTY.match(theirs)):
        return None
    return Difference(aspect=Aspect.PARTY, claimed=mine, stated=theirs, opposed=False)


def _duty(claim: Assertion, source: Assertion, names: Glossary) -> Difference | None:
    """Compares the modal words that govern the same verb."""
    stated = _acts(source.text)
    for cue, act in _acts(claim.text):
        same = [each for each, words in stated if _same_act(act, words, claim.text[: cue.start], source)]
        if not same or any(each.modality is cue.modality for each in same):
            continue
        pair = {cue.modality, same[0].modality}
        # "May store it only here" is "shall not store it elsewhere", and an exception turns a ban into a permission.
        if _RESTRICTS.search(claim.text) or (Modality.MUST_NOT in pair and _is_qualified(claim, source)):
            continue
        # "May be varied only in writing" is "must be varied in writing".
        if same[0].modality is Modality.MAY and pair not in _OPPOSED and _only_follows(same[0], source.text):
            continue
        # Of a thing, "may" says what can happen, and that follows from "shall".
        if cue.modality is Modality.MAY and pair not in _OPPOSED and not _is_actor(claim.party, names):
            continue
        if pair in _OPPOSED or pair == {Modality.MUST, Modality.MAY}:
            return Difference(
                aspect=Aspect.NEGATION if pair in _OPPOSED else Aspect.MODALITY,
                claimed=_words(cue, claim.text),
                stated=_words(same[0], source.text),
                opposed=pair in _OPPOSED,
            )
    return None


def _only_follows(cue: ModalCue, text: str) -> bool:
    return text[cue.end :].startswith((" be ", " only be ")) and "only" in text[cue.end :].split()[:3]


def _words(cue: ModalCue, text: str) -> str:
    """The modal word, from the "neither" or "no" before it where that is what denies it."""
    denied_before = cue.modality is Modality.MUST_NOT and " " not in cue.slice(text)
    denials = negations(text[: cue.start]) if denied_before else []
    return text[denials[-1].start if denials else cue.start : cue.end]


def _is_qualified(claim: Assertion, source: Assertion) -> bool:
    """Whether a ban may be a permission or a limit in other words."""
    if ("without" in claim.text) != ("without" in source.text):
        return True
    return any(
        each.exceptions or _RESTRICTS.search(each.text) or each.limits != each.quantities for each in (claim, source)
    )


def _acts(text: str) -> list[tuple[ModalCue, list[str]]]:
    """Each modal word, with the stems from its verb to the next modal word."""
    cues = modal_cues(text)
    ends = [*(cue.start for cue in cues[1:]), len(text)]
    return [(cue, stems(_ASIDE.sub("", text[cue.end : end]))) for cue, end in zip(cues, ends, strict=False)]


def _same_act(claimed: list[str], stated: list[str], subject: str, source: Assertion) -> bool:
    if not claimed or not stated:
        # "Transhipment is permitted" has its act before the modal word.
        return claimed == stated and terms(subject) <= terms(source.text)
    return claimed[0] in stated[:3] and len(set(claimed) & set(stated)) >= SAME_ACT * len(set(claimed))


def _negation(claim: Assertion, source: Assertion) -> Difference | None:
    mine, theirs = topic(claim), topic(source)
    if len(mine & theirs) < SAME_WORDS * len(mine | theirs) or _is_qualified(claim, source):
        return None
    if Modality.STATEMENT not in (claim.modality, source.modality):
        return None
    claimed, stated = ([place.slice(each.text) for place in negations(each.text)] for each in (claim, source))
    if bool(claimed) == bool(stated):
        return None
    return Difference(aspect=Aspect.NEGATION, claimed=" ".join(claimed), stated=" ".join(stated), opposed=True)
