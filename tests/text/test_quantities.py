from datetime import date
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.documents import Range
from workbench.text.numbers import NumberStyle
from workbench.text.quantities import cell_quantities, find_quantities


def one(text):
    [quantity] = find_quantities(text)
    return quantity


def read(text):
    return [(each.value, each.unit) for each in find_quantities(text)]


@pytest.mark.parametrize(
    "spellings",
    [
        ("14 days", "fourteen days", "fourteen (14) days", "14 (fourteen) calendar days", "two weeks", "14\u00a0days"),
        ("240 minutes", "four hours", "4h"),
        ("12 months", "one year", "for a year"),
        ("72-hour", "seventy-two hours", "three days"),
        ("5 working days", "five business days"),
        ("30 months", "two years and six months", "two and a half years", "2.5 years"),
        ("180 days", "one hundred and eighty days"),
        ("30 seconds", "a thirty-second delay", "half a minute"),
        ("15 minutes", "a quarter of an hour"),
        ("45 minutes", "three quarters of an hour"),
        ("annually", "every year", "once a year", "once in each calendar year", "every 12 months", "on a yearly basis"),
        ("twice a year", "every six months", "semi-annually", "half-yearly"),
        ("quarterly", "four times per year", "each quarter"),
        ("every other year", "every second year", "biennially"),
        ("€1500", "EUR 1,500", "EUR\u00a01\u00a0500", "1.500,00 €", "1,500 euros", "EUR1500", "fifteen hundred euros"),
        ("£1.26 million", "GBP 1,260,000", "£1.26m", "1.26 million pounds"),
        ("$5,000", "US$5k", "five thousand dollars ($5,000)"),
        ("CHF 1'200", "1200 Swiss francs"),
        ("2%", "2\u00a0%", "2 per cent", "two percent (2%)", "2,0 %"),
        ("50 basis points", "0.5 percentage points"),
        ("900 kg", "0.9 tonnes", "900kg"),
        ("1.6 metres", "160 cm"),
        ("-40 °C", "minus 40 degrees Fahrenheit", "−40°C"),
        ("17 January 2025", "January 17, 2025", "2025-01-17", "17.1.2025"),
        ("5 pm", "17:00", "5.00 p.m."),
        ("2 to 8 °C", "between 2°C and 8°C", "2–8 °C"),
        ("$5-10 million", "between 5 and 10 million dollars"),
        ("500,000", "half a million", "0.5 mln", "one half million", "half of one million"),
        ("EUR 250,000", "a quarter of a million euros", "EUR 0.25 mio"),
        ("EUR 200,000", "EUR 2 hundred thousand", "It is 0.2 Mio. EUR", "0.2 mln. euros"),
        ("2.5%", "two point five percent"),
        ("0.25%", "twenty-five hundredths of one percent", "1/4 of 1%"),
        ("0.0625%", "1/16 of 1%", "1/16th of one per cent"),
        ("EUR 0.50", "50 euro cents"),
        ("1,500,000", "one and a half million", "one million and a half"),
        ("0.5%", "one-half of one percent", "half a per cent", "½%", "1/2 of 1%", "one-half percent (0.5%)"),
        ("0.125%", "one-eighth of one percent", "1/8%"),
        ("1.75%", "one and three quarters percent", "1 3/4%", "1¾ %"),
        ("2 billion", "2 bln", "2bn", "2 mrd"),
        ("EUR 100 a month", "€100/month", "EUR 1,200 p.a.", "EUR 300 a quarter"),
        ("EUR 10.000", "10.000 €"),
        ("2,000 staff", "2000 employees", "two thousand"),
    ],
)
def test_spellings_of_one_value_are_the_same(spellings):
    assert [one(other).same_value(one(spellings[0])) for other in spellings] == [True] * len(spellings)


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [
        ("14 days", "14 working days", None),
        ("one month", "30 days", None),
        ("one year", "365 days", None),
        ("€5", "$5", None),
        ("$5", "CAD $5", None),
        ("5 %", "5 percentage points", None),
        ("5 kg", "5 km", None),
        ("5 days", "5", None),
        ("every year", "one year", None),
        ("01/02/2024", "1 February 2024", None),
        ("March 2025", "5 March 2025", None),
        ("48 hours", "three days", -1),
        ("90 days", "18 months", -1),
        ("two working days", "24 hours", 1),
        ("15 working days", "60 days", -1),
        ("annually", "every two years", 1),
        ("daily", "monthly", 1),
        ("March 2025", "1 April 2025", -1),
        ("0 °C", "0 °F", 1),
        ("EUR 10.000", "EUR 10", None),
        ("EUR 10.000", "EUR 10,000", None),
        ("EUR 10.000", "EUR 10.000 million", -1),
        ("EUR 10.000", "EUR 20,000", -1),
        ("half a million", "1 million", -1),
        ("one-half of one percent", "1%", -1),
        ("2 mln", "2 bln", -1),
        ("EUR 100 a month", "EUR 100 a year", 1),
        ("EUR 100 a day", "EUR 100 a week", None),
        ("2% a month", "2% a year", None),
        ("10 hours a week", "10 hours a day", None),
    ],
)
def test_other_values_are_ordered_only_where_that_is_sure(first, second, order):
    assert not one(first).same_value(one(second))
    assert one(first).compare(one(second)) == order


@pytest.mark.parametrize(
    ("text", "bound", "cue"),
    [
        ("within 72 hours", "at_most", "within"),
        ("within a period of one month", "at_most", "within"),
        ("no\u00a0later than 20 March 2026", "at_most", "no\u00a0later than"),
        ("by 30 June", "at_most", "by"),
        ("before 2020", "less_than", "before"),
        ("up to €5", "at_most", "up to"),
        ("shall not exceed 5 %", "at_most", "not exceed"),
        ("shall not be less than £10", "at_least", "not be less than"),
        ("at least annually", "at_least", "at least"),
        ("15 or more", "at_least", "or more"),
        ("15 or more days", "at_least", "or more"),
        ("fewer than 10 persons", "less_than", "fewer than"),
        ("exceeds EUR 2 million", "more_than", "exceeds"),
        ("for over three years", "more_than", "over"),
        ("≥ 99.5%", "at_least", "≥"),
        ("approximately 22 000", "about", "approximately"),
        ("paid over three years", "exact", None),
        ("rose by 5 %", "exact", None),
        ("after 30 days", "exact", None),
        ("€5 or more than the cost", "exact", None),
    ],
)
def test_a_bound_is_read_with_its_words(text, bound, cue):
    quantity = one(text)
    assert (quantity.bound, quantity.cue and quantity.cue.slice(text)) == (bound, cue)


@pytest.mark.parametrize(
    ("stated", "required", "satisfies", "excludes"),
    [
        ("240 minutes", "no longer than four hours", True, False),
        ("within 24 hours", "within three days", True, False),
        ("within three days", "within 48 hours", False, False),
        ("three days", "within 48 hours", False, True),
        ("at least 99.95%", "at least 99.5%", True, False),
        ("5 days", "more than 5 days", False, True),
        ("at most 5 days", "at least 5 days", False, False),
        ("30 days", "within one month", False, False),
        ("31 days", "more than one month", False, False),
        ("within 20 days", "within one month", True, False),
        ("45 days", "within one month", False, True),
        ("every two years", "at least annually", False, True),
        ("monthly", "at least annually", True, False),
        ("12 June 2025", "by 30 June 2025", True, False),
        ("12 June 2025", "in 2025", True, False),
        ("12 June 2025", "after 2025", False, True),
        ("12 June 2025", "12 June", True, False),
        ("12 June", "12 June 2025", False, False),
        ("5 °C", "2 to 8 °C", True, False),
        ("102 staff", "about 100 staff", True, False),
        ("€5", "at most $10", False, False),
    ],
)
def test_one_quantity_satisfies_or_excludes_another_only_where_that_is_sure(stated, required, satisfies, excludes):
    assert (one(stated).satisfies(one(required)), one(stated).excludes(one(required))) == (satisfies, excludes)


@pytest.mark.parametrize(
    "text",
    [
        "Article\u00a019(4) and Art. 5a",
        "Articles 5 to 14, 16 and 18",
        "Article 27g",
        "Rule \u200e4.4 and item ab2:33",
        "paragraphs 1, 2 and 3, point (4)",
        "clause 8 and clause 10.11.12",
        "Regulation (EU) 2022/2554, Directive 95/46/EC and No 1093/2010",
        "OR-106, TPE-26-0418, DN25, COVID-19 and 5G",
        "ISO 27001 and OJ L 333, p. 1",
        "5.1 The fee is due [12].",
        "Call (602) 555-0143 or +44 20 7946 0018.",
        "No one told a third party about one of them.",
        "It is a day of rest.",
    ],
)
def test_references_and_identifiers_are_no_quantities(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("under clause 8, 30 days apply", [(30, "day")]),
        ("rose from 5 to 7 %", [(5, "%"), (7, "%")]),
        ("30 or 60 days", [(30, "day"), (60, "day")]),
        ("fourteen (15) days", [(14, "day"), (15, "day")]),
        ("in 2019–20", [(2019, "year"), (2020, "year")]),
        ("in 2019 and 30 days later", [(2019, "year"), (30, "day")]),
        ("it weighs 30 pounds", [(30, "lb")]),
        ("a loss of $(1.5) million", [(-1_500_000, "USD")]),
        ("40 € (12 items)", [(40, "EUR"), (12, "")]),
        ("In 2024 EUR 14 was paid", [(2024, "year"), (14, "EUR")]),
        ("$ 1,200 $ 1,300", [(1200, "USD"), (1300, "USD")]),
        ("İİİ 5 days", [(5, "day")]),
    ],
)
def test_neighbouring_numbers_keep_their_own_meaning(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("EUR 10.000, with interest at 4,5 %", 10_000),
        ("EUR 10.000 of a total of 1.000.000", 10_000),
        ("$1.125 a share, up 2.5%", Decimal("1.125")),
        ("4.125% of it", Decimal("4.125")),
        ("EUR 10,000", 10_000),
        ("EUR 10.000", None),
        ("EUR 10.000, with interest at 4.5%", None),
        ("EUR 10,000, with interest at 4,5 %", None),
    ],
)
def test_a_separator_is_read_by_the_texts_own_usage(text, value):
    quantity = find_quantities(text)[0]
    assert (None if quantity.ambiguous else quantity.value) == value


def test_an_ambiguous_figure_says_so_meets_no_limit_between_its_readings_and_equals_its_own_digits():
    unsure = one("EUR 10.000")
    assert unsure.in_words == "EUR 10.000 (which could mean 10 or 10,000)"
    assert not unsure.satisfies(one("at most EUR 500")) and not unsure.excludes(one("at most EUR 500"))
    assert not one("EUR 500").satisfies(one("at most EUR 10.000")) and not one("EUR 500").satisfies(unsure)
    assert unsure.same_value(find_quantities("EUR 10.000", style=NumberStyle.GERMAN)[0])


@pytest.mark.parametrize(
    ("text", "per"),
    [
        ("a monthly service fee of EUR 100", (1, "month")),
        ("EUR 100 plus VAT a year", (1, "year")),
        ("EUR 100 (per month)", (1, "month")),
        ("the annual fee is at most EUR 100", (1, "year")),
        ("EUR 100 (plus VAT) per user per month", (1, "month")),
        ("EUR 100 every two years", (2, "year")),
        ("EUR 100 annually", (1, "year")),
        ("EUR 100,- net per named user, per month", (1, "month")),
        ("EUR 100 per contract year", (1, "year")),
        ("EUR 100 on an annual basis", (1, "year")),
        ("£100 pcm", (1, "month")),
        ("$100/mo", (1, "month")),
        ("£100 pa", (1, "year")),
        ("EUR 100 per month and per user", (1, "month")),
        ("EUR 100 a year ago", None),
        ("EUR 100 per breach", None),
    ],
)
def test_a_rate_keeps_its_period(text, per):
    assert next(each.per for each in find_quantities(text) if each.kind == "money") == per


def test_words_that_often_state_no_figure_are_weak():
    found = find_quantities("The first annual report of one or more firms is reviewed annually by two staff.")
    assert [each.text for each in found if not each.weak] == ["annually", "two"]


def test_values_convert_only_where_that_is_exact():
    assert [one("36 hours").in_unit(unit) for unit in ("day", "month", "kg")] == [Decimal("1.5"), None, None]
    assert (one("29 February 2024").day, one("February 2024").day) == (date(2024, 2, 29), None)
    assert find_quantities("1.500 €", style=NumberStyle.GERMAN)[0].value == 1500


@pytest.mark.parametrize(
    ("header", "cell", "number", "expected"),
    [
        ("Gross weight (kg)", "780", "780", [("measure", 780, "kg")]),
        ("annual_cost_gbp", "2000", "2000", [("money", 2000, "GBP")]),
        ("Notice days", "30", "30", [("duration", 30, "day")]),
        ("Fiscal year", "2019", "2019", [("date", 2019, "year")]),
        ("Revenue in millions of EUR", "12", "12", [("number", 12, "")]),
        ("Loss", "$(12)", "-12", [("money", -12, "USD")]),
        ("Uptime", "99.5%", "0.995", [("percent", Decimal("99.5"), "%")]),
        ("Period", "72 months", None, [("duration", 72, "month")]),
        ("Line", "7", "7", []),
        ("Sum", "1.500", None, []),
    ],
)
def test_a_cell_takes_its_unit_from_its_header(header, cell, number, expected):
    text = f"{header}: {cell}"
    found = cell_quantities(text, Range(start=len(header) + 2, end=len(text)), header, number and Decimal(number), None)
    assert [(each.kind, each.value, each.unit) for each in found] == expected
    assert all(each.slice(text) == cell for each in found)


PIECES = """0|5|14|2024|1,500|.|,|-|–|(|)|/|:| | | |\u00a0|€|EUR|%|days|a|one|hundred|million|half|and|to|or
|between|every|times|year|March|within|not|more than|Article|second|İ|1.500|month|½|m|pm|minus"""
PROSE = st.lists(st.sampled_from(PIECES.replace("\n", "").split("|")), max_size=12).flatmap(
    lambda pieces: st.sampled_from(["".join(pieces), " ".join(pieces)])
)


@given(PROSE)
def test_quantities_slice_to_their_words_and_compare_consistently(text):
    found = find_quantities(text)
    assert all(each.text == each.slice(text) != "" for each in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    for first in found:
        assert first.satisfies(first)
        for second in found:
            assert not (first.satisfies(second) and first.excludes(second))
            assert first.excludes(second) == second.excludes(first)


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("binnen 10 Tagen", 10, "day"),
        ("dans les 10 mois", 10, "month"),
        ("sous 5 jours ouvrés", 5, "working day"),
        ("2 Milliarden Euro", 2 * 10**9, "EUR"),
    ],
)
def test_periods_and_multiples_in_other_languages_keep_their_size(text, value, unit):
    assert [(found.value, found.unit) for found in find_quantities(text)] == [(value, unit)]
