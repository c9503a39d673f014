import json
from io import BytesIO

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from tests.ui.compared import Compared
from workbench import WorkbenchError
from workbench.checklists import as_workbook
from workbench.cli import app
from workbench.results.checklist import Requirement

CONTRACT = """# Hosting Contract

1. The Supplier shall delete all Customer Data within 30 days after the end of the contract.

2. The Supplier shall encrypt backups.
"""


@pytest.mark.models
def test_each_requirement_gets_one_row_with_an_outcome(workbench, add_text):
    wanted = {
        "The Supplier must delete customer data within 10 days after the contract ends.": "conflict",
        "The Supplier must delete customer data within 60 days after the contract ends.": "evidence found",
        "Company cars must be insured.": "nothing found",
    }
    french = add_text("Le prestataire chiffre les sauvegardes.", "contrat.md", language="fr")
    grid = workbench.checklist([*wanted, *wanted], [add_text(CONTRACT, "contract.md").id, french.id])
    assert [(row.requirement.text, row.cells[0].outcome) for row in grid.rows] == list(wanted.items())
    assert {row.cells[1].outcome for row in grid.rows} == {"not checked"}
    [quote] = grid.rows[0].cells[0].quotes
    assert [place.slice(quote.quote) for place in quote.differing] == ["within 30 days"]


@pytest.mark.models
def test_the_command_takes_names_and_writes_a_workbook(tmp_path, add_text):
    add_text(CONTRACT, "contract.md")
    add_text("The Supplier must never encrypt backups.", "rules.md")
    grid = tmp_path / "grid.xlsx"
    listed = CliRunner().invoke(app, ["checklist", "rules", "contract", "--json", "--out", str(grid)])
    assert json.loads(listed.stdout)["rows"][0]["cells"][0]["outcome"] == "conflict"
    assert load_workbook(grid)["Checklist"]["C2"].value == "Conflict"


def test_the_workbook_quotes_each_cell_and_keeps_a_formula_as_text(workbench):
    grid = Compared(workbench).checklist()
    typed = grid.rows[0].model_copy(update={"requirement": Requirement(text="=HYPERLINK(1)")})
    sheet = load_workbook(BytesIO(as_workbook(grid.model_copy(update={"rows": (typed, grid.rows[1])}))))["Checklist"]
    assert (sheet["B2"].value, sheet["B2"].data_type) == ("=HYPERLINK(1)", "s")
    assert (sheet["C3"].value, sheet["E3"].value) == ("Conflict", "Evidence found")
    assert "Invoices shall be paid within 45 days." in sheet["D3"].value


def test_too_many_requirements_are_refused_at_once(no_models, workbench, add_text):
    with pytest.raises(WorkbenchError, match="501, and a checklist takes 500"):
        workbench.checklist([f"Rule {number} must hold." for number in range(501)], [add_text(CONTRACT).id])
