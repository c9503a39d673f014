"""What was made of a pair, and how that becomes a finding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.crosscheck.candidates import is_fact
from workbench.crosscheck.subjects import subjects
from workbench.documents import Span
from workbench.evidence import Clause
from workbench.evidence.sides import side_of
from workbench.results.crosscheck import Basis, Channel, Finding, FindingKind
from workbench.results.verification import Aspect, Difference

LEAD_FROM, FINDING_FROM, SURE_FROM = 0.2, 0.5, 0.8
# Cap the confidence: it was measured on made-up documents only.
MOST_CONFIDENT = 0.95


@dataclass(frozen=True)
class Verdict:
    kind: FindingKind
    a: Clause
    b: Clause
    confidence: float
    basis: Basis
    explanation: str
    """Without the subject, which is put before it."""
    marked: tuple[Sequence[str], Sequence[str]] = ((), ())
    """The words of each side that the explanation is about."""
    channels: frozenset[Channel] = frozenset()
    subject: str = ""
    """Empty where it is to be taken from the two clauses."""

    @property
    def sides(self) -> frozenset[Span | None]:
        return frozenset((self.a.span, self.b.span))


def opposed(a: Clause, b: Clause, chance: float, found: Difference | None, channels: frozenset[Channel]) -> Verdict:
    if not (found and found.claimed and found.stated):
        explanation = f"{a.document_name} and {b.document_name} seem to say different things."
        return Verdict(FindingKind.CONTRADICTION, a, b, chance, Basis.NLI, explanation, channels=channels)
    basis = Basis.VALUES if found.aspect in (Aspect.QUANTITY, Aspect.DATE) else Basis.NLI
    explanation = either_way(a, found.claimed, b, found.stated)
    marked = [found.claimed], [found.stated]
    return Verdict(FindingKind.CONTRADICTION, a, b, chance, basis, explanation, marked, channels)


def met(duty: Clause, evidence: Clause, chance: float, channels: frozenset[Channel]) -> Verdict:
    explanation = f"{evidence.document_name} seems to report what {duty.document_name} asks for."
    return Verdict(FindingKind.SUPPORT, duty, evidence, chance, Basis.NLI, explanation, channels=channels)


def either_way(a: Clause, here: str, b: Clause, there: str) -> str:
    return f"“{here}” in {a.document_name}, “{there}” in {b.document_name}."


def findings_and_leads(verdicts: Iterable[Verdict]) -> tuple[list[Verdict], list[Verdict]]:
    """The findings and the leads, contradictions first and the surest first.

    A sentence conflicts with one sentence of another document, and a duty is met by one. Its weaker pairs there are
    the same conflict again or another subject, so they are leads at most. Each row of a table may break a rule.
    """
    findings: list[Verdict] = []
    leads: list[Verdict] = []
    seen: set[frozenset[Span | None]] = set()
    taken: set[tuple[Span | None, str]] = set()
    for verdict in sorted(verdicts, key=lambda each: (each.confidence < FINDING_FROM, *_order(each))):
        if verdict.confidence < LEAD_FROM or verdict.sides in seen:
            continue
        seen.add(verdict.sides)
        a, b, conflict = verdict.a, verdict.b, verdict.kind is FindingKind.CONTRADICTION
        ways = ((a, b), (b, a)) if conflict else ((a, b),)
        places = {(one.span, other.span.reading_id) for one, other in ways if other.span and not _each_row_counts(a, b)}
        if places & taken:
            leads += [verdict] if conflict and verdict.confidence >= FINDING_FROM else []
        elif verdict.confidence >= FINDING_FROM:
            findings.append(verdict)
            taken |= places
        else:
            leads.append(verdict)
    return findings, sorted(leads, key=_order)


def _each_row_counts(a: Clause, b: Clause) -> bool:
    """A stated fact, such as a total, does not conflict with every row that has another figure."""
    return bool(a.cells or b.cells) and not any(is_fact(side) for side in (a, b) if not side.cells)


def as_findings(verdicts: Sequence[Verdict]) -> tuple[Finding, ...]:
    named = subjects([(verdict.a, verdict.b) for verdict in verdicts])
    return tuple(_finding(each, each.subject or subject) for each, subject in zip(verdicts, named, strict=True))


def _finding(verdict: Verdict, subject: str) -> Finding:
    return Finding(
        kind=verdict.kind,
        subject=subject,
        explanation=f"{subject}: {verdict.explanation}",
        basis=verdict.basis,
        confidence=round(min(verdict.confidence, MOST_CONFIDENT), 2),
        a=side_of(verdict.a, verdict.marked[0]),
        b=side_of(verdict.b, verdict.marked[1]),
        channels=tuple(channel for channel in Channel if channel in verdict.channels),
    )


def _order(verdict: Verdict) -> tuple[bool, float, list[tuple[str, int]]]:
    sides = sorted((each.document_name, each.span.start if each.span else 0) for each in (verdict.a, verdict.b))
    return verdict.kind is FindingKind.SUPPORT, -round(verdict.confidence, 2), sides
