"""Our parsers on long repetitive text: `python -m benchmarks.parsers`. Exits with 1 when one is slower than linear."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from tests.reading.word import test_word as word
from workbench import WorkbenchError
from workbench.graph.parsing import parse_graph
from workbench.settings.graph import OWN_GRAPHS
from workbench.text.arithmetic import evaluate, find_calculations
from workbench.text.quantities import find_quantities
from workbench.text.quoted import quoted_passages
from workbench.text.references import find_references
from workbench.text.sentences import sentences

REPEATS = 1500
# Linear is 10 and quadratic 100; the rest is room for noise.
MOST_GROWTH = 25
# Below this, the clock's noise is all that shows.
SHORTEST_SECONDS = 0.002
PROSE = (
    *("1", "1,", "1.", "1 ", "1-", "1/", "1 + ", "1 = ", "(", "(1 + ", "(a)", "€", " ", "\n", "“", "'a ", "a. "),
    *("one hundred ", "not more than ", "30 days and ", "1 May ", "Article 1", "Art. 1(a), ", "`", "[", '{"a":'),
)


def chain(steps: int) -> str:
    nodes = [{"id": "N0", "kind": "fact", "statement": "So."}]
    step = {"kind": "conclusion", "typing": "INT", "statement": "So."}
    nodes += [{"id": f"N{n + 1}", "depends_on": [f"N{n}"], **step} for n in range(steps)]
    return json.dumps({"schema": "ansvar.claim-graph.v2", "question": "Why?", "nodes": nodes})


def seconds(parse: Callable[[str], object], text: str) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        with suppress(WorkbenchError):
            parse(text)
        times.append(time.process_time() - started)
    return max(min(times), SHORTEST_SECONDS)


def main() -> int:
    prose = [(piece * REPEATS, piece * REPEATS * 10) for piece in PROSE]
    clause = word.paragraph("It pays.", level=1)
    parsers: dict[str, tuple[Callable[[str], object], list[tuple[str, str]]]] = {
        "graphs": (lambda text: parse_graph(text, OWN_GRAPHS), [*prose, (chain(100), chain(1000))]),
        "references": (find_references, prose),
        "quantities": (find_quantities, prose),
        "expressions": (evaluate, prose),
        "sums in prose": (find_calculations, prose),
        "quotations": (quoted_passages, prose),
        "sentences": (sentences, prose),
        "Word numbering": (word.read, [(clause * 300, clause * 3000)]),
    }
    worst = []
    for name, (parse, texts) in parsers.items():
        growth, text = max((seconds(parse, long) / seconds(parse, short), short) for short, long in texts)
        print(f"{name:16} ten times the text costs at worst {growth:5.1f} times as much, on {text[:16]!r}")
        worst.append(growth)
    return 0 if max(worst) <= MOST_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
