import pytest

from tests.claims.judge.sources import CONTRACT, Derived, claims, judge, reading
from workbench.claims.judge import Argument, ClaimText, Premise
from workbench.documents import Range
from workbench.results.verification import Label, Status, Verdict, Verification, Wording

pytestmark = pytest.mark.models

JUDGE = judge()


def verdict(text):
    (claim,) = JUDGE.verify(claims(text), [CONTRACT]).claims
    assert (claim.label is Label.SUPPORTED) == (claim.verdict is Verdict.SUPPORTED)
    assert all(piece.span.slice(CONTRACT.text) == piece.snippet for piece in claim.evidence)
    return claim


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("The Supplier shall notify the Customer of a data breach within 48 hours.", "within 48 hours"),
        ("Arden has to tell Weald about a data breach within two days.", "within 48 hours"),
        ("After an outage the Supplier must restore the platform within two hours.", "120 minutes"),
        ("The Supplier must encrypt its backups.", "encrypt all backups"),
        ("Monitoring has a monthly fee of EUR 250.", "Monitoring"),
    ],
)
def test_a_duty_in_the_same_or_plain_other_words_is_likely_supported(text, quoted):
    claim = verdict(text)
    assert claim.wording is Wording.LIKELY
    assert quoted in claim.best_span.slice(CONTRACT.text)


@pytest.mark.parametrize("deadline", ["24 hours", "72 hours", "48 days", "120 minutes"])
def test_a_changed_deadline_is_refuted_and_gated(deadline):
    claim = verdict(f"The Supplier shall notify the Customer of a data breach within {deadline}.")
    assert (claim.label, claim.verdict, claim.numeric_gated) == (Label.REFUTED, Verdict.UNSUPPORTED, True)
    assert "within 48 hours" in claim.rationale


@pytest.mark.parametrize(
    ("text", "label", "reason"),
    [
        ("The Customer must audit the Supplier's data centre.", Label.NEI, "“must” where the source says “may”"),
        ("The Customer shall encrypt all backups.", Label.NEI, "of “Supplier”, not of “Customer”"),
        ("The Supplier shall not encrypt backups.", Label.REFUTED, "“shall not”"),
        ("The Supplier shall encrypt all backups and hold cyber insurance.", Label.NEI, "hold cyber insurance"),
        ("The moon is made of green cheese.", Label.NEI, ""),
    ],
)
def test_a_near_miss_is_not_supported_and_says_why(text, label, reason):
    claim = verdict(text)
    assert claim.label is label
    assert reason in claim.rationale


def test_evidence_spans_several_sentences():
    claim = verdict("The Supplier must encrypt all backups and notify the Customer of a data breach within 48 hours.")
    assert claim.label is Label.SUPPORTED
    assert {piece.section for piece in claim.evidence} == {"Clause 1.1", "Clause 1.5(a)"}


def test_a_rule_without_its_exception_is_not_supported():
    claim = verdict("The Supplier must not move customer records abroad.")
    assert (claim.label, claim.rationale) == (Label.NEI, "The claim leaves out “unless the regulator orders it”.")


def test_a_declared_fact_meets_a_condition():
    rule = Premise(text="If an outage affects payments, the Supplier shall call the Customer.", id="C1")
    (claim,) = claims("The Supplier must call the Customer.")
    premises = [(rule,), (rule, Premise(text="The outage affected payments.", id="F1"))]
    result = JUDGE.weigh([Argument(claim=claim, premises=each) for each in premises])
    assert [each.label for each in result.claims] == [Label.NEI, Label.SUPPORTED]


def test_the_summary_counts_labels_and_the_result_survives_json():
    given = [
        ClaimText(text="The Supplier must encrypt its backups.", span=Range(start=3, end=41)),
        *claims("The Supplier shall not encrypt backups.", "The moon is made of green cheese.", "…"),
    ]
    result = JUDGE.verify(given, [CONTRACT])
    assert result.summary.model_dump() == {
        "supported": 1,
        "refuted": 1,
        "nei": 2,
        "precision": 0.5,
        "coverage": 0.5,
        "claim_faithfulness": 0.25,
    }
    assert (result.claims[0].id, result.claims[0].span) == ("c1", given[0].span)
    assert result.claims[3].wording is Wording.NOT_CHECKED
    assert Verification.model_validate_json(result.model_dump_json()) == result


def test_stored_vectors_give_the_same_result():
    derived, given = Derived(), claims("The Supplier must encrypt its backups.")
    first = judge(derived=derived).verify(given, [CONTRACT])
    stored = dict(derived)
    (again,) = judge(derived=derived).verify(given, [CONTRACT]).claims
    assert stored
    assert derived == stored
    assert again.score == pytest.approx(first.claims[0].score, abs=0.01)


def test_unread_pages_are_named():
    result = JUDGE.verify(claims("Fees are due monthly."), [reading("Nothing here.", "scan", unread_pages=(2, 5))])
    assert result.notices == ("scan: these pages could not be read: 2, 5.",)


@pytest.mark.parametrize(
    ("given", "readings", "models", "reason"),
    [
        ([], [CONTRACT], {}, "No claim"),
        (["Fees are due."], [], {}, "no document"),
        (["The Supplier must encrypt backups " * 40], [CONTRACT], {}, "Split it"),
        (["The moon is made of green cheese."], [CONTRACT], {"nli": "/no/such/model"}, "/no/such/model"),
        (["Fees are due."], [CONTRACT], {"embedder": "/no/such/model"}, "/no/such/model"),
    ],
)
def test_a_check_that_cannot_run_is_unavailable_with_its_reason(given, readings, models, reason):
    result = judge(**models).verify(claims(*given), readings)
    assert (result.status, result.claims) == (Status.UNAVAILABLE, ())
    assert reason in result.reason


def test_weighing_reads_each_claim_against_its_own_premises_only():
    start = CONTRACT.text.index("The Customer may audit")
    span = CONTRACT.span(start, CONTRACT.text.index("\n", start))
    clause = Premise(text=span.slice(CONTRACT.text), span=span, id="C1")
    (claim,) = claims("The Customer is allowed to audit the Supplier's data centre.")
    premises = [(clause,), (Premise(text="We were founded in Leeds."),), ()]
    result = JUDGE.weigh([Argument(claim=claim, premises=each) for each in premises])
    assert [each.label for each in result.claims] == [Label.SUPPORTED, Label.NEI, Label.NEI]
    assert (result.claims[0].best_span, result.claims[0].evidence[0].premise_id) == (span, "C1")
