"""The commands that hold documents against one another, and against requirements."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.checklists import as_workbook
from workbench.cli.terminal import AsJson, CaseName, Home, ids_of, progress_bar, say, say_json
from workbench.engine import Workbench
from workbench.errors import WorkbenchError
from workbench.results.crosscheck import Finding, FindingKind, Side

Compared = Annotated[
    list[str], typer.Argument(metavar="DOCUMENT...", help="A stored document's name or id, or a file to add.")
]
_HEADINGS = {FindingKind.CONTRADICTION: "Possible contradiction", FindingKind.SUPPORT: "Obligation possibly met"}


def cross_check(
    documents: Compared,
    leads: Annotated[bool, typer.Option("--leads", help="List the doubtful pairs too.")] = False,
    lang: Annotated[str | None, typer.Option(help="The language of an LLM's explanations.")] = None,
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Find where documents contradict one another, and where one shows that another's obligation was met."""
    with Workbench(home) as workbench, progress_bar() as progress:
        check = workbench.cross_check(_ids(documents, workbench, case), case=case, lang=lang, progress=progress)
    if as_json:
        return say_json(check)
    say(check.summary)
    for finding in check.findings:
        _say_finding(_HEADINGS[finding.kind], finding)
    for lead in check.leads if leads else ():
        _say_finding(f"Lead ({lead.kind})", lead)
    for notice in check.not_examined:
        say(f"\n{notice}")
    return None


def checklist(
    requirements: Annotated[
        str, typer.Argument(metavar="REQUIREMENTS", help="A provision such as 'DORA:art_30(2)', a document or a file.")
    ],
    documents: Compared,
    out: Annotated[Path | None, typer.Option(metavar="GRID.xlsx", help="Write the grid to this file.")] = None,
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Look for each requirement in each document: evidence, a conflict, or nothing."""
    with Workbench(home) as workbench, progress_bar() as progress:
        wanted, ids = _ids([requirements], workbench, case)[0], _ids(documents, workbench, case)
        grid = workbench.checklist(wanted, ids, case=case, progress=progress)
    if out:
        try:
            out.write_bytes(as_workbook(grid))
        except OSError as error:
            raise WorkbenchError(f"--out: {out} cannot be written ({error.strerror}). Choose another place.") from error
    if as_json:
        return say_json(grid)
    say(grid.summary)
    for row in grid.rows:
        say("\n" + ": ".join(filter(None, (row.requirement.label, row.requirement.point or row.requirement.text))))
        for document, cell in zip(grid.documents, row.cells, strict=True):
            say(f"  {document.label}: {cell.outcome}. {cell.explanation}")
            for side in cell.quotes[:1]:
                say(f"    {_cited(side)}")
    for notice in grid.not_examined:
        say(f"\n{notice}")
    return None


def _ids(given: list[str], workbench: Workbench, case: str | None) -> list[str]:
    """A file is added first. Two files of one name are two documents, as in any batch."""
    ids: list[str] = []
    names: set[str] = set()
    for each in given:
        if _is_file(each):
            ids.append(workbench.add(each, case=case, separate=Path(each).stem in names).id)
            names.add(Path(each).stem)
        else:
            ids += ids_of([each], workbench, case) or ()
    return ids


def _say_finding(heading: str, finding: Finding) -> None:
    say(f"\n{heading}, confidence {finding.confidence:.0%}: {finding.explanation}")
    for side in (finding.a, finding.b):
        say(f"  {_cited(side)}")


def _cited(side: Side) -> str:
    return f"{', '.join(filter(None, (side.document_name, side.place)))}: “{side.quote}”"


def _is_file(given: str) -> bool:
    try:
        return Path(given).is_file()
    except OSError:  # Too long to be a file's name.
        return False
