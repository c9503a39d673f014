"""The command that checks a memo."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.terminal import AsJson, AsOf, CaseName, Documents, Home, file_at, ids_of, progress_bar, say, say_json
from workbench.engine import Workbench
from workbench.memos.intake import memo_text
from workbench.results.verification import Wording
from workbench.settings.claims import ExtractionMode
from workbench.settings.judge import Strategy
from workbench.text.counting import counted


def verify(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The memo, or - for standard input.")],
    documents: Documents = None,
    mode: Annotated[ExtractionMode | None, typer.Option(help="How its claims are found.")] = None,
    strategy: Annotated[Strategy | None, typer.Option(help="Who judges them.")] = None,
    as_of: AsOf = None,
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Judge whether the documents support each claim of a memo."""
    with Workbench(home) as workbench, progress_bar() as progress:
        text = memo_text(file_at(file, workbench), workbench.settings.reading, progress)
        ids = ids_of(documents, workbench, case, as_of)
        memo = workbench.verify(text, ids, case=case, as_of=as_of, mode=mode, strategy=strategy, progress=progress)
    if as_json:
        return say_json(memo)
    say(
        f"Not checked: {memo.reason}" if memo.reason else f"{counted(len(memo.claims), 'claim')}, as a model sees them."
    )
    for claim in sorted(memo.claims, key=lambda claim: list(Wording).index(claim.wording)):
        say(f"\n{claim.wording.capitalize()}: {claim.text}\n  {claim.rationale}")
        for evidence in claim.evidence[:1]:
            say(f"  {', '.join(filter(None, (evidence.document_name, evidence.section)))}: “{evidence.snippet}”")
    for notice in (*memo.notices, *(fallback.reason for fallback in memo.fallbacks)):
        say(f"\n{notice}")
    return None
