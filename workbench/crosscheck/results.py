"""What a cross-check and a checklist say."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Self

from pydantic import computed_field

from workbench.claims.extraction import Statement
from workbench.documents import Range, Record, Span
from workbench.library.results import Keepable
from workbench.text.counting import counted


class Status(StrEnum):
    COMPLETED = "completed"
    UNAVAILABLE = "unavailable"
    """Nothing was compared, and `reason` says why."""


class FindingKind(StrEnum):
    CONTRADICTION = "contradiction"
    SUPPORT = "support"
    """Side `a` is an obligation, and side `b` evidence that it was met."""


class Basis(StrEnum):
    VALUES = "values"
    """Code compared the figures. That both are about the same thing is a model's opinion."""
    RULE = "rule"
    """Code held a rule against a table's row, a place or a language, or one row against another."""
    NLI = "nli"
    """A local model read the two statements."""
    LLM = "llm"


class Channel(StrEnum):
    """How a pair came to be looked at."""

    EMBEDDING = "embedding"
    TOKEN = "token"
    ENTITY = "entity"
    RULE = "rule"
    LLM = "llm"


class Side(Record):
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

    @classmethod
    def of(cls, statement: Statement, document_name: str, differing: Sequence[Range] = ()) -> Self:
        return cls(
            document_id=statement.span.document_id,
            document_name=document_name,
            node_id=statement.id,
            statement=statement.text,
            quote=statement.quote,
            page_no=statement.page_no,
            section=statement.section,
            span=statement.span,
            differing=tuple(differing),
        )

    @property
    def place(self) -> str:
        """Such as "Clause 5.1, page 3"."""
        return ", ".join(filter(None, (self.section, f"page {self.page_no}" if self.page_no else "")))


class Finding(Record):
    id: str
    """Made of the kind and both sides' document names and words, so it is the same when the check runs again."""
    kind: FindingKind
    explanation: str
    basis: Basis
    confidence: float
    a: Side
    b: Side
    channels: tuple[Channel, ...] = ()


class CheckedDocument(Record):
    document_id: str
    label: str
    statements: int
    examined: int
    """How many of its statements took part."""


class Stats(Record):
    """A pair that several channels found counts in each, and once in `candidates`."""

    claims: int = 0
    candidates: int = 0
    embedding_candidates: int = 0
    token_candidates: int = 0
    entity_candidates: int = 0
    rule_candidates: int = 0
    llm_candidates: int = 0
    repeated: int = 0
    """Statements that another document has word for word. They are not held against that document."""
    judged: int = 0
    """Candidates that were settled, by code or by a model."""
    not_judged: int = 0
    """Candidates that the budget left out."""
    llm_judged: int = 0


class Comparing(Keepable):
    status: Status
    reason: str = ""
    documents: tuple[CheckedDocument, ...]
    not_examined: tuple[str, ...] = ()
    """One sentence for each thing left out: unread pages, a spent budget, a failed request to the LLM."""
    models: tuple[str, ...] = ()


class CrossCheck(Comparing):
    findings: tuple[Finding, ...] = ()
    """Contradictions first, and the surest of each kind first."""
    leads: tuple[Finding, ...] = ()
    """Doubtful pairs, in the same order."""
    stats: Stats = Stats()

    @property
    def cited_ids(self) -> list[str]:
        return [document.document_id for document in self.documents]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        """Says how much was compared, so that an empty result is not taken for a clean one."""
        if self.status is Status.UNAVAILABLE:
            return f"Nothing was compared. {self.reason}"
        kinds = Counter(finding.kind for finding in self.findings)
        same = self.stats.repeated
        return (
            f"{counted(kinds[FindingKind.CONTRADICTION], 'possible contradiction')}, "
            f"{counted(kinds[FindingKind.SUPPORT], 'support pair')} and {counted(len(self.leads), 'lead')}, from "
            f"{counted(self.stats.judged, 'pair')} among {counted(self.stats.claims, 'statement')} "
            f"in {counted(len(self.documents), 'document')}."
        ) + (f" {counted(same, 'statement')} {'is' if same == 1 else 'are'} word for word the same." if same else "")


class Requirement(Record):
    text: str
    """Stands alone: a point has its lead-in."""
    label: str = ""
    """Such as "Article 30(2)(a)", or a spreadsheet's own reference."""
    point: str = ""
    """What it asks for, without a lead-in that it shares with other points. Empty where that is all of `text`."""
    source: Side | None = None
    """None for one that was typed in."""
    firms: tuple[tuple[str, str], ...] = ()
    """Each word for a firm in `text`, such as "the Bank", with the name that its own document gives that firm."""
    cited: tuple[str, ...] = ()
    """What it refers to in its own document: an article's title, or a paragraph's first sentence."""


class Outcome(StrEnum):
    """The worst first."""

    CONFLICT = "conflict"
    NOT_CHECKED = "not checked"
    NOTHING_FOUND = "nothing found"
    EVIDENCE_FOUND = "evidence found"
    """The document has words on the point that agree with it. Whether they suffice is the reviewer's to decide."""


class ChecklistCell(Record):
    document_id: str
    outcome: Outcome
    explanation: str
    basis: Basis | None = None
    confidence: float | None = None
    quotes: tuple[Side, ...] = ()
    """The evidence or the conflicting words, the strongest first."""
    nearest: Side | None = None
    """Where nothing was found, the statement that came closest. It is no evidence."""


class ChecklistRow(Record):
    id: str
    """Made of the requirement's label and words, so it is the same when the checklist runs again."""
    requirement: Requirement
    cells: tuple[ChecklistCell, ...]
    """One for each of the checklist's documents, in their order."""


class Checklist(Comparing):
    rows: tuple[ChecklistRow, ...] = ()

    @property
    def cited_ids(self) -> list[str]:
        sources = [row.requirement.source.document_id for row in self.rows if row.requirement.source]
        return list(dict.fromkeys([*(document.document_id for document in self.documents), *sources]))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        if self.status is Status.UNAVAILABLE:
            return f"Nothing was checked. {self.reason}"
        outcomes = Counter(cell.outcome for row in self.rows for cell in row.cells)
        tally = ", ".join(f"{outcome}: {outcomes[outcome]}" for outcome in Outcome if outcomes[outcome])
        return f"{counted(len(self.rows), 'requirement')} against {counted(len(self.documents), 'document')} ({tally})."
