import json

import pytest
from typer.testing import CliRunner

from tests.crosscheck.sources import DATA
from tests.scripted_chat import Fail, ScriptedChat
from workbench import Workbench, WorkbenchError
from workbench.claims.judge import Judge
from workbench.cli import app
from workbench.models.local import LocalModels
from workbench.settings import Settings
from workbench.settings.crosscheck import CrossCheckSettings

CONTRACT = """# Cleaning Contract

Between Orvale Cleaning Ltd (the "Contractor") and Tellmark Hotels Ltd (the "Client").

1. The Client shall pay each invoice within 30 days.

2. The Contractor shall clean the kitchen extractor ducts by 31 March 2026.

3. The Contractor shall not use bleach in guest rooms.

4. The Contractor shall train its staff in first aid every year.

5. Lost property is kept for 12 weeks.

6. The Contractor may hang a sign on the gate.
"""
REPORT = """# Site report

Orvale Cleaning Ltd works for Tellmark Hotels Ltd.

Tellmark pays each invoice after 45 days.

The kitchen extractor ducts were cleaned on 9 March 2026.

Orvale's cleaners used bleach in the guest rooms.

Tellmark trains its staff in first aid every three years.

Lost property is kept for 84 days.

A sign now hangs on the gate.
"""
NOTHING = {"findings": []}


@pytest.fixture
def ids(add_text):
    return [add_text(CONTRACT, "contract.md").id, add_text(REPORT, "report.md").id]


def said(findings):
    """Each finding by its kind and a word of its subject."""
    subjects = ("invoice", "ducts", "bleach", "first aid", "property")
    return [(each.kind, next((word for word in subjects if word in each.a.quote), each.a.quote)) for each in findings]


def script(pair=None, scan=NOTHING):
    unsure = {"verdict": "none", "confidence": 0.9, "explanation": "Other things."}
    return lambda request: scan if "each after its id" in request.prompt else pair or unsure


@pytest.mark.models
def test_conflicts_come_first_and_look_alikes_are_left_out(workbench, ids):
    check = workbench.cross_check(ids)
    assert sorted(said(check.findings[:2])) == [("contradiction", "bleach"), ("contradiction", "invoice")]
    assert said(check.findings[2:]) == [("support", "ducts")]
    late = next(each for each in check.findings if "invoice" in each.a.quote)
    assert (late.basis, late.explanation) == ("values", "Within 30 days in contract, but 45 days in report.")
    assert [place.slice(side.quote) for side in (late.a, late.b) for place in side.differing] == ["30 days", "45 days"]
    for side in (side for each in check.findings for side in (each.a, each.b)):
        assert side.span.slice(workbench.read(side.document_id).text) == side.quote
    assert check.stats.judged == check.stats.candidates > check.stats.rule_candidates > 0
    assert [each.id for each in workbench.cross_check(ids[::-1]).findings] == [each.id for each in check.findings]


@pytest.mark.models
def test_a_finding_opens_as_a_graph_that_rests_on_an_assumption(workbench, ids):
    check = workbench.cross_check(ids)
    report = workbench.as_graph(check.id, check.findings[0].id)
    assert [node.status for node in report.nodes if node.id.startswith("C")] == ["bound", "bound"]
    assert next(node for node in report.nodes if node.id == "K1").conditional_on


@pytest.mark.models
def test_a_further_document_pays_only_for_itself(workbench, ids, add_text, monkeypatch):
    first, read = workbench.cross_check(ids), []
    embed, entail = LocalModels.embed, Judge.entail
    monkeypatch.setattr(LocalModels, "embed", lambda s, texts, **kw: read.extend(texts) or embed(s, texts, **kw))
    monkeypatch.setattr(Judge, "entail", lambda s, pairs, tick: read.extend(map(str, pairs)) or entail(s, pairs, tick))
    assert workbench.cross_check(ids).findings == first.findings
    assert not read
    workbench.cross_check([*ids, add_text("Unclaimed lost property is kept for two years.", "memo.md").id])
    assert read
    assert all("Unclaimed" in text for text in read)


@pytest.mark.models
def test_a_register_row_must_repeat_its_contract(workbench, add_text):
    contract = add_text(CONTRACT + "\n7. This contract expires on 30 June 2028.\n", "contract.md")
    rows = (
        "Vendor,Start,Contract end\nOrvale Cleaning Ltd,2025-07-01,2027-06-30\nBirch Linen Ltd,2024-01-01,2026-12-31\n"
    )
    [finding] = workbench.cross_check([contract.id, add_text(rows, "vendors.csv").id]).findings
    assert finding.explanation == "30 June 2028 in contract, but 2027-06-30 (Contract end) in vendors."


@pytest.mark.models
def test_two_editions_give_what_changed(workbench, add_text):
    old = (DATA / "clinic" / "lab-contract.md").read_text(encoding="utf-8")
    new = old.replace("ten years", "eight years").replace("1.2 Either side", "1.2 Under clause 5, either side")
    check = workbench.cross_check([add_text(old, "old.md").id, add_text(new, "new.md").id])
    assert [each.explanation for each in check.findings] == ["Ten years in old, but eight years in new."]


def test_a_renamed_copy_gives_nothing_and_says_how_much_was_compared(no_models, workbench):
    file = DATA / "clinic" / "lab-contract.md"
    check = workbench.cross_check([workbench.add(file).id, workbench.add(file, name="copy").id])
    assert (check.status, check.findings, check.leads) == ("completed", (), ())
    assert check.stats.repeated == check.documents[0].statements > 20
    assert f"{check.stats.repeated} statements are word for word the same" in check.summary


@pytest.mark.models
def test_a_spent_budget_is_reported(tmp_path, ids):
    settings = Settings(crosscheck=CrossCheckSettings(max_pairs=1, max_statements=10))
    with Workbench(tmp_path / "home", settings=settings) as workbench:
        check = workbench.cross_check(ids)
    assert [document.examined for document in check.documents] == [5, 5]
    assert len(check.findings) == 1
    assert check.stats.not_judged > 0
    assert sum("WORKBENCH_CROSSCHECK_MAX_" in notice for notice in check.not_examined) == 3


@pytest.mark.models
def test_raising_in_progress_cancels(workbench, ids):
    def cancel(stage, done, total):
        if stage == "Comparing statements" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workbench.cross_check(ids, progress=cancel)


def test_a_missing_model_is_a_result_with_its_reason(no_models, workbench, ids):
    for result in (workbench.cross_check(ids), workbench.checklist(["Rooms must be cleaned daily."], ids)):
        assert result.status == "unavailable"
        assert "nobody/absent-model" in result.summary


def test_one_document_is_refused(workbench, ids):
    with pytest.raises(WorkbenchError, match="two or more"):
        workbench.cross_check([ids[0], ids[0]])


@pytest.mark.models
def test_an_llm_names_ids_and_the_quotes_stay_ours(workbench, ids):
    def pair(a, b, kind="contradiction"):
        return {"kind": kind, "a": a, "b": b, "confidence": 0.8, "explanation": "Es passt nicht."}

    scan = {"findings": [pair("A5", "[b5]"), pair("A2", "B99"), pair("A2", "A3"), pair("A2", "B3", "support")]}
    with ScriptedChat(script(scan=scan)) as server:
        workbench.connect_chat(server.url, "scripted")
        check = workbench.cross_check(ids, lang="de-AT")
    [found] = [each for each in check.findings if each.basis == "llm" and each.kind == "contradiction"]
    assert (found.explanation, found.channels) == ("Es passt nicht.", ("llm",))
    assert found.b.quote == "Tellmark trains its staff in first aid every three years."
    assert "A2 and B99; A2 and A3" in check.not_examined[0]
    assert all('code "de"' in request.prompt for request in server.requests)
    assert "scripted" in check.models


@pytest.mark.models
def test_an_llm_settles_doubtful_pairs_but_cannot_overrule_figures(workbench, add_text, monkeypatch):
    monkeypatch.setattr("workbench.crosscheck.checker.SURE_FROM", 1)
    texts = ("Invoices must be paid within 30 days.", "Invoices were paid after 45 days.")
    ids = [add_text(text, f"{number}.md").id for number, text in enumerate(texts)]
    for verdict, kind, reason in (
        ("support", "support", "figures do not agree"),
        ("none", "contradiction", "disagrees"),
    ):
        with ScriptedChat(script({"verdict": verdict, "confidence": 1, "explanation": "Fine."})) as server:
            workbench.connect_chat(server.url, "scripted")
            check = workbench.cross_check(ids)
        assert (check.findings, check.stats.llm_judged) == ((), 1)
        assert [(each.kind, reason in each.explanation) for each in check.leads] == [(kind, True)]


@pytest.mark.models
def test_a_failing_llm_leaves_the_local_findings(workbench, ids):
    local = workbench.cross_check(ids)
    with ScriptedChat(Fail(400, "no such model")) as server:
        workbench.connect_chat(server.url, "scripted")
        check = workbench.cross_check(ids)
    assert check.findings == local.findings
    assert "The LLM gave no usable answer" in check.not_examined[-1]


@pytest.mark.models
def test_the_commands_take_files_and_names(tmp_path):
    files = [tmp_path / "contract.md", tmp_path / "report.md"]
    for file, text in zip(files, (CONTRACT, REPORT), strict=True):
        file.write_text(text, encoding="utf-8")
    assert "but 45 days in report" in CliRunner().invoke(app, ["cross-check", *map(str, files)]).output
    grid = tmp_path / "grid.xlsx"
    listed = CliRunner().invoke(app, ["checklist", "contract", "report", "--json", "--out", str(grid)])
    assert json.loads(listed.stdout)["rows"][0]["cells"][0]["outcome"] == "conflict"
    assert grid.read_bytes().startswith(b"PK")


@pytest.mark.models
def test_a_contract_that_makes_a_policys_duty_optional_conflicts_but_a_stricter_one_does_not(workbench, add_text):
    policy = """# Supplier Policy

1. The Supplier must encrypt all backup tapes.

2. The Supplier may publish a yearly energy report.

3. The Supplier must insure the leased vehicles.
"""
    contract = """# Hosting Agreement

1. The Supplier may encrypt all backup tapes.

2. The Supplier shall publish a yearly energy report.

3. The Customer may insure the leased vehicles.
"""
    check = workbench.cross_check([add_text(policy, "policy.md").id, add_text(contract, "agreement.md").id])
    [found] = [each for each in check.findings if each.kind == "contradiction"]
    assert ("backup tapes" in found.a.quote, found.basis) == (True, "rule")
    assert "“must”" in found.explanation and "only “may”" in found.explanation
