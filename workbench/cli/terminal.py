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

from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.reading.decoding import decode

# WORKBENCH_HOME is read by the settings.
Home = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder that holds the cases [env: WORKBENCH_HOME].")
]
CaseName = Annotated[str | None, typer.Option("--case", help="Work in this case, rather than the shared library.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")]
AsOf = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Use the editions that applied on this day.")]

# A document's escape codes must not move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "") -> None:
    typer.echo(_CONTROL.sub("", text))


def complain(error: Exception | str) -> None:
    typer.echo(_CONTROL.sub("", str(error)), err=True)


def say_json(result: BaseModel | Sequence[BaseModel]) -> None:
    typer.echo(TypeAdapter(object).dump_json(result, indent=2))


def text_of(path: Path, field: str) -> str:
    """A text file's content. A lone dash stands for standard input."""
    try:
        return decode(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes())
    except OSError as error:
        raise WorkbenchError(f"{field}: {path} cannot be opened ({error.strerror}). Give a file's path.") from error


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
