"""Each verb at the usual size and at ten times that: `python -m benchmarks.verbs --data FOLDER [VERB...]`.

FOLDER holds `files/dora-2022-2554.pdf` and `law/`. Each row runs in a process of its own, for its peak memory.
It exits with 1 when ten times the size costs more than twelve times as much, or a process passes 4 GB.
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pypdfium2

from benchmarks.graphs import graph, real_quotes
from benchmarks.search import QUESTIONS
from workbench import Workbench

VERBS = ("validate", "add", "search", "verify", "first_verify", "ask", "cross_check")
MOST_GROWTH, MOST_GIGABYTES = 12, 4
USUAL_PAGES = 8
# DORA's recitals fill the pages before this one.
FIRST_ARTICLE_PAGE = 23
CLAIMS = ["The management body must approve the ICT risk framework.", "Staff training is optional."]
NOTE = "# Note\n\nA firm shall report a major incident within 24 hours.\n"


class Bench:
    """Each method prepares a verb, and returns the call that is timed. Models are loaded beforehand."""

    def __init__(self, workbench: Workbench, data: Path, times: int) -> None:
        self._workbench, self._data, self._times = workbench, data, times

    def validate(self) -> Callable[[], object]:
        """A graph of 10 nodes, against DORA"""
        quotes = self._quotes()[: 6 * self._times]
        self._workbench.validate(graph(quotes, 10 * self._times) | {"question": "First?"})
        return lambda: self._workbench.validate(graph(quotes, 10 * self._times) | {"question": "Second?"})

    def add(self) -> Callable[[], object]:
        """A PDF of 8 pages"""
        self._workbench.add(self._pdf(1))
        path = self._pdf(USUAL_PAGES * self._times)
        return lambda: self._workbench.add(path)

    def search(self) -> Callable[[], object]:
        """A query, on 8 pages"""
        self._workbench.add(self._pdf(USUAL_PAGES * self._times))
        self._workbench.search(QUESTIONS[0])
        return lambda: self._workbench.search(QUESTIONS[1])

    def verify(self) -> Callable[[], object]:
        """5 claims against DORA, about half of them altered"""
        quotes = [quote for _, quote in self._quotes()]
        claims = [quote.replace(" shall ", " may " if n % 2 else " must ", 1) for n, quote in enumerate(quotes)]
        self._workbench.verify(claims[-2:])
        # A claim costs by its length, so the five are dealt from the fifty in that order.
        fifty, step = sorted(claims[:50], key=len), 10 // self._times
        return lambda: self._workbench.verify(fifty[step // 2 :: step])

    def first_verify(self) -> Callable[[], object]:
        """2 claims against 8 pages that are not indexed yet"""
        self._workbench.verify(CLAIMS[:1], [self._text("note", NOTE)])
        added = self._workbench.add(self._pdf(USUAL_PAGES * self._times))
        return lambda: self._workbench.verify(CLAIMS, [added.id])

    def ask(self) -> Callable[[], object]:
        """A question, on 8 pages"""
        self._workbench.add(self._pdf(USUAL_PAGES * self._times))
        self._workbench.ask(QUESTIONS[5])
        return lambda: self._workbench.ask(QUESTIONS[1])

    def cross_check(self) -> Callable[[], object]:
        """15,000 characters each of DORA and NIS2"""
        notes = [self._text("a", NOTE), self._text("b", NOTE.replace("24", "72"))]
        self._workbench.cross_check(notes)
        ids = []
        for name in ("dora.32022R2554.oj.en.xhtml", "nis2.32022L2555.oj.en.xhtml"):
            act = self._workbench.read(self._workbench.add(self._data / "law" / name).id)
            articles = [provision.slice(act.text) for provision in act.provisions if provision.kind == "art"]
            ids.append(self._text(name[:4], "\n\n".join(articles[4:])[: 15_000 * self._times]))
        return lambda: self._workbench.cross_check(ids)

    def _quotes(self) -> list[tuple[str, str]]:
        act = self._workbench.add(self._data / "law/dora.32022R2554.oj.en.xhtml", "eu-regulations", "DORA", "en")
        return real_quotes(self._workbench.read(act.id))

    def _text(self, name: str, text: str) -> str:
        path = self._workbench.home / f"{name}.md"
        path.write_text(text, encoding="utf-8")
        return self._workbench.add(path, language="en").id

    def _pdf(self, pages: int) -> Path:
        path = self._workbench.home / f"{pages}-pages.pdf"
        with pypdfium2.PdfDocument(self._data / "files/dora-2022-2554.pdf") as act, pypdfium2.PdfDocument.new() as cut:
            cut.import_pages(act, [(FIRST_ARTICLE_PAGE + page) % len(act) for page in range(pages)])
            cut.save(path)
        return path


def measure(verb: str, data: Path, times: int) -> tuple[float, float]:
    """CPU seconds, and the process's peak memory in GB."""
    with tempfile.TemporaryDirectory() as home, Workbench(home) as workbench:
        call = getattr(Bench(workbench, data, times), verb)()
        started = time.process_time()
        call()
        return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("verbs", nargs="*", help=f"any of {', '.join(VERBS)}; by default all")
    options, missed = parser.parse_args(), False
    if unknown := set(options.verbs) - set(VERBS):
        parser.error(f"there is no verb {', '.join(sorted(unknown))}")
    print(
        "| Verb | Usual size | CPU seconds | Peak GB | Ten times that: CPU seconds | Peak GB | Growth |\n"
        + "|---" * 7
        + "|"
    )
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for verb in options.verbs or VERBS:
            usual, large = (pool.submit(measure, verb, options.data, times).result() for times in (1, 10))
            figures = " | ".join(f"{figure:.2f}" for figure in (*usual, *large))
            print(f"| {verb} | {getattr(Bench, verb).__doc__} | {figures} | {large[0] / usual[0]:.1f} |", flush=True)
            missed |= large[0] > MOST_GROWTH * usual[0] or max(usual[1], large[1]) >= MOST_GIGABYTES
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
