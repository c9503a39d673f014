"""The `workbench` command. Exit status: 0 it ran, 1 it found what `--strict` or a pack check forbids, 2 bad input."""

import os
import sys

import typer

from workbench.cli import access, comparing, documents, graphs, memos, questions, review, serving
from workbench.cli.terminal import Home, complain
from workbench.errors import WorkbenchError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

for command in (
    serving.serve,
    serving.demo,
    serving.worker,
    serving.mcp,
    documents.add,
    documents.fetch,
    documents.search,
    documents.models,
    graphs.validate,
    memos.verify,
    questions.ask,
    comparing.cross_check,
    comparing.checklist,
    review.export,
    review.check_pack,
    review.backup,
    review.restore,
    review.erase,
):
    app.command()(command)
app.add_typer(access.keys, name="key")
app.add_typer(access.members, name="member")


@app.callback(invoke_without_command=True)
def start(context: typer.Context, home: Home = None) -> None:
    """Check what an AI's conclusions really rest on. With no command, open the app."""
    if context.invoked_subcommand is None:
        serving.serve(home)
    elif home:
        os.environ["WORKBENCH_HOME"] = str(home)


def main() -> None:
    try:
        app(prog_name="workbench")
    except WorkbenchError as error:
        complain(error)
        sys.exit(2)
