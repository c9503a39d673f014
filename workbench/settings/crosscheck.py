"""How much a cross-check may examine."""

from pydantic import PositiveInt

from workbench.documents import Record


class CrossCheckSettings(Record):
    max_statements: PositiveInt = 20_000
    """Sentences and table rows, over all documents. Each document gets an equal part, or all that it needs."""
    max_pairs: PositiveInt = 300
    """Pairs that the NLI model reads. Each pair of documents gets an equal part, or all that it needs."""
    max_llm_pairs: PositiveInt = 60
    """Doubtful pairs, or a checklist's open cells, that a connected LLM is asked about."""
    max_llm_scans: PositiveInt = 12
    """Requests in which a connected LLM looks freely through statements."""
    max_requirements: PositiveInt = 500
    """Rows of one checklist."""
