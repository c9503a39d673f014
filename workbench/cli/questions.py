"""The command that asks the documents."""

from typing import Annotated

import typer

from workbench.cli.terminal import AsJson, AsOf, CaseName, Documents, Home, ids_of, progress_bar, say, say_json
from workbench.engine import Workbench
from workbench.library.versions import checked_day
from workbench.results.answer import Answer, Basis
from workbench.results.proof import Observed


def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="In your own words, in quotation marks.")],
    documents: Documents = None,
    top_k: Annotated[int | None, typer.Option(help="How many passages search adds to the evidence.")] = None,
    lang: Annotated[str | None, typer.Option(help="The language in which an LLM writes, such as de.")] = None,
    as_of: AsOf = None,
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Answer a question from the documents, with its sources and its proof."""
    with Workbench(home) as workbench, progress_bar() as progress:
        ids, day = ids_of(documents, workbench, case, as_of), checked_day("as_of", as_of)
        answer = workbench.ask(question, ids, case=case, top_k=top_k, lang=lang, at_valid_time=day, progress=progress)
    if as_json:
        return say_json(answer)
    say(answer.answer)
    _section("Notes", [notice.message for notice in answer.notices if notice.message not in answer.answer])
    _section("Sources", [f"[{citation.marker}] {citation.label}" for citation in answer.citations])
    _section("Nearest passages", [f"{lead.label}: “{' '.join(lead.snippet.split())}”" for lead in answer.leads])
    _section("As a model sees it", [f"{s.wording}: {s.text}" for s in answer.sentences if s.basis is Basis.WRITTEN])
    _proof(answer)
    return None


def _proof(answer: Answer) -> None:
    """A quotation is its own proof, so nothing is added to it."""
    proof = answer.proof
    if proof and not all(sentence.basis is Basis.QUOTED for sentence in answer.sentences):
        steps = [
            f"{step.no}. {step.statement}" + (f" [S{step.source_no}]" if isinstance(step, Observed) else "")
            for step in proof.steps
        ]
        _section(f"Proof ({proof.verdict})", steps + [f"In no source: {hole}" for hole in proof.holes])


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say("\n  ".join([f"\n{title}:", *lines]))
