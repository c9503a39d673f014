"""Commands on the library: add, fetch, search, and the local models that serve them."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.terminal import AsJson, AsOf, CaseName, Home, complain, progress_bar, say, say_json
from workbench.documents import Document
from workbench.engine import Workbench
from workbench.errors import WorkbenchError
from workbench.library.intake import DEFAULT_SOURCE
from workbench.library.names import folded_name
from workbench.settings.claims import ExtractionMode
from workbench.sources.editions import terms_of_filing

Language = Annotated[str | None, typer.Option(help="A code such as en. Default: the file's own, or else detected.")]
Day = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")]


def add(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, or folders of them.")],
    source_id: Annotated[str, typer.Option(help="The source under which graphs cite it.")] = DEFAULT_SOURCE,
    name: Annotated[str | None, typer.Option(help="The name to cite it by. Default: the file's.")] = None,
    language: Language = None,
    jurisdiction: Annotated[str | None, typer.Option(help="A code such as EU or DE.")] = None,
    valid_from: Day = None,
    valid_to: Day = None,
    restricted: Annotated[bool, typer.Option("--restricted", help="Withhold it from every check.")] = False,
    separate: Annotated[bool, typer.Option("--separate", help="If the name is taken, add another document.")] = False,
    new_version: Annotated[bool, typer.Option("--new-version", help="Even if it shares almost no text.")] = False,
    claims: Annotated[bool | None, typer.Option("--claims/--no-claims", help="Default: as the settings say.")] = None,
    claims_mode: Annotated[ExtractionMode | None, typer.Option(help="How its claims are found.")] = None,
    claims_per_passage: Annotated[int | None, typer.Option(help="The most claims that a passage gives.")] = None,
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Read files into the library. Under a name that is taken, a file is a new version."""
    paths = [path for given in files for path in (_files_in(given) if given.is_dir() else [given])]
    if not paths:
        raise WorkbenchError("FILE: the folder holds no files. Give the files to add.")
    if name and len(paths) > 1:
        raise WorkbenchError("--name: it names one document. Add these files one at a time, or leave it out.")
    added: list[Document] = []
    with Workbench(home) as workbench:
        for path in paths:
            namesake = any(folded_name(document.name) == folded_name(path.stem) for document in added)
            try:
                with progress_bar() as progress:
                    document = workbench.add(
                        path,
                        source_id,
                        name,
                        language,
                        case=case,
                        jurisdiction=jurisdiction,
                        valid_from=valid_from,
                        valid_to=valid_to,
                        restricted=restricted,
                        separate=separate or namesake,
                        new_version=new_version and not namesake,
                        extract_claims=claims,
                        claims_mode=claims_mode,
                        claims_per_passage=claims_per_passage,
                        progress=progress,
                    )
            except WorkbenchError as error:
                complain(error)
                continue
            added.append(document)
            if not as_json:
                _say_receipt(document)
    if as_json:
        say_json(added)
    if len(added) < len(paths):
        raise typer.Exit(2)


def fetch(
    act: Annotated[str, typer.Argument(help="A short name such as DORA, or a CELEX number.")],
    language: Annotated[str, typer.Option(help="A code such as en or fr.")] = "en",
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Get an EU act, with its consolidated versions, from the Publications Office."""
    with Workbench(home) as workbench, progress_bar() as progress:
        fetched = workbench.fetch(act, language, case=case, progress=progress)
    if as_json:
        return say_json(fetched)
    for version in fetched.versions:
        _say_receipt(version)
    for warning in fetched.warnings:
        say(f"Warning: {warning}")
    return None


def search(
    query: str,
    top_k: Annotated[int, typer.Option(help="How many passages to show.")] = 5,
    as_of: AsOf = None,
    case: CaseName = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Find passages by their words, their meaning or a reference."""
    with Workbench(home) as workbench, progress_bar() as progress:
        found = workbench.search(query, top_k, case=case, as_of=as_of, progress=progress)
    if as_json:
        return say_json(found)
    for number, hit in enumerate(found.hits, 1):
        place = (hit.document_name, hit.section, hit.page_no and f"page {hit.page_no}", hit.ocr and "read from a scan")
        say(f"{number}. {', '.join(str(part) for part in place if part)}\n{hit.text}\n")
    if not found.hits:
        say("Nothing was found.")
    for notice in found.notices:
        say(notice)
    return None


def models(
    list_only: Annotated[bool, typer.Option("--list", help="Download nothing.")] = False,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Download every local model ahead of time, and list them."""
    with Workbench(home) as workbench, progress_bar() as progress:
        statuses = workbench.models.catalogue() if list_only else workbench.models.get_all(progress)
    if as_json:
        return say_json(statuses)
    for model in statuses:
        state = "ready" if model.present else model.problem or "not downloaded"
        say(f"{model.job}\n  {model.name} ({model.licence or 'licence not known'}): {state}")
    return None


def _files_in(folder: Path) -> list[Path]:
    """Without hidden files and the lock files that Office leaves beside open documents."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in found if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)]


def _say_receipt(document: Document) -> None:
    say(f"{document.name} ({document.file_name}, {document.language or 'language not known'}): {document.id}")
    say(f"  {'; '.join((document.receipt.in_words, *terms_of_filing(document)))}")
    for warning in document.receipt.warnings:
        say(f"  Warning: {warning}")
