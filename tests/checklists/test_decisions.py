from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.checklists.conftest import RULE
from workbench import WorkbenchError
from workbench.review.pack.checking import check_pack
from workbench.store import tables

INSURED = "1. The Supplier shall maintain liability insurance.\n\n2. Invoices are due in 30 days."
UNINSURED = "1. The Supplier carries no insurance.\n\n2. The Customer insures the goods."

pytestmark = pytest.mark.usefixtures("no_models")


@pytest.fixture
def north(add_text):
    return add_text(INSURED, "north.md", case="acme")


@pytest.fixture
def south(add_text):
    return add_text(UNINSURED, "south.md", case="acme")


@pytest.fixture
def run(keep_run, north, south):
    return keep_run({"North": (north, "evidence found", "maintain"), "South": (south, "conflict", "carries no")})


def cell(workbench, run, supplier):
    [column] = [each for each in workbench.reviews.grid([run.id]).columns if each.supplier.name == supplier]
    return next(iter(column.cells.values()))


def decide(workbench, run, supplier, action, note="", words=None, case="acme"):
    found = cell(workbench, run, supplier)
    reading = workbench.read(found.found.document_id)
    span = words and reading.span(reading.text.index(words), reading.text.index(words) + len(words))
    return workbench.reviews.decide(
        case, found.item.id, action, "Reviewer A", note, seen=found.item.seen, evidence=span
    )


def lessons(workbench):
    return [(example.lesson, example.text) for example in workbench.examples.of(RULE)]


def test_accepting_one_supplier_leaves_anothers_conflict_undecided(workbench, run):
    decide(workbench, run, "North", "accept")
    assert [(c.supplier.name, *c.tally) for c in workbench.reviews.grid([run.id]).columns] == [
        ("South", "Conflict"),
        ("North", "Met"),
    ]
    assert workbench.reviews.overview("acme").undecided == 1


def test_met_against_the_check_needs_a_reason_or_one_of_that_suppliers_clauses(workbench, run, north):
    with pytest.raises(WorkbenchError, match="Say why"):
        decide(workbench, run, "South", "accept")
    with pytest.raises(WorkbenchError, match="Say why"):
        decide(workbench, run, "South", "accept", words="The Supplier carries no insurance.")
    item, theirs = cell(workbench, run, "South").item, workbench.read(north.id).span(3, 20)
    with pytest.raises(WorkbenchError, match="not that supplier’s"):
        workbench.reviews.decide("acme", item.id, "accept", "Reviewer A", seen=item.seen, evidence=theirs)
    assert decide(workbench, run, "South", "accept", words="The Customer insures the goods.").words == "Met"


@pytest.mark.parametrize(
    ("old", "new", "outcome", "state"),
    [
        ("30 days", "30 days", "nothing found", "Met"),
        ("30 days", "45 days", "evidence found", "Met"),
        ("liability", "travel", "evidence found", "Changed since decided"),
        ("Invoices are due in 30 days", "Cover may lapse", "conflict", "Changed since decided"),
    ],
)
def test_a_decision_carries_over_while_its_clause_is_unchanged(
    workbench, add_text, keep_run, run, old, new, outcome, state
):
    decide(workbench, run, "North", "accept")
    amended = add_text(INSURED.replace(old, new), "north.md", case="acme")
    again = keep_run({"North": (amended, outcome, "Cover" if outcome == "conflict" else "maintain")}, revises=run.id)
    assert cell(workbench, again, "North").item.state == state


@pytest.mark.parametrize(("words", "state"), [("carries no", "Met"), ("may end", "Changed since decided")])
def test_overruling_one_conflict_does_not_overrule_a_new_one(workbench, add_text, keep_run, run, words, state):
    decide(workbench, run, "South", "accept", words="The Customer insures the goods.")
    amended = add_text(f"{UNINSURED}\n\n3. Any cover may end without notice.", "south.md", case="acme")
    again = keep_run({"South": (amended, "conflict", words)}, revises=run.id)
    assert cell(workbench, again, "South").item.state == state


def test_a_decision_does_not_carry_over_to_another_rule(workbench, keep_run, run, north):
    decide(workbench, run, "North", "accept")
    again = keep_run({"North": (north, "evidence found", "maintain")}, revises=run.id, rule="It must hold cyber cover.")
    assert cell(workbench, again, "North").item.state == "Undecided"


def test_the_last_decision_on_a_cell_is_its_example_until_that_is_dropped(workbench, run):
    clause = "The Supplier shall maintain liability insurance."
    for action, words, lesson in [
        ("accept", None, [("meets it", clause)]),
        ("partly", None, [("falls short", clause)]),
        ("not_applicable", None, []),
        ("reject", None, [("beside the point", clause)]),
        ("reject", "Invoices are due", [("falls short", "Invoices are due")]),
    ]:
        decide(workbench, run, "North", action, words=words)
        assert lessons(workbench) == lesson
    other, [example] = workbench.for_tenant("other"), workbench.examples.of(RULE)
    assert other.examples.of(RULE) == []
    with pytest.raises(WorkbenchError, match="no such example"):
        other.examples.drop(example.id)
    workbench.examples.drop(example.id)
    assert (lessons(workbench), cell(workbench, run, "North").standing) == ([], "Gap")


def test_an_example_goes_with_its_restricted_removed_or_erased_document(workbench, run, north):
    decide(workbench, run, "North", "accept")
    decide(workbench, run, "South", "reject")
    workbench.upkeep.restrict(north)
    assert [lesson for lesson, _ in lessons(workbench)] == ["falls short"]
    with pytest.raises(WorkbenchError, match="restricted"):
        workbench.reviews.checklist_workbook([run.id])
    workbench.upkeep.restrict(north, False)
    assert len(lessons(workbench)) == 2
    workbench.remove(north.id)
    assert [lesson for lesson, _ in lessons(workbench)] == ["falls short"]
    workbench.reviews.erase("acme")
    assert lessons(workbench) == []


def test_the_download_says_what_she_decided_and_marks_what_is_stale(workbench, add_text, run, tmp_path):
    decide(workbench, run, "North", "reject", "=Too low, see the quote.")
    decide(workbench, run, "South", "accept", words="The Customer insures the goods.")
    add_text(UNINSURED.replace("goods", "vans"), "south.md", case="acme")
    book = load_workbook(BytesIO(workbench.reviews.checklist_workbook([run.id])))
    assert [each.value for each in book["Checklist"][2][1:]] == [
        RULE,
        "Gap",
        None,
        "Met (stale)",
        "“The Customer insures the goods.” (south, Clause 2)",
    ]
    names, north, south = book["Quotes"].values
    north, south = dict(zip(names, north, strict=True)), dict(zip(names, south, strict=True))
    assert [north[name] for name in ("Case", "Decided by", "Note", "The check’s outcome", "Stale")] == [
        "acme",
        "Reviewer A",
        "=Too low, see the quote.",
        "Evidence found",
        None,
    ]
    assert book["Quotes"]["H2"].data_type == "s" and "has a new version" in south["Stale"]
    workbench.reviews.export("acme", tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").problems == ()


def test_the_overview_gathers_the_runs_of_one_checklist_from_all_cases(workbench, add_text, keep_run, run):
    west = add_text(UNINSURED, "west.md", case="other")
    same = keep_run({"West": (west, "nothing found", "carries no")}, case="other")
    keep_run({"West": (west, "conflict", "carries no")}, case="other", rule="Vans must be washed.")
    damaged = keep_run({"West": (west, "evidence found", "carries no")}, case="other")
    with workbench.database.write() as connection:
        connection.execute(tables.results.update().filter_by(id=damaged.id).values(body="{}"))
    assert workbench.reviews.runs_like(run.id) == [run.id, same.id]
    assert [each.supplier.name for each in workbench.reviews.grid([run.id, same.id]).columns] == [
        "South",
        "West",
        "North",
    ]
