from dataclasses import replace

import pytest

from tests.evidence.library import reading
from tests.judge.sources import CONTRACT, claims, judge
from workbench.evidence import Clause
from workbench.evidence.clauses import clauses
from workbench.judge import Argument, Question
from workbench.results.verification import Label, Status, Verdict, Verification, Wording

pytestmark = pytest.mark.models

JUDGE = judge()
FRENCH = reading("Le prestataire chiffre toutes les sauvegardes.", "contrat", "fr")


@pytest.mark.parametrize(
    ("true", "false", "quoted"),
    [
        (
            "Arden has to tell Weald about a data breach within two days of discovering it.",
            "Arden has to tell Weald about a data breach within three days of discovering it.",
            "within 48 hours",
        ),
        (
            "A data breach must be notified within 48 hours of its discovery.",
            "A data breach must be notified within 48 hours of its repair.",
            "after discovering it",
        ),
        ("Weald is allowed to audit Arden's data centre.", "Weald must audit Arden's data centre.", "may audit"),
        ("Arden must encrypt its backups.", "Weald must encrypt its backups.", "encrypt all backups"),
        (
            "Arden must not move customer records abroad unless the regulator orders it.",
            "Arden must never move customer records abroad, whoever orders it.",
            "unless the regulator",
        ),
        ("Monitoring costs EUR 250 a month.", "Monitoring costs EUR 400 a month.", "Monitoring"),
    ],
    ids=["figure", "starting event", "must for may", "party", "exception", "table row"],
)
def test_a_true_claim_is_supported_and_its_false_twin_is_not(true, false, quoted):
    right, wrong = JUDGE.verify(claims(true, false), [CONTRACT]).claims
    assert (right.label, right.verdict) == (Label.SUPPORTED, Verdict.SUPPORTED)
    assert wrong.label is not Label.SUPPORTED and wrong.verdict is not Verdict.SUPPORTED
    for claim in (right, wrong):
        assert quoted in claim.best_span.slice(CONTRACT.text)
        assert all(piece.span.slice(CONTRACT.text) == piece.snippet for piece in claim.evidence)


def test_claims_are_shown_as_they_are_judged_and_the_summary_counts_them():
    seen = []
    given = claims(
        "The Supplier must train its engineers in secure coding.",
        "The Supplier must notify the Customer of a data breach within 24 hours.",
        "The moon is made of green cheese.",
        "…",
        "Der Anbieter muss alle Sicherungen auf dem Server verschlüsseln.",
    )
    readings = [CONTRACT.model_copy(update={"unread_pages": (2, 5)}), FRENCH]
    result = JUDGE.verify(given, readings, watcher=lambda _, claim: seen.append(claim))
    assert tuple(seen) == result.claims
    assert [claim.wording for claim in seen] == [
        Wording.LIKELY,
        Wording.CONTRADICTED,
        Wording.NOT_FOUND,
        Wording.NOT_CHECKED,
        Wording.NOT_CHECKED,
    ]
    assert seen[1].rationale == "The claim says “within 24 hours”; Clause 1.1 says “within 48 hours”."
    assert (seen[1].numeric_gated, "not in English" in seen[4].rationale) == (True, True)
    assert (result.summary.supported, result.summary.refuted, result.summary.nei) == (1, 1, 3)
    assert result.notices[0] == "contract: these pages could not be read: 2, 5."
    assert result.notices[1].startswith("contrat was left out")
    assert Verification.model_validate_json(result.model_dump_json()) == result


def test_a_stricter_term_meets_a_rule_but_is_not_what_the_rule_says():
    clause, rule = (
        "The Supplier shall report faults within 48 hours.",
        "The Supplier must report faults within 72 hours.",
    )
    assert JUDGE.opinion(clause, rule, Question.MET).supports > 0.5
    assert JUDGE.opinion(clause, rule, Question.STATED).supports < 0.5


def test_weighing_reads_each_claim_against_its_own_premises_only():
    clause = next(replace(each, premise_id="C1") for each in clauses(CONTRACT) if "may audit" in each.text)
    (claim,) = claims("The Customer is allowed to audit the Supplier's data centre.")
    premises = [(clause,), (Clause.given("We were founded in Leeds."),), ()]
    result = JUDGE.weigh([Argument(claim, each) for each in premises], [CONTRACT])
    assert [each.label for each in result.claims] == [Label.SUPPORTED, Label.NEI, Label.NEI]
    assert (result.claims[0].best_span, result.claims[0].evidence[0].premise_id) == (clause.span, "C1")


def test_an_option_counts_only_where_its_box_is_ticked():
    form = reading("☐ The Supplier shall test its generators.\n\n☒ The Supplier shall vet its drivers.", "form")
    given = claims("The Supplier shall test its generators.", "The Supplier shall vet its drivers.")
    unticked, ticked = JUDGE.verify(given, [form]).claims
    assert (unticked.label, ticked.label) == (Label.NEI, Label.SUPPORTED)


@pytest.mark.parametrize(
    ("facts", "label"),
    [([], Label.NEI), (["The outage affected payments."], Label.SUPPORTED)],
)
def test_a_declared_fact_meets_a_condition(facts, label):
    rule = "If an outage affects payments, the Supplier shall call the Customer."
    (claim,) = claims("The Supplier must call the Customer.")
    (judged,) = JUDGE.weigh([Argument(claim, tuple(map(Clause.given, [rule, *facts])))]).claims
    assert judged.label is label


@pytest.mark.parametrize(
    ("given", "readings", "models", "reason"),
    [
        ([], [CONTRACT], {}, "No claim"),
        (["Fees are due."], [], {}, "no document"),
        (["Fees are due."], [FRENCH], {}, "contrat is not in English"),
        (["The Supplier must encrypt backups " * 40], [CONTRACT], {}, "Split it"),
        *(
            (["Fees are due."], [CONTRACT], {role: "/no/model"}, "/no/model")
            for role in ("nli", "embedder", "reranker")
        ),
    ],
)
def test_a_check_that_cannot_run_is_unavailable_with_its_reason(given, readings, models, reason):
    result = judge(**models).verify(claims(*given), readings)
    assert (result.status, result.claims) == (Status.UNAVAILABLE, ())
    assert reason in result.reason


def test_a_longer_deadline_does_not_meet_a_rule_however_prompt_it_sounds():
    clause = "The Supplier will notify the Customer without undue delay, and no later than 72 hours after a breach."
    opinion = JUDGE.opinion(clause, "The Supplier shall tell the Customer of a breach within 48 hours.", Question.MET)
    assert opinion.supports == 0 and opinion.contradicts > 0.5


@pytest.mark.parametrize(("said", "label"), [("45", Label.NEI), ("30", Label.SUPPORTED)])
def test_a_claim_that_an_annex_contradicts_is_left_open_with_both_clauses(said, label):
    terms = reading("The Customer shall pay each invoice within 30 days of receipt.", "terms")
    annex = reading(f"The Customer's payment period for invoices is {said} days from their receipt.", "annex")
    (claim,) = JUDGE.verify(claims("The Customer must pay each invoice within 30 days."), [terms, annex]).claims
    assert claim.label is label
    if label is Label.NEI:
        assert [each.document_name for each in claim.evidence[:2]] == ["terms", "annex"]
        assert claim.rationale.endswith("terms, and contradicted in a passage of annex. Check which prevails.")
