"""The commands that hold documents against one another, and against requirements."""

import os
from pathlib import Path
from typing import Annotated

import typer

from workbench.checklists import Requirements
from workbench.cli.terminal import AsJson, CaseName, Home, ids_of, progress_bar, say, say_json
from workbench.engine import Workbench
from workbench.errors import WorkbenchError
from workbench.library.intake import Upload
from workbench.requests import Rule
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
        str,
        typer.Argument(
            metavar="REQUIREMENTS",
            help="A saved checklist, a provision such as 'DORA:art_30(2)', a document or a file.",
        ),
    ],
    documents: Annotated[
        list[str],
        typer.Argument(
            metavar="DOCUMENT...",
            help="A document's name or id, a file, or a folder or ZIP file with suppliers' folders.",
        ),
    ],
    out: Annotated[Path | None, typer.Option(metavar="GRID.xlsx", help="Write the grid to this file.")] = None,
    save_as: Annotated[str | None, typer.Option(metavar="NAME", help="Keep the requirements under this name.")] = None,
    same_suppliers: Annotated[
        bool, typer.Option("--same-suppliers", help="A folder that is named like an earlier supplier is that one.")
    ] = False,
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Look for each requirement in each supplier's documents: evidence, a conflict, or nothing."""
    with Workbench(home) as workbench, progress_bar() as progress:
        batches = [each for each in documents if _is_batch(each)]
        added = {}
        if batches:
            added = dict(workbench.add_suppliers(batches, case=case, same_suppliers=same_suppliers, progress=progress))
        ids = _ids([each for each in documents if each not in batches], workbench, case)
        wanted = _requirements(requirements, workbench, case)
        if save_as is not None:
            listed, latest = workbench.lookups.requirements(wanted, case), workbench.checklists.find(save_as)
            after = latest.version if latest else 0
            wanted = workbench.checklists.save(save_as, listed.rules, after=after, source=listed.source).name
        grid = workbench.checklist(wanted, ids or None, **added, case=case, progress=progress)
        if out:
            try:
                out.write_bytes(workbench.reviews.checklist_workbook([grid.id]))
            except OSError as error:
                fault = f"--out: {out} cannot be written ({error.strerror}). Choose another place."
                raise WorkbenchError(fault) from error
    if as_json:
        return say_json(grid)
    say(grid.summary)
    for row in grid.rows:
        say("\n" + ": ".join(filter(None, (row.requirement.label, row.requirement.point or row.requirement.text))))
        for supplier, cell in zip(grid.suppliers, row.cells, strict=True):
            say(f"  {supplier.name}: {cell.outcome}. {cell.explanation}")
            for side in cell.quotes[:1]:
                say(f"    {_cited(side)}")
    for notice in grid.not_examined:
        say(f"\n{notice}")
    return None


def _requirements(given: str, workbench: Workbench, case: str | None) -> str | list[Rule]:
    """A spreadsheet is read and not added, so that no later check takes its rows for evidence."""
    if _is_file(given) and Path(given).suffix.lower() in (".csv", ".tsv", ".xlsx"):
        limits = workbench.settings.reading
        return Requirements.in_file(Upload.from_path(given, limits), limits).rules
    return given if workbench.checklists.find(given) else _ids([given], workbench, case)[0]


def _is_batch(given: str) -> bool:
    return os.path.isdir(given) or (_is_file(given) and given.lower().endswith(".zip"))  # noqa: PTH112  Never raises.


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
