"""Sees to it that a model which picks or rewords a memo's claims takes nothing out of the check."""

from bisect import bisect_left
from collections.abc import Sequence

from workbench.claims.extraction.results import Claim
from workbench.text.quoted import quoted_passages
from workbench.text.references import find_references
from workbench.text.stems import stems


def with_what_was_left_out(claims: Sequence[Claim], sentences: Sequence[Claim]) -> list[Claim]:
    """The claims, and each sentence of the memo of which they lose a word, a quotation or a reference."""
    starts = list(map(_start, sentences))
    told: list[list[Claim]] = [[] for _ in sentences]
    for claim in claims:
        if claim.span:
            for at in range(bisect_left(starts, claim.span.start), bisect_left(starts, claim.span.end)):
                told[at].append(claim)
    left_out = [sentence for sentence, versions in zip(sentences, told, strict=True) if not _kept(sentence, versions)]
    return sorted([*left_out, *claims], key=lambda claim: (claim.span is None, _start(claim)))


def _start(claim: Claim) -> int:
    return claim.span.start if claim.span else 0


def _kept(sentence: Claim, versions: Sequence[Claim]) -> bool:
    if any(version.text == sentence.text for version in versions):
        return True
    # Cut into parts, a sentence no longer says which of them its citation is for.
    if not versions or quoted_passages(sentence.text) or find_references(sentence.text):
        return False
    return set(stems(sentence.text)) <= {stem for version in versions for stem in stems(version.text)}
