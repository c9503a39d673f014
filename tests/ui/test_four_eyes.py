"""Two people who are signed in take a case from a reviewer's own finding to a checked pack, in Chromium."""

import re
from contextlib import contextmanager

import pytest
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect
from typer.testing import CliRunner

from tests.browser import LOOPBACK, chromium, served, visit
from tests.no_models import NO_MODELS
from tests.review.reviewing import word_pages
from tests.ui.test_whole_way import button, see
from workbench import Workbench
from workbench.access.members import Members, Role
from workbench.cli import app as commands
from workbench.library.intake import Filing, Upload

pytestmark = pytest.mark.browser

CASE, PEOPLE = "Supplier A", ("author", "approver")
# A browser counts the emoji as two characters, and a span as one.
TEXTS = {
    "contract": "1. Fees 😀 are due monthly.\n\n2. The Supplier may keep the data for ten years after the term.",
    "policy": "1. Suppliers must delete our data within 30 days of the end of a contract.",
}
KEPT, DELETED = "keep the data for ten years", "delete our data within 30 days"
ISSUE, REASONS = "The supplier keeps our data for ten years.", "Clause 2 must be amended before we sign."
WHERE_THE_WORDS_ARE = """(passage, words) => {
  const node = [...passage.children].map((run) => run.firstChild).find((text) => text.data.includes(words));
  const range = document.createRange();
  range.setStart(node, node.data.indexOf(words));
  range.setEnd(node, node.data.indexOf(words) + words.length);
  const boxes = [...range.getClientRects()];
  return [boxes[0].left + 1, boxes[0].top + 8, boxes.at(-1).right - 1, boxes.at(-1).top + 8];
}"""


@pytest.fixture
def signed_in(tmp_path):
    users = [User(sub=who, claims={"email": f"{who}@example.org", "name": who.title()}) for who in PEOPLE]
    with Workbench(tmp_path / "home") as workbench, run_server_in_thread(user_claims=users) as provider:
        for who in PEOPLE:
            Members(workbench.database).admit(f"{who}@example.org", "default", Role.REVIEWER)
        workbench.reviews.start(CASE, "Payroll hosting", "Compliance")
        for name, text in TEXTS.items():
            workbench.add_upload(Upload(file_name=f"{name}.txt", data=text.encode()), Filing(language="en"), case=CASE)
        login = {
            "METADATA_URL": f"http://{LOOPBACK}:{provider.server_port}/.well-known/openid-configuration",
            "CLIENT_ID": "workbench",
            "CLIENT_SECRET": "secret",
            "COOKIE_SECRET": "c" * 32,
        }
        variables = {f"WORKBENCH_LOGIN_{name}": value for name, value in login.items()}
        with served(tmp_path / "home", **NO_MODELS, **variables) as app, chromium() as browser:

            @contextmanager
            def sign_in(who):
                with visit(browser, app) as visitor:
                    # The mock's own page asks a CDN for its looks.
                    visitor.page.route(lambda url: LOOPBACK not in url, lambda route: route.abort())
                    visitor.open(case=CASE)
                    visitor.page.get_by_role("button", name="Sign in").click()
                    visitor.page.get_by_role("button", name=who, exact=True).click()
                    see(visitor, "Payroll hosting")
                    yield visitor
                    expect(visitor.page.get_by_test_id("stException")).to_have_count(0)

            yield sign_in


def choose(visitor, label, option):
    visitor.option(label, option).click()
    expect(visitor.page.get_by_role("region", name=f"Text of {option}")).to_be_visible()
    visitor.settle()


def drag_over(visitor, document, words):
    passage, mouse = visitor.page.get_by_role("region", name=f"Text of {document}"), visitor.page.mouse
    left, top, right, bottom = passage.evaluate(WHERE_THE_WORDS_ARE, words)
    mouse.move(left, top)
    mouse.down()
    mouse.move(right, bottom, steps=2)
    mouse.up()
    expect(passage.locator("mark")).to_have_text(words)
    visitor.settle()


def downloaded(visitor, name, path):
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name=name).click()
    download.value.save_as(path)
    return path


def test_own_finding_request_conclusion_approval_word_report_and_check(signed_in, tmp_path):
    with signed_in("author") as author:
        page = author.page
        button(page, "Write a finding").click()
        see(author, "A second passage")
        choose(author, "The document", "contract")
        drag_over(author, "contract", KEPT)
        choose(author, "A second passage", "policy")
        page.get_by_role("textbox", name="two: find words").fill(DELETED)
        page.keyboard.press("Enter")
        see(author, f"Selected: “{DELETED}”")
        page.get_by_role("textbox", name="The issue").fill(ISSUE)
        page.get_by_role("radio", name="High").click()
        author.settle()
        button(page, "Save the finding").click()
        see(author, "Raised by Author (author@")
        expect(page.locator(".passage mark")).to_have_text([KEPT, DELETED])

        page.get_by_text("Decide again").click()
        page.get_by_role("textbox", name="Note").fill("Confirm deletion within 30 days.")
        button(page, "Ask for more").click()
        page.get_by_role("textbox", name="Who follows it up").fill("Procurement")
        button(page, "Record the request").click()
        see(author, "Owner: Procurement")
        assert downloaded(author, "One-page extract", tmp_path / "extract.pdf").read_bytes().startswith(b"%PDF")
        button(page, f"Back to {CASE}").click()
        page.get_by_role("tab", name="Requests").click()
        see(author, "Awaiting a reply")
        [letter] = word_pages(downloaded(author, "Letter to the supplier", tmp_path / "letter.docx").read_bytes())
        assert "Confirm deletion within 30 days." in letter

        page.get_by_role("tab", name="Conclusion").click()
        page.get_by_role("radio", name="Approved with conditions").click()
        page.get_by_role("textbox", name="Reasons and conditions").fill(REASONS)
        author.settle()
        button(page, "Record the conclusion").click()
        see(author, "You submit the case")
        button(page, "Submit for approval…").click()
        see(author, "Submit this case for approval?")
        button(page, "Submit the case").click()
        see(author, "Another person must approve it.")
        expect(page.get_by_role("button", name=re.compile("[Ss]ign…"))).to_have_count(0)

    with signed_in("approver") as approver:
        page = approver.page
        expect(page.get_by_role("table", name="Cases")).to_contain_text("Awaiting approval")
        page.get_by_role("tab", name="Sign and export").click()
        see(approver, REASONS)
        button(page, "Approve and sign…").click()
        see(approver, "Sign this case?")
        button(page, "Sign the case").click()
        see(approver, "Conclusion approved and signed by Approver (approver@")
        button(page, "Export the signed pack").click()
        see(approver, "Its fingerprint")
        first_page = word_pages(downloaded(approver, "Report in Word", tmp_path / "report.docx").read_bytes())[0]
        pack = downloaded(approver, re.compile(r"Download .*\.zip"), tmp_path / "pack.zip")
        fingerprint = page.get_by_test_id("stCode").inner_text().strip()

    for words in ("Payroll hosting", "approved with conditions", REASONS, ISSUE, "Procurement"):
        assert words in first_page
    assert ("Signed by Approver (approver@" in first_page, "Concluded by Author (author@" in first_page) == (True, True)
    checked = CliRunner().invoke(commands, ["check-pack", str(pack), "--fingerprint", fingerprint])
    assert checked.exit_code == 0, checked.output
    assert "2 quotes. The case is signed by Approver" in " ".join(checked.output.split())
