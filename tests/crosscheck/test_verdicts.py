import pytest

from tests.crosscheck.sources import reading
from workbench.crosscheck.budget import in_turns
from workbench.crosscheck.judging import JudgeInput
from workbench.crosscheck.subjects import subjects
from workbench.crosscheck.verdicts import as_findings, findings_and_leads, met, opposed
from workbench.evidence.clauses import clauses
from workbench.judge.opinion import Fault, Opinion, Question
from workbench.results.verification import Aspect, Difference

NOTICE, KEYS = clauses(
    reading("# Policy\n\n## Incident notice\n\nReport an incident within 24 hours.\n\n## Keys\n\nLock up.", "policy.md")
)
LATER, OTHER = clauses(reading("An incident is reported within 72 hours.\n\nKeys lie in the hall.", "agreement.md"))
(LATEST,) = clauses(reading("We told them after nine days.", "audit.md"))


def conflict(a, b, chance, found=None):
    return opposed(a, b, chance, found, frozenset())


def test_a_headline_names_the_subject_and_both_figures():
    found = Difference(aspect=Aspect.QUANTITY, claimed="24 hours", stated="72 hours", opposed=True)
    (finding,) = as_findings([conflict(NOTICE, LATER, 1, found)])
    assert finding.explanation == "Incident notice: “24 hours” in policy, “72 hours” in agreement."
    assert [place.slice(finding.b.quote) for place in finding.b.differing] == ["72 hours"]
    assert (finding.basis, finding.confidence < 1) == ("values", True)


def test_pairs_that_share_a_sentence_share_their_subject():
    assert subjects([(NOTICE, LATER), (KEYS, OTHER), (LATER, LATEST)]) == ["Incident notice", "Keys", "Incident notice"]


def test_without_a_heading_that_fits_both_the_subject_is_how_the_first_opens():
    a, b = clauses(reading("Each invoice shall be paid by the Client in full and in euros.\n\nWe pay in pounds."))
    assert subjects([(a, b), (KEYS, LATEST)]) == ["Each invoice shall be paid by the Client in full…", "Lock up"]


def test_conflicts_come_first_and_doubtful_pairs_are_leads():
    support, sure = met(KEYS, OTHER, 0.9, frozenset()), conflict(NOTICE, LATER, 0.6)
    doubtful, idle = conflict(NOTICE, LATEST, 0.3), conflict(KEYS, LATEST, 0.1)
    assert findings_and_leads([support, idle, doubtful, sure]) == ([sure, support], [doubtful])


def test_a_sentence_conflicts_with_one_sentence_of_each_other_document():
    best, weaker, third = conflict(NOTICE, LATER, 0.9), conflict(NOTICE, OTHER, 0.8), conflict(NOTICE, LATEST, 0.7)
    assert findings_and_leads([weaker, third, best, conflict(LATER, NOTICE, 0.6)]) == ([best, third], [weaker])


@pytest.mark.parametrize(
    ("sentence", "found"), [("A refund must not exceed EUR 50.", 2), ("Refunds came to EUR 9.", 1)]
)
def test_each_row_may_break_a_rule_but_a_fact_conflicts_with_one(sentence, found):
    (said,) = clauses(reading(sentence, "note.md"))
    rows = clauses(reading("| Order | Refund |\n|---|---|\n| A1 | EUR 60 |\n| A2 | EUR 70 |", "refunds.md"))
    findings, leads = findings_and_leads([conflict(said, row, 0.9) for row in rows])
    assert (len(findings), len(leads)) == (found, 2 - found)


def test_each_gets_an_equal_part_of_a_budget_or_all_that_it_needs():
    assert in_turns([[0], [1, 2, 3], [4, 5]]) == [0, 1, 4, 2, 5, 3]


def test_both_sides_are_quoted_as_written_and_not_as_the_judge_read_them():
    read = "The Supplier may move the Customer's data.", "Nothing moves without the Customer's prior consent."
    written = "We may move your data.", "Nothing moves without the Bank's prior consent."
    opinion = Opinion(0, 1, 0, 0, ((Fault.SCOPE, 1),), "without the Customer's prior", "Supplier may move")
    found = JudgeInput(*read, Question.CONSISTENT, *written).difference(opinion)
    assert (found.claimed, found.stated) == ("without the Bank's prior", "We may move")
