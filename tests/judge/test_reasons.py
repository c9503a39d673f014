"""From given opinions to a label and its reason."""

import pytest

from tests.evidence.library import reading
from tests.judge.sources import CONTRACT
from workbench.evidence.clauses import clauses
from workbench.evidence.excerpts import Selection
from workbench.evidence.parties import parties
from workbench.judge import ClaimText, Opinion, Question, overruled
from workbench.judge.decision import JudgedExcerpt, decide
from workbench.judge.judged import as_judged
from workbench.judge.opinion import Fault
from workbench.judge.reasons import difference, in_own_words
from workbench.results.verification import Label, Verdict, Wording

CLAUSES = clauses(CONTRACT)
TRUE = "The Supplier must notify a breach within 48 hours."


def judged(claim, opinion, *, calibrated=True, source=CONTRACT):
    own = clauses(source)
    position = next(at for at, clause in enumerate(own) if clause.section == "Clause 1.1")
    excerpt = Selection(own, position).excerpt(claim, parties(source), 1)
    decision = decide([JudgedExcerpt(excerpt, opinion)], Question.STATED)
    return as_judged("c1", ClaimText(claim), decision, None, calibrated=calibrated)


def against(fault, claimed, stated):
    return Opinion(0.01, 0.97, 0.01, 0.01, ((fault, 0.9),), claimed, stated)


def test_a_wrong_starting_event_is_told_in_the_words_of_both_sides():
    claim = judged(f"{TRUE[:-1]} of its repair.", against(Fault.EVENT, "its repair", "discovering it"))
    assert (claim.label, claim.differences[0].aspect) == (Label.REFUTED, "event")
    assert claim.rationale == "The claim goes by “its repair”; Clause 1.1 goes by “discovering it”."


@pytest.mark.parametrize(
    ("marked", "stated"),
    [("the local council", "may, at its option, report leaks"), ("Tenant may", "Tenant may")],
)
def test_a_duty_of_another_strength_is_told_by_the_clauses_own_modal(marked, stated):
    clause = "The Tenant may, at its option, report leaks to the local council. The Landlord may attend."
    opinion = against(Fault.MODALITY, "must report", marked)
    assert difference("The Tenant must report leaks.", clause, opinion, opposed=True).stated == stated


def test_a_wrong_figure_is_named_whole_and_gated():
    claim = judged(TRUE.replace("48", "72"), against(Fault.FIGURE, "72", "48"))
    assert claim.rationale == "The claim says “within 72 hours”; Clause 1.1 says “within 48 hours”."
    assert (claim.numeric_gated, claim.verdict) == (True, Verdict.UNSUPPORTED)


@pytest.mark.parametrize(
    ("supports", "calibrated", "wording"),
    [(0.99, True, Wording.LIKELY), (0.7, True, Wording.POSSIBLY), (0.99, False, Wording.POSSIBLY)],
)
def test_only_sure_and_measured_support_does_not_ask_for_a_check(supports, calibrated, wording):
    claim = judged(TRUE, Opinion(supports, 0, 1 - supports, 0), calibrated=calibrated)
    assert (claim.label, claim.verdict, claim.wording) == (Label.SUPPORTED, Verdict.SUPPORTED, wording)
    assert claim.rationale.startswith("Check this") == (wording is Wording.POSSIBLY)


def test_an_unrelated_clause_is_no_support():
    claim = judged("Parking is free.", Opinion(0.01, 0.01, 0.01, 0.97))
    assert (claim.label, claim.wording, claim.differences) == (Label.NEI, Wording.NOT_FOUND, ())


def test_a_failed_quote_overrules_a_sure_model():
    claim = overruled(judged(TRUE, Opinion(1, 0, 0, 0)), "its quote is not in the source")
    assert (claim.label, claim.verdict, claim.wording) == (Label.NEI, Verdict.PARTIAL, Wording.PARTLY)
    assert claim.rationale.endswith("but its quote is not in the source.")


@pytest.mark.parametrize(
    ("opinion", "label"),
    [
        (Opinion(0.1, 0.35, 0.55, 0), Label.REFUTED),
        (Opinion(0.45, 0.35, 0.2, 0), Label.NEI),
        (Opinion(0.1, 0.2, 0.7, 0), Label.NEI),
    ],
)
def test_a_rule_is_called_broken_only_where_that_is_likelier_than_met(opinion, label):
    excerpt = Selection(CLAUSES, 0).excerpt(TRUE, parties(CONTRACT), 1)
    assert decide([JudgedExcerpt(excerpt, opinion)], Question.MET).label is label


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (f"{TRUE[:-1]} and pay EUR 500.", "“EUR 500”, which was not found in Clause 1.1."),
        (TRUE.replace("48", "72"), "“within 72 hours”; Clause 1.1 has “within 48 hours”."),
    ],
)
def test_support_from_a_clause_that_lacks_a_figure_names_that_figure(text, told):
    claim = judged(text, Opinion(0.99, 0, 0.01, 0))
    assert (claim.wording, claim.rationale) == (Wording.POSSIBLY, f"Check the figures: the claim has {told}")


@pytest.mark.parametrize(("verb", "planned"), [("notified", True), ("must notify", False)])
def test_only_a_deed_is_said_to_be_merely_asked_for(verb, planned):
    opinion = Opinion(0.05, 0.05, 0.9, 0, ((Fault.PLANNED, 0.9),), verb, "shall notify")
    assert ("only plans or asks" in judged(f"The Supplier {verb} a breach.", opinion).rationale) == planned


def test_a_party_is_quoted_under_the_name_that_each_side_gave_it():
    source = reading(
        'This Agreement is made between Arden Ltd (the "Supplier") and Weald plc (the "Customer").\n\n'
        "1.1 No data leaves without Weald plc's prior consent.\n\n1.2 The Customer pays. The Customer may audit.",
        "contract",
    )
    opinion = against(Fault.SCOPE, "if Customer is told", "without Customer's prior")
    claim = judged("Data may leave if Weald plc is told.", opinion, source=source)
    assert claim.rationale.endswith("says “if Weald plc is told”; Clause 1.1 says “without Weald plc's prior”.")


def test_words_that_were_added_for_the_judge_are_not_quoted():
    read, statement = "Lease of Unit 4: Signed on 3 May.", "The loan was signed."
    found = difference(statement, read, against(Fault.SUBJECT, "The loan", "Lease of Unit 4"), opposed=True)
    assert found.stated == "Lease of Unit 4"
    assert in_own_words(found, (statement, statement), (read, "Signed on 3 May.")) is None
