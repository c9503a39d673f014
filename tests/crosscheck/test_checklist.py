import re
from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.crosscheck.sources import reading
from tests.no_models import ABSENT
from tests.scripted_chat import ScriptedChat
from workbench import Workbench, WorkbenchError
from workbench.crosscheck import as_workbook, requirements_of

CONTRACT = """# Hosting Contract

1. The Supplier shall delete all Customer Data within 30 days after the end of the contract.

2. The Supplier shall encrypt backups.

3. The Supplier may carry out a penetration test.

4. The Supplier will not keep a register of visitors.

5. The Supplier shall report outages.

6. The Customer shall keep the keys in a safe.

[ ] This box is about audits. The Supplier shall hold ISO 27001 certification.
"""
LONG = (
    "Taking into account the state of the art, the supplier shall draw up a plan for the training of drivers and "
    "mechanics, including those of hired vans and trailers; the supplier shall also {}."
)


def test_a_provision_gives_its_points_and_a_policy_its_duties():
    policy = reading(
        "# Policy\n\nThis policy is new.\n\n1.1 A contract must state:\n\n(a) the price; and\n\n(b) the term.\n\n"
        "1.2 Staff may work from home. Only directors may sign."
    )
    assert [(each.label, each.point or each.text) for each in requirements_of(policy)] == [
        ("Clause 1.1(a)", "the price"),
        ("Clause 1.1(b)", "the term"),
        ("Clause 1.2", "Only directors may sign."),
    ]
    clause = policy.provision("cl_1.1")
    assert [each.text for each in requirements_of(policy, policy.span(clause.start, clause.end))] == [
        "A contract must state the price.",
        "A contract must state the term.",
    ]


def test_a_requirement_knows_what_it_cites_in_its_own_act():
    act = reading(
        "# Carriage Act\n\n## Article 1\n\n### Sealed crates\n\nCrates are sealed.\n\n"
        "## Article 2\n\n### Cold storage\n\nFish is cooled.\n\n## Article 3\n\n### Duties\n\n"
        "1. Vans are washed daily. So are trailers.\n\n"
        "2. The carrier shall observe Articles 1 to 2 and paragraph 1.\n\n"
        "3. The carrier shall observe Article 2 of the Roads Act."
    )
    assert [each.cited for each in requirements_of(act)] == [
        ("Sealed crates", "Cold storage", "Vans are washed daily."),
        (),
    ]


def test_a_spreadsheet_gives_its_rows():
    sheet = reading(
        "Owner,Req ID,Requirement,Notes\nIT,R-1,Backups are encrypted at rest,Asked for at the last board meeting\n"
        "HR,R-2,Staff are screened before hiring,\nIT,R-3,,Withdrawn\n",
        "list.csv",
    )
    assert [(each.label, each.text) for each in requirements_of(sheet)] == [
        ("R-1", "Backups are encrypted at rest"),
        ("R-2", "Staff are screened before hiring"),
    ]


@pytest.mark.models
def test_each_requirement_gets_an_outcome_and_the_grid_downloads(workbench, add_text):
    wanted = {
        "The vendor must delete customer data within 10 days after the contract ends.": ["conflict"],
        "The vendor must delete customer data within 60 days after the contract ends.": ["evidence found"],
        "The Supplier shall encrypt backups.": ["evidence found"],
        "The vendor must carry out a penetration test.": ["nothing found", "conflict"],
        "The vendor must keep a register of visitors.": ["conflict"],
        "The vendor must report outages within one hour.": ["nothing found"],
        "The vendor must hold ISO 27001 certification.": ["nothing found"],
        "The vendor must keep the keys in a safe.": ["nothing found", "conflict"],
        "=HYPERLINK(1) must be insured.": ["nothing found"],
    }
    french = add_text("Le prestataire chiffre les sauvegardes.", "contrat.md", language="fr")
    grid = workbench.checklist([*wanted, *wanted], [add_text(CONTRACT, "contract.md").id, french.id])
    assert [row.requirement.text for row in grid.rows] == list(wanted)
    for row in grid.rows:
        assert row.cells[0].outcome in wanted[row.requirement.text], row.requirement.text
        assert row.cells[1].outcome == "not checked"
    [quote] = grid.rows[0].cells[0].quotes
    assert [place.slice(quote.quote) for place in quote.differing] == ["30 days"]

    sheet = load_workbook(BytesIO(as_workbook(grid)))["Checklist"]
    assert [cell.value for cell in sheet[2][2:]] == ["Conflict", f"“{quote.quote}” (Clause 1)", "Not checked", None]
    assert sheet.cell(sheet.max_row, 2).data_type == "s"


@pytest.mark.models
def test_a_long_requirement_is_looked_for_part_by_part(workbench, add_text):
    workbench.models.folder(workbench.settings.models.reader)
    workbench.models.folder(workbench.settings.models.reranker)
    duties = (
        "encrypt stored backups",
        "encrypt stored backups daily",
        "never encrypt stored backups",
        "keep the keys in a safe",
    )
    grid = workbench.checklist([LONG.format(duty) for duty in duties], [add_text(CONTRACT).id])
    found, *others = (row.cells[0] for row in grid.rows)
    assert (found.outcome, found.quotes[0].quote) == ("evidence found", "The Supplier shall encrypt backups.")
    assert "this much of it: the Supplier shall also encrypt stored backups" in found.explanation
    assert "evidence found" not in [cell.outcome for cell in others]


@pytest.mark.models
def test_without_the_reader_a_checklist_says_what_it_left_out(monkeypatch, tmp_path):
    monkeypatch.setenv("WORKBENCH_MODELS_READER", ABSENT)
    (contract := tmp_path / "contract.md").write_text(CONTRACT)
    with Workbench(tmp_path / "home") as workbench:
        grid = workbench.checklist([LONG.format("wash the vans")], [workbench.add(contract).id])
    assert grid.rows[0].cells[0].outcome == "nothing found"
    assert "not looked for part by part" in grid.not_examined[0]


@pytest.mark.models
def test_an_llm_is_asked_about_open_rows_and_must_name_a_statement_that_it_was_shown(workbench, add_text):
    def answer(request):
        known = re.search(r"(S\d+): The Supplier shall report", request.prompt)[1]
        id_ = known if "Downtime" in request.prompt else "S99"
        return {"verdict": "support", "id": id_, "confidence": 0.8, "explanation": "Outages are reported."}

    wanted = ["The Supplier shall encrypt backups.", "Downtime is made known to us.", "Cars must be insured."]
    with ScriptedChat(answer) as server:
        workbench.connect_chat(server.url, "scripted")
        grid = workbench.checklist(wanted, [add_text(CONTRACT).id])
    cells = [row.cells[0] for row in grid.rows]
    assert [cell.basis for cell in cells] == ["nli", "llm", None]
    assert cells[1].quotes[0].quote == "The Supplier shall report outages."
    assert "“S99”, which it was not shown" in grid.not_examined[0]


def test_too_many_requirements_are_refused_at_once(no_models, workbench, add_text):
    with pytest.raises(WorkbenchError, match="501, and a checklist takes 500"):
        workbench.checklist([f"Rule {number} must hold." for number in range(501)], [add_text(CONTRACT).id])
