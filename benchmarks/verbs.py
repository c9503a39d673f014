"""Each verb at the usual size, beside the plain pipeline, and at ten times that size.

    python -m benchmarks.verbs --data FOLDER [--usual-only] [VERB...]

FOLDER holds `files/dora-2022-2554.pdf` and `law/`. Each run has a process of its own, for its peak memory.
It exits with 1 when ten times the size costs more than twelve times as much, or a process passes 4 GB.
"""

import argparse
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import pypdfium2

from benchmarks.graphs import Quote, graph, real_quotes
from benchmarks.plain import Plain
from benchmarks.search import QUESTIONS
from workbench import Workbench

VERBS = ("validate", "add", "search", "verify", "first_verify", "ask", "cross_check")
MOST_GROWTH, MOST_GIGABYTES = 12, 4
USUAL_PAGES = 8
# DORA's recitals fill the pages before this one.
FIRST_ARTICLE_PAGE = 23
DORA, NIS2 = "law/dora.32022R2554.oj.en.xhtml", "law/nis2.32022L2555.oj.en.xhtml"
CLAIMS = ["The management body must approve the ICT risk framework.", "Staff training is optional."]
NOTE = "# Note\n\nA firm shall report a major incident within 24 hours.\n"


class Inputs(NamedTuple):
    """What both pipelines are given: quotes from DORA, and the articles of each act as one text."""

    data: Path
    quotes: list[Quote]
    articles: dict[str, str]


class Cost(NamedTuple):
    cpu_seconds: float
    peak_gigabytes: float


class Bench:
    """Each method prepares a verb, and returns the call that is timed. A first call loads the models."""

    def __init__(self, pipeline: Workbench | Plain, inputs: Inputs, scratch: Path, times: int) -> None:
        self._pipeline, self._inputs, self._scratch, self._times = pipeline, inputs, scratch, times

    def validate(self) -> Callable[[], object]:
        """A graph of 10 nodes, against DORA"""
        quotes = self._quotes()[: 6 * self._times]
        self._pipeline.validate(graph(quotes, 10 * self._times) | {"question": "First?"})
        return lambda: self._pipeline.validate(graph(quotes, 10 * self._times) | {"question": "Second?"})

    def add(self) -> Callable[[], object]:
        """A PDF of 8 pages"""
        self._pipeline.add(self._pdf(1))
        path = self._pdf(USUAL_PAGES * self._times)
        return lambda: self._pipeline.add(path)

    def search(self) -> Callable[[], object]:
        """A query, on 8 pages"""
        self._pipeline.add(self._pdf(USUAL_PAGES * self._times))
        self._pipeline.search(QUESTIONS[0])
        return lambda: self._pipeline.search(QUESTIONS[1])

    def verify(self) -> Callable[[], object]:
        """5 claims against DORA, about half of them altered"""
        quotes = [quote for _, quote in self._quotes()]
        claims = [quote.replace(" shall ", " may " if n % 2 else " must ", 1) for n, quote in enumerate(quotes)]
        self._pipeline.verify(claims[-2:])
        # A claim costs by its length, so the five are dealt from the fifty in that order.
        fifty, step = sorted(claims[:50], key=len), 10 // self._times
        return lambda: self._pipeline.verify(fifty[step // 2 :: step])

    def first_verify(self) -> Callable[[], object]:
        """2 claims against 8 pages that are not indexed yet"""
        self._pipeline.verify(CLAIMS[:1], [self._text("note", NOTE)])
        added = self._pipeline.add(self._pdf(USUAL_PAGES * self._times))
        return lambda: self._pipeline.verify(CLAIMS, [added.id])

    def ask(self) -> Callable[[], object]:
        """A question, on 8 pages"""
        self._pipeline.add(self._pdf(USUAL_PAGES * self._times))
        self._pipeline.ask(QUESTIONS[5])
        return lambda: self._pipeline.ask(QUESTIONS[1])

    def cross_check(self) -> Callable[[], object]:
        """15,000 characters each of DORA and NIS2"""
        notes = [self._text("a", NOTE), self._text("b", NOTE.replace("24", "72"))]
        self._pipeline.cross_check(notes)
        ids = [self._text(name, text[: 15_000 * self._times]) for name, text in self._inputs.articles.items()]
        return lambda: self._pipeline.cross_check(ids)

    def _quotes(self) -> list[Quote]:
        self._pipeline.add(self._inputs.data / DORA, "eu-regulations", "DORA", "en")
        return self._inputs.quotes

    def _text(self, name: str, text: str) -> str:
        path = self._scratch / f"{name}.md"
        path.write_text(text, encoding="utf-8")
        return self._pipeline.add(path, language="en").id

    def _pdf(self, pages: int) -> Path:
        path = self._scratch / f"{pages}-pages.pdf"
        whole = self._inputs.data / "files/dora-2022-2554.pdf"
        with pypdfium2.PdfDocument(whole) as act, pypdfium2.PdfDocument.new() as cut:
            cut.import_pages(act, [(FIRST_ARTICLE_PAGE + page) % len(act) for page in range(pages)])
            cut.save(path)
        return path


def read_inputs(data: Path) -> Inputs:
    with tempfile.TemporaryDirectory() as home, Workbench(home) as workbench:
        dora, nis2 = (workbench.read(workbench.add(data / file, language="en").id) for file in (DORA, NIS2))
    articles = {
        name: "\n\n".join([each.slice(act.text) for each in act.provisions if each.kind == "art"][4:])
        for name, act in (("dora", dora), ("nis2", nis2))
    }
    return Inputs(data, real_quotes(dora), articles)


def measure(verb: str, inputs: Inputs, times: int = 1, *, plain: bool = False) -> Cost:
    with tempfile.TemporaryDirectory() as home, nullcontext(Plain()) if plain else Workbench(home) as pipeline:
        call = getattr(Bench(pipeline, inputs, Path(home), times), verb)()
        started = time.process_time()
        call()
        return Cost(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--usual-only", action="store_true", help="skip the tenfold size")
    parser.add_argument("verbs", nargs="*", help=f"any of {', '.join(VERBS)}; by default all")
    options, missed = parser.parse_args(), False
    if unknown := set(options.verbs) - set(VERBS):
        parser.error(f"there is no verb {', '.join(sorted(unknown))}")
    columns = ["Verb", "Usual size", "CPU seconds", "Peak GB", "Plain pipeline: CPU seconds", "Peak GB"]
    if not options.usual_only:
        columns += ["Ten times the size: CPU seconds", "Peak GB", "Growth"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        # Not read here, because a child's peak memory starts from its parent's.
        inputs = pool.submit(read_inputs, options.data).result()
        for verb in options.verbs or VERBS:
            usual = pool.submit(measure, verb, inputs).result()
            figures = [*usual, *pool.submit(measure, verb, inputs, plain=True).result()]
            missed |= usual.peak_gigabytes >= MOST_GIGABYTES
            if not options.usual_only:
                large = pool.submit(measure, verb, inputs, 10).result()
                growth = large.cpu_seconds / usual.cpu_seconds
                figures += [*large, growth]
                missed |= growth > MOST_GROWTH or large.peak_gigabytes >= MOST_GIGABYTES
            cells = " | ".join(f"{figure:.3f}" for figure in figures)
            print(f"| {verb} | {getattr(Bench, verb).__doc__} | {cells} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
