import pytest

from workbench.access.members import Members, Role
from workbench.errors import ForbiddenError
from workbench.library.names import checked_name
from workbench.settings.server import LoginSettings


def signed_in(**claims):
    return {"is_logged_in": True, "iss": "https://id.example.org", "sub": "1", "iat": 100} | claims


@pytest.fixture
def members(workbench):
    members = Members(workbench.database)
    members.admit("Audit@Example.org", "north", Role.VIEWER)
    return members


def test_an_address_matches_in_any_letter_case(members):
    visitor = members.visitor(signed_in(email="AUDIT@example.org"))
    assert (visitor.name, visitor.tenant, visitor.may_change) == ("audit@example.org", "north", False)


def test_whatever_name_the_provider_gives_can_stand_under_a_decision(members):
    name = members.visitor(signed_in(email="audit@example.org", name="A\x07\n" + "b" * 300)).name
    assert (checked_name("reviewer", name), name[:3], name.endswith("(audit@example.org)")) == (name, "A b", True)


@pytest.mark.parametrize(
    ("identity", "told"),
    [
        ({"email": "audit@example.org"}, "Sign in"),
        (signed_in(), "no verified email"),
        (signed_in(email="audit@example.org", email_verified=False), "no verified email"),
        (signed_in(email="audit@example.org", email_verified="false"), "no verified email"),
        (signed_in(email="other@example.org"), "no access yet"),
        (signed_in(email="audit@example.org", xms_edov=False), "no verified email"),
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


def test_after_the_first_sign_in_the_address_counts_for_nothing(members):
    members.admit("chief@example.org", "south", Role.ADMIN)
    members.visitor(signed_in(email="audit@example.org"))
    assert members.visitor(signed_in(email="chief@example.org")).role is Role.VIEWER
    members.admit("audit@example.org", "north", Role.REVIEWER)
    assert members.visitor(signed_in()).role is Role.REVIEWER
    for other in ({"sub": "2"}, {"iss": "https://other.example.org"}):
        with pytest.raises(ForbiddenError, match="another account"):
            members.visitor(signed_in(email="audit@example.org", **other))


def test_signing_out_ends_every_earlier_sign_in_and_no_later_one(members):
    first, second, third = (signed_in(email="audit@example.org", iat=second) for second in (100, 200, 300))
    members.visitor(second)
    members.sign_out(first)
    members.visitor(third)
    members.sign_out(first)
    for ended in (first, second):
        with pytest.raises(ForbiddenError, match="signed out"):
            members.visitor(ended)
    assert members.visitor(third).tenant == "north"


def test_a_login_that_any_entra_tenant_could_use_is_refused():
    address = "https://login.microsoftonline.com/common/v2.0/.well-known/openid-configuration"
    with pytest.raises(ValueError, match="your own Entra tenant"):
        LoginSettings(metadata_url=address, client_id="a", client_secret="b", cookie_secret="c" * 32)
