"""An answer as a claim graph, so that it opens in the same viewer as any other reasoning."""

from collections.abc import Iterable, Sequence
from typing import Any

from workbench.ask.scope import holds
from workbench.documents import Document, Reading
from workbench.errors import WorkbenchError
from workbench.graph.composing import GraphDraft
from workbench.results.answer import Answer
from workbench.results.proof import Computed, Ground, Observed, Ruled
from workbench.results.verification import Verdict


def as_graph(answer: Answer, documents: Sequence[tuple[Document, Reading]]) -> dict[str, Any]:
    """Each sentence is a conclusion on its sources and its working. What nothing bears out becomes an assumption.

    `documents` must have every version in `answer.cited_ids`.
    """
    graph, plan = GraphDraft(answer.question), answer.trace.plan
    versions = {reading.id: (document, reading) for document, reading in documents}

    def clauses(source_nos: Iterable[int]) -> list[str]:
        spans = [plan.spans[number - 1].span for number in source_nos]
        if any(span.reading_id not in versions for span in spans):
            raise WorkbenchError("documents: a version that the answer cites is missing. Ask the question again.")
        return [graph.passage(*versions[span.reading_id], span) for span in spans]

    steps = [step for step in (answer.proof.steps if answer.proof else ()) if not isinstance(step, Observed)]
    for sentence in answer.sentences:
        found = [s.source_no for s in plan.spans if sentence.evidence and holds(s.span, sentence.evidence)]
        numbers = sentence.source_nos if set(found) & set(sentence.source_nos) else (*sentence.source_nos, *found[:1])
        grounds = clauses(numbers)
        for step in steps:
            if not numbers or set(step.source_nos) & set(numbers):
                grounds.append(_step(graph, step, clauses(step.source_nos)))
        grounds += [graph.assumption(f"[{marker}] names a source. None does.") for marker in sentence.unknown_markers]
        if sentence.verdict is not Verdict.SUPPORTED or not grounds:
            grounds.append(graph.assumption(f"Not confirmed by the sources ({sentence.wording}): {sentence.text}"))
        graph.conclusion(sentence.text, list(dict.fromkeys(grounds)))
    if not answer.sentences:
        graph.conclusion(answer.answer, [graph.assumption("Nothing that bears on the question was missed.")])
    return graph.graph()


def _step(graph: GraphDraft, step: Computed | Ruled, clauses: list[str]) -> str:
    if clauses and step.ground not in (Ground.UNVERIFIED, Ground.REFUTED):
        return graph.interpretation(step.statement, clauses)
    return graph.assumption(step.statement)
