import re
from io import BytesIO

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser import JUDGING_MS, chromium, served, visit
from tests.checklists.test_suppliers import zipped
from workbench.engine import Workbench
from workbench.requests import Rule

pytestmark = [pytest.mark.browser, pytest.mark.models]

FILES = {
    "North/terms.md": "1. The Supplier shall encrypt backups.\n\n2. Invoices are due within 30 days.",
    "North/annex.md": "1. The Supplier shall delete all Customer Data within 10 days after termination.",
    "South/terms.md": "1. Backups are not encrypted.\n\n"
    "2. The Supplier shall delete all Customer Data within 90 days after termination.",
}
RULES = [
    "The supplier must encrypt backups.",
    "The supplier must delete customer data within 30 days after termination.",
]


def test_from_a_zip_to_a_corrected_download(tmp_path):
    with Workbench(tmp_path / "home") as workbench:
        workbench.cases.start("acme")
        workbench.checklists.save("Cloud rules", [Rule(text=text) for text in RULES])
    (tmp_path / "suppliers.zip").write_bytes(zipped(FILES))
    with served(tmp_path / "home") as app, chromium() as browser, visit(browser, app) as reviewer:
        page = reviewer.page
        reviewer.open("checklists", case="acme")
        page.locator("input[type=file]").set_input_files(tmp_path / "suppliers.zip")
        expect(page.get_by_text("Files with the same supplier")).to_be_visible()
        page.get_by_role("button", name="Run the checklist").click()
        expect(page.get_by_role("button", name="New run")).to_be_visible(timeout=JUDGING_MS)
        expect(page.get_by_text("South · Conflict: 2")).to_be_visible()
        expect(page.locator(".ytick")).to_have_text([re.compile("South"), re.compile("North")])

        reviewer.settle()
        page.keyboard.press("ArrowDown")
        expect(page.get_by_text("North · No open point")).to_be_visible()
        reviewer.settle()
        tile = page.locator(".textpoint").last.bounding_box()
        page.mouse.move(tile["x"] + 4, tile["y"] + 6, steps=3)
        expect(page.locator(".hovertext")).to_contain_text("North: Evidence found")
        page.mouse.click(tile["x"] + 4, tile["y"] + 6)
        expect(page.locator(".passage").first).to_contain_text("within 10 days")

        page.get_by_role("textbox", name="Your name").fill("Reviewer A")
        page.keyboard.press("Enter")
        reviewer.settle()
        page.get_by_role("textbox", name="Note").fill("It leaves out the backups.")
        page.keyboard.press("Control+Enter")
        reviewer.settle()
        page.get_by_role("button", name="Partly").click()
        expect(page.get_by_text("North · Partly: 1")).to_be_visible()
        reviewer.settle()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download as a spreadsheet").click()
        book = load_workbook(BytesIO(download.value.path().read_bytes()))
        assert (reviewer.outside_requests, reviewer.errors) == ([], [])
    assert [cell.value for cell in book["Checklist"]["E"]] == ["North", "Evidence found", "Partly"]
    decided = [cell.value for cell in book["Quotes"][5]]
    assert decided[4:6] == ["Partly", "Reviewer A"] and decided[7] == "It leaves out the backups."
    assert "within 10 days" in decided[8]
