import re

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, served, visit
from tests.no_models import NO_MODELS
from tests.ui.compared import Compared
from tests.ui.pages import AWKWARD
from workbench.engine import Workbench
from workbench.library.intake import Filing, Upload

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def app_in_browser(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with Workbench(home) as workbench:
        compared = Compared(workbench)
        compared.cross_check()
        register = Upload(file_name="risks.csv", data=b"id,status,severity\nR-1,open,7\nR-2,closed,9\nR-3,open,2\n")
        workbench.add_upload(register, Filing(language="en"), case="risks")
    with served(home, **NO_MODELS) as app, chromium() as browser, visit(browser, app) as visitor:
        visitor.page.set_viewport_size({"width": 1280, "height": 800})
        yield visitor


@pytest.fixture
def reviewer(app_in_browser):
    yield app_in_browser
    expect(app_in_browser.page.get_by_test_id("stException")).to_have_count(0)
    assert (app_in_browser.outside_requests, app_in_browser.errors) == ([], [])


def test_from_a_question_through_its_source_to_a_claim_graph(reviewer):
    page, quoted = reviewer.page, reviewer.page.locator(".passage mark.quoted")
    reviewer.open("ask", case="risks")
    page.get_by_role("textbox", name="Your question").fill("Which risks have a severity of 7 or higher?")
    page.keyboard.press("Enter")
    expect(quoted).to_have_text(["R-1", "open", "7", "R-2", "closed", "9"])
    page.get_by_role("button", name=re.compile("^S2")).press("Enter")
    expect(quoted).to_have_text(["R-2", "closed", "9"])
    page.get_by_role("button", name="Open as a claim graph").click()
    expect(page).to_have_url(re.compile(r"/review\?case=risks&result="))
    expect(page.get_by_role("region", name="The claim graph")).to_contain_text("R-1")


def test_on_a_laptop_a_pair_and_its_decision_are_in_view_together(reviewer):
    reviewer.open("cross-check", case="acme")
    expect(reviewer.page.locator(".passage mark.quoted").last).to_be_in_viewport(ratio=1)
    expect(reviewer.page.get_by_role("button", name="Confirm the conflict")).to_be_in_viewport(ratio=1)


def test_from_the_heat_map_to_a_source(reviewer):
    page, quoted = reviewer.page, reviewer.page.locator(".passage mark.quoted")
    reviewer.open("cross-check", case="acme")
    expect(quoted).to_have_text(["30 days", "45 days"])
    for opened in (["every two years", "every year"], ["30 days", "45 days"]):  # The second click shows all again.
        reviewer.settle()
        cell = page.locator(".textpoint").nth(1).bounding_box()
        page.mouse.move(cell["x"] + 50, cell["y"] + 4, steps=3)
        expect(page.locator(".hovertext")).to_have_text("policy and audit: 1")
        page.mouse.click(cell["x"] + 50, cell["y"] + 4)
        expect(quoted).to_have_text(opened)

    page.get_by_role("radio", name="Leads (1)").click()
    expect(quoted).to_have_text([AWKWARD, "20 days"])
    page.get_by_role("button", name="Source").last.click()
    marked = page.get_by_role("dialog").locator(".passage mark")
    expect(marked.last).to_have_text("All invoices were paid within 20 days.")
    page.keyboard.press("Escape")
