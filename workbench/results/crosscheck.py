"""What a cross-check says. A checklist shares its sides and its account of the documents."""

from collections import Counter
from enum import StrEnum

from workbench.documents import Range, Span
from workbench.results.stored import Fields, Keepable, OpenEnum, ResultKind, Stored, derived
from workbench.text.counting import counted
from workbench.text.hashing import derived_id


class Status(StrEnum):
    COMPLETED = "completed"
    UNAVAILABLE = "unavailable"
    """Nothing was compared, and `reason` says why."""


class FindingKind(StrEnum):
    CONTRADICTION = "contradiction"
    SUPPORT = "support"
    """Side `a` is an obligation, and side `b` evidence that it was met."""


class Basis(OpenEnum):
    VALUES = "values"
    """Code compared the figures. That both are about the same thing is a model's opinion."""
    RULE = "rule"
    """Code held one table's row against another's."""
    NLI = "nli"
    """A local model read the two statements."""
    LLM = "llm"
    REVIEWER = "reviewer"
    """A reviewer decided on the same words, in a checklist."""


class Channel(OpenEnum):
    """How a pair came to be looked at."""

    EMBEDDING = "embedding"
    TOKEN = "token"
    ENTITY = "entity"
    LLM = "llm"


class Side(Stored):
    """A sentence or a table's row. All of it comes from the stored reading, and none from a model."""

    document_id: str
    document_name: str
    node_id: str
    statement: str
    """As it was read: a point with its lead-in, a row with its headers."""
    quote: str
    """The stored text at `span`."""
    page_no: int | None
    section: str
    span: Span
    differing: tuple[Range, ...] = ()
    """The words that differ from the other side, as offsets in `quote`. For support, the figures that were compared."""

    @property
    def place(self) -> str:
        """Such as "Clause 5.1, page 3"."""
        return ", ".join(filter(None, (self.section, f"page {self.page_no}" if self.page_no else "")))


def _finding_id(finding: Fields) -> str:
    sides = [(side.document_name, side.quote.split()) for side in (finding["a"], finding["b"])]
    return derived_id("fd", finding["kind"], sides if finding["kind"] is FindingKind.SUPPORT else sorted(sides))


class Finding(Stored):
    kind: FindingKind
    subject: str = ""
    """What it is about, such as "Incident notice". Findings on one point share it."""
    explanation: str
    basis: Basis
    confidence: float
    a: Side
    b: Side
    channels: tuple[Channel, ...] = ()
    id: str = derived(_finding_id)
    """Made of the kind and the quoted words. One that its case already knows is kept under the id that it had."""


class CheckedDocument(Stored):
    document_id: str
    label: str
    statements: int
    examined: int
    """How many of its statements took part."""


class Stats(Stored):
    """A pair that several channels found counts in each, and once in `candidates`."""

    claims: int = 0
    candidates: int = 0
    embedding_candidates: int = 0
    token_candidates: int = 0
    entity_candidates: int = 0
    rule_candidates: int = 0
    """Only results of 0.1.0 have any."""
    llm_candidates: int = 0
    repeated: int = 0
    """Statements that another document has word for word. They are not held against that document."""
    judged: int = 0
    """Candidates that were settled, by code or by a model."""
    not_judged: int = 0
    """Candidates that the budget left out."""
    llm_judged: int = 0


class ComparisonResult(Keepable):
    status: Status
    reason: str = ""
    documents: tuple[CheckedDocument, ...]
    not_examined: tuple[str, ...] = ()
    """One sentence for each thing left out: unread pages, a spent budget, a failed request to the LLM."""
    models: tuple[str, ...] = ()

    @property
    def why_not_run(self) -> str | None:
        return self.reason if self.status is Status.UNAVAILABLE else None


def _summary(check: Fields) -> str:
    """Says how much was compared, so that an empty result is not taken for a clean one."""
    if check["status"] is Status.UNAVAILABLE:
        return f"Nothing was compared. {check['reason']}"
    kinds, stats = Counter(finding.kind for finding in check["findings"]), check["stats"]
    same = stats.repeated
    return (
        f"{counted(kinds[FindingKind.CONTRADICTION], 'possible contradiction')}, "
        f"{counted(kinds[FindingKind.SUPPORT], 'support pair')} and {counted(len(check['leads']), 'lead')}, from "
        f"{counted(stats.judged, 'pair')} among {counted(stats.claims, 'statement')} "
        f"in {counted(len(check['documents']), 'document')}."
    ) + (f" {counted(same, 'statement')} {'is' if same == 1 else 'are'} word for word the same." if same else "")


class CrossCheck(ComparisonResult):
    result_kind = ResultKind.CROSS_CHECK

    findings: tuple[Finding, ...] = ()
    """Contradictions first, and the surest of each kind first."""
    leads: tuple[Finding, ...] = ()
    """Doubtful pairs, in the same order."""
    stats: Stats = Stats()
    summary: str = derived(_summary)

    @property
    def cited_ids(self) -> list[str]:
        return [document.document_id for document in self.documents]
