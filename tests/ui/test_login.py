"""Signing in, in Chromium, against a local OpenID Connect provider."""

import socket
from contextlib import contextmanager

import httpx
import pytest
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect

from tests.browser import LOOPBACK, chromium, served, visit
from tests.graphs import DUTY, citing
from tests.no_models import NO_MODELS
from tests.reading.pdf.printing import drawn, lines_at
from workbench import Workbench
from workbench.access.members import Members, Role
from workbench.library.intake import Filing, Upload

pytestmark = pytest.mark.browser

MEMBERS = {"viewer": "north", "reviewer": "north", "admin": "south", "leaver": "north"}
CONCLUSION = "We must report."


def login_at(port):
    login = {
        "METADATA_URL": f"http://{LOOPBACK}:{port}/.well-known/openid-configuration",
        "CLIENT_ID": "workbench",
        "CLIENT_SECRET": "secret",
        "COOKIE_SECRET": "c" * 32,
    }
    return {f"WORKBENCH_LOGIN_{name}": value for name, value in login.items()}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    users = [User(sub=who, claims={"email": f"{who}@example.org", "name": who.title()}) for who in (*MEMBERS, "guest")]
    with Workbench(home, tenant="north") as north, run_server_in_thread(user_claims=users) as provider:
        for role, tenant in MEMBERS.items():
            Members(north.database).admit(f"{role}@example.org", tenant, Role(role.replace("leaver", "admin")))
        upload = Upload(file_name="ACT.pdf", data=drawn(lines_at(700, DUTY)))
        north.add_upload(upload, Filing(source_id="law", language="en"), case="merger")
        report = north.validate(citing(ref="ACT:p_1"), case="merger")
        with served(home, **NO_MODELS, **login_at(provider.server_port)) as app, chromium() as browser:

            @contextmanager
            def signed_in(who):
                """Comes by a link to the report, and signs in from there."""
                with visit(browser, app) as visitor:
                    # The mock's own page asks a CDN for its looks.
                    visitor.page.route(lambda url: LOOPBACK not in url, lambda route: route.abort())
                    visitor.open("review", case="merger", result=report.id, item="K1")
                    expect(visitor.page.get_by_text(CONCLUSION)).to_have_count(0)
                    visitor.page.get_by_role("button", name="Sign in").click()
                    visitor.page.get_by_role("button", name=who, exact=True).click()
                    visitor.page.wait_for_url(f"{app.url}/**")
                    if who in MEMBERS:
                        visitor.settle()
                    yield visitor

            yield signed_in, north


def test_a_deep_link_a_page_image_and_a_download_are_behind_the_login(team):
    signed_in, north = team
    with signed_in("reviewer") as visitor:
        page = visitor.page
        expect(page.get_by_text(CONCLUSION).first).to_be_visible()
        picture = page.locator("img[src*='/media/']:not([data-testid*=Logo])").first.evaluate("image => image.src")
        page.get_by_role("button", name="More", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("button", name="JSON").click()
        for address in (picture, download.value.url):
            assert page.request.get(address).status == 200
            assert httpx.get(address, trust_env=False).status_code == 401
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        with signed_in("admin") as stranger:
            assert [stranger.page.request.get(address).status for address in (picture, download.value.url)] == [403] * 2
        [act] = north.documents(case="merger")
        restricted = north.upkeep.restrict(act)
        assert httpx.get(download.value.url, cookies=cookies, trust_env=False).status_code == 403
        north.upkeep.restrict(restricted, False)
        page.reload()
        visitor.settle()

        page.get_by_role("button", name="Accept", exact=True).click()
        expect(page.get_by_text("Reviewer (reviewer@").first).to_be_visible()
        [decided] = north.reviews.items("merger", "decided").items
        assert decided.decision.reviewer == "Reviewer (reviewer@example.org)"

        Members(north.database).remove("reviewer@example.org")
        assert page.request.get(picture).status == 401


def test_a_viewer_reads_everything_and_changes_nothing(team):
    with team[0]("viewer") as visitor:
        expect(visitor.page.get_by_text(CONCLUSION).first).to_be_visible()
        expect(visitor.page.get_by_role("button", name="Reject", exact=True, disabled=False)).to_have_count(0)
        for page in ("", "documents", "ask", "cross-check", "settings"):
            visitor.open(page, case="merger")
            expect(visitor.page.locator("[data-testid=stException], [data-testid=stAlertContentError]")).to_have_count(
                0
            )
        visitor.page.get_by_role("tab", name="LLM").click()
        expect(visitor.page.get_by_text("Only an admin")).to_be_visible()


def test_an_admin_changes_settings_but_sees_no_other_tenant(team):
    with team[0]("admin") as visitor:
        expect(visitor.page.get_by_text("There is no case “merger”")).to_be_visible()
        visitor.open("settings")
        visitor.page.get_by_role("tab", name="LLM").click()
        expect(visitor.page.get_by_role("button", name="Connect", exact=True)).to_be_enabled()


def test_someone_who_is_no_member_is_told_so(team):
    with team[0]("guest") as visitor:
        expect(visitor.page.get_by_text("has no access yet")).to_be_visible()
        expect(visitor.page.get_by_text(CONCLUSION)).to_have_count(0)


def test_signing_out_ends_the_other_tab_and_the_old_cookie(team):
    signed_in, north = team
    with signed_in("leaver") as visitor:
        page, cookies = visitor.page, visitor.page.context.cookies()
        other = page.context.new_page()
        other.goto(f"{visitor.url}/documents?case=merger&part=manage")
        other.get_by_role("button", name="Remove…").click()
        removal = other.get_by_role("button", name="Remove it for good")
        expect(removal).to_be_visible()
        page.get_by_role("button", name="Admin").click()
        with page.expect_response("**/auth/logout"):
            page.get_by_role("button", name="Sign out").click()
        removal.evaluate_all("buttons => buttons.forEach(button => button.click())")
        expect(other.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        other.reload()
        expect(other.get_by_role("button", name="Sign in")).to_be_visible()
        assert len(north.documents(case="merger")) == 1

        page.context.add_cookies(cookies)
        visitor.open("review", case="merger")
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    with signed_in("leaver") as visitor:
        expect(visitor.page.get_by_text(CONCLUSION).first).to_be_visible()


def test_a_refusal_by_the_provider_is_told(team):
    with team[0]("Deny") as visitor:
        expect(visitor.page.get_by_text("refused the sign-in (access_denied)")).to_be_visible()
        visitor.page.goto(f"{visitor.url}/oauth2callback?code=expired&state=unknown")
        expect(visitor.page.get_by_text("did not confirm who you are")).to_be_visible()


def test_a_provider_that_is_down_is_told(team, tmp_path):
    with socket.socket() as silent, team[0]("viewer") as elsewhere:
        silent.bind((LOOPBACK, 0))
        with (
            served(tmp_path, **login_at(silent.getsockname()[1])) as app,
            visit(elsewhere.page.context.browser, app) as visitor,
        ):
            visitor.open()
            visitor.page.get_by_role("button", name="Sign in").click()
            expect(visitor.page.get_by_text("provider could not be reached")).to_be_visible()
