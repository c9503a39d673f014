"""What a reviewer sends a chat assistant in order to get a claim graph."""

from workbench.engine import Workbench
from workbench.graph.authoring import prompt, question_with_provisions

PROMPT_PASSAGES = 12


def graph_prompt(workbench: Workbench, question: str = "", *, case: str | None = None) -> str:
    """The graph's format, and the provisions that bear on the question."""
    citable = [each for each in workbench.documents(case=case) if not each.withheld]
    instructions = prompt(citable, workbench.settings.graph)
    if not question.strip():
        return instructions
    places = [hit.span for hit in workbench.search(question, PROMPT_PASSAGES, case=case, embed=False).hits]
    return f"{instructions}\n{question_with_provisions(question, places, workbench.lookups.reading_at)}"
