import pytest

from workbench.ask.lookup.yes_or_no import LEAST_CHANCE, chance_of_yes
from workbench.judge.opinion import Fault, Opinion


@pytest.mark.parametrize(("fault", "yes"), [(Fault.CONDITION, True), (Fault.PLANNED, False), (Fault.ADDITION, False)])
def test_of_what_a_clause_leaves_open_only_a_condition_counts_towards_a_yes(fault, yes):
    assert (chance_of_yes(Opinion(0.3, 0, 0.7, 0, faults=((fault, 1),))) >= LEAST_CHANCE) is yes
