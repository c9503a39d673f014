"""What a small case and a large one cost to check in, open, decide on and pack: `python benchmarks/review.py`."""

import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from workbench import Workbench
from workbench.review.pack.checking import check_pack

CASE = "case"
SIZES = (100, 1000)
PER_GRAPH = 25
ROUNDS = 15
DECIDED_CHECKS = 2000


def duty(number: int, days: int = 30) -> str:
    return f"The Supplier shall deliver report number {number} within {days} days."


def graph(first: int, conclusions: int = PER_GRAPH) -> dict[str, Any]:
    """Each conclusion cites an article of its own, and every fifth misquotes it."""
    nodes: list[dict[str, Any]] = []
    for n in range(first, first + conclusions):
        lookup = {"source_id": "documents", "canonical_ref": f"terms:art_{n % 250 + 1}"}
        quote = duty(n % 250 + 1, 30 if n % 5 else 60)
        nodes += [
            {
                "id": f"C{n}",
                "kind": "clause",
                "canonical_ref": lookup["canonical_ref"],
                "lookup": lookup,
                "quote": quote,
            },
            {"id": f"K{n}", "kind": "conclusion", "typing": "DET", "statement": "It is due.", "depends_on": [f"C{n}"]},
        ]
    return {"schema": "ansvar.claim-graph.v2", "question": f"Which reports are due, from {first}?", "nodes": nodes}


def add_terms(workbench: Workbench, last_article: str) -> None:
    path = workbench.home / "terms.md"
    path.write_text("".join(f"## Article {n}\n\n{duty(n)}\n\n" for n in range(1, 251)) + last_article)
    workbench.add(path, language="en", case=CASE, extract_claims=False)


def fill(workbench: Workbench, size: int) -> None:
    """Half of the items get a decision."""
    add_terms(workbench, "")
    for first in range(0, size, PER_GRAPH):
        workbench.validate(graph(first), case=CASE)
    for item in workbench.reviews.items(CASE, size=size).items[::2]:
        workbench.reviews.decide(CASE, item.id, "reject", "Reviewer A", "The period is wrong.", seen=item.seen)


def list_items(workbench: Workbench) -> None:
    workbench.reviews.overview(CASE)
    workbench.reviews.items(CASE)


def open_case(workbench: Workbench) -> None:
    """The counts, the first page of items, and the worst undecided one in full."""
    list_items(workbench)
    workbench.reviews.detail(CASE, workbench.reviews.next_undecided(CASE).id)


def decide(workbench: Workbench) -> None:
    item = workbench.reviews.next_undecided(CASE)
    workbench.reviews.decide(CASE, item.id, "reject", "Reviewer A", seen=item.seen)


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def compare(name: str, work: Callable[[Workbench], object], homes: list[Workbench], rounds: int = ROUNDS) -> None:
    taken = [[seconds(partial(work, workbench)) for workbench in homes] for _ in range(rounds)]
    small, large = (statistics.median(column) for column in zip(*taken, strict=True))
    print(f"{name:26}{small:10.3f}{large:10.3f}{large / small:8.1f}")


def validate_in_a_full_case() -> None:
    numbers = count()
    with (
        tempfile.TemporaryDirectory() as folder,
        Workbench(Path(folder, "a")) as new,
        Workbench(Path(folder, "b")) as full,
    ):
        for workbench in (new, full):
            add_terms(workbench, "")
        for _ in range(DECIDED_CHECKS):
            [item] = full.reviews.of_result(full.validate(graph(next(numbers), 1), case=CASE).id).values()
            full.reviews.decide(CASE, item.id, "reject", "Reviewer A", "The period is wrong.", seen=item.seen)
        print(f"{'By decided checks':26}{0:10}{DECIDED_CHECKS:10,}{'ratio':>8}   (limit 1.5)")
        compare("validate", lambda workbench: workbench.validate(graph(next(numbers), 5), case=CASE), [new, full], 41)


def main() -> None:
    validate_in_a_full_case()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        homes = [stack.enter_context(Workbench(Path(folder, str(size)))) for size in SIZES]
        for workbench, size in zip(homes, SIZES, strict=True):
            fill(workbench, size)
        print(f"{'CPU seconds, by items':26}{SIZES[0]:10,}{SIZES[1]:10,}{'ratio':>8}   (opening: limit 2)")
        compare("open", open_case, homes)
        compare("decide", decide, homes)
        homes[0].reviews.export(CASE)  # Loads the fonts and the libraries.
        compare("export", lambda workbench: workbench.reviews.export(CASE, workbench.home / "pack.zip"), homes, 1)
        compare("check the pack", lambda workbench: check_pack(workbench.home / "pack.zip"), homes, 1)
        for workbench in homes:
            add_terms(workbench, "## Article 251\n\nThis is new.")
        compare("open, every item stale", open_case, homes)
        homes = [stack.enter_context(Workbench(Path(folder, f"one-{size}"))) for size in SIZES]
        for workbench, size in zip(homes, SIZES, strict=True):
            add_terms(workbench, "")
            workbench.runs.own_graph(graph(0, size), None, CASE, None)
        compare("one check: list, first", list_items, homes, 1)
        compare("one check: open, first", open_case, homes, 1)
        compare("one check: open", open_case, homes)
    print(f"peak memory of the process: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
