"""The command that checks a claim graph."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.terminal import AsJson, AsOf, CaseName, Home, file_at, progress_bar, say, say_json
from workbench.engine import Workbench
from workbench.reading.decoding import decode
from workbench.results.graph import Severity


def validate(
    graph: Annotated[Path, typer.Argument(metavar="GRAPH", help="The graph's JSON file, or - for standard input.")],
    answer: Annotated[Path | None, typer.Option(metavar="FILE", help="A prose answer whose quotes to check.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with status 1 on any error finding.")] = False,
    as_of: AsOf = None,
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Find each quote of a claim graph in its source, and say what each conclusion rests on."""
    with Workbench(home) as workbench, progress_bar() as progress:
        written = decode(file_at(graph, workbench).data)
        prose = decode(file_at(answer, workbench).data) if answer else None
        report = workbench.validate(written, prose, case=case, as_of=as_of, progress=progress)
    if as_json:
        say_json(report)
    else:
        say(report.summary.display_markdown)
    if strict and any(finding.severity is Severity.ERROR for finding in report.findings):
        raise typer.Exit(1)
