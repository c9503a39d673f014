import pytest

from tests.ask.asking import agreement, ask, register, version
from tests.ask.working.readings import read_path
from workbench.ask.question import pointed_at

TERMS = """# Storage terms

1. The Customer may inspect the warehouse on any working day.

2. The Customer must not sublet the storage unit.

3. Paper files are kept in a locked room. However, this does not apply to files that are marked as public.

4. The Operator must repair a broken lock within 5 days.
"""
terms = version(TERMS, "storage")
SUPPLY = """# Supply terms

1. The Supplier shall maintain product liability insurance with a reputable insurer.

2. New drivers shadow an experienced colleague for three weeks before they make deliveries alone.

3. Frozen goods shall be shipped at least once every four weeks.

4. Invoices are payable within 30 days.

5. Either party may terminate this agreement if the other commits a material breach.
"""
supply = version(SUPPLY, "supply")


def test_a_document_s_name_narrows_only_where_the_question_says_to_look_there():
    readings = [agreement[1], register[1]]
    assert pointed_at("What does Hosting say about letters?", readings) is agreement[1]
    assert pointed_at("What is the hosting charge?", readings) is None


@pytest.mark.models
@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("Can the Customer inspect the warehouse?", "Yes. The Customer may inspect"),
        ("Can the Customer sublet the unit?", "No. The Customer must not sublet"),
    ],
)
def test_a_yes_or_a_no_comes_with_its_clause(question, opening):
    assert ask(question, [terms]).answer.startswith(opening)


@pytest.mark.models
@pytest.mark.parametrize("question", ["Can the Customer store fireworks?", "Did the Operator repair the broken lock?"])
def test_silence_is_no_no_and_a_duty_is_no_deed(question):
    answer = ask(question, [terms])
    assert not answer.answered
    assert answer.answer.startswith(("No answer to this question was found", "No record that fits was found"))


@pytest.mark.models
@pytest.mark.parametrize(
    ("question", "clause", "wrong"),
    [
        ("Is support available in French?", "Support is provided in English and Spanish.", "No."),
        ("Can the Tenant sublet the flat?", "The Tenant must not assign the lease.", "No."),
        (
            "Does a trial automatically turn into a paid subscription?",
            "A trial does not convert to a paid subscription unless you place an Order.",
            "Yes.",
        ),
        ("Was the rent paid on time?", "The Tenant had not paid the rent by 5 April 2025.", "No."),
    ],
)
def test_a_clause_that_does_not_bear_out_a_verdict_gives_none(question, clause, wrong):
    assert not ask(question, [version(clause, f"clause-{hash(clause)}")]).answer.startswith(wrong)


@pytest.mark.models
def test_a_question_that_names_no_rule_is_answered_by_a_duty():
    clause = version("The expert's decision shall be final and binding.", "expert")
    assert ask("Is the expert's decision final?", [clause]).answer.startswith("Yes. ")


@pytest.mark.models
def test_a_clause_with_no_figure_does_not_say_how_much():
    answer = ask("How much product liability insurance must the Supplier maintain?", [supply])
    assert not answer.answered and "liability insurance" in answer.leads[0].quote


@pytest.mark.models
def test_a_question_that_shares_no_word_with_its_clause_is_answered():
    answer = ask("How long does a recruit observe before working unsupervised?", [supply])
    assert answer.answer.startswith("New drivers shadow an experienced colleague for three weeks")


@pytest.mark.models
@pytest.mark.parametrize(
    "question", ["What is the cap on the Supplier's liability?", "At what temperature must frozen goods be shipped?"]
)
def test_a_clause_that_only_shares_the_question_s_words_is_no_answer(question):
    assert not ask(question, [supply]).answered


@pytest.mark.models
def test_declining_says_which_documents_were_searched():
    assert ask("Can the Customer store fireworks?", [terms]).answer.endswith("in the documents. Searched: storage.")


@pytest.mark.models
def test_a_fact_comes_with_what_limits_it():
    answer = ask("Where are paper files kept?", [terms])
    assert "locked room. [S1] However, this does not apply" in answer.answer


@pytest.mark.models
def test_one_row_is_no_answer_to_a_question_about_many():
    answer = ask("What is the total severity of the whatsits?", [register])
    assert not answer.answered
    assert "calculation over a table's rows" in answer.notices[0].message


@pytest.mark.models
def test_an_article_answers_before_the_recital_that_retells_it(public_data):
    act = read_path(public_data / "law/nis2.32022L2555.oj.en.xhtml")
    question = "We submitted the incident notification on 10 February 2027. When is the final report due?"
    answer = ask(question, [(agreement[0], act)])
    assert answer.answer.startswith("10 March 2027")
    assert answer.citations[0].section.startswith("Article 23")
