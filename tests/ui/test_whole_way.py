"""A case from the demo to a checked pack, and two reviewers at one item, in Chromium."""

import re
import zipfile

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from tests.browser import PATIENCE_SECONDS, chromium, served, visit
from tests.no_models import NO_MODELS
from tests.ui.pages import graph
from workbench import demo
from workbench.cli import app as commands
from workbench.engine import Workbench
from workbench.library.intake import Filing, Upload
from workbench.settings import Settings

pytestmark = pytest.mark.browser

SUBCONTRACTING = "Nimbrel needs our approval before it subcontracts."
INSPECTION = "We may inspect Nimbrel's premises."


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with (
        Workbench(home, settings=Settings(database_url=None)) as workbench,
        served(home, **NO_MODELS) as app,
        chromium() as browser,
    ):
        yield browser, app, workbench


@pytest.fixture
def visitor(running):
    with visit(*running[:2]) as visitor:
        yield visitor
        expect(visitor.page.get_by_test_id("stException")).to_have_count(0)
        assert (visitor.outside_requests, visitor.errors) == ([], [])


def button(page, words):
    """An icon's name is a part of its button's."""
    return page.get_by_role("button", name=re.compile(rf"^(\w+ (icon )?)?{re.escape(words)}( \w+( icon)?)?$"))


def see(visitor, words):
    expect(visitor.page.get_by_text(words).first).to_be_visible()
    visitor.settle()


def test_demo_decide_new_version_stale_recheck_sign_export_and_check(visitor, running, tmp_path):
    page, workbench = visitor.page, running[2]
    visitor.open()
    button(page, "Take the tour").click()
    see(visitor, "Misquoted")
    button(page, "Next stop").click()
    see(visitor, SUBCONTRACTING)
    button(page, "End the tour").click()

    page.get_by_role("textbox", name="Your name").fill("Reviewer Ä; 1")
    button(page, "Accept").click()
    see(visitor, "Say why you accept it all the same.")
    page.get_by_role("textbox", name="Note").fill("The contract says the opposite.")
    button(page, "Reject").click()
    see(visitor, "Rejected by Reviewer Ä; 1")
    see(visitor, "DECISION ON K2")
    page.get_by_role("link", name="Cases").click()
    page.get_by_role("button", name=INSPECTION).click()
    see(visitor, "Wrong clause cited")

    note = page.get_by_role("textbox", name="Note")
    note.press_sequentially("It is in 6.1")
    item = workbench.reviews.of_result(visitor.parameters["result"])["K2"]
    for _ in range(10 * PATIENCE_SECONDS):  # The field keeps the focus, so only the pause in typing can send it.
        if workbench.reviews.draft(demo.CASE, item.id, "Reviewer Ä; 1") == "It is in 6.1":
            break
        page.wait_for_timeout(100)
    page.reload()
    expect(note).to_have_value("It is in 6.1")
    expect(page.get_by_role("textbox", name="Your name")).to_have_value("Reviewer Ä; 1")
    button(page, "Attach a passage").click()
    search = page.get_by_role("textbox", name="Search the case’s documents")
    search.fill("inspect premises and records")
    search.press("Enter")
    expect(page.get_by_role("dialog").locator(".passage mark.quoted")).to_contain_text("15 working days")
    visitor.settle()
    button(page, "Attach this passage").click()
    expect(button(page, "Remove")).to_be_visible()
    visitor.settle()
    button(page, "Accept").click()
    see(visitor, "Accepted by Reviewer Ä; 1")

    amended = (demo.DOCUMENTS / "cloud-agreement.md").read_text().replace("may delegate", "may not delegate")
    page.get_by_role("link", name="Cases").click()
    button(page, "Add documents").click()
    file = {"name": "cloud-agreement.md", "mimeType": "text/markdown", "buffer": amended.encode()}
    page.locator("input[type=file]").set_input_files(file)
    button(page, "A new version or translation").click()
    see(visitor, "Kept as “cloud-agreement”")
    page.get_by_role("link", name="Cases").click()
    expect(page.get_by_role("table", name="Cases")).to_contain_text(re.compile(r"\d+ stale"))
    expect(page.get_by_role("button", name=SUBCONTRACTING)).to_contain_text("Clause 5.1 changed")
    visitor.settle()

    page.get_by_role("button", name=SUBCONTRACTING).click()
    see(visitor, "Its sources have changed")
    button(page, "Re-check").click()
    see(visitor, "1 decision carried over; 1 to be made again.")
    expect(page.locator(".passage ins").first).to_have_text("not")
    page.get_by_text("Before and after").click()
    page.get_by_role("button", name=SUBCONTRACTING).first.click()
    see(visitor, "Earlier decisions (1)")
    button(page, "Accept").click()
    see(visitor, "Accepted by Reviewer Ä; 1")

    page.get_by_role("link", name="Cases").click()
    page.get_by_role("tab", name="Sign and export").click()
    see(visitor, "Still undecided")
    button(page, "Sign…").click()
    see(visitor, "Sign this case?")
    button(page, "Sign the case").click()
    see(visitor, "Signed by Reviewer Ä; 1")
    button(page, "Export the signed pack").click()
    see(visitor, "Its fingerprint")
    with page.expect_download() as download:
        page.get_by_role("button", name=re.compile(r"Download .*\.zip")).click()
    download.value.save_as(pack := tmp_path / "pack.zip")
    fingerprint = page.get_by_test_id("stCode").inner_text().strip()

    checked = CliRunner().invoke(commands, ["check-pack", str(pack), "--fingerprint", fingerprint])
    assert checked.exit_code == 0, checked.output
    assert "signed by Reviewer Ä; 1" in " ".join(checked.output.split())
    with zipfile.ZipFile(pack) as archive:
        report = archive.read("report.html").decode()
    assert "It is in 6.1" in report
    assert "DRAFT" not in report

    button(page, "Check an audit pack").click()
    page.locator("input[type=file]").set_input_files(pack)
    page.get_by_role("textbox", name="The fingerprint").fill(fingerprint)
    button(page, "Check the pack").click()
    see(visitor, "Its fingerprint is the one that was kept.")


def test_on_a_laptop_the_tour_leaves_the_source_and_the_decision_in_view(tmp_path, running):
    with served(tmp_path, **NO_MODELS) as app, visit(running[0], app) as visitor:
        page = visitor.page
        page.set_viewport_size({"width": 1280, "height": 800})
        visitor.open()
        button(page, "Take the tour").click()
        for stop in ("1 · The picture", "2 · A misquote", "3 · A wrong figure", "4 · An answer with a sum"):
            see(visitor, stop)
            see(visitor, "DECISION")
            expect(page.locator(".passage").first).to_be_in_viewport(ratio=1)
            expect(button(page, "Reject")).to_be_in_viewport(ratio=1)
            button(page, "Next stop").click()


def test_the_second_of_two_reviewers_is_told_and_loses_nothing(visitor, running):
    page, workbench = visitor.page, running[2]
    workbench.add_upload(Upload(file_name="terms.txt", data=b"1. The fee is due."), Filing(language="en"), case="two")
    report = workbench.validate(graph("The fee is due.", "terms"), case="two")
    visitor.open("review", case="two")
    page.get_by_role("textbox", name="Your name").fill("Reviewer B")
    item = workbench.reviews.of_result(report.id)["K1"]
    workbench.reviews.decide("two", item.id, "accept", "Reviewer A", seen=item.seen)

    page.get_by_role("textbox", name="Note").fill("Which fee?")
    button(page, "Ask for more").click()
    button(page, "Record the request").click()
    see(visitor, "Reviewer A decided this item while you had it open")
    expect(page.get_by_role("textbox", name="Note")).to_have_value("Which fee?")
    button(page, "Ask for more").click()
    button(page, "Record the request").click()
    see(visitor, "More asked for by Reviewer B")
    item = workbench.reviews.item("two", item.id)
    assert (item.decision.note, [made.reviewer for made in item.earlier]) == ("Which fee?", ["Reviewer A"])
    assert workbench.reviews.draft("two", item.id, "Reviewer B") == ""


def test_a_case_is_picked_from_the_table_and_a_name_typed_only_to_sign_is_remembered(visitor, running):
    page, workbench = visitor.page, running[2]
    for case in ("Lease A", "Lease B"):
        workbench.validate(graph("The fee is due.", "terms"), case=workbench.cases.start(case).name)
    visitor.open(find="lease")
    names = page.get_by_role("table", name="Cases").get_by_role("rowheader")
    expect(names).to_have_text(["Lease B", "Lease A"])
    page.get_by_role("columnheader", name="Case").get_by_role("button").press("Enter")
    expect(names).to_have_text(["Lease A", "Lease B"])
    visitor.settle()
    names.first.click()
    page.get_by_role("tab", name="Sign and export").click()
    button(page, "Sign…").click()
    see(visitor, "Sign this case?")
    page.get_by_role("textbox", name="Your name").fill("Reviewer C")
    button(page, "Sign the case").click()
    see(visitor, "Signed by Reviewer C")
    assert workbench.cases.get("Lease A").signed_at
    visitor.open("review", case="Lease B")
    expect(page.get_by_role("textbox", name="Your name")).to_have_value("Reviewer C")
