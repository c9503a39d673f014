"""Who judges whether a source supports a claim."""

from enum import StrEnum

from workbench.documents import Record


class Strategy(StrEnum):
    NLI = "nli"
    """The local models alone."""
    LLM = "llm"
    """The connected LLM alone, on the evidence that was found locally."""
    HYBRID = "hybrid"
    """The local models, and a connected LLM where they are unsure or missing."""


class JudgeSettings(Record):
    strategy: Strategy = Strategy.HYBRID
    other_nli_models: str = ""
    """Those that a call may name in place of the usual one, with commas between. Each takes memory once it is used."""
