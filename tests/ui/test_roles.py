"""A viewer, a reviewer who is no admin, and a signed case are offered nothing that would be refused."""

import pytest

from tests.ui.pages import components, finish_jobs, graph, marked, open_page, press, words
from workbench.access.members import Role, Visitor
from workbench.library.intake import Filing, Upload

TERMS = "1. The fee is due within thirty days.\n\n2. Either party may leave."


@pytest.fixture
def as_role(workbench, monkeypatch):
    def become(role):
        visitor = Visitor(name="Reviewer A", tenant=workbench.cases.tenant, role=role)
        monkeypatch.setattr("workbench.ui.served.OWNER", visitor)

    return become


def offered(app):
    return {button.label for button in app.button if not button.disabled} - {"Sign out"}


def test_a_viewer_reads_everything_and_is_offered_no_change(workbench, add, as_role):
    add("terms.md", TERMS)
    workbench.validate(graph("The fee is due within thirty days."), case="acme")
    as_role(Role.VIEWER)
    app = open_page("review", case="acme", view="edit")
    assert marked(app, "quoted") == ["The fee is due within thirty days."]
    assert offered(app) <= {"Next undecided"}
    for page, view in (("review", "new"), ("documents", "add")):
        app = open_page(page, case="acme", view=view)
        assert "viewer" in app.info[0].value
        assert not app.file_uploader
    for part in ("claims", "versions", "manage"):
        assert offered(open_page("documents", case="acme", part=part)) == set()
    assert components(open_page("documents", case="acme", view="search", q="fee"), "cards")


def test_a_signed_case_takes_nothing_new(workbench, add):
    add("terms.md", TERMS)
    workbench.validate(graph("The fee is due within thirty days."), case="acme")
    workbench.reviews.sign("acme", "Reviewer A", "Seen.")
    assert offered(open_page("review", case="acme")) <= {"Next undecided"}
    assert "signed" in words(open_page("documents", case="acme", view="add"))


def test_only_an_admin_changes_settings(workbench, add, as_role):
    add("terms.md", TERMS)
    workbench.llm.connect("http://localhost:1/v1")
    as_role(Role.REVIEWER)
    for view in ("models", "llm", "sources"):
        assert offered(open_page("settings", view=view)) == set()


def test_each_reviewer_has_their_own_draft(workbench, as_role):
    open_page("review", case="acme").text_area[0].set_value("Half a graph").run()
    as_role(Role.REVIEWER)
    assert open_page("review", case="acme").text_area[0].value == ""


def test_a_signed_case_offers_no_change_to_its_documents(workbench, add):
    add("terms.md", TERMS)
    workbench.validate(graph("The fee is due within thirty days."), case="acme")
    workbench.reviews.sign("acme", "Reviewer A")
    for part in ("claims", "versions", "manage"):
        assert offered(open_page("documents", case="acme", part=part)) == set()


@pytest.mark.usefixtures("on_one_page")
def test_the_history_names_whoever_is_signed_in_also_for_a_job(workbench, add, as_role):
    add("terms.md", TERMS)
    before = len(workbench.reviews.history("acme").events)
    as_role(Role.ADMIN)
    app = open_page("review", case="acme", view="new")
    press(app.text_area[0].set_value("The fee is due.").run(), "Check it")
    finish_jobs(workbench, "acme")
    press(press(open_page("documents", case="acme", part="manage"), "Restrict this version"), "Release this version")
    made = [(event.event, event.actor) for event in workbench.reviews.history("acme").events[before:]]
    assert made == [(event, "Reviewer A") for event in ("result_kept", "restriction_set", "restriction_set")]


def test_only_an_admin_releases_a_document_or_removes_a_shared_one(workbench, add, as_role):
    own = add("terms.md", TERMS)
    shared = workbench.add_upload(Upload(file_name="opinion.md", data=b"Hopeless."), Filing(restricted=True))
    guarded = {"Release this version", "Remove…"}
    for role, expected in ((Role.REVIEWER, set()), (Role.ADMIN, guarded)):
        as_role(role)
        assert offered(open_page("documents", case="acme", document=shared.id, part="manage")) & guarded == expected
        assert "Remove…" in offered(open_page("documents", case="acme", document=own.id, part="manage"))
