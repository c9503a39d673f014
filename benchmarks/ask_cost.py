"""Measures what a warm question costs on about 100 pages and on 1,000.

    python benchmarks/ask_cost.py --data FOLDER

FOLDER holds `files/dora-2022-2554.pdf`. The library is one small bundle among copies of that act. While it is built, a
passage that was embedded for one copy is not embedded again; nothing is reused in that way while questions are timed.
Warm means that the models are loaded and the question's sentences have their vectors. Exits with 1 when the larger
library costs more than twice as much.
"""

import argparse
import resource
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np

from workbench import Workbench

PAGES = 1000
MOST_RATIO = 2
BUNDLE = Path(__file__).parents[1] / "tests/ask/data/lease"
QUESTIONS = (
    "How many parking spaces do we get?",
    "Which company insures the building?",
    "What is the sum of the estate cost of winter gritting and refuse collection?",
    "How often is threat-led penetration testing required?",
)


def add_copies(workbench: Workbench, pdf: Path, numbers: range, known: dict[str, np.ndarray]) -> int:
    """Returns the pages of one copy."""
    embed = workbench.models.embed

    def once_each(texts: list[str], **options: object) -> np.ndarray:
        new = [text for text in dict.fromkeys(texts) if text not in known]
        known.update(zip(new, embed(new, **options), strict=True))
        return np.array([known[text] for text in texts])

    with patch.object(workbench.models, "embed", once_each):
        for number in numbers:
            copy = workbench.add(pdf, name=f"copy-{number}", language="en", extract_claims=False)
            workbench.indexes.embed(copy.id)
    return copy.receipt.pages


def warm_seconds(workbench: Workbench, pages: int) -> float:
    rounds = []
    for _ in range(2):
        rounds.append([])
        for question in QUESTIONS:
            began = time.process_time()
            workbench.ask(question)
            rounds[-1].append(time.process_time() - began)
    first, warm = (", ".join(f"{seconds:.1f}" for seconds in each) for each in rounds)
    print(f"{pages} pages, CPU seconds a question: first {first}; warm {warm}", flush=True)
    return sum(rounds[1])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    pdf, known = parser.parse_args().data / "files/dora-2022-2554.pdf", {}
    with tempfile.TemporaryDirectory() as scratch, Workbench(scratch) as workbench:
        for file in sorted(BUNDLE.glob("*.md")):
            workbench.add(file, language="en", extract_claims=False)
        pages = add_copies(workbench, pdf, range(1), known)
        small = warm_seconds(workbench, pages)
        copies = -(-PAGES // pages)
        add_copies(workbench, pdf, range(1, copies), known)
        ratio = warm_seconds(workbench, copies * pages) / small
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1024**3 if sys.platform == "darwin" else 1024**2)
    print(f"Ratio: {ratio:.2f}. Peak memory: {peak:.1f} GB")
    return 0 if ratio <= MOST_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
