import pytest

from benchmarks.arithmetic import fits_bundle, lines
from tests.ask.working.shelves import DATA, JUDGE, MODELS, bundle
from workbench.ask.working import work_out


@pytest.mark.models
@pytest.mark.parametrize(("name", "least_right"), [("depot", 28), ("grant", 33), ("trial", 33)])
def test_no_answer_is_wrong_and_few_are_declined(name, least_right):
    readings = bundle(name)
    answers = [
        (work_out(case["question"], readings, MODELS, JUDGE), case) for case in lines(DATA / name / "questions.jsonl")
    ]
    given = [(working, case) for working, case in answers if working and all(rule.fact for rule in working.rules)]
    assert [case["question"] for working, case in given if not fits_bundle(working, case)] == []
    assert len(given) >= least_right
