"""A real contract from its upload to decisions, in Chromium and with the real models."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import JUDGING_MS, chromium, served, visit
from workbench import Workbench, demo
from workbench.settings import Settings

pytestmark = [pytest.mark.browser, pytest.mark.models]

CASE = "supplier"
TRUE = "The Provider must give ten business days' written notice before it changes a subprocessor."
FALSE = (
    "The Provider must notify the Customer of a security incident no later than 24 hours after becoming aware of it."
)
OWN_RULES = {
    "policy": f"# Supplier Policy\n\n## Incident notice\n\n{FALSE.replace('24', '36')}",
    "handbook": "# Security Handbook\n\n## Incident notice\n\nThe Provider shall tell the Customer about a security "
    "incident within 48 hours of becoming aware of it.",
}


@pytest.fixture(scope="module")
def running(tmp_path_factory, public_data):
    """The contract and two short rules are uploaded once, through the page."""
    home = tmp_path_factory.mktemp("home")
    for name, text in OWN_RULES.items():
        (home / f"{name}.md").write_text(text, encoding="utf-8")
    with Workbench(home, settings=Settings(database_url=None)) as workbench:
        workbench.cases.start(CASE)
        for model in demo.comparing_models(workbench):
            workbench.models.folder(model)
        served_app = served(home, WORKBENCH_CROSSCHECK_MAX_PAIRS="6")
        with served_app as app, chromium() as browser, visit(browser, app) as visitor:
            visitor.open("documents", case=CASE)
            files = [public_data / "files" / "commonpaper-dpa.docx", *(home / f"{name}.md" for name in OWN_RULES)]
            visitor.page.locator("input[type=file]").set_input_files(files)
            for name in ("commonpaper-dpa", *OWN_RULES):
                expect(visitor.page.get_by_text(f"Kept as “{name}”")).to_be_visible()
            yield visitor, workbench
            assert (visitor.outside_requests, visitor.errors) == ([], [])


def decide(visitor, button, told):
    page = visitor.page
    visitor.settle()
    page.get_by_role("textbox", name="Your name").fill("Reviewer A")
    page.get_by_role("textbox", name="Note").fill("The contract says 72 hours.")
    page.get_by_role("button", name=re.compile(rf"\b{button}$")).click()
    expect(page.get_by_text(f"{told} by Reviewer A").first).to_be_visible()
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_a_memos_wrong_deadline_is_shown_at_its_clause_and_rejected(running):
    visitor, workbench = running
    page = visitor.page
    visitor.open("review", case=CASE, view="new")
    page.get_by_role("textbox", name="Paste an assistant").fill(f"{TRUE}\n\n{FALSE}")
    # The case's policy has a deadline of its own, which contradicts the memo as well.
    page.get_by_text("Which documents, and as of when").click()
    visitor.settle()
    visitor.option("Check prose against", "commonpaper-dpa").click()
    page.keyboard.press("Escape")
    visitor.settle()
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_role("tab", name="Worst first")).to_be_visible(timeout=JUDGING_MS)
    memo = page.get_by_role("region", name="The memo")
    expect(memo.get_by_role("button", name=FALSE)).to_have_accessible_name(f"Possibly contradicted: {FALSE}")
    expect(memo.get_by_role("button", name=TRUE)).to_have_accessible_name(
        re.compile("^(Likely supported|Unsure, please check): ")
    )
    expect(page.locator(".passage mark.quoted").first).to_contain_text("no later than 72 hours")
    decide(visitor, "Reject", "Rejected")
    [decided] = [item for item in workbench.reviews.of_result(visitor.parameters["result"]).values() if item.decision]
    assert decided.text == FALSE


def test_three_deadlines_stand_together_and_a_conflict_is_opened_in_both_sources_and_confirmed(running):
    visitor, workbench = running
    page = visitor.page
    visitor.open("cross-check", case=CASE)
    page.get_by_role("button", name="Cross-check them").click()
    expect(page.get_by_role("button", name="New cross-check")).to_be_visible(timeout=JUDGING_MS)
    expect(page.get_by_role("group", name="Contradictions")).to_contain_text("Incident notice · 3 documents")
    page.get_by_role("button", name=re.compile("Policy · commonpaper-dpa|commonpaper-dpa · Supplier")).first.click()
    expect(page.locator(".passage mark.quoted").last).to_contain_text("48 hours")
    for deadline in ("36 hours", "72 hours"):
        expect(page.locator(".passage mark.quoted").filter(has_text=deadline)).to_have_count(1)
    page.get_by_role("button", name="Open both sources").click()
    expect(page.get_by_role("dialog").locator(".passage")).to_have_count(2)
    expect(page.get_by_role("dialog").get_by_text("promptly take reasonable steps")).to_be_visible()
    page.keyboard.press("Escape")
    decide(visitor, "Confirm the conflict", "Conflict confirmed")
    [decided] = [item for item in workbench.reviews.of_result(visitor.parameters["result"]).values() if item.decision]
    assert decided.text.startswith("Incident notice: ")
