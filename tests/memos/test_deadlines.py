import pytest

from tests.search.library import reading
from workbench.memos.deadlines import beside_special_case, other_start
from workbench.results.verification import Aspect, Difference, Evidence, JudgedClaim

FINAL = "The final report is due one month after the interim report."
LEAK = "The Supplier shall report a Security Event within three days after discovering it."
GENERAL = "The first notice is due within four hours from the outage."
SPECIAL = "Where the outage is found late, the first notice is due within four hours from its discovery."
RULES = reading(f"# Rules\n\nArticle 1\n\n{GENERAL} {SPECIAL}\n\nArticle 2\n\n{FINAL}\n\n{LEAK}\n", "rules")
READINGS = {RULES.id: RULES}


def judged(claim, source, label="supported", differences=()):
    start = RULES.text.index(source)
    return JudgedClaim(
        id="c1",
        text=claim,
        span=None,
        label=label,
        confidence=0.9,
        score=0.9,
        wording="likely supported",
        numeric_gated=False,
        evidence=(Evidence(snippet=source, span=RULES.span(start, start + len(source)), score=1),),
        differences=differences,
        candidates_considered=1,
        rationale="",
        judged_by="nli",
    )


@pytest.mark.parametrize("event", ["the first notice", "the sending of the first notice"])
def test_a_deadline_that_runs_from_another_event_is_told(event):
    because = other_start(judged(f"The final report is due within one month of {event}.", FINAL), READINGS)
    assert because == f"it counts “one month” from “{event}”, and the source counts from “the interim report”"


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The final report is due within one month from the sending of the interim report.", FINAL),
        ("The Supplier must tell us within three days of discovering a Security Event.", LEAK),
        ("The Supplier must report a Security Event within 72 hours of becoming aware.", LEAK),
    ],
)
def test_the_same_event_in_other_words_is_no_fault(claim, source):
    assert other_start(judged(claim, source), READINGS) is None


@pytest.mark.parametrize(("aspect", "read_again"), [(Aspect.CONDITION, [GENERAL]), (Aspect.QUANTITY, [])])
def test_only_a_dropped_condition_sends_a_deadline_to_the_rest_of_its_provision(aspect, read_again):
    claim = judged(GENERAL, SPECIAL, "nei", (Difference(aspect=aspect, claimed="", stated="Where", opposed=False),))
    assert [premise.text for premise in beside_special_case(claim, READINGS)] == read_again


@pytest.mark.models
def test_the_deadlines_of_a_real_regulation(workbench, public_data):
    workbench.add(public_data / "law" / "dora-rts-reporting.32025R0301.oj.en.xhtml")
    general, wrong_start = workbench.verify(
        [
            "The initial notification is due within four hours from the classification of the incident as major, and "
            "no later than 24 hours from the moment the financial entity has become aware of it.",
            "The final report is due within one month after the initial notification.",
        ]
    ).claims
    assert (general.label, wrong_start.label) == ("supported", "nei")
    assert general.evidence[0].section == "Article 5(1)(a)"
    assert "from “the initial notification”" in wrong_start.rationale
