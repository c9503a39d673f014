import pytest

from tests.ask import asking
from tests.ask.working.readings import bundle, read

pytestmark = pytest.mark.models


def put(question, *readings):
    return asking.ask(question, [(asking.version(each.name, each.name)[0], each) for each in readings])


def ask(question, rule, fact):
    return put(question, read(rule, "lease.md"), read(fact, "survey.md"))


def verdicts(answer):
    return [step.verdict for step in (answer.proof.steps if answer.proof else ()) if step.kind == "rule"]


def gives_no_verdict(answer):
    return verdicts(answer) in ([], ["not_evaluable"]) and not answer.answer.startswith(("Yes", "No."))


RENT = "The rent must be paid within 30 days of the invoice date."
RENT_PAID = "The rent invoice was dated 1 March 2025. The rent was paid on {}."
COLD = "The cellar must not be warmer than 12 °C."
COVER = "The Tenant held cover of £950,000."
SPILL = "A spill must be reported within 24 hours of its discovery."


@pytest.mark.parametrize(
    ("question", "rule", "fact", "verdict"),
    [
        ("Was the rent paid on time?", RENT, RENT_PAID.format("31 March 2025"), "satisfied"),
        ("Was the rent paid on time?", RENT, RENT_PAID.format("1 April 2025"), "violated"),
        ("Was the rent paid late?", RENT, RENT_PAID.format("1 April 2025"), "violated"),
        ("Is the cellar cold enough?", COLD, "The cellar measured 9 °C.", "satisfied"),
        ("Is the cellar cold enough?", COLD, "The cellar measured 14 °C.", "violated"),
        ("Is the cover sufficient?", "The Tenant shall hold cover of at least £900,000.", COVER, "satisfied"),
        ("Is the cover sufficient?", "The Tenant shall hold cover of £900,000.", COVER, "not_evaluable"),
        (
            "Was the spill reported in time?",
            SPILL,
            "The spill was discovered on 3 May 2025. It was reported on 4 May 2025.",
            "not_evaluable",
        ),
    ],
)
def test_verdict(question, rule, fact, verdict):
    assert verdicts(ask(question, rule, fact)) == [verdict]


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
    assert ask(question, RENT, RENT_PAID.format(day)).answer.startswith(opening)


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
    assert gives_no_verdict(ask(question, rule, record))


def test_the_deed_counts_and_not_the_promise_before_it():
    record = f"{RENT_PAID.format('9 April 2025')} The tenant had promised to pay the rent on 20 March 2025."
    assert verdicts(ask("Was the rent paid on time?", RENT, record)) == ["violated"]


@pytest.mark.parametrize("crates", ["Are the crates", "Is the heaviest crate"])
def test_of_a_table_s_rows_the_worst_is_held_against_the_limit(crates):
    rows = "| Mark | Packing | Weight (kg) |\n|---|---|---|\n| A | Crate | 700 |\n| B | Crate | 950 |\n"
    rows += "| C | Crate | 400 |"
    answer = ask(f"{crates} within the weight limit?", "No crate shall weigh more than 900 kg.", rows)
    assert verdicts(answer) == ["violated"]
    assert "950, the worst of 3 rows" in answer.answer


def test_the_worst_row_gives_no_verdict_on_the_best():
    rows = "| Mark | Packing | Weight (kg) |\n|---|---|---|\n| A | Crate | 700 |\n| B | Crate | 950 |"
    question = "Is the lightest crate within the weight limit?"
    assert gives_no_verdict(ask(question, "No crate shall weigh more than 900 kg.", rows))


def test_records_that_disagree_give_no_verdict_and_say_so():
    answer = ask("Is the cellar cold enough?", COLD, "The cellar measured 9 °C.\n\nThe cellar measured 14 °C.")
    assert verdicts(answer) == ["not_evaluable"]
    assert answer.answer.startswith("More than one requirement or record fits")


def test_a_verdict_quotes_the_rule_and_the_record():
    answer = ask("Is the cellar cold enough?", COLD, "The cellar measured 9 °C.")
    assert answer.answer.endswith(f"“{COLD}” [S1] “The cellar measured 9 °C.” [S2]")


REPORT = "The report must be submitted by 31 March 2025."
LATE = "How many days late was the report?"
CAP = "Travel costs are capped at EUR 1,000."


@pytest.mark.parametrize(
    ("question", "rule", "fact", "opening"),
    [
        (LATE, REPORT, "The report was submitted on 4 April 2025.", "It is 4 days outside the limit."),
        (LATE, REPORT, "The report was submitted on 28 March 2025.", "It is 3 days inside the limit."),
        ("How many days late was the rent paid?", RENT, RENT_PAID.format("9 April 2025"), "It is 9 days outside"),
        ("How far over the cap is travel?", CAP, "Travel came to EUR 1,250.", "It is EUR 250 outside the limit."),
    ],
)
def test_a_margin_says_how_far_and_on_which_side(question, rule, fact, opening):
    assert ask(question, rule, fact).answer.startswith(opening)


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
    assert " the limit. " not in ask(question, rule, fact).answer


@pytest.mark.parametrize(
    ("question", "rule", "fact"),
    [
        ("Is the cover limit high enough?", "The cover shall be £1,000,000.", "The cover held is £500,000."),
        ("Did the repair meet the 10-day limit?", "A repair must be done within 14 days.", "The repair took 10 days."),
    ],
)
def test_no_verdict_on_another_limit_than_the_question_s(question, rule, fact):
    assert gives_no_verdict(ask(question, rule, fact))


def test_the_time_between_two_recorded_events():
    question = "How many days passed between the rent invoice and the payment of the rent?"
    assert ask(question, RENT, RENT_PAID.format("9 April 2025")).proof.steps[-1].recomputed == "39"


def test_a_requirement_without_a_fact_says_so():
    answer = ask("Was the spill reported in time?", SPILL, "The roof was repaired in two hours.")
    assert (answer.answered, verdicts(answer)) == (False, ["not_evaluable"])
    assert "do not record that the spill was reported" in answer.answer


def test_a_promise_is_not_taken_for_what_happened():
    assert gives_no_verdict(ask("Was the spill reported in time?", SPILL, "We shall report any spill within 12 hours."))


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
    assert gives_no_verdict(put(question, *bundle(name)))


def test_a_violated_rule_is_told_beside_an_answer_that_quotes_its_fact():
    answer = ask("What temperature did the cellar measure?", COLD, "The cellar measured 14 °C.")
    assert [notice.kind for notice in answer.notices if "at most 12 °C" in notice.message] == ["violated_rule"]


ON_TIME, IN_TIME, SUBMITTED = (
    "Was the rent paid on time?",
    "Was the spill reported in time?",
    "Was the report submitted on time?",
)
PAID_IN_MARCH = RENT_PAID.format("31 March 2025")
SPILLS = """| Spill | Discovered | Reported |
|---|---|---|
| A | 1 May 2025 | 2 May 2025 |
| B | 5 May 2025 | not yet |
| C | 7 May 2025 | 8 May 2025 |"""


@pytest.mark.parametrize(
    ("question", "rule", "record"),
    [
        (
            IN_TIME,
            SPILL.replace("24 hours", "30 minutes"),
            "The spill was discovered on 3 May 2025. It was reported on 3 May 2025.",
        ),
        (
            IN_TIME,
            SPILL.replace("24", "4"),
            "The spill was discovered at 08:00 CET on 1 May 2025. It was reported at 11:30 UTC on 1 May 2025.",
        ),
        ("Were the spills reported in time?", SPILL.replace("24 hours", "3 days"), SPILLS),
        (SUBMITTED, REPORT.replace("by", "by 12:00 on"), "The report was submitted at 17:00 on 31 March 2025."),
        (SUBMITTED, REPORT, "Work began on 1 March 2025. The report was submitted on 20 November."),
        (
            "Was the leak repaired on time?",
            "A leak must be repaired within 5 working days of the report.",
            "The leak was reported on 2 May 2025. The leak was repaired on 10 May 2025.",
        ),
    ],
    ids=["no times", "two time zones", "an empty row", "an hour on the last day", "no year", "the Saturday after"],
)
def test_a_record_that_leaves_the_time_open_gives_no_verdict(question, rule, record):
    assert verdicts(ask(question, rule, record)) == ["not_evaluable"]


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        (f"We paid the rent on 20 April 2025. {ON_TIME}", "not_evaluable"),
        ("Was the rent for June 2025 paid on time?", "not_evaluable"),
        ("Was the rent for March 2025 paid on time?", "satisfied"),
    ],
)
def test_the_record_has_the_date_that_the_question_names(question, verdict):
    assert verdicts(ask(question, RENT, PAID_IN_MARCH)) == [verdict]


def test_the_rule_stands_in_the_clause_that_the_question_names():
    rules = f"1. {RENT}\n\n2. The rent for the garage must be paid within 7 days of the invoice date."
    assert verdicts(ask("Was the rent paid on time under clause 2?", rules, PAID_IN_MARCH)) == ["violated"]


@pytest.mark.parametrize(
    ("question", "day"), [("Was the rent paid?", "1 April 2025"), ("Was the rent paid in full?", "31 March 2025")]
)
def test_a_verdict_on_the_time_is_no_yes_or_no_to_another_question(question, day):
    assert not ask(question, RENT, RENT_PAID.format(day)).answer.startswith(("Yes", "No."))


def test_a_rule_for_one_named_firm_gives_no_verdict_on_another():
    rule = "Nimbus must report an outage within 10 days of its discovery."
    record = "{0} discovered an outage on 1 May 2025. {0} reported the outage on 6 May 2025."
    assert gives_no_verdict(ask("Did Cirrus report the outage on time?", rule, record.format("Cirrus")))
    assert verdicts(ask("Did Nimbus report the outage on time?", rule, record.format("Nimbus"))) == ["satisfied"]


def test_a_supplier_is_held_to_its_own_contract():
    text = """This agreement is between Alder Bank plc (the "Customer") and {} (the "Supplier").

1. The Supplier must report an outage within {} days of its discovery."""
    answer = put(
        "Did Cirrus report the outage on time?",
        read(text.format("Nimbus Hosting Ltd", 10), "contract-a.md"),
        read(text.format("Cirrus Data Ltd", 2), "contract-b.md"),
        read("Cirrus discovered an outage on 1 May 2025. Cirrus reported the outage on 6 May 2025.", "log.md"),
    )
    assert answer.answer.startswith("No. The requirement is not met: contract-b requires at most 2 days")


def test_one_limit_kept_is_no_verdict_where_the_other_is_broken():
    rule = "The cellar must be at least 8 °C and at most 12 °C."
    question = "Was the cellar's minimum of 8 °C kept?"
    assert verdicts(ask(question, rule, "The cellar measured 10 °C.")) == ["satisfied"]
    assert verdicts(ask(question, rule, "The cellar measured 14 °C.")) == ["not_evaluable"]


def test_a_period_within_days_of_notice_runs_forward():
    rule, record = (
        "The Tenant must remedy a breach within 10 days of notice.",
        "Notice of the breach was given on 15 May 2025.",
    )
    assert ask("By when must the breach be remedied?", rule, record).answer.startswith("25 May 2025: ")


def test_no_deadline_from_an_invoice_whose_number_only_begins_alike():
    rule, record = "An invoice must be paid within 30 days of the invoice date.", "Invoice 118 was dated 1 March 2025."
    assert ": that is " not in ask("By what date must invoice 11 be paid?", rule, record).answer
