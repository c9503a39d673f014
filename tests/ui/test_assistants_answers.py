"""An assistant's real answer on DORA, as prose and as a graph, from the box to the corrections, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import JUDGING_MS, chromium, served, visit
from tests.no_models import NO_MODELS
from workbench.engine import Workbench
from workbench.settings import Settings

pytestmark = pytest.mark.browser

ACTS = ("dora.32022R2554", "dora-rts-classification.32024R1772", "dora-rts-reporting.32025R0301")


@pytest.fixture(scope="module")
def workbench(tmp_path_factory, public_data):
    with Workbench(tmp_path_factory.mktemp("home"), settings=Settings(database_url=None)) as opened:
        for act in ACTS:
            opened.add(public_data / "law" / f"{act}.oj.en.xhtml", extract_claims=False)
        yield opened


@pytest.fixture
def paste(public_data):
    """Pastes one of the files into the box, on a laptop's screen."""

    def pasted(visitor, file_name):
        visitor.page.set_viewport_size({"width": 1280, "height": 800})
        visitor.open("review", case="", view="new")
        text = (public_data / "tried" / "assistant" / file_name).read_text(encoding="utf-8")
        visitor.page.get_by_role("textbox", name="Paste an assistant").fill(text)
        visitor.page.get_by_role("button", name="Check it").click()

    return pasted


def assert_clean(visitor):
    expect(visitor.page.get_by_text(re.compile(r"\.oj\.en"))).to_have_count(0)
    expect(visitor.page.get_by_test_id("stException")).to_have_count(0)
    assert (visitor.outside_requests, visitor.errors) == ([], [])


def test_the_answer_is_shown_as_written_and_one_reference_is_missing(workbench, paste):
    with served(workbench.home, **NO_MODELS) as app, chromium() as browser, visit(browser, app) as visitor:
        paste(visitor, "answer.md")
        page, memo = visitor.page, visitor.page.get_by_role("region", name="The memo")
        expect(page.get_by_text("Article 30 of DORA has no (2)(j).").first).to_be_in_viewport()
        expect(memo.locator(".remark")).to_have_text(["✕ Reference not found"])
        expect(memo.locator("li", has=page.locator(".remark"))).to_contain_text("Art. 30(2)(j)")
        expect(memo.get_by_role("heading", name="2. By when?")).to_be_attached()
        expect(memo.get_by_role("row")).to_have_count(4)
        for courtesy in ("Great question", "not legal advice", "Would you like"):
            expect(memo).to_contain_text(courtesy)
            expect(memo.locator(".claim", has_text=courtesy)).to_have_count(0)

        memo.get_by_text("Within 72 hours of becoming aware").click()
        page.get_by_role("tab", name="Art. 5(1)(b) RTS 2025/301").click()
        expect(page.get_by_text("Delegated Regulation (EU) 2025/301 · Article 5")).to_be_in_viewport()
        expect(page.locator(".passage mark")).to_contain_text("within 72 hours from the submission")
        assert_clean(visitor)


@pytest.mark.models
def test_none_of_the_graphs_false_conclusions_looks_clean(workbench, paste):
    for name in workbench.checks.judge_models:
        workbench.models.folder(name)
    with served(workbench.home) as app, chromium() as browser, visit(browser, app) as visitor:
        paste(visitor, "graph-reply.txt")
        page = visitor.page
        expect(visitor.box("K6").filter(has_text="Model:").first).to_be_attached(timeout=JUDGING_MS)
        expect(visitor.box("K6")).to_have_count(1)  # The earlier picture stays until the page is redrawn.
        visitor.settle()
        expect(visitor.box("K6")).not_to_contain_text("likely supported")
        history = workbench.cases.history(workbench.cases.shared)
        for conclusion, shown in {
            "K3": r"Article 5\(5\).*Paragraph 4 shall not apply",
            "K4": "remains fully responsible",
            "K5": "states .*12 months, and that is not in the cited text",
            "K6": "A model suggests",
        }.items():
            expect(visitor.box(conclusion)).to_have_class(re.compile(r"\b(red|orange)\b"))
            visitor.click_node(conclusion)
            expect(page.get_by_text(f"DECISION ON {conclusion}")).to_be_visible()
            visitor.settle()
            expect(
                page.get_by_test_id("stMarkdown")
                .filter(has_text=re.compile(shown))
                .or_(page.locator(".passage span", has_text=re.compile(shown)))
                .first
            ).to_be_in_viewport()
            expect(page.locator(".passage mark.quoted")).to_be_in_viewport()
            expect(page.get_by_role("button", name="Reject")).to_be_in_viewport(ratio=1)
        assert workbench.cases.history(workbench.cases.shared) == history
        assert_clean(visitor)

        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.get_by_role("button", name="Corrections").click()
        page.get_by_role("button", name="Copy corrections for the assistant").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert "the service downtime is longer than 2 hours" in page.evaluate("navigator.clipboard.readText()")
