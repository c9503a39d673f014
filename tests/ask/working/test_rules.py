import pytest

from tests.ask.working.readings import JUDGE, MODELS, bundle, read, said
from workbench.ask.working import rules_bearing_on, work_out

pytestmark = pytest.mark.models


def ask(question, rule, fact):
    return work_out(question, [read(rule, "lease.md"), read(fact, "survey.md")], MODELS, JUDGE)


RENT = "The rent must be paid within 30 days of the invoice date."
RENT_PAID = "The rent invoice was dated 1 March 2025. The rent was paid on {}."
COLD = "The cellar must not be warmer than 12 °C."
SPILL = "A spill must be reported within 24 hours of its discovery."


@pytest.mark.parametrize(
    ("question", "rule", "fact", "verdict"),
    [
        ("Was the rent paid on time?", RENT, RENT_PAID.format("31 March 2025"), "satisfied"),
        ("Was the rent paid on time?", RENT, RENT_PAID.format("1 April 2025"), "violated"),
        ("Was the rent paid late?", RENT, RENT_PAID.format("1 April 2025"), "violated"),
        ("Is the cellar cold enough?", COLD, "The cellar measured 9 °C.", "satisfied"),
        ("Is the cellar cold enough?", COLD, "The cellar measured 14 °C.", "violated"),
        ("Is the deposit sufficient?", "The deposit shall be £900.", "The deposit held is £950.", "satisfied"),
        ("Is the deposit compliant?", "The deposit shall be £900.", "The deposit held is £950.", "not_evaluable"),
        (
            "Was the spill reported in time?",
            SPILL,
            "The spill was discovered on 3 May 2025. It was reported on 4 May 2025.",
            "not_evaluable",
        ),
    ],
)
def test_verdict(question, rule, fact, verdict):
    assert ask(question, rule, fact).rules[0].verdict == verdict


@pytest.mark.parametrize(
    ("question", "day", "opening"),
    [
        ("Was the rent paid on time?", "31 March 2025", "Yes. "),
        ("Was the rent paid on time?", "1 April 2025", "No. "),
        ("Was the rent paid late?", "1 April 2025", "Yes. "),
        ("Was the rent paid late?", "31 March 2025", "No. "),
    ],
)
def test_yes_or_no_follows_the_way_the_question_is_put(question, day, opening):
    assert said(ask(question, RENT, RENT_PAID.format(day))).startswith(opening)


@pytest.mark.parametrize(
    ("question", "rule", "record"),
    [
        (
            "Was the rent paid on time?",
            RENT,
            RENT_PAID.replace("was paid on", "had not been paid by").format("5 March 2025"),
        ),
        (
            "Was the rent paid on time?",
            RENT,
            RENT_PAID.replace("was paid", "is expected to be paid").format("5 March 2025"),
        ),
        ("Was the cellar cold enough?", COLD, "The landlord hopes to cool the cellar to 9 °C."),
    ],
)
def test_what_did_not_happen_gives_no_verdict(question, rule, record):
    working = ask(question, rule, record)
    assert working is None or (working.rules[0].verdict, working.rules[0].fact) == ("not_evaluable", None)


def test_the_deed_counts_and_not_the_promise_before_it():
    record = f"{RENT_PAID.format('9 April 2025')} The tenant had promised to pay the rent on 20 March 2025."
    assert ask("Was the rent paid on time?", RENT, record).rules[0].verdict == "violated"


@pytest.mark.parametrize(
    ("question", "verdicts"),
    [
        ("Are the crates within the weight limit?", ["violated"]),
        ("Is the heaviest crate within the weight limit?", ["violated"]),
        ("Is the lightest crate within the weight limit?", []),
    ],
)
def test_of_a_table_s_rows_the_worst_is_held_against_the_limit(question, verdicts):
    rows = "| Mark | Packing | Weight (kg) |\n|---|---|---|\n| A | Crate | 700 |\n| B | Crate | 950 |\n"
    rows += "| C | Crate | 400 |"
    working = ask(question, "No crate shall weigh more than 900 kg.", rows)
    assert [rule.verdict for rule in (working.rules if working else ())] == verdicts


def test_records_that_disagree_give_no_verdict_and_say_so():
    working = ask("Is the cellar cold enough?", COLD, "The cellar measured 9 °C.\n\nThe cellar measured 14 °C.")
    assert (working.rules[0].verdict, working.rules[0].fact) == ("not_evaluable", None)
    assert said(working).startswith("More than one requirement or record fits")


REPORT = "The report must be submitted by 31 March 2025."
LATE = "How many days late was the report?"
CAP = "Travel costs are capped at EUR 1,000."


@pytest.mark.parametrize(
    ("question", "rule", "fact", "opening"),
    [
        (LATE, REPORT, "The report was submitted on 4 April 2025.", "It is 4 days outside the limit."),
        (LATE, "The report is due by 31 March 2025.", "The report went out on 4 April 2025.", "It is 4 days outside"),
        (LATE, REPORT, "The report was submitted on 28 March 2025.", "It is 3 days inside the limit."),
        ("How many days late was the rent paid?", RENT, RENT_PAID.format("9 April 2025"), "It is 9 days outside"),
        ("How far over the cap is travel?", CAP, "Travel came to EUR 1,250.", "It is EUR 250 outside the limit."),
        (
            "How much longer is the notice in the survey than in the lease?",
            "The notice period is 30 days.",
            "The notice period is 45 days.",
            "The difference is 15 days",
        ),
    ],
)
def test_a_margin_says_how_far_and_on_which_side(question, rule, fact, opening):
    assert said(ask(question, rule, fact)).startswith(opening)


@pytest.mark.parametrize(
    ("question", "rule", "fact"),
    [
        (LATE, REPORT, "The report is expected to be submitted on 4 April 2025."),
        (LATE, "The report is due by 31 March 2025.", "The report was requested on 4 April 2025."),
        (LATE, REPORT, "The roof was repaired on 4 April 2025."),
        ("How far over the cap is travel?", CAP, "Travel came to USD 1,250."),
        ("How far over the cap is travel?", CAP, "Travel came to EUR 1,250.\n\nTravel came to EUR 1,400."),
    ],
)
def test_no_margin_without_one_recorded_fact_in_the_limit_s_unit(question, rule, fact):
    assert ask(question, rule, fact) is None


@pytest.mark.parametrize(
    ("question", "rule", "fact"),
    [
        ("Is the cover limit high enough?", "The cover shall be £1,000,000.", "The cover held is £500,000."),
        ("Did the repair meet the 10-day limit?", "A repair must be done within 14 days.", "The repair took 10 days."),
    ],
)
def test_no_verdict_on_another_limit_than_the_question_s(question, rule, fact):
    working = ask(question, rule, fact)
    assert working is None or working.rules[0].verdict == "not_evaluable"


def test_the_time_between_two_recorded_events():
    question = "How many days passed between the rent invoice and the payment of the rent?"
    assert ask(question, RENT, RENT_PAID.format("9 April 2025")).computed[-1].result == 39


def test_a_requirement_without_a_fact_says_so():
    working = ask("Was the spill reported in time?", SPILL, "The roof was repaired in two hours.")
    assert (working.rules[0].verdict, working.rules[0].fact) == ("not_evaluable", None)
    assert "do not record that the spill was reported" in said(working)


def test_a_promise_is_not_taken_for_what_happened():
    assert ask("Was the spill reported in time?", SPILL, "We shall report any spill within 12 hours.") is None


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("trial", "Was the annual safety report sent by the deadline?"),
        ("grant", "Was the annual report submitted by the deadline?"),
        ("grant", "Did the heating outage at Heron Walk stay within the permitted time?"),
        ("grant", "Did the interim report meet the 10-day limit?"),
    ],
)
def test_a_fact_about_another_thing_gives_no_verdict(name, question):
    working = work_out(question, bundle(name), MODELS, JUDGE)
    assert working is None or (working.rules[0].verdict, working.rules[0].fact) == ("not_evaluable", None)


def test_a_violated_rule_is_found_from_its_fact_alone():
    readings = bundle("depot")
    report = next(each for each in readings if each.name == "term-report")
    start = report.text.index("Only 84%")
    [rule] = rules_bearing_on([report.span(start, start + 20)], readings, JUDGE)
    assert rule.verdict == "violated"
    assert "at least 90%" in rule.reason
