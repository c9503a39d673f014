"""Measures search: how often it finds the right passage, and what it costs.

    python -m benchmarks.search quality --data FOLDER [--tuning] [--keywords]
    python -m benchmarks.search cost --data FOLDER

FOLDER holds `sets/obliqa/` and `files/dora-2022-2554.pdf`. `cost` exits with 1 when a target is missed.
"""

import argparse
import hashlib
import json
import re
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from benchmarks.plain import Plain
from workbench import Workbench

HELD_OUT = 600
# Fewer words than this could be from any passage.
FEWEST_WORDS = 8
PAGES = 1000
MOST_GIGABYTES = 3
QUESTIONS = (
    "When must a major incident be reported?",
    "Who is responsible for the ICT risk management framework?",
    "How often is threat-led penetration testing required?",
    "What must a contract with a cloud provider contain?",
    "exit strategy",
    "Which firms may use a simplified framework?",
    "How large can a periodic penalty payment be?",
    "May we share information on cyber threats with other banks?",
    "register of information",
    "How is a provider designated as critical?",
)


def quality(workbench: Workbench, data: Path, scratch: Path, *, tuning: bool, keywords: bool) -> None:
    """Recall and mean average precision in the first ten hits, on ObliQA."""
    passages = {}
    for document in read_lines(data / "sets/obliqa/documents.jsonl"):
        file = scratch / f"{document['id']}.md"
        file.write_text("\n\n".join(passage["text"] for passage in document["passages"]), encoding="utf-8")
        added = workbench.add(file, language="en")
        passages |= {passage["id"]: (added.id, spelled(passage["text"])) for passage in document["passages"]}
    cases = sorted(
        read_lines(data / "sets/obliqa/cases.jsonl"), key=lambda case: hashlib.sha256(case["id"].encode()).digest()
    )
    cases = cases[HELD_OUT:] if tuning else cases[:HELD_OUT]
    recalls, precisions = [], []
    for case in cases:
        missing = [passages[key] for key in case["evidence"]]
        found, precision = 0, 0.0
        for rank, hit in enumerate(workbench.search(case["question"], 10, embed=not keywords).hits, 1):
            if right := next((p for p in missing if p[0] == hit.document_id and same(spelled(hit.text), p[1])), None):
                missing.remove(right)
                found += 1
                precision += found / rank
        recalls.append(found / len(case["evidence"]))
        precisions.append(precision / len(case["evidence"]))
    print(f"{len(cases)} questions: recall@10 {mean(recalls):.3f}, MAP@10 {mean(precisions):.3f}")


def read_lines(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def spelled(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def same(hit: str, passage: str) -> bool:
    """The hit lies in the passage, or the passage is most of the hit."""
    return (hit in passage and len(hit.split()) >= FEWEST_WORDS) or (passage in hit and 2 * len(passage) > len(hit))


def cost(workbench: Workbench, data: Path, scratch: Path) -> bool:
    """A warm search of 1,000 pages, beside the plain pipeline on the passages of one act; and the peak memory."""
    pdf = data / "files/dora-2022-2554.pdf"
    first = workbench.add(pdf, name="copy-0")
    copies = -(-PAGES // first.receipt.pages)
    for copy in range(1, copies):
        workbench.add(pdf, name=f"copy-{copy}")
    began = time.process_time()
    workbench.search(QUESTIONS[0])
    preparing = time.process_time() - began
    large = seconds_each(workbench.search)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024**3 if sys.platform == "darwin" else 1024**2)
    reading = workbench.read(first.id)
    passages = [passage.slice(reading.text) for passage in workbench.checks.searcher.passages(reading)]
    (file := scratch / "passages.txt").write_text("\n\n".join(" ".join(p.split()) for p in passages), encoding="utf-8")
    baseline = Plain()
    baseline.add(file)
    plain = seconds_each(baseline.search)
    pages = first.receipt.pages
    print(f"Plain pipeline, {pages} pages: {plain:.2f} CPU seconds a search")
    print(f"Search, {copies * pages} pages: {large:.2f}")
    print(f"Embedding and indexing {copies * pages} pages: {preparing:.0f} CPU seconds")
    print(f"Peak memory: {peak:.2f} GB")
    return large <= plain and peak < MOST_GIGABYTES


def seconds_each(search: Callable[[str], object]) -> float:
    search(QUESTIONS[0])
    began = time.process_time()
    for question in QUESTIONS:
        search(question)
    return (time.process_time() - began) / len(QUESTIONS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["quality", "cost"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--tuning", action="store_true", help="use the questions on which the weights were chosen")
    parser.add_argument("--keywords", action="store_true", help="search without models")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Workbench(Path(scratch, "home")) as workbench:
        if options.measure == "cost":
            return 0 if cost(workbench, options.data, Path(scratch)) else 1
        quality(workbench, options.data, Path(scratch), tuning=options.tuning, keywords=options.keywords)
    return 0


if __name__ == "__main__":
    sys.exit(main())
