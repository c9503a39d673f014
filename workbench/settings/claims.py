"""How claims are extracted."""

from enum import StrEnum

from pydantic import Field

from workbench.documents import Record

MOST_CLAIMS_A_PASSAGE = 12
PROVIDERS = (
    "anthropic", "azure", "cohere", "deepseek", "google", "groq", "huggingface", "llama.cpp", "mistral", "ollama",
    "openai", "openrouter", "vllm",
)  # fmt: skip


class ExtractionMode(StrEnum):
    HEURISTIC = "heuristic"
    """Whole sentences, points and table rows. Needs no model."""
    NER = "ner"
    """Those in which a local model finds a name."""
    APS = "aps"
    """Atomic propositions, written by the connected LLM."""
    LLM = "llm"
    """The main claims, written by the connected LLM."""
    AUTO = "auto"
    """`llm` when one is connected, and otherwise `heuristic`."""

    @classmethod
    def _missing_(cls, value: object) -> "ExtractionMode | None":
        """One LLM is connected at a time, so any provider's name means that one."""
        return cls.LLM if value in PROVIDERS else None


class AlignmentMode(StrEnum):
    """How a claim that an LLM wrote is tied to the text. One that was cut from the text always has its place."""

    OFF = "off"
    EXACT = "exact"
    FUZZY = "fuzzy"


class ClaimSettings(Record):
    on_add: bool = True
    mode: ExtractionMode = ExtractionMode.HEURISTIC
    max_per_passage: int = Field(3, ge=1, le=MOST_CLAIMS_A_PASSAGE)
    alignment: AlignmentMode = AlignmentMode.FUZZY
    alignment_threshold: float = Field(0.75, gt=0, le=1)
    """The share of a claim's words that its source must hold."""
    embed: bool = False
    """Store the claims' vectors with them, and search by meaning as well as by words."""
    embedder: str | None = None
    """For those vectors. Without it, the one that search uses."""
    llm_model: str | None = None
    llm_temperature: float | None = Field(None, ge=0, le=2)
    """With `llm_model`, what extraction asks of the connected LLM in place of its usual values."""
    monitoring: bool = True
    """Off, Prometheus is not offered the `claims_*` counters."""
