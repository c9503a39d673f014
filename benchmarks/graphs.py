"""What checking a claim graph against DORA costs: `python benchmarks/graphs.py --act DORA_FILE`."""

import argparse
import resource
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path
from typing import Any

from workbench import Workbench
from workbench.documents import ProvisionKind, Reading
from workbench.text.sentences import sentences

ROUNDS = 15
Quote = tuple[str, str]
_questions = count()


def real_quotes(reading: Reading) -> list[Quote]:
    """One long sentence from each of 60 articles."""
    quotes = []
    for article in (provision for provision in reading.provisions if provision.kind is ProvisionKind.ARTICLE):
        blocks = (block for block in reading.blocks if article.holds(block))
        found = (s.slice(reading.text) for b in blocks for s in sentences(reading.text, b.words_start, b.end))
        if sentence := next((sentence for sentence in found if 120 < len(sentence) < 600), None):
            quotes.append((f"DORA:{article.key}", sentence))
    return (quotes * 2)[:60]


def graph(quotes: list[Quote], nodes: int) -> dict[str, Any]:
    """The clauses, then facts, interpretations and conclusions in equal parts, each resting on a few of the others."""
    made: list[dict[str, Any]] = [
        {"id": f"C{n}", "kind": "clause", "canonical_ref": ref, "quote": quote, "quote_language": "en"}
        | {"lookup": {"source_id": "eu-regulations", "canonical_ref": ref}}
        for n, (ref, quote) in enumerate(quotes)
    ]
    for n in range((nodes - len(quotes)) // 4):
        step = {"typing": "DET", "statement": "We must act within 30 days."}
        made += [
            {"id": f"F{n}", "kind": "fact", "statement": "We are a bank."},
            {"id": f"I{n}", "kind": "interpretation", "depends_on": [f"C{6 * n + i}" for i in range(6)], **step},
            {"id": f"K{n}", "kind": "conclusion", "depends_on": [f"I{n}"], **step},
            {"id": f"L{n}", "kind": "conclusion", "depends_on": [f"I{n}", f"F{n}"], **step},
        ]
    return {"schema": "ansvar.claim-graph.v2", "nodes": made}


def seconds(workbench: Workbench, written: dict[str, Any]) -> float:
    started = time.process_time()
    workbench.validate(written | {"question": f"Question {next(_questions)}"})  # A new question, so that it is stored.
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--act", type=Path, required=True, help="DORA, as a EUR-Lex file or as a PDF")
    with tempfile.TemporaryDirectory() as home, Workbench(home) as workbench:
        quotes = real_quotes(workbench.read(workbench.add(parser.parse_args().act, "eu-regulations", "DORA", "en").id))
        graphs = {
            "100 nodes, 60 quotes": graph(quotes, 100),
            "10 nodes, 6 quotes": graph(quotes[:6], 10),
            "60 present quotes": graph(quotes, 60),
            "60 quotes with one word changed": graph(
                [(r, q.replace(" the ", " no ", 1) + " x") for r, q in quotes], 60
            ),
            "60 invented quotes": graph([(r, " ".join(reversed(q.split()))) for r, q in quotes], 60),
        }
        print(f"{'first check, 100 nodes':34}{seconds(workbench, graphs['100 nodes, 60 quotes']):7.3f} CPU s")
        rounds = [[seconds(workbench, written) for written in graphs.values()] for _ in range(ROUNDS)]
    large, small, present, *absent = medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, median in zip(graphs, medians, strict=True):
        print(f"{name:34}{median:7.3f} CPU s")
    print(f"ten times the nodes: {large / small:.1f} times the cost (limit 12)")
    print(f"absent against present quotes: {max(absent) / present:.1f} times the cost (limit 3)")
    print(f"peak memory of the process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
