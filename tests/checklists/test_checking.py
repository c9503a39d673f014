import json
import re

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from tests.checklists.test_suppliers import zipped
from tests.scripted_chat import ScriptedChat
from workbench import WorkbenchError
from workbench.checklists.roles import Roles
from workbench.cli import app
from workbench.engine import pasting
from workbench.models.nli import Nli

pytestmark = pytest.mark.models

CONTRACT = """# Hosting Contract

1. The Supplier shall delete all Customer Data within 30 days after the end of the contract.

2. The Supplier shall encrypt backups.

3. The Supplier shall report outages.

4. The Data Processing Addendum is incorporated into this Agreement by reference.

[ ] This box is about audits. The Supplier shall hold ISO 27001 certification.
"""
ADDENDUM = "# Data Processing Addendum\n\n1. The Processor remains fully liable for the acts of its sub-processors."
BACKUPS, CARS = "The vendor must encrypt backups.", "Company cars must be washed."


@pytest.fixture
def contract(add_text):
    return add_text(CONTRACT, "contract.md")


def outcomes(grid):
    return [row.cells[0].outcome for row in grid.rows]


def test_each_requirement_gets_one_row_with_an_outcome_and_three_clauses(workbench, add_text, contract):
    wanted = {
        "The Supplier must delete customer data within 60 days after the contract ends.": "evidence found",
        "The vendor must hold ISO 27001 certification.": "nothing found",
        CARS: "nothing found",
    }
    french = add_text("Le prestataire chiffre les sauvegardes.", "contrat.md", language="fr")
    grid = workbench.checklist([*wanted, *wanted], [contract.id, french.id])
    assert [(row.requirement.text, row.cells[0].outcome) for row in grid.rows] == list(wanted.items())
    assert {(len(row.cells[0].clauses), row.cells[1].outcome) for row in grid.rows} == {(3, "not checked")}


def test_a_longer_period_than_the_rule_allows_is_a_conflict(workbench, contract):
    rule = "The Supplier must delete customer data within 10 days after the contract ends."
    [quote] = workbench.checklist([rule], [contract.id]).rows[0].cells[0].quotes
    assert [place.slice(quote.quote) for place in quote.differing] == ["within 30 days"]


def test_a_longer_period_in_a_terse_passive_clause_is_a_conflict(workbench, add_text):
    terms = add_text("1. Backups are not encrypted.\n\n2. Data is deleted 90 days after termination.", "terms.md")
    rule = "The supplier must delete customer data within 30 days after termination."
    assert outcomes(workbench.checklist([rule], [terms.id])) == ["conflict"]


def test_shall_meets_must(workbench, contract):
    assert outcomes(workbench.checklist([BACKUPS], [contract.id])) == ["evidence found"]


@pytest.mark.xfail(reason="the judge leaves it open")
def test_a_shorter_deadline_among_other_figures_is_evidence(workbench, public_data):
    cirrus = workbench.add(public_data / "tried/hosting/cirrus-contract.txt")
    rule = "The supplier must report a security incident within 24 hours."
    assert outcomes(workbench.checklist([rule], [cirrus.id])) == ["evidence found"]


def test_a_promise_to_consider_a_veto_and_a_carve_out_are_no_evidence(workbench, public_data):
    folder = public_data / "tried/hosting"
    rules = workbench.add(folder / "requirements.csv")
    cirrus, schedule = (workbench.add(folder / name) for name in ("cirrus-contract.txt", "insurance-schedule.txt"))
    grid = workbench.checklist(rules.id, [cirrus.id, rules.id])
    found = {row.requirement.label: row.cells[0].outcome for row in grid.rows}
    assert [label for label in ("R3", "R4", "R5", "R7") if found[label] == "evidence found"] == ["R7"]
    assert found["R2"] == "conflict"
    assert "“24 months”" in grid.rows[-1].cells[0].explanation
    assert {row.cells[1].outcome for row in grid.rows} == {"not checked"}
    kinds = [f"The supplier must hold {kind}insurance." for kind in ("", "cyber ", "motor ")]
    assert [each == "evidence found" for each in outcomes(workbench.checklist(kinds, [schedule.id]))] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "sheet",
    [
        "Ref,Requirement,Reply\nR1,Backups are encrypted.,Open\nR2,Outages are reported.,Open\n",
        "The supplier must encrypt backups.\nThe supplier must report outages.\n",
    ],
)
def test_a_spreadsheet_of_requirements_is_no_evidence_for_a_typed_rule(workbench, add_text, sheet):
    listing, terms = add_text(sheet, "wishes.csv"), add_text("1. Invoices are due within 30 days.", "terms.md")
    register = add_text("System,Backups\nPortal,The vendor encrypts backups.\nMail,None\n", "systems.csv")
    grid = workbench.checklist([BACKUPS], [listing.id, register.id], suppliers={"Both": [listing.id, terms.id]})
    assert [cell.outcome for cell in grid.rows[0].cells[:2]] == ["nothing found", "not checked"]
    assert [each.label for each in grid.documents if not each.examined] == ["wishes"]
    assert grid.not_examined[0].startswith("wishes was left out. It reads as a list of requirements")


def test_nor_is_a_list_of_requirements_in_plain_text(workbench, add_text):
    listing = add_text(f"{BACKUPS}\nThe vendor must report outages.", "wishes.txt")
    assert outcomes(workbench.checklist([BACKUPS], [listing.id])) == ["not checked"]


def test_a_supplier_is_all_its_documents_and_one_that_is_missing_is_named(workbench, add_text, contract):
    addendum = add_text(ADDENDUM, "annex.md")
    suppliers = {"Whole": [contract.id, addendum.id], "Part": [contract.id]}
    grid = workbench.checklist(["The processor must answer for its sub-processors."], suppliers=suppliers)
    whole, part = grid.rows[0].cells
    assert (whole.outcome, whole.document_id, part.outcome) == ("evidence found", addendum.id, "nothing found")
    assert [[each.name for each in supplier.missing] for supplier in grid.suppliers] == [
        [],
        ["Data Processing Addendum"],
    ]
    assert "Part incorporates" in grid.not_examined[0]


def test_a_second_run_reads_only_what_changed(workbench, contract, monkeypatch):
    first, read, statements = workbench.checklist([BACKUPS], [contract.id]), Nli.read, set()
    monkeypatch.setattr(
        Nli, "read", lambda nli, clause, statement: statements.add(statement) or read(nli, clause, statement)
    )
    second = workbench.checklist([BACKUPS, "The Supplier must report outages."], [contract.id])
    assert (second.rows[0], statements) == (first.rows[0], {"The Supplier must report outages."})


def test_an_example_leads_to_a_clause_in_quite_other_words(workbench, contract):
    rule = "Downtime is never a secret."
    [row] = workbench.checklist([{"text": rule, "examples": ["Vendor will report all outages."]}], [contract.id]).rows
    assert row.cells[0].clauses[0].quote == "The Supplier shall report outages."


def test_a_built_in_rule_with_its_examples_finds_a_conflict_and_no_evidence_in_a_carve_out(workbench, add_text):
    terms = """# Data terms

1. No inspection by the Controller is permitted.

2. The Processor erases the personal data when the services end, apart from any that it would like to keep.

3. Staff who see the personal data have signed a promise of secrecy.
"""
    grid = workbench.checklist("GDPR Article 28(3)", [add_text(terms, "terms.md").id])
    audits, deletes, staff = (
        next(row.cells[0].outcome for row in grid.rows if word in row.requirement.text)
        for word in ("audits", "deletes", "confidentiality")
    )
    assert (audits, deletes == "evidence found", staff) == ("conflict", False, "evidence found")


@pytest.mark.parametrize(
    ("rule", "read"),
    [
        ("We must get our data back.", "The Client must get the Client's data back."),
        ("Our auditors must be let in by the US office.", "The Client's auditors must be let in by the US office."),
        ("The customer must pay us.", "The customer must pay us."),
    ],
)
def test_a_rules_we_is_the_contracts_customer(workbench, add_text, rule, read):
    terms = add_text("1. The Host shall return all files to the Client.", "terms.md")
    assert Roles([workbench.read(terms.id)]).named(rule) == read


def test_the_next_supplier_with_the_same_words_gets_the_reviewers_correction(workbench, add_text, contract):
    rule = "The Supplier shall encrypt backups."
    first = workbench.checklist([rule], [contract.id])
    [item] = workbench.reviews.of_result(first.id).values()
    workbench.reviews.decide(None, item.id, "partly", "Reviewer A", "No key length.", seen=item.seen)
    other = add_text(CONTRACT.replace("30 days", "40 days"), "other.md")
    second, [example] = workbench.checklist([rule], [other.id]), workbench.examples.of(rule)
    assert (outcomes(first), outcomes(second)) == (["evidence found"], ["nothing found"])
    assert second.rows[0].learned_from == (example.id,)
    assert pasting.prompt_for(workbench, second.id).tasks == 0, "No LLM is asked to overrule her."


def test_a_point_that_was_met_is_no_evidence_after_another_lead_in_or_heading(workbench, add_text):
    rule, points = "The supplier must test its recovery plan.", "(a) test the recovery plan;\n\n(b) send invoices."
    openings = ["1. The Supplier shall:", "1. The Supplier may, if it so chooses:", "1. The Customer shall:"]
    met, *others = (add_text(f"# Terms\n\n{each}\n\n{points}", f"{at}.md").id for at, each in enumerate(openings))
    others.append(add_text("# Terms\n\nWe host.\n\n## Not included\n\n- Test the recovery plan.", "list.md").id)
    [item] = workbench.reviews.of_result(workbench.checklist([rule], [met]).id).values()
    workbench.reviews.decide(None, item.id, "accept", "Reviewer A", seen=item.seen)
    assert "reviewer" not in [cell.basis for cell in workbench.checklist([rule], others).rows[0].cells]


def test_words_that_a_reviewer_found_to_meet_a_rule_meet_it_for_the_next_supplier(workbench, add_text, contract):
    rule = "The Supplier must report outages by telephone."
    first = workbench.checklist([rule], [contract.id])
    [item], [cell] = workbench.reviews.of_result(first.id).values(), first.rows[0].cells
    workbench.reviews.decide(None, item.id, "accept", "Reviewer A", seen=item.seen, evidence=cell.nearest.span)
    other = add_text(CONTRACT.replace("30 days", "40 days"), "other.md")
    [cell] = workbench.checklist([rule], [other.id]).rows[0].cells
    assert (cell.outcome, cell.basis) == ("evidence found", "reviewer")


def test_what_one_of_a_suppliers_documents_takes_back_is_a_conflict(workbench, add_text, contract):
    annex = add_text("# Annex\n\n1. This Annex prevails.\n\n2. Backups are not encrypted.", "annex.md")
    harmless = add_text(ADDENDUM, "addendum.md")
    suppliers = {"Both ways": [contract.id, annex.id], "One way": [contract.id, harmless.id]}
    both, one = workbench.checklist([BACKUPS], suppliers=suppliers).rows[0].cells
    assert (both.outcome, one.outcome) == ("conflict", "evidence found")
    assert [side.document_id for side in both.clauses[:2]] == [annex.id, contract.id]


def test_what_an_annex_in_the_same_file_takes_back_is_a_conflict(workbench, add_text):
    annex = "\n## Annex 2\n\nThe desk is open on weekdays.\n\nBackups are not encrypted.\n\nStaff wear badges."
    [cell] = workbench.checklist([BACKUPS], [add_text(CONTRACT + annex, "whole.md").id]).rows[0].cells
    assert cell.outcome == "conflict"
    assert [side.quote for side in cell.clauses[:2]] == [
        "Backups are not encrypted.",
        "The Supplier shall encrypt backups.",
    ]


def test_a_laws_long_sentence_is_not_met_by_its_core_alone(workbench, add_text):
    rule = (
        "Taking into account the nature of the processing, the processor shall assist the controller by appropriate "
        "measures in responding to requests for exercising the rights of data subjects, in each official language of "
        "the Union, and shall keep a register of such requests for the supervisory board."
    )
    terms = add_text("1. The Processor will help the Controller to respond to data subjects' access requests.")
    [cell] = workbench.checklist([rule], [terms.id]).rows[0].cells
    assert (cell.outcome, cell.quotes) == ("nothing found", ())
    assert "will help the Controller" in cell.nearest.quote


def llm_reply(prompt):
    known = re.search(r'label="(E\d)"', prompt)[1]
    return {
        "label": "supported",
        "confidence": 0.8,
        "evidence_ids": [known if "cars" in prompt else "E99"],
        "rationale": "So.",
    }


def test_an_llm_is_asked_about_open_cells_and_must_name_a_passage_that_it_was_shown(workbench, contract):
    with ScriptedChat(lambda request: llm_reply(request.prompt)) as server:
        workbench.llm.connect(server.url, "scripted")
        grid = workbench.checklist(["The Supplier shall encrypt backups.", CARS, "Vans must be red."], [contract.id])
    assert [row.cells[0].basis for row in grid.rows] == ["nli", "llm", None]
    assert grid.rows[1].cells[0].quotes[0].quote in CONTRACT
    assert "E99, which it was not shown" in grid.not_examined[-1] and grid.models[-1] == "scripted"


def test_an_llm_makes_no_evidence_of_words_that_a_reviewer_found_wanting(workbench, add_text, monkeypatch):
    monkeypatch.setattr("workbench.checklists.verdicts.LEAST_PRESENCE", 2)  # So the cell stays open for the LLM.
    terms = add_text("1. The Supplier shall report outages.\n\n2. Invoices are due within 30 days.", "terms.md")
    first = workbench.checklist([CARS], [terms.id])
    [item], [cell] = workbench.reviews.of_result(first.id).values(), first.rows[0].cells
    workbench.reviews.decide(None, item.id, "reject", "Reviewer A", seen=item.seen, evidence=cell.nearest.span)
    with ScriptedChat(lambda request: llm_reply(request.prompt)) as server:
        workbench.llm.connect(server.url, "scripted")
        [cell] = workbench.checklist([CARS], [terms.id]).rows[0].cells
    assert (cell.outcome, cell.basis) == ("nothing found", "reviewer")


def pasted(prompt, reply):
    tasks = re.findall(r"=== Task (T\w{10}) ===\n(.*?)=== End", prompt.text, re.DOTALL)
    return f"Sure!\n```json\n{json.dumps({'replies': {id_: reply(task) for id_, task in tasks}})}\n```"


def test_a_pasted_reply_counts_as_an_llms_and_the_result_says_that_it_was_pasted(workbench, contract):
    grid = workbench.checklist([CARS], [contract.id])
    prompt = pasting.prompt_for(workbench, grid.id)
    assert (prompt.tasks, len(workbench.results.all(workbench.cases.shared))) == (1, 1)
    for reply, fault in [("It is met.", "not in the form"), ('{"replies": {"T1": {}}}', "T1, which this prompt lacks")]:
        with pytest.raises(WorkbenchError, match=fault):
            pasting.with_reply(workbench, grid.id, reply)
    made = workbench.results.get(pasting.with_reply(workbench, grid.id, pasted(prompt, llm_reply)))
    revised = workbench.results.body(made, type(grid))
    assert (made.revises, revised.rows[0].cells[0].basis) == (grid.id, "llm") and "pasted" in revised.models[-1]
    assert pasting.prompt_for(workbench, made.id).tasks == 0


def test_a_memos_doubtful_claim_takes_a_pasted_reply_too(workbench, contract):
    memo = workbench.verify([CARS], [contract.id])
    opinion = {"label": "refuted", "confidence": 0.9, "evidence_ids": ["E1"], "rationale": "It says otherwise."}
    made = pasting.with_reply(workbench, memo.id, pasted(pasting.prompt_for(workbench, memo.id), lambda _: opinion))
    revised = workbench.results.body(workbench.results.get(made), type(memo))
    assert (revised.claims[0].label, revised.claims[0].judged_by) == ("refuted", "llm")


def test_a_pasted_reply_counts_until_its_passages_change(workbench, add_text, contract):
    def judged_by(result_id):
        return workbench.results.body(workbench.results.get(result_id), type(memo)).claims[0].judged_by

    memo = workbench.verify([CARS])
    opinion = {"label": "refuted", "confidence": 0.9, "evidence_ids": ["E1"], "rationale": "It says otherwise."}
    reply = pasted(pasting.prompt_for(workbench, memo.id), lambda _: opinion)
    made = pasting.with_reply(workbench, memo.id, reply)
    for _ in range(2):
        made = workbench.reviews.recheck(made).after.id
        assert judged_by(made) == "llm"
    assert judged_by(workbench.verify([CARS, BACKUPS], revises=made).id) == "llm", "An edit keeps it too."
    restored = workbench.reviews.restore(memo.id).after.id
    assert judged_by(restored) != "llm"
    made = pasting.with_reply(workbench, restored, reply)
    add_text(CONTRACT.replace("shall", "may"), "contract.md")
    made = workbench.reviews.recheck(made).after.id
    assert judged_by(made) != "llm"
    assert pasting.prompt_for(workbench, made).tasks == 1


def test_the_command_takes_a_sheet_and_a_zip_and_keeps_the_sheet_out_of_the_documents(workbench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.csv").write_text("Ref,Requirement\nR1,The Supplier must never encrypt backups.\n")
    (tmp_path / "all.zip").write_bytes(zipped({"North/terms.md": CONTRACT, "North/dpa.md": ADDENDUM}))
    options = ["--json", "--out", "grid.xlsx", "--save-as", "Ours"]
    listed = json.loads(CliRunner().invoke(app, ["checklist", "rules.csv", "all.zip", *options]).stdout)
    assert (listed["rows"][0]["cells"][0]["outcome"], listed["saved"]["name"]) == ("conflict", "Ours")
    assert [cell.value for cell in load_workbook("grid.xlsx")["Checklist"]["C"]] == ["North", "Conflict"]
    assert [document.name for document in workbench.documents()] == ["North - dpa", "North - terms"]
