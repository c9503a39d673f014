"""The operator's commands for API keys and for the people who may sign in."""

from typing import Annotated

import typer

from workbench.access.keys import Keys
from workbench.access.members import Members, Role
from workbench.cli.terminal import AsJson, Home, say, say_json
from workbench.engine import DEFAULT_TENANT, Workbench

keys = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True, rich_markup_mode=None)
members = typer.Typer(
    help="Admit, list and remove the people who may sign in.", no_args_is_help=True, rich_markup_mode=None
)

Tenant = Annotated[str, typer.Option(help="Whose cases it opens.")]
OfTenant = Annotated[str | None, typer.Option(help="Only this tenant's.")]


@keys.command("create")
def create_key(
    name: str,
    tenant: Tenant = DEFAULT_TENANT,
    limit: Annotated[int | None, typer.Option(min=0, max=2**31 - 1, help="How often it may be used.")] = None,
    admin: Annotated[bool, typer.Option("--admin", help="Let it remove from the shared library.")] = False,
    home: Home = None,
) -> None:
    """Make a key, and print it alone on the last line."""
    with Workbench(home) as workbench:
        key, secret = Keys(workbench.database).create(name, tenant, limit, admin=admin)
    say(f"The key {key.id} of the tenant “{key.tenant_id}” is below. It cannot be shown again.\n{secret}")


@keys.command("list")
def list_keys(tenant: OfTenant = None, home: Home = None, as_json: AsJson = False) -> None:
    """List the keys and their uses."""
    with Workbench(home) as workbench:
        found = Keys(workbench.database).all(tenant)
    if as_json:
        return say_json(found)
    for key in found:
        uses = f"{key.uses} uses" if key.use_limit is None else f"{key.uses} of {key.use_limit} uses"
        marks = ", admin" * key.admin + ", revoked" * bool(key.revoked_at)
        say(f"{key.id}  {key.name} ({key.tenant_id}): {uses}{marks}")
    return None


@keys.command("revoke")
def revoke_key(key_id: Annotated[str, typer.Argument(metavar="ID")], home: Home = None) -> None:
    """Refuse a key from now on."""
    with Workbench(home) as workbench:
        Keys(workbench.database).revoke(key_id)
    say(f"{key_id} is revoked.")


@members.command("add")
def add_member(email: str, role: Role = Role.REVIEWER, tenant: Tenant = DEFAULT_TENANT, home: Home = None) -> None:
    """Let someone sign in, or change their role or tenant."""
    with Workbench(home) as workbench:
        member = Members(workbench.database).admit(email, tenant, role)
    say(f"{member.email} can sign in to “{member.tenant_id}” as {member.role}.")


@members.command("list")
def list_members(tenant: OfTenant = None, home: Home = None, as_json: AsJson = False) -> None:
    """List who may sign in."""
    with Workbench(home) as workbench:
        found = Members(workbench.database).all(tenant)
    if as_json:
        return say_json(found)
    for member in found:
        say(f"{member.email} ({member.tenant_id}): {member.role}")
    return None


@members.command("remove")
def remove_member(email: str, home: Home = None) -> None:
    """Shut someone out, from their next click on."""
    with Workbench(home) as workbench:
        Members(workbench.database).remove(email)
    say(f"{email} can no longer sign in.")
