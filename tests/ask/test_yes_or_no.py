import pytest

from workbench.ask.lookup.yes_or_no import LEAST_LEAN, lean
from workbench.judge.opinion import Fault, Opinion

SUPPORTED, CONTRADICTED, UNRELATED = Opinion(1, 0, 0, 0), Opinion(0, 1, 0, 0), Opinion(0, 0, 0, 1)


@pytest.mark.parametrize(("fault", "yes"), [(Fault.CONDITION, True), (Fault.PLANNED, False), (Fault.ADDITION, False)])
def test_of_what_a_clause_leaves_open_only_a_condition_counts_towards_a_yes(fault, yes):
    assert (lean(Opinion(0, 0, 1, 0, faults=((fault, 1),)), CONTRADICTED) > LEAST_LEAN) is yes


@pytest.mark.parametrize(
    ("stated", "denied", "verdicts"),
    [
        (SUPPORTED, CONTRADICTED, (True, False)),
        (CONTRADICTED, SUPPORTED, (False, True)),
        (CONTRADICTED, UNRELATED, (False, False)),
        (SUPPORTED, SUPPORTED, (False, False)),
    ],
)
def test_a_statement_and_its_denial_must_agree(stated, denied, verdicts):
    assert (lean(stated, denied) > LEAST_LEAN, lean(stated, denied) < -LEAST_LEAN) == verdicts
