import pytest

from workbench.access.members import Members, Role
from workbench.errors import ForbiddenError
from workbench.library.names import checked_name


@pytest.fixture
def members(workbench):
    members = Members(workbench.database)
    members.admit("Audit@Example.org", "north", Role.VIEWER)
    return members


def test_an_address_matches_in_any_letter_case(members):
    visitor = members.visitor({"is_logged_in": True, "email": "AUDIT@example.org"})
    assert (visitor.name, visitor.tenant, visitor.may_change) == ("audit@example.org", "north", False)


def test_whatever_name_the_provider_gives_can_stand_under_a_decision(members):
    name = members.visitor({"is_logged_in": True, "email": "audit@example.org", "name": "A\x07\n" + "b" * 300}).name
    assert (checked_name("reviewer", name), name[:3], name.endswith("(audit@example.org)")) == (name, "A b", True)


@pytest.mark.parametrize(
    ("identity", "told"),
    [
        ({"email": "audit@example.org"}, "Sign in"),
        ({"is_logged_in": True}, "no verified email"),
        ({"is_logged_in": True, "email": "audit@example.org", "email_verified": False}, "no verified email"),
        ({"is_logged_in": True, "email": "audit@example.org", "email_verified": "false"}, "no verified email"),
        ({"is_logged_in": True, "email": "other@example.org"}, "no access yet"),
    ],
)
def test_who_is_turned_away(members, identity, told):
    with pytest.raises(ForbiddenError, match=told):
        members.visitor(identity)


def test_a_viewers_workbench_reads_but_never_writes(workbench, act):
    viewing = workbench.for_tenant("default", writable=False)
    assert viewing.read(act.id).text == workbench.read(act.id).text
    with pytest.raises(ForbiddenError, match="viewer"):
        viewing.remove(act.id)
