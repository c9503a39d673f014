"""The commands that export and check a pack, and that back up, restore and erase."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.access import Tenant
from workbench.cli.terminal import AsJson, Home, complain, say, say_json
from workbench.engine import DEFAULT_TENANT, Workbench
from workbench.errors import WorkbenchError
from workbench.library.names import folded_name
from workbench.review.pack import checking
from workbench.store import backup as backups

Reviewer = Annotated[str | None, typer.Option(metavar="NAME", help="Your name, for the history.")]


def export(
    case: Annotated[str, typer.Argument(metavar="CASE")],
    out: Annotated[Path, typer.Option(metavar="PACK.zip", help="A file that does not exist yet.")],
    reviewer: Reviewer = None,
    tenant: Tenant = DEFAULT_TENANT,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Write a case's audit pack: the report, the results, the history and the cited sources."""
    with Workbench(home, tenant=tenant) as workbench:
        pack = workbench.reviews.export(case, out, reviewer=reviewer)
    if as_json:
        say_json(pack.model_copy(update={"file_name": out.name}))
    else:
        say(f"Wrote {out}, {'signed' if pack.signed else 'a DRAFT: the case is not signed'}.")
        for name in pack.withheld:
            say(f"Withheld, and left out: {name}")
        say(f"Keep this fingerprint somewhere else, to show later that the pack is the same:\n{pack.fingerprint}")
    if pack.breaks:
        complain("\n".join(["The stored record was altered, and the pack says so:", *pack.breaks]))
        raise typer.Exit(1)


def check_pack(
    pack: Annotated[Path, typer.Argument(metavar="PACK.zip", help="The pack, or the folder it was unpacked to.")],
    fingerprint: Annotated[str | None, typer.Option(help="The one that was shown at export.")] = None,
    home: Annotated[Path | None, typer.Option(metavar="DIR", help="Not needed: no home is opened.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find what was changed in an audit pack. It needs no database and no model."""
    check = checking.check_pack(pack, fingerprint)
    if as_json:
        say_json(check)
    else:
        say("\n  ".join([check.headline, *check.problems]))
        for unchecked in check.unchecked:
            say(f"Not checked: {unchecked}")
        say(f"Fingerprint: {check.fingerprint or 'none'}")
        if check.intact:
            advice = "Compare it with the one that was kept: only that exposes a pack that was rewritten as a whole."
            say("It is the one that you gave." if check.compared else advice)
    if not check.intact:
        raise typer.Exit(1)


def backup(
    out: Annotated[Path, typer.Argument(metavar="BACKUP.zip", help="A file that does not exist yet.")],
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Back up everything, also while the app runs."""
    with Workbench(home) as workbench:
        made = backups.back_up(workbench.database, out)
    return say_json(made) if as_json else say(f"Backed up {made.holdings.in_words} to {out}.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="BACKUP.zip")],
    replace: Annotated[bool, typer.Option("--replace", help="Erase all that the home holds now.")] = False,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Restore a backup into an empty home or database."""
    with Workbench(home) as workbench:
        made = backups.restore(workbench.database, file, replace=replace)
        workbench.vault.encrypt_saved_keys(workbench.database)
    told = f"Restored {made.holdings.in_words}, as of {made.made_at:%Y-%m-%d %H:%M} UTC."
    return say_json(made) if as_json else say(told)


def erase(
    case: Annotated[str | None, typer.Argument(metavar="CASE")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    leftovers: Annotated[bool, typer.Option("--leftovers", help="Only finish an erasure that was cut short.")] = False,
    reviewer: Reviewer = None,
    tenant: Tenant = DEFAULT_TENANT,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Erase a case for good, after listing what will go."""
    if leftovers == (case is not None):
        raise WorkbenchError("CASE: name the case to erase, or give --leftovers alone.")
    with Workbench(home, tenant=tenant) as workbench:
        if case is None:
            workbench.database.forget_deleted()
            return say("The database file was rewritten without what had been deleted.")
        if not yes:
            going = workbench.reviews.preview_erasure(case)
            listed = [
                *going.lines,
                *(f"Document: {d}" for d in going.documents),
                *(f"Check: {c}" for c in going.checks),
            ]
            complain("\n  ".join([f"This erases the {'signed ' * going.signed}case “{going.case}” for good:", *listed]))
            complain("Type its name to go on:")
            if folded_name(sys.stdin.readline()) != folded_name(going.case):
                raise WorkbenchError("Nothing was erased. Type the name of the case, or add --yes.")
        gone = workbench.reviews.erase(case, reviewer)
    return say_json(gone) if as_json else say(f"Erased “{gone.case}”. Backups and exported packs still hold it.")
