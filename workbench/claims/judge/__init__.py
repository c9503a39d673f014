"""Judges whether sources support claims: retrieval, checks by code, an NLI model and a calibrated combiner."""

from workbench.claims.judge.comparison import compare
from workbench.claims.judge.judge import Judge
from workbench.claims.judge.results import (
    Argument,
    Aspect,
    ClaimText,
    Difference,
    Evidence,
    JudgedBy,
    JudgedClaim,
    Label,
    Premise,
    Status,
    Summary,
    Verdict,
    Verification,
    Wording,
)

__all__ = [
    "Argument",
    "Aspect",
    "ClaimText",
    "Difference",
    "Evidence",
    "Judge",
    "JudgedBy",
    "JudgedClaim",
    "Label",
    "Premise",
    "Status",
    "Summary",
    "Verdict",
    "Verification",
    "Wording",
    "compare",
]
