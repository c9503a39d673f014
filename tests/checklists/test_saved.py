import pytest

from workbench import WorkbenchError
from workbench.requests import Rule

FIRST, SECOND = [Rule(text="Keys must be kept in a safe.")], [Rule(text="Doors must be locked.", examples=["We lock."])]

pytestmark = pytest.mark.usefixtures("no_models")


def test_each_edit_is_a_version_and_none_overwrites_another_unseen(workbench):
    saved = workbench.checklists
    assert [saved.save("House rules", FIRST).version, saved.save("house RULES", FIRST, after=1).version] == [1, 1]
    with pytest.raises(WorkbenchError, match="already a checklist"):
        saved.save("House rules", SECOND)
    saved.save("House rules", SECOND, after=1)
    with pytest.raises(WorkbenchError, match="changed while you were editing"):
        saved.save("House rules", FIRST + SECOND, after=1)
    assert [list(each.rules) for each in saved.versions("House rules")] == [SECOND, FIRST]
    wanted = workbench.lookups.requirements("house rules")
    assert (wanted.saved.version, wanted.listed[0].examples) == (2, ("We lock.",))
    assert workbench.for_tenant("other").checklists.find("House rules") is None


def test_a_shipped_checklist_can_be_edited_and_comes_back_when_the_edits_are_deleted(workbench):
    saved = workbench.checklists
    assert saved.names() == ["DORA Article 30", "GDPR Article 28(3)"]
    assert all(rule.label.startswith("Art. ") and rule.examples for each in saved.all() for rule in each.rules)
    assert saved.save("DORA Article 30", FIRST, after=1).version == 2
    saved.remove("DORA Article 30")
    assert len(saved.find("DORA Article 30").rules) == 23


def test_a_checklist_that_was_taken_from_a_policy_is_withheld_and_removed_with_it(workbench, add_text):
    policy = add_text("1. Keys must be kept in a safe.", "policy.md")
    wanted = workbench.lookups.requirements(policy.id)
    workbench.checklists.save("Policy", wanted.rules, source=wanted.source)
    workbench.upkeep.restrict(policy)
    with pytest.raises(WorkbenchError, match="restricted"):
        workbench.lookups.requirements("Policy")
    assert "Policy" not in [each.name for each in workbench.checklists.all()]
    workbench.remove(policy.id)
    assert workbench.checklists.find("Policy") is None


@pytest.mark.parametrize(
    ("requirements", "fault"),
    [
        ([{"text": "Keys are kept.", "example": ["x"]}], "example"),
        ([{"text": "Keys are kept.", "examples": "x"}], "examples"),
        ([3], "each is a sentence"),
        ([" "], "none was found"),
        ([f"Rule {number} must hold." for number in range(501)], "501, and a checklist takes 500"),
    ],
)
def test_bad_requirements_are_refused_before_any_model_works(workbench, add_text, requirements, fault):
    with pytest.raises(WorkbenchError, match=fault):
        workbench.checklist(requirements, [add_text("Keys are kept in a safe.").id])
