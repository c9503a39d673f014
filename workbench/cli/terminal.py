"""The options that commands share, and how they read from and write to a terminal."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import rich.progress
import typer
from pydantic import BaseModel, TypeAdapter
from rich.console import Console

from workbench.engine import Workbench
from workbench.errors import WorkbenchError
from workbench.library.intake import Upload
from workbench.library.names import folded_name
from workbench.library.versions import day_or_today
from workbench.progress import Progress

# WORKBENCH_HOME is read by the settings.
Home = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder that holds the cases [env: WORKBENCH_HOME].")
]
CaseName = Annotated[str | None, typer.Option("--case", help="Work in this case, rather than the shared library.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")]
Documents = Annotated[
    list[str] | None,
    typer.Option("--document", metavar="NAME", help="Use only this document, by name or id. Repeat it."),
]
AsOf = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Use the editions that applied on this day.")]

# A document's escape codes must not move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "") -> None:
    typer.echo(_CONTROL.sub("", text))


def complain(error: Exception | str) -> None:
    typer.echo(_CONTROL.sub("", str(error)), err=True)


def say_json(result: BaseModel | Sequence[BaseModel]) -> None:
    typer.echo(TypeAdapter(object).dump_json(result, indent=2))


def file_at(path: Path, workbench: Workbench) -> Upload:
    """A lone dash stands for standard input."""
    if str(path) == "-":
        return Upload(file_name="standard input", data=sys.stdin.buffer.read())
    return Upload.from_path(path, workbench.settings.reading)


def ids_of(
    names: Sequence[str] | None, workbench: Workbench, case: str | None, as_of: str | None = None
) -> list[str] | None:
    """Documents given by id or by name. A name stands for the version that applied on the day."""
    if not names:
        return None
    in_force = workbench.catalogue.scope(workbench.cases.get(case), None, day_or_today(as_of))
    ids = []
    for name in names:
        fitting = [d.id for d in in_force if folded_name(name) in (folded_name(d.name), folded_name(d.file_name))]
        if len(fitting) > 1:
            raise WorkbenchError(f"DOCUMENT: “{name}” is ambiguous. Give one of these ids: {', '.join(fitting)}.")
        ids.append(fitting[0] if fitting else name)
    return ids


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Drawn on standard error, and only in a terminal."""
    console = Console(stderr=True)
    columns = (rich.progress.TextColumn("{task.description}", markup=False), rich.progress.BarColumn())
    with rich.progress.Progress(
        *columns, rich.progress.TaskProgressColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total or None)
