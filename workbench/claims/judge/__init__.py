"""Judges whether sources support claims: retrieval, checks by code, an NLI model and a calibrated combiner."""

from workbench.claims.judge.arguments import Argument, ClaimText, Premise
from workbench.claims.judge.comparison import compare
from workbench.claims.judge.judge import Judge

__all__ = [
    "Argument",
    "ClaimText",
    "Judge",
    "Premise",
    "compare",
]
