import re

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, served, visit
from tests.no_models import NO_MODELS
from workbench.engine import Workbench
from workbench.library.intake import Filing, Upload

pytestmark = [pytest.mark.browser, pytest.mark.models]

FILES = {
    "lease.md": b"# Lease\n\nThe Landlord must return the deposit within 30 days of the end of the lease.\n",
    "log.md": b"# Log\n\nThe Tenant moved in on 1 February 2025. The lease ended on 30 June 2025.\n",
}


def test_a_deadline_is_followed_through_each_step_to_its_source(tmp_path):
    with Workbench(tmp_path / "shop") as workbench:
        for name, data in FILES.items():
            workbench.add_upload(Upload(file_name=name, data=data), Filing(language="en"), case="shop")
        workbench.ask("What is the deadline for returning the deposit?", case="shop")
    with served(tmp_path / "shop", **NO_MODELS) as app, chromium() as browser, visit(browser, app) as reviewer:
        page, quoted = reviewer.page, reviewer.page.locator(".passage mark.quoted")
        reviewer.open("ask", case="shop")
        expect(page.get_by_role("group", name="The answer")).to_contain_text("30 July 2025")
        for step, words in ((1, ["30 days"]), (2, ["30 June 2025"]), (3, ["30 days", "30 June 2025"])):
            page.get_by_text(re.compile(rf"^{step}\. (Read|Calculate)")).click()
            expect(quoted).to_have_text(words)
        expect(page.get_by_text("30 June 2025 + 30 days = 30 July 2025").first).to_be_visible()
        assert (reviewer.outside_requests, reviewer.errors) == ([], [])
