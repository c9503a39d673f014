"""Gives a finding the id under which its case already knows it, however a check cut its two quotes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from workbench.documents import Range
from workbench.errors import NotFoundError, UnreadableResultError
from workbench.library.cases import Case
from workbench.results.crosscheck import CrossCheck, Finding, FindingKind, Side
from workbench.results.stored import ResultKind
from workbench.review.context import ReviewContext
from workbench.review.passages import share_words
from workbench.text.hashing import derived_id


def with_known_ids(context: ReviewContext, case: Case, check: CrossCheck) -> CrossCheck:
    """Only a match of one with one counts: where findings were merged or split, nobody decided on the new ones."""
    known: dict[str, list[Finding]] = defaultdict(list)
    for finding in _earlier_findings(context, case):
        known[finding.id].append(finding)
    matches = [_matches(finding, known) for finding in check.findings]
    claimed = Counter(id_ for ids in matches for id_ in ids)
    inherited = {n: ids[0] for n, ids in enumerate(matches) if len(ids) == 1 and claimed[ids[0]] == 1}
    taken, named = set(inherited.values()), []
    for n, finding in enumerate((*check.findings, *check.leads)):
        id_ = inherited.get(n, finding.id)
        while n not in inherited and id_ in taken:  # A document may have the same words twice.
            id_ = derived_id("fd", id_)
        taken.add(id_)
        named.append(finding.model_copy(update={"id": id_}))
    count = len(check.findings)
    return check.model_copy(update={"findings": tuple(named[:count]), "leads": tuple(named[count:])})


def _earlier_findings(context: ReviewContext, case: Case) -> Iterator[Finding]:
    for result in context.results.all(case, ResultKind.CROSS_CHECK):
        with suppress(NotFoundError, UnreadableResultError):  # Checking again is the remedy for both.
            yield from context.results.body(result, CrossCheck).findings


def _matches(finding: Finding, known: Mapping[str, Sequence[Finding]]) -> list[str]:
    """It must fit every earlier cut of a finding, or an id could pass through a wide quote to other words."""
    fitting = [id_ for id_, cuts in known.items() if all(_same_point(finding, cut) for cut in cuts)]
    quotes = {finding.a.quote, finding.b.quote}
    return [id_ for id_ in fitting if any({cut.a.quote, cut.b.quote} == quotes for cut in known[id_])] or fitting


def _same_point(one: Finding, other: Finding) -> bool:
    orders = [(other.a, other.b), (other.b, other.a)] if one.kind is FindingKind.CONTRADICTION else [(other.a, other.b)]
    return one.kind is other.kind and any(_same_side(one.a, a) and _same_side(one.b, b) for a, b in orders)


def _same_side(one: Side, other: Side) -> bool:
    same_document = one.document_id == other.document_id or one.document_name == other.document_name
    return same_document and _points_into(one, other) and _points_into(other, one)


def _points_into(one: Side, other: Side) -> bool:
    """A wide quote may hold several points. Its differing words, where it marks any, say which is meant."""
    for words in one.differing or [Range(start=0, end=len(one.quote))]:
        span = one.span.model_copy(update={"start": one.span.start + words.start, "end": one.span.start + words.end})
        if share_words(span, words.slice(one.quote), other.span, other.quote):
            return True
    return False
