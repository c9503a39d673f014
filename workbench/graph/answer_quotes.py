"""Holds the quotations in a prose answer to the provisions that its graph cites."""

from collections.abc import Iterator, Sequence

from workbench.documents import Content
from workbench.graph.binding import Binding, excerpt
from workbench.graph.locating import locate
from workbench.graph.schema import Assumption, Fact, Graph
from workbench.results.graph import Check, Finding, Severity
from workbench.text.quoted import quoted_passages
from workbench.text.quotes import Binder, Quotation

# Fewer words in quotation marks are as often a label of the writer's own as a quotation.
SHORTEST_QUOTATION = 4


def answer_findings(answer: str, graph: Graph, bindings: Sequence[Binding]) -> Iterator[Finding]:
    cited = {b.citation.reference + b.citation.document_id: b.served for b in bindings if b.citation and b.served}
    inputs = [graph.question, *(node.statement for node in graph.nodes if isinstance(node, Fact | Assumption))]
    own_words = Binder(Content(text="\n\n".join(sorted(inputs))))
    for words in dict.fromkeys(passage.words for passage in quoted_passages(answer)):
        quotation, short = Quotation.parse(words), len(words.split()) < SHORTEST_QUOTATION
        found = [location for served in cited.values() if (location := locate(quotation, served))]
        hidden = [[*(o for o in each.omissions if o.may_change_sense), *each.caveats] for each in found]
        if found and all(hidden) and not short:
            left_out = excerpt(hidden[0][0].slice(found[0].served.reading.without_note_calls))
            yield _finding(Severity.WARNING, f"the answer quotes {excerpt(words)}, but leaves out {left_out}")
        elif not found and own_words.places(quotation):
            yield _finding(Severity.INFO, f"the answer quotes {excerpt(words)} from the graph's inputs, not a source")
        elif not found:
            message = f"the answer quotes {excerpt(words)}, which is in none of the cited texts that were served"
            yield _finding(Severity.WARNING if short else Severity.ERROR, message)


def _finding(severity: Severity, message: str) -> Finding:
    return Finding(check=Check.ANSWER_QUOTATION, severity=severity, node_id=None, message=message)
