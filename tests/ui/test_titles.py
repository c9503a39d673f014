"""The screens cite a document by its title, whatever its file is called."""

import pytest

from tests.ui.compared import Compared
from tests.ui.pages import AWKWARD, components, field, open_page, words
from workbench.results.stored import ResultKind
from workbench.ui.checks import names_of
from workbench.ui.titles import Titles, retitled

TITLE = "Hosting Agreement"
TERMS = f"# {TITLE}\n\n1. Invoices shall be paid within 45 days.\n\n2. Either party may leave."


def headings(app):
    return [card["heading"] for cards in components(app, "cards") for card in cards["cards"]]


def test_the_list_the_search_and_the_pickers_show_the_title(add):
    add("msa_v3.md", TERMS)
    add("notes_2.md", "The invoices were paid.")
    listed = open_page("documents", case="acme")
    assert sorted(headings(listed)) == [TITLE, "notes_2"]
    found = open_page("documents", case="acme", view="search", q="party may leave")
    assert headings(found) == [f"{TITLE}, Clause 2"]
    for app, label in (
        (found, "In"),
        (open_page("ask", case="acme"), "In"),
        (open_page("cross-check", case="acme"), "Documents"),
        (open_page("checklists", case="acme"), "Or documents"),
    ):
        assert sorted(field(app.multiselect, label).options) == [TITLE, "notes_2"]


def test_an_answer_cites_its_source_by_title(workbench, add):
    table = "| id | status | severity |\n|---|---|---|\n| R-1 | open | 7 |\n| R-2 | closed | 2 |"
    register = add("reg_v2.md", f"# Register of Risks\n\n{table}")
    workbench.ask("Which risks have a severity of 7 or higher?", [register.id], case="acme")
    app = open_page("ask", case="acme")
    [[sentence]] = [shown["sentences"] for shown in components(app, "answer")]
    assert sentence["sources"][0]["label"].startswith("Register of Risks")
    assert "reg_v2" not in sentence["text"]
    assert "Put only to Register of Risks." in words(app)


def test_a_cross_check_names_its_documents_by_title(workbench, add):
    compared = Compared(workbench)
    compared.ids["contract"] = add("msa_v3.md", f"{TERMS}\n\n3. `{AWKWARD}` is due.").id
    finding = compared.finding("late", "contradiction", ("policy", "30 days"), ("contract", "45 days"))
    finding = finding.model_copy(update={"explanation": "“30 days” in policy, “45 days” in msa_v3."})
    documents = [{"document_id": id_, "label": "", "statements": 2, "examined": 2} for id_ in compared.ids.values()]
    compared.cross_check(findings=[finding], leads=[], documents=documents)
    app = open_page("cross-check", case="acme")
    assert headings(app) == [f"policy · {TITLE}"]
    assert app.subheader[0].value == f"“30 days” in policy, “45 days” in {TITLE}."
    assert "msa" not in words(open_page("cases", case="acme"))


def test_documents_that_share_a_title_are_told_apart(add, add_text):
    documents = [add("msa_north.md", TERMS), add("msa_south.md", f"{TERMS} Or stay.")]
    assert list(names_of(documents).values()) == [f"{TITLE} (msa_north)", f"{TITLE} (msa_south)"]
    documents = [documents[0], add_text(TERMS, "msa_north.md")]
    assert list(names_of(documents).values()) == [f"{TITLE} (this case)", f"{TITLE} (shared library)"]
    assert Titles(documents).told("It is in msa_north.") == "It is in msa_north."


def test_a_suppliers_file_keeps_its_supplier(add):
    assert list(names_of([add("msa_v3.md", TERMS, name="West Mail - msa_v3")]).values()) == [f"West Mail - {TITLE}"]


def test_a_restricted_documents_title_is_not_shown(workbench, add):
    document = add("msa_v3.md", TERMS)
    assert headings(open_page("documents", case="acme")) == [TITLE]
    workbench.upkeep.restrict(document)
    app = open_page("documents", case="acme")
    assert (headings(app), TITLE in words(app)) == (["msa_v3"], False)


@pytest.mark.parametrize(
    ("kind", "kept", "shown"),
    [
        (ResultKind.CROSS_CHECK, "audit, terms", f"audit, {TITLE}"),
        (ResultKind.CHECKLIST, "terms against terms", f"terms against {TITLE}"),
        (ResultKind.ANSWER, "What is in terms?", "What is in terms?"),
    ],
)
def test_a_check_is_listed_under_its_documents_titles_and_a_question_as_it_was_asked(add, kind, kept, shown):
    assert Titles([add("terms.md", TERMS)]).of_check(kind, kept) == shown


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("The terms differ in terms.", f"The terms differ in {TITLE}."),
        ("“as in msa_v3” is not in msa_v3:cl_2", "“as in msa_v3” is not in Price List, Clause 2"),
        ("It is in msa_v3.1 or msa_v30.", "It is in msa_v3.1 or msa_v30."),
    ],
)
def test_only_a_name_is_replaced(message, told):
    assert retitled(message, {"terms": TITLE, "msa_v3": "Price List"}) == told
