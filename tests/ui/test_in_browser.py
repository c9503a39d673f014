import json
import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import chromium, served, visit
from tests.no_models import NO_MODELS
from tests.ui.pages import AWKWARD, graph
from workbench.engine import Workbench
from workbench.library.intake import Filing, Upload
from workbench.ui.text import WORD_JOINER

pytestmark = pytest.mark.browser

TERMS = f"1. The fee is due within thirty days.\n\n2. Straße 😀 İ ﬁ. Either party may leave.\n\n3. {AWKWARD}.\n"
REWRITTEN = "1. a -> b -- c >= d :red :smile: :material/home: :streamlit: www.example.org a@b.org ![x](/x.png) &amp;"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with Workbench(home) as workbench:
        for case in ("acme", "leaving", "memo", "table", AWKWARD):
            workbench.add_upload(Upload(file_name="terms.txt", data=TERMS.encode()), Filing(language="en"), case=case)
        workbench.validate(graph(f"{AWKWARD}.", "terms:cl_3", REWRITTEN, question=AWKWARD), case=AWKWARD)
        workbench.validate(graph("Back-ups are kept for a year.", "Annex"), case="lacking")
        workbench.validate(graph("The fee is due within sixty days."), case="table")
    return home


@pytest.fixture(scope="module")
def running(home):
    with served(home, **NO_MODELS) as app, chromium() as browser:
        yield browser, app


@pytest.fixture
def visitor(running):
    with visit(*running) as visitor:
        yield visitor
        expect(visitor.page.get_by_test_id("stException")).to_have_count(0)
        assert visitor.outside_requests == []
        assert visitor.errors == []


def test_the_first_pages_draw_before_any_model_loads(visitor, running):
    visitor.open("", case="table")
    visitor.open("review", case="table")
    expect(visitor.page.locator(".passage del")).to_have_text("sixty")
    libraries = [mapped.path for mapped in psutil.Process(running[1].process.pid).memory_maps()]
    assert [path for path in libraries if "pydantic_core" in path]
    assert not [path for path in libraries if "libtorch" in path or "onnxruntime" in path]


def test_a_misquote_is_corrected_in_the_table_across_a_reload(visitor):
    page = visitor.page
    visitor.open("review", case="table")
    page.get_by_role("button", name="Edit").click()
    cell = {"x": 400, "y": 80}
    page.locator(".dvn-scroller").dblclick(position=cell, delay=100)
    page.locator("textarea.gdg-input").fill("The fee is due within thirty days.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your changes are kept")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Check the changes").click()
    expect(page.locator(".passage mark.quoted")).to_have_text("The fee is due within thirty days.")


def test_a_pasted_memo_opens_with_each_claim_leading_to_its_source(visitor):
    page = visitor.page
    visitor.open("review", case="memo")
    page.get_by_role("textbox", name="Paste an assistant").fill(
        f"Straße 😀. {AWKWARD} is owed. Clause 1 says that “the fee is due within thirty days”."
    )
    page.get_by_role("button", name="Check it").click()
    memo = page.get_by_role("region", name="The memo")
    expect(page.get_by_role("tab", name="Worst first")).to_be_visible()
    expect(memo).to_contain_text(AWKWARD.replace("*", ""))
    memo.get_by_role("button", name="Clause 1 says").press("Enter")
    expect(page.locator(".passage mark.quoted")).to_contain_text("The fee is due within thirty days")
    page.get_by_role("button", name="More", exact=True).click()
    page.get_by_role("button", name="Open as a graph").click()
    expect(page.get_by_role("region", name="The claim graph")).to_be_visible()


def test_from_paste_through_a_click_on_a_node_to_the_highlighted_source(visitor):
    page, quoted = visitor.page, visitor.page.locator(".passage mark.quoted")
    written = graph("The fee is due within thirty days.")
    clause, conclusion = graph("Either party may leave.", "terms:cl_2")["nodes"]
    written["nodes"] += [clause | {"id": "C2"}, conclusion | {"id": "K2", "depends_on": ["C2"]}]
    visitor.open("review", case="acme")
    page.get_by_role("textbox", name="Paste an assistant").fill(f"```json\n{json.dumps(written)}\n```")
    page.get_by_role("button", name="Check it").click()
    expect(quoted).to_be_visible()
    visitor.settle()
    visitor.click_node("K1")
    expect(quoted).to_have_text("The fee is due within thirty days.")

    page.set_viewport_size({"width": 1280, "height": 600})
    visitor.settle()
    visitor.click_node("C2")
    expect(quoted).to_have_text("Either party may leave.")
    expect(quoted).to_be_in_viewport()
    assert visitor.parameters["item"] == "C2"
    page.reload()
    expect(quoted).to_have_text("Either party may leave.")

    visitor.box("K1").press("Enter")
    expect(quoted).to_have_text("The fee is due within thirty days.")
    expect(visitor.box("K1")).to_be_focused()
    page.get_by_role("textbox", name="Your name").fill("Reviewer A")
    page.get_by_role("button", name="Accept").click()
    expect(visitor.box("K1")).to_contain_text("Accepted")
    expect(visitor.box("K2")).to_be_focused()
    expect(quoted).to_have_text("Either party may leave.")

    page.get_by_role("button", name="More", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Full report as JSON").click()
    assert json.loads(download.value.path().read_bytes())["id"] == visitor.parameters["result"]


def test_upload_switch_page_and_reload_lose_nothing_and_removal_asks_first(visitor):
    page = visitor.page
    visitor.open("documents", case="leaving", view="add")
    file = {"name": "annex.txt", "mimeType": "text/plain", "buffer": b"Visitors sign the book at the door."}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("button", name=re.compile("Cancel|Dismiss")).first).to_be_visible()
    page.get_by_role("link", name="Settings").click()
    expect(page).to_have_url(re.compile(r"/settings\?case=leaving"))
    page.reload()
    page.get_by_role("link", name="Documents").click()
    expect(page.locator(".passage")).to_have_text("Visitors sign the book at the door.")

    page.get_by_role("tab", name="Manage").click()
    page.get_by_role("button", name="Remove…").click()
    page.get_by_role("button", name="Remove it for good").click()
    expect(page.locator(".passage")).to_contain_text("The fee is due")
    expect(page.get_by_role("button", name="annex")).to_have_count(0)


def test_a_missing_document_is_added_from_the_report_and_the_graph_checked_again(visitor):
    page = visitor.page
    visitor.open("review", case="lacking")
    page.get_by_role("button", name="Upload Annex").click()
    expect(page.get_by_role("textbox", name="Name", exact=True)).to_have_value("Annex")
    file = {"name": "scan-0042.txt", "mimeType": "text/plain", "buffer": b"Back-ups are kept for a year."}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Kept as “Annex”")).to_be_visible()
    page.get_by_role("button", name="Check it again").click()
    expect(page.locator(".passage mark.quoted")).to_have_text("Back-ups are kept for a year.")


def test_users_text_shows_literally(visitor):
    page = visitor.page
    visitor.open("review", case=AWKWARD)
    expect(page.locator(".passage mark.quoted")).to_have_text(f"{AWKWARD}.")
    expect(visitor.box("C1")).to_contain_text(AWKWARD)
    statement = page.locator("strong", has_text="example")
    assert statement.text_content().replace(WORD_JOINER, "") == REWRITTEN
    expect(statement.locator("*")).to_have_count(0)
    expect(visitor.box("K1")).to_contain_text(REWRITTEN)
    page.get_by_role("combobox", name="Check", exact=True).click()
    expect(page.get_by_role("option", name=AWKWARD)).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Cases").click()
    heading = page.get_by_role("heading", name="Fee $5,000")
    assert heading.text_content().replace(WORD_JOINER, "") == AWKWARD
    expect(page.get_by_role("button", name=AWKWARD).first).to_be_visible()
