"""The steps by which an answer follows from its sources."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from workbench.documents import Span
from workbench.results.plan import Layer
from workbench.results.stored import Stored
from workbench.results.working import Verdict


class Ground(StrEnum):
    """How a step was verified, the firmest first."""

    EXACT = "exact"
    TOLERANT = "tolerant"
    """The same value, written in another way."""
    RELOCATED = "relocated"
    """Found, but not in the source that is cited."""
    UNVERIFIED = "unverified"
    REFUTED = "refuted"


class Step(Stored):
    no: int = 0
    ground: Ground
    statement: str
    """The step in words."""


class Observed(Step):
    kind: Literal["observed"] = "observed"
    source_no: int
    page_no: int | None
    layer: Layer
    span: Span


class Computed(Step):
    kind: Literal["computed"] = "computed"
    expression: str
    inputs: tuple[str, ...]
    given: tuple[str, ...] = ()
    """The reviewer's input: what the question gave, and no document bears out."""
    result: str
    """As the answer states it."""
    terms: int
    recomputed: str | None
    """A plain decimal. None for a division by zero."""
    arithmetic_ok: bool
    inputs_grounded: bool
    source_nos: tuple[int, ...]
    engine: Literal["deterministic"] = "deterministic"


class Ruled(Step):
    kind: Literal["rule"] = "rule"
    verdict: Verdict
    requirement: Span
    fact: Span | None
    source_nos: tuple[int, ...]
    engine: Literal["deterministic"] = "deterministic"


class ProofVerdict(StrEnum):
    VERIFIED = "verified"
    """Every figure and step is grounded. That the right passage was chosen is not proved."""
    PARTIAL = "partial"
    BROKEN = "broken"


class ProofStats(Stored):
    total: int
    observed: int
    computed: int
    rule: int
    computed_refuted: int
    holes: int


class Proof(Stored):
    verdict: ProofVerdict
    weakest_link: Ground
    holes: tuple[str, ...]
    """Figures of the answer that are in no planned span, and markers that name none."""
    stats: ProofStats
    steps: tuple[Annotated[Observed | Computed | Ruled, Field(discriminator="kind")], ...]
