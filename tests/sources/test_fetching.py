import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.graphs import citing, node
from workbench import Workbench, WorkbenchError
from workbench.sources.acts import find_act

SMALL_ACT = b"<html><body><p>Article 1</p><p>Firms shall report.</p><p>Article 2</p><p>It applies.</p></body></html>"


def bindings(*rows):
    return json.dumps({"results": {"bindings": [{k: {"value": v} for k, v in row.items()} for row in rows]}}).encode()


class Office(BaseHTTPRequestHandler):
    """Replays saved texts as the Publications Office serves them: through a redirect, by number and language."""

    def do_GET(self):
        office, address = self.server, urlsplit(self.path)
        celex = address.path.rpartition("/")[2]
        if celex == "sparql":
            query = parse_qs(address.query)["query"][0]
            act = re.search(r'"(\w+)"\^\^', query)[1]
            versions = bindings(*({"celex": number} for number in office.consolidations))
            self.reply(
                200 if act in office.in_force else 500,
                versions if "consolidated" in query else office.in_force.get(act, b""),
            )
        elif office.faults:
            self.reply(office.faults.pop(0))
        elif "/celex/" in address.path and office.parts:
            links = "".join(f'<li title="item"><a href="{link}">{link}</a></li>' for link in office.parts)
            self.reply(300, f"<html><body>List of URI's:<ul>{links}</ul></body></html>".encode())
        elif "/celex/" in address.path:
            self.reply(303, Location=f"{office.redirect_to}/resource/cellar/{celex}")
        else:
            text = office.texts.get((celex, self.headers["Accept-Language"]))
            self.reply(200, text) if text and "text/html" in self.headers["Accept"] else self.reply(404)

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def office(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Office) as server:
        server.texts, server.faults, server.consolidations = {("32022R2554", "en"): SMALL_ACT}, [], []
        server.in_force = {"32022R2554": bindings({"force": "1", "entryForce": "2023-01-16"})}
        server.redirect_to, server.parts = "", []
        monkeypatch.setenv("WORKBENCH_LAW_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("workbench.sources.publications_office.FIRST_WAIT_SECONDS", 0)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def workbench(office):
    with Workbench() as opened:
        yield opened


@pytest.fixture
def real_law(office, public_data):
    for path in (public_data / "law").glob("*html"):
        _, celex, _, language, _ = path.name.split(".")
        office.texts[celex, language] = path.read_bytes()
    for name, celex in (("gdpr", "32016R0679"), ("aiact", "32024R1689")):
        office.in_force[celex] = (public_data / "law" / f"{name}.cellar-sparql.json").read_bytes()
    office.consolidations = ["02016R0679-20160504", "02024R1689-20260727"]


def check(workbench, quote, ref, as_of=None):
    report = workbench.validate(citing(quote, ref, source="eu-regulations"), as_of=as_of)
    edition = " ".join(finding.message for finding in report.findings if finding.check == "edition")
    return node(report, "C1").status, node(report, "C1").evidence_ceiling, edition


def test_an_act_that_is_still_rendering_is_asked_for_again(workbench, office):
    office.faults = [202, 200, 503]
    fetched = workbench.fetch("dora")
    assert check(workbench, "Firms shall report.", "DORA:art_1") == ("bound", "DET", "")
    assert workbench.fetch("32022R2554").versions == fetched.versions


@pytest.mark.parametrize(
    ("faults", "message"),
    [([404], "has no 32022R2554 in en"), ([406], "Download its PDF"), ([202] * 5, "still preparing"), ([403], "403")],
)
def test_a_refusal_says_what_to_do_and_adds_nothing(workbench, office, faults, message):
    office.faults = faults
    with pytest.raises(WorkbenchError, match=message):
        workbench.fetch("DORA")
    assert workbench.documents() == []


def test_a_redirect_to_another_host_is_not_followed(workbench, office):
    office.redirect_to = f"http://localhost:{office.server_port}"
    with pytest.raises(WorkbenchError, match="redirected to localhost"):
        workbench.fetch("DORA")


def test_an_act_in_parts_is_joined_and_never_added_in_part(workbench, office):
    office.parts = [f"http://127.0.0.1:{office.server_port}/resource/cellar/DOC_{n}" for n in (1, 2)]
    office.texts["DOC_1", "en"] = SMALL_ACT
    with pytest.raises(WorkbenchError, match="in parts, and did not give them all"):
        workbench.fetch("DORA")
    assert workbench.documents() == []
    office.texts["DOC_2", "en"] = "<html><body><p>ANNEX I</p><p>The fee is €5 a day.</p></body></html>".encode()
    workbench.fetch("DORA")
    assert check(workbench, "Firms shall report.", "DORA:art_1") == ("bound", "DET", "")
    assert check(workbench, "The fee is €5 a day.", "DORA:anx_I") == ("bound", "DET", "")


def test_a_part_on_another_host_is_not_fetched(workbench, office):
    office.parts = [f"http://localhost:{office.server_port}/resource/cellar/32022R2554"]
    with pytest.raises(WorkbenchError, match="localhost, which is not called"):
        workbench.fetch("DORA")


def test_the_end_of_one_part_does_not_repeal_an_act_that_is_in_force(workbench, office):
    office.in_force["32022R2554"] = bindings({"force": "1", "entryForce": "2023-01-16", "endValidity": "2024-06-30"})
    workbench.fetch("DORA")
    assert check(workbench, "Firms shall report.", "DORA:art_1") == ("bound", "DET", "")


def test_without_in_force_data_the_edition_is_unverified(workbench, office):
    office.in_force = {}
    assert "unverified" in workbench.fetch("DORA").warnings[0]
    assert check(workbench, "Firms shall report.", "DORA:art_1")[:2] == ("bound", "INT")


def test_an_original_is_superseded_even_when_its_successor_cannot_be_had(workbench, office):
    office.consolidations = ["02022R2554-20240101", "02022R2554-29990101"]
    assert len(workbench.fetch("DORA").warnings) == 2
    assert "applied only until 31 December 2023" in check(workbench, "Firms shall report.", "DORA:art_1")[2]
    assert check(workbench, "Firms shall report.", "DORA:art_1", "2023-06-01") == ("bound", "DET", "")


@pytest.mark.parametrize("given", ["AI Act", "ai-act", "32024R1689", "celex:32024r1689", "02024R1689-20260727"])
def test_an_act_is_known_by_name_or_number(given):
    assert find_act(given).name == "AI-Act"


@pytest.mark.parametrize("given", ["../../x", '3" } DROP', "52020PC0595", ""])
def test_anything_else_is_refused_before_a_call(given):
    with pytest.raises(WorkbenchError, match="act: "):
        find_act(given)


def test_the_corrected_and_of_gdpr_article_37_matches_only_the_original(workbench, real_law):
    original, consolidated = workbench.fetch("GDPR").versions
    quote = "special categories of data pursuant to Article 9 {} personal data relating to criminal convictions"
    assert check(workbench, quote.format("or"), "GDPR:art_37")[::2] == ("bound", "")
    status, _, edition = check(workbench, quote.format("and"), "GDPR:art_37")
    assert (status, "matches only the original edition" in edition) == ("quote_mismatch", True)
    recital = "The protection of natural persons in relation to the processing of personal data is a fundamental right."
    assert check(workbench, recital, "GDPR:rct_1") == ("bound", "DET", "")
    [change] = [change for change in workbench.compare(original.id, consolidated.id).changes if change.key == "art_37"]
    assert [run.text.strip() for run in change.words if run.change != "same"] == ["and", "or"]


def test_the_ai_acts_dates_depend_on_the_day_of_the_check(workbench, real_law):
    workbench.fetch("AI Act")
    quote = "Article 6(1) and the corresponding obligations in this Regulation shall apply from 2 August 2027."
    assert check(workbench, quote, "AI-Act:art_113", "2025-01-01") == ("bound", "DET", "")
    assert check(workbench, quote, "AI-Act:art_113", "2026-07-27")[0] == "quote_mismatch"
    assert "not yet in force" in check(workbench, quote, "AI-Act:art_113", "2024-07-01")[2]


@pytest.mark.parametrize(
    ("name", "last_day", "quote"),
    [
        ("NIS1", "2024-10-17", "This Directive lays down measures with a view to achieving …"),
        ("DPD", "2018-05-24", "In accordance with this Directive, Member States shall protect …"),
    ],
)
def test_a_repealed_act_settles_nothing_today(workbench, office, real_law, name, last_day, quote):
    office.in_force[find_act(name).celex] = bindings({"force": "0", "endValidity": last_day})
    workbench.fetch(name)
    status, ceiling, edition = check(workbench, quote, f"{name}:art_1")
    assert (status, ceiling, "repealed" in edition) == ("bound", "INT", True)
    assert check(workbench, quote, f"{name}:art_1", last_day) == ("bound", "DET", "")
