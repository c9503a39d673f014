import pytest

from workbench.claims.extraction import Assertion
from workbench.claims.judge.decision import Decision
from workbench.claims.judge.passages import Passage
from workbench.claims.judge.rationale import rationale, wording
from workbench.claims.judge.retrieval import Candidate
from workbench.results.verification import Evidence, JudgedBy, Label

SOURCE = "Credit institutions classified as significant shall report incidents to the ECB."


@pytest.mark.parametrize(
    ("who", "said", "because"),
    [
        ("Credit institutions", "likely supported", "reads the source as saying this"),
        ("Financial entities", "possibly supported", "speaks of “Credit institutions”, and the claim of “Financial"),
    ],
)
def test_a_sure_model_earns_no_likely_for_a_duty_of_another_party(who, said, because):
    claim = Assertion(text=f"{who} must report incidents to the European Central Bank.")
    passage = Passage(Assertion(text=SOURCE), Evidence(snippet=SOURCE, span=None, score=1), 0)
    decision = Decision(Label.SUPPORTED, 0.97, 0.97, JudgedBy.NLI, (Candidate(passage, 1, 1, 1, 0),), likely=True)
    assert wording(claim, decision, calibrated=True) == said
    assert because in rationale(claim, decision, wording(claim, decision, calibrated=True))
