import pytest

from workbench.claims.extraction import Assertion, glossary_of_text
from workbench.claims.judge import compare
from workbench.results.verification import Aspect

NAMES = glossary_of_text('It is made between Arden Hosting Ltd (the "Supplier") and Weald Bank plc (the "Customer").')


def differences(claim, source, *others):
    return compare(Assertion(text=claim), Assertion(text=source), [Assertion(text=each) for each in others], NAMES)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Logs must be restored within four hours.", "Logs shall be restored within 240 minutes."),
        ("The fee is £1.5 million.", "The fee is £1,500,000."),
        ("The audit took place in June 2025.", "The audit took place on 12 June 2025."),
        ("The bank has more than 200 branches.", "The bank has 214 branches."),
        ("A crate must weigh at most 900 kg.", "No crate shall weigh more than 900 kg."),
        ("Arden must report each outage.", "The Supplier shall report each outage."),
        ("The Supplier must keep the terms secret.", "Each party shall keep the terms secret."),
        ("The Board must approve each contract.", "Each contract must be approved by the Board."),
        ("Data may be stored only in Ireland.", "Data shall be stored only in Ireland."),
        ("The Supplier may subcontract with consent.", "The Supplier shall not subcontract without consent."),
        ("Smoking is not allowed.", "Smoking is prohibited."),
        ("Operators must test their alarms.", "Member States shall ensure that operators test their alarms."),
        ("The terms must be varied in writing.", "The terms may be varied only in writing."),
    ],
)
def test_another_way_of_saying_the_same_is_no_difference(claim, source):
    assert differences(claim, source) == []


@pytest.mark.parametrize(
    ("claim", "source", "aspect", "claimed", "stated"),
    [
        ("Report within 72 hours.", "Report within 24 hours.", Aspect.QUANTITY, "within 72 hours", "within 24 hours"),
        ("Report within 24 hours.", "Report within 72 hours.", Aspect.QUANTITY, "within 24 hours", "within 72 hours"),
        ("The term is 5 days.", "The term is 5 working days.", Aspect.QUANTITY, "5 days", "5 working days"),
        ("The fee is $900.", "The fee is €900.", Aspect.QUANTITY, "$900", None),
        ("Cover is at most £5m.", "Cover is at least £5m.", Aspect.QUANTITY, "at most £5m", "at least £5m"),
        ("Report within 4 hours.", "Report each incident.", Aspect.QUANTITY, "within 4 hours", None),
        ("It ended on 3 May 2025.", "It ended in May 2025.", Aspect.DATE, "3 May 2025", "May 2025"),
        (
            "The lease expires on 1 May 2027.",
            "Rent starts on 1 June 2025, and the lease expires on 1 May 2028.",
            Aspect.DATE,
            "1 May 2027",
            "1 May 2028",
        ),
        (
            "The first report is due within 72 hours.",
            "The first report is due within 4 hours, and an update follows within 72 hours.",
            Aspect.QUANTITY,
            "within 72 hours",
            "within 4 hours",
        ),
        (
            "The Supplier must send the delivery note within 5 days.",
            "The Supplier shall send the invoice within 5 days, quoting the delivery note.",
            Aspect.QUANTITY,
            "within 5 days",
            None,
        ),
        ("The buyer is liable for duty.", "The seller is liable for duty.", Aspect.PARTY, "buyer", "seller"),
        ("The Customer must audit the site.", "The Customer may audit the site.", Aspect.MODALITY, "must", "may"),
        ("The Supplier may erase backups.", "The Supplier shall erase backups.", Aspect.MODALITY, "may", "shall"),
        ("The Supplier may sell data.", "The Supplier shall not sell data.", Aspect.NEGATION, "may", "shall not"),
        ("The backups were not tested.", "The backups were tested.", Aspect.NEGATION, "not", ""),
        ("The Customer shall pay tax.", "The Supplier shall pay tax.", Aspect.PARTY, "Customer", "Supplier"),
        ("Weald must notify Arden.", "The Supplier shall notify the Customer.", Aspect.PARTY, "Weald", "Supplier"),
    ],
)
def test_a_difference_names_the_words_on_both_sides(claim, source, aspect, claimed, stated):
    assert [(each.aspect, each.claimed, each.stated) for each in differences(claim, source)] == [
        (aspect, claimed, stated)
    ]


def test_a_figure_from_another_clause_does_not_rescue_a_deadline():
    (found,) = differences(
        "The Supplier shall erase the data within 60 days.",
        "The Supplier shall erase the data within 30 days.",
        "The Supplier shall return the data within 60 days.",
    )
    assert found.opposed


def test_an_unrelated_sentence_lends_no_figure():
    claim, source = "Firms shall report major incidents within 24 hours.", "Firms shall report major incidents."
    assert differences(claim, source, "The help desk answers within 24 hours.")
    assert not differences(claim, source, "The report of a major incident is due within 24 hours.")


def test_a_declared_fact_says_who_a_party_is():
    claim, source = "The bank must report major incidents.", "Financial entities shall report major incidents."
    assert differences(claim, source)
    assert not differences(claim, source, "The bank is a financial entity.")
