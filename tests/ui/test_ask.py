import time

import pytest

from tests.browser import PATIENCE_SECONDS
from tests.scripted_chat import Say, ScriptedChat
from tests.ui.pages import components, field, finish_jobs, marked, open_page, press, words
from workbench import demo
from workbench.ask.writing import DECLINE
from workbench.jobs import tasks
from workbench.results.stored import ResultKind

TERMS = """1. The hosting charge is £400 a year.

2. The support charge is £200 a year.

3. Either party may leave at Christmas.
"""
REGISTER = "id,status,severity\nR-1,open,7\nR-2,closed,9\nR-3,open,2\n"
FILTER = "Which risks have a severity of 7 or higher?"


@pytest.fixture
def written(workbench, add):
    """The answer of an LLM that says this."""
    add("terms.md", TERMS)

    def ask(text):
        with ScriptedChat(text) as server:
            workbench.llm.connect(server.url, "scripted")
            return workbench.ask("What are the hosting charge and the support charge?", case="acme")

    return ask


def cards(app, label):
    return next(listed["cards"] for listed in components(app, "cards") if listed["label"].startswith(label))


def submit(app, question):
    field(app.text_input, "Your question").set_value(question)
    return press(app, "Ask")


def test_a_question_runs_as_a_job_on_the_chosen_documents_and_is_kept(workbench, add):
    register, _ = add("risks.csv", REGISTER), add("terms.md", TERMS)
    app = open_page("ask", case="acme")
    field(app.multiselect, "In").select(register.id)
    submit(app, FILTER)
    finish_jobs(workbench, "acme")
    app.run()
    [result] = workbench.results.all(workbench.cases.get("acme"), ResultKind.ANSWER)
    assert workbench.results.request(result).document_ids == [register.id]
    assert app.query_params == {"case": "acme", "result": result.id}
    assert marked(app, "quoted") == ["R-1", "open", "7", "R-2", "closed", "9"]
    assert [card["heading"] for card in cards(open_page("ask", case="acme"), "Questions")] == [FILTER]


def test_of_a_wide_table_the_columns_that_the_answer_speaks_of_are_shown(workbench, add):
    add("risks.csv", "id,firm,status,region,severity\nR-1,Alder,open,EU,7\nR-2,Birch,open,UK,2\n")
    workbench.ask(FILTER, case="acme")
    assert [name.strip() for name in open_page("ask", case="acme").table[0].value] == [
        "Source",
        "id",
        "firm",
        "severity",
    ]


def test_an_answer_shows_its_scope_and_asking_again_revises_it(workbench, add):
    register, _ = add("risks.csv", REGISTER), add("terms.md", TERMS)
    first = workbench.ask(FILTER, [register.id], case="acme")
    app = open_page("ask", case="acme")
    assert field(app.multiselect, "In").value == [register.id]
    assert "Put only to risks." in words(app)
    assert app.table[0].value.to_numpy().tolist() == [
        ["S1", "R-\u20601", "open", "7"],
        ["S2", "R-\u20602", "closed", "9"],
    ]
    assert components(app, "answer")[0]["sentences"][0]["badges"][0]["words"] == "Worked out by code"
    submit(app, FILTER.lower())
    finish_jobs(workbench, "acme")
    [latest] = workbench.results.latest(workbench.cases.get("acme"), ResultKind.ANSWER)
    assert latest.revises == first.id


def test_a_quotation_has_no_proof_to_show(workbench, add):
    add("terms.md", TERMS)
    workbench.ask("What does clause 3 say?", case="acme")
    app = open_page("ask", case="acme")
    assert marked(app, "quoted") == ["3. Either party may leave at Christmas."]
    assert not [listed for listed in components(app, "cards") if listed["label"].startswith("Steps")]
    assert "suggest" not in words(app), "Nothing judged the quotation."


def test_the_country_for_holidays_is_chosen_in_the_settings(workbench):
    app = open_page("settings", view="holidays")
    field(app.selectbox, "Country").set_value("IE")
    press(app, "Save")
    assert workbench.checks.ask_settings().holiday_country == "IE"


@pytest.mark.parametrize(("question", "told"), [("  ? ", "Type a question"), ("Why " * 300, "Shorten it")])
def test_a_question_that_cannot_be_asked_starts_no_job(workbench, add, question, told):
    add("terms.md", TERMS)
    app = submit(open_page("ask", case="acme"), question)
    assert told in app.error[0].value
    assert "job" not in app.query_params


def test_the_proof_is_numbered_and_each_step_opens_what_it_read(workbench, add):
    add("risks.csv", REGISTER)
    answer = workbench.ask(FILTER, case="acme")
    steps = cards(open_page("ask", case="acme"), "Steps")
    assert [card["heading"].split()[:2] for card in steps] == [["1.", "Read"], ["2.", "Read"], ["3.", "Calculate"]]
    app = open_page("ask", case="acme", item=steps[1]["id"], part="trace")
    assert marked(app, "quoted") == ["R-2", "closed", "9"]
    assert answer.trace.plan_hash[3:15] in app.table[-1].value.to_string()


def test_a_wrong_sum_and_an_invented_source_show_beside_the_answer(written):
    written("Together they come to £400 + £200 = £700 [S1]. The moon is cheese [S9].")
    app = open_page("ask", case="acme")
    invented = components(app, "answer")[0]["sentences"][1]
    assert "No source S9" in [badge["words"] for badge in invented["badges"]]
    notices = cards(app, "Notices")
    assert [card["badges"][0]["words"] for card in notices[:2]] == ["A calculation is wrong", "An invented source"]
    assert "it comes to 600" in notices[0]["notes"][0]
    assert "The proof is broken" in words(app)
    app = open_page("ask", case="acme", item=invented["id"])
    assert "Nothing in the documents stands behind this" in words(app)
    assert marked(app, "quoted") == []


def test_a_declined_question_offers_leads_that_are_not_marked_as_quotes(written):
    answer = written(DECLINE)
    app = open_page("ask", case="acme")
    assert not components(app, "answer")
    assert [card["text"] for card in cards(app, "Nearest")] == [lead.quote for lead in answer.leads]
    assert (marked(app, "nearest"), marked(app, "quoted")) == ([answer.leads[0].quote], [])


def test_any_passage_is_told_why_it_was_not_cited(workbench, add):
    register, _ = add("risks.csv", REGISTER), add("terms.md", TERMS)
    workbench.ask(FILTER, [register.id], case="acme")
    app = open_page("ask", case="acme", part="uncited")
    field(app.text_input, "Some words").set_value("CHRISTMAS leave").run()
    [card] = cards(app, "Passages")
    assert "not among those that the question was put to" in card["notes"][0]
    assert marked(open_page("ask", case="acme", item=card["id"]), "nearest") == ["Either party may leave at Christmas."]
    beyond = f"{card['id']}000"
    assert marked(open_page("ask", case="acme", item=beyond), "quoted") == ["R-1", "open", "7", "R-2", "closed", "9"]


def test_an_llms_text_shows_while_it_is_written_and_can_be_cancelled(workbench, add):
    add("terms.md", TERMS)
    with ScriptedChat(Say("The hosting charge is £400 [S1] and", finish="length"), Say("so on.", delay=60)) as server:
        workbench.llm.connect(server.url, "scripted")
        submit(open_page("ask", case="acme"), "What is the hosting charge?")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(server.requests) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        app = open_page("ask", case="acme")  # As when coming back from another page.
        assert app.text[0].value == "The hosting charge is £400 [S1] and"
        assert "not checked yet" in words(app)
        assert "Cancelled" in words(press(app, "Cancel"))
    while tasks.WRITING and time.monotonic() < deadline:
        time.sleep(0.05)
    assert workbench.results.all(workbench.cases.get("acme")) == []


def test_the_words_of_a_restricted_or_removed_document_leave_the_page(workbench, add):
    register = add("risks.csv", REGISTER)
    workbench.ask(FILTER, case="acme")
    for withdraw, told in ((workbench.upkeep.restrict, "restricted"), (workbench.upkeep.remove, "blanked")):
        withdraw(register)
        said = words(open_page("ask", case="acme"))
        assert told in said
        assert "R-1" not in said


def test_an_answer_of_another_case_is_not_shown(workbench, add):
    add("risks.csv", REGISTER)
    answer = workbench.ask(FILTER, case="acme")
    workbench.cases.start("other")
    said = words(open_page("ask", case="other", result=answer.id))
    assert "no such answer" in said
    assert "R-1" not in said


def test_the_demo_suggests_the_questions_that_were_not_asked_yet(workbench):
    demo.fill(workbench)
    workbench.ask(demo.FILTER, case=demo.CASE)
    labels = " ".join(button.label for button in open_page("ask", case=demo.CASE).button)
    assert [question in labels for question in demo.QUESTIONS] == [True, True, True, False]


def test_rows_among_the_nearest_passages_are_shown_as_a_table(workbench, add):
    add("sites.csv", "site,keeper\nLeeds,Ada Moss\nYork,Ben Hale\n")
    with ScriptedChat(DECLINE) as server:
        workbench.llm.connect(server.url, "scripted")
        workbench.ask("Why did the keeper of the Leeds site resign?", case="acme")
    shown = cards(open_page("ask", case="acme", part="leads"), "Nearest")
    assert not any("|" in card["text"] for card in shown)
    assert [["site", "keeper"], ["Leeds", "Ada Moss"]] in [card["table"][:2] for card in shown]
