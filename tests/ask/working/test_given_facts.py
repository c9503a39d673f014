import pytest

from tests.ask.asking import ask, version
from workbench.settings.ask import AskSettings

pytestmark = pytest.mark.models

TERMS = """# Archive agreement

1. The Client may dispute an invoice within 10 working days of receiving it.

2. The agreement renews for a year unless the Client cancels it at least 60 days before the end of the term.

3. The Archive shall report a fire within 4 hours of confirming it, and no later than 24 hours after the alarm.

4. The Client shall pay EUR 3.50 per box per month for storage. Each courier visit costs EUR 40.

5. The Archive receives a commission of 5% of the sale price of auctioned papers, up to a maximum of EUR 2,000.

6. The penalty for losing a deed is 2% of the deed's value or EUR 500, whichever is higher.

7. Overdue amounts bear interest at 1.5% per month.

8. The Archive may raise its prices on 30 days' written notice.

9. Boxes are kept in a locked vault.

10. Scanning is billed at EUR 60 per hour, and indexing at EUR 45 per hour.

11. Charities receive a discount of 20% on the list price.

12. The Archive's liability is limited to two times the fees of the last 12 months.

13. If fewer than 95% of retrievals are on time, the Client gets a credit of 10% of the month's fees.

14. The Archive earns a bonus of 3% of auction proceeds in excess of EUR 100,000.

15. The Client shall pay EUR 90 a month for parking.
"""
terms = version(TERMS, "archive")
DISPUTE = "We received an invoice on 19 December 2025. What is the last day to dispute it?"


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        (DISPUTE, "2 January 2026: that is 10 working days after 19 December 2025, which you gave, counting Monday"),
        ("The term ends on 31 December 2026. By what date must we cancel?", "1 November 2026: that is 60 days before"),
        ("We received an invoice on 1 June 2026. How long do we have to dispute it?", "15 June 2026"),
        ("They gave notice of a price rise on 1 May 2026. From what date can prices go up?", "31 May 2026"),
        (
            "The alarm went at 09:10 and the fire was confirmed at 14:00. By when must it be reported?",
            "18:00, the same",
        ),
    ],
)
def test_a_deadline_is_counted_from_what_the_question_gives(question, opening):
    answer = ask(question, [terms])
    assert answer.answer.startswith(opening)
    assert answer.proof.steps[-1].given
    assert {sentence.wording for sentence in answer.sentences} == {"worked out by code"}


@pytest.mark.parametrize(("end", "is_a_day_off"), [("31 December 2026", True), ("1 January 2027", False)])
def test_a_deadline_on_a_day_off_says_so(end, is_a_day_off):
    answer = ask(f"The term ends on {end}. By what date must we cancel?", [terms]).answer
    assert "November 2026: that is 60 days before" in answer
    assert ("not a working day" in answer) == is_a_day_off


def test_a_term_is_counted_from_the_start_that_its_clause_gives():
    lease = version("The lease begins on 1 March 2025 and runs for three years.", "short-lease")
    assert ask("When does the lease expire?", [lease]).answer.startswith("1 March 2028: that is three years after")
    assert ask("When does the lease begin?", [lease]).answer.startswith("The lease begins on 1 March 2025")


CAP = "The Archive's liability is capped at EUR 50,000."
ENDS = "When does the lease end?"


@pytest.mark.parametrize(
    ("question", "clause"),
    [
        (ENDS, "The lease begins on 1 March 2025 and may be ended on three months' notice."),
        (
            "The order is EUR 5,000. How much is the discount?",
            "A discount of 5% applies to orders of at least EUR 1,000.",
        ),
        ("What do set-up and 6 months of hosting cost?", "Set-up costs EUR 500, and hosting costs EUR 90 a month."),
        ("What does it cost to ship 2 tonnes?", "Shipping costs EUR 5 per kg."),
        ("What do 3 days of scanning cost?", "Scanning is billed at EUR 60 per hour."),
        ("What do 200 boxes cost?", "The first 50 boxes are free, and each further box costs EUR 3."),
        ("Sales were EUR 300,000. What is the commission?", "The commission is 5% of the first EUR 100,000 of sales."),
        ("We have 3 sites. What is the licence fee?", "The licence fee for all sites is EUR 9,000."),
        ("EUR 1,000 is 2 years overdue. What is the interest?", "Interest runs at 3% a year above the base rate."),
        ("EUR 1,000 is 3 months overdue. What is the interest?", "Interest of 1% a month is compounded monthly."),
        ("We lost EUR 40,000. How much of that is above the cap?", CAP),
        ("We lost EUR 80,000. How much of that can we recover?", CAP),
        (
            "The alarm went at 08:00 and the leak was confirmed at 07:00 the next day. By when must it be reported?",
            "A leak must be reported within two hours of its confirmation and no later than 12 hours after the alarm.",
        ),
        ("What do 6 visits cost?", "The plan has three visits at EUR 80 each, and any other is quoted for."),
        ("A payment is EUR 200. What is the fee?", "The fee for each payment is 3% plus EUR 0.30."),
        ("Sales were EUR 90,000. What is the commission?", "The commission is 2% of sales up to EUR 50,000."),
        (
            "The price is EUR 1,000, and delivery is 15 weeks late. How much is the penalty?",
            "The penalty for late delivery is 1% of the price per week, up to a maximum of 10% of the yearly fees.",
        ),
    ],
)
def test_a_figure_that_plays_another_part_gives_no_result(question, clause):
    answer = ask(question, [version(clause, f"clause-{hash(clause)}")]).answer
    assert clause in answer
    assert " = " not in answer and ": that is " not in answer


TIERS = """If uptime falls short, the Client gets a credit of:

(a) 5% of the fee, where uptime is below 99.9% but at least 99%;

(b) 10% of the fee, where uptime is below 99% but at least 95%; or

(c) 25% of the fee, where uptime is below 95%.
"""
CAPS = "The Archive's liability is limited to 150% of the yearly fees, and the Client's to 100%."
FLOOR = "The Archive's liability shall not exceed the greater of EUR 50,000 and twice the yearly fees."
PENALTY = "The penalty is 1% of the price for each week of delay, up to a maximum of 10% of the price."
BANDS = "The commission is 5% of the first EUR 100,000 of sales and 2% of the rest."
DEPOSIT = "The Client shall pay a deposit of 30% of the price with the order."
INTEREST = "Overdue amounts bear interest at 10% per annum."
LIABILITY = "The yearly fees are EUR 40,000. What is the limit of the Archive's liability?"


@pytest.mark.parametrize(
    ("question", "clause", "result"),
    [
        ("The fee is EUR 1,000, and uptime was 97%. What credit do we get?", TIERS, 100),
        ("The fee is EUR 1,000, and uptime was 90%. What credit do we get?", TIERS, 250),
        ("The price is EUR 1,000, and delivery is 3 weeks late. How much is the penalty?", PENALTY, 30),
        ("The price is EUR 1,000, and delivery is 15 weeks late. How much is the penalty?", PENALTY, 100),
        (
            "We posted a notice on 5 June 2026. On what date does it count as received?",
            "A posted notice is received on the third business day after posting.",
            20260610,
        ),
        (
            "The vault was last inspected on 5 June 2026. By when is the next inspection due?",
            "The Archive shall inspect the vault at least every two years.",
            20280605,
        ),
        ("How much interest is due on EUR 1,000 over a year?", "Overdue amounts bear interest at 1.5% per month.", 180),
        ("What does it cost to ship 20 kilograms?", "Shipping costs EUR 5 per kg.", 100),
        ("Sales were EUR 300,000. What is the commission?", BANDS, 9000),
        ("Sales were EUR 40,000. What is the commission?", BANDS, 2000),
        ("The price is EUR 2,000. How much is the deposit?", DEPOSIT, 600),
        ("The price is EUR 2,000. How much is left to pay after the deposit?", DEPOSIT, 1400),
        ("EUR 3,650 is 20 days overdue. How much is the interest?", INTEREST, 20),
        ("EUR 1,000 is 6 months overdue. What do we owe in total, including interest?", INTEREST, 1050),
        ("EUR 1,200 is one month overdue. How much is the interest?", INTEREST, 10),
        ("We lost EUR 80,000. How much of that is above the cap?", CAP, 30000),
        ("They have paid us EUR 35,000 for losses. How much is left under the cap?", CAP, 15000),
        ("Scanning cost EUR 700. What is the total with the set-up fee added?", "The set-up fee is EUR 250.", 950),
        ("The fee is EUR 900. How much is each instalment?", "The fee is payable in three equal instalments.", 300),
        ("We pay EUR 400 a month. How much is the deposit?", "The deposit is three months' fees.", 1200),
        ("Sales were EUR 10,000. What is the fee?", "The fee is 35 basis points of sales.", 35),
        ("We made 5 Class 2 retrievals. What do they cost?", "Each Class 2 retrieval costs EUR 10.", 50),
        ("What does the audit fee come to over 4 years?", "There is an annual archive audit fee of EUR 100.", 400),
        ("We lost 4 keys. What do we pay?", "A lost key is charged at EUR 15.", 60),
        ("We store 800 boxes. How many must be inspected?", "The Archive shall inspect 5% of the boxes.", 40),
        (LIABILITY, CAPS, 60000),
        (LIABILITY, FLOOR, 80000),
        (
            "Our fee is EUR 1,000. What is the most it can be after renewal?",
            "The Archive may raise fees at renewal by no more than 4%.",
            1040,
        ),
    ],
)
def test_of_a_clause_s_figures_the_one_that_applies_is_taken(question, clause, result):
    assert float(ask(question, [version(clause, f"clause-{hash(clause)}")]).proof.steps[-1].recomputed) == result


@pytest.mark.parametrize(
    ("question", "clause"),
    [
        ("We sent Acme 8 pallets for 6 months. What does storage cost?", "Storage costs EUR 10 per pallet per month."),
        ("We lost EUR 80,000. How much can we recover?", "Liability is limited to 150% of the yearly fees."),
        (
            "Sales were EUR 300,000. What is the commission?",
            "The commission is 5% of the first EUR 100,000 of sales, less a 10% handling charge.",
        ),
    ],
    ids=["a count after a name", "a loss is not the fees", "a charge is no band"],
)
def test_nothing_is_worked_out_where_a_figure_would_be_put_to_the_wrong_use(question, clause):
    answer = ask(question, [version(clause, f"clause-{hash(clause)}")])
    assert answer.proof is None or answer.proof.stats.computed == 0


def test_a_period_that_runs_from_another_event_than_the_given_one_says_so():
    text = "The Archive shall shred the Client's boxes within 20 days after the collection period closes."
    answer = ask("We cancelled on 1 June 2026. By when must our boxes be shredded?", [version(text, "shredding")])
    assert answer.answer.startswith("21 June 2026, but only if “the collection period closes” falls on what you gave")


ANSWER = "4.1 The Archive shall answer a complaint within 30 days of receiving it."
COMPLAINT = "The Archive received a complaint on 1 March 2026. "


@pytest.mark.parametrize(
    "extension",
    [
        " That period may be extended by 15 days.",
        "\n\n4.2 The Archive may extend that period by up to 15 days.",
        "\n\n5.1 Boxes are red.\n\n6.1 In a busy month the Archive may extend the time in clause 4.1 by 15 days.",
    ],
)
def test_an_extension_is_quoted_and_is_counted_when_the_question_speaks_of_it(extension):
    scope = [version(f"# Terms\n\n{ANSWER}{extension}", f"extension-{hash(extension)}")]
    plain = ask(f"{COMPLAINT}By when must it answer?", scope)
    assert plain.answer.startswith("31 March 2026: ") and plain.citations[-1].snippet.endswith("15 days.")
    extended = ask(f"{COMPLAINT}By when must it answer if it extends the period?", scope)
    assert extended.answer.startswith("15 April 2026, if the extension applies")
    assert [step.recomputed for step in extended.proof.steps[-2:]] == ["20260331", "20260415"]


@pytest.mark.parametrize(("party", "is_bound"), [("Archive", True), ("Client", False)])
def test_a_period_that_binds_another_party_says_so(party, is_bound):
    text = f'Between Elm Ltd (the "Archive") and Fir plc (the "Client").\n\n{ANSWER}'
    question = f"A complaint was received on 1 March 2026. By when must the {party} answer it?"
    answer = ask(question, [version(text, "two-parties")]).answer
    assert answer.startswith("31 March 2026: " if is_bound else "31 March 2026, but the clause sets this period for")


def test_an_act_is_not_called_late_where_its_period_may_have_been_extended():
    rule = version(f"# Terms\n\n{ANSWER} That period may be extended by 15 days.", "extensible")
    log = version(f"{COMPLAINT}It answered the complaint on 5 April 2026.", "complaints")
    answer = ask("Did the Archive answer the complaint on time?", [rule, log])
    assert (answer.answered, answer.proof.steps[-1].verdict) == (False, "not_evaluable")
    assert "extended by 15 days" in answer.answer


def test_an_amount_comes_with_the_exception_to_its_rate():
    text = "The commission is 5% of the sale price. However, no commission is due on maps."
    answer = ask("Papers sold for EUR 1,000. What is the commission?", [version(text, "maps")])
    assert answer.answer.startswith("EUR 50: ") and "no commission is due on maps" in answer.answer


def test_a_count_that_the_question_gives_is_not_left_out_of_a_difference():
    text = "Each shelf under 2 metres costs EUR 10 a month.\n\nEach shelf over 2 metres costs EUR 30 a month."
    answer = ask("If we add 5 shelves over 2 metres, how many euros extra per month?", [version(text, "shelves")])
    assert not answer.answer.startswith("The difference")


def test_each_of_two_limits_in_one_sentence_runs_from_its_own_event():
    text = "A leak must be reported within two hours of its confirmation and no later than 12 hours after the alarm."
    question = "The alarm went at 08:00 and the leak was confirmed at 19:00. By when must it be reported?"
    answer = ask(question, [version(text, "leaks")]).answer
    assert answer.startswith("20:00, the same day: ") and "The other limit, two hours from 19:00, is 21:00" in answer


@pytest.mark.parametrize(
    "rest",
    ["with a trial period of two months", "and prices are fixed for 12 months", "and no rent is due for three months"],
)
def test_another_period_than_the_term_does_not_end_the_lease(rest):
    lease = version(f"The lease begins on 1 March 2025, {rest}.", f"lease-{hash(rest)}")
    assert ": that is " not in ask(ENDS, [lease]).answer


def test_a_rent_free_period_is_not_quoted_as_the_term():
    clause = "The lease begins on 1 March 2025, and no rent is due for three months."
    answer = ask(ENDS, [version(clause, "rent-free")])
    assert not answer.answered
    assert answer.leads[0].quote == clause


def test_the_chosen_country_s_holidays_are_no_working_days():
    answer = ask(DISPUTE, [terms], settings=AskSettings(holiday_country="IE"))
    assert answer.answer.startswith("7 January 2026")
    assert "the public holidays of Ireland" in answer.answer


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("What do we pay to store 200 boxes for 6 months?", 4200),
        ("What do 100 boxes and 3 courier visits cost?", 470),
        ("Papers were auctioned for EUR 10,000. What commission does the Archive get?", 500),
        ("Papers were auctioned for EUR 90,000. What commission does the Archive get?", 2000),
        ("They lost a deed worth EUR 10,000. How much is the penalty?", 500),
        ("They lost a deed worth EUR 80,000. How much is the penalty?", 1600),
        ("How much interest is due on EUR 1,000 that is overdue for 3 months?", 45),
        ("Auction proceeds were EUR 150,000. What bonus does the Archive earn?", 1500),
        ("What does parking come to over a year?", 1080),
        ("What do 200 boxes cost per year?", 8400),
        ("What do 10 hours of scanning and 4 hours of indexing cost?", 780),
        ("How much is billed for 2.5 hours of scanning?", 150),
        ("The list price is EUR 80. How much is a charity's discount?", 16),
        ("The list price is EUR 80. What does a charity pay after the discount?", 64),
        ("We paid EUR 40,000 in fees over the last 12 months. What is the limit of liability?", 80000),
        ("Only 90% of retrievals were on time, and the month's fees were EUR 700. What credit do we get?", 70),
    ],
)
def test_an_amount_is_computed_from_what_the_question_gives(question, result):
    assert float(ask(question, [terms]).proof.steps[-1].recomputed) == result


@pytest.mark.parametrize(
    "question",
    [
        "How much interest is due on EUR 1,000 that is overdue for 10 days?",
        "Papers were auctioned for USD 90,000. What commission does the Archive get?",
        "What do we pay for 12 shredders?",
        "Auction proceeds were EUR 50,000. What bonus does the Archive earn?",
        "97% of retrievals were on time, and the month's fees were EUR 700. What credit do we get?",
        "We hired a clerk on 1 May 2026. When does her probation end?",
    ],
)
def test_nothing_is_worked_out_from_a_figure_that_fits_no_clause(question):
    proof = ask(question, [terms]).proof
    assert proof is None or proof.stats.computed == 0
