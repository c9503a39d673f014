import pytest

from workbench.ask.form import Form, Kind


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("How much notice must we give?", Kind.LENGTH),
        ("What does a licence cost?", Kind.AMOUNT),
        ("We were told on 3 May 2025. Last day to appeal?", Kind.DATE),
        ("Who signs?", Kind.OTHER),
        ("May the tenant keep a dog?", Kind.YES_NO),
        ("Was the fee paid on time?", Kind.RULE),
    ],
)
def test_a_question_s_form_tells_what_it_wants(question, kind):
    assert Form(question).kind is kind


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Can the tenant sublet the shop?", "The tenant can sublet the shop."),
        ("Was the fire alarm tested on time?", "The fire alarm was tested on time."),
        ("We are leaving. If we pay, do we keep the keys?", "If we pay, we do keep the keys."),
        ("Who, if anyone, can sublet the shop?", None),
        ("What is the rent?", None),
        ("Is it?", None),
        ("?", None),
    ],
)
def test_a_yes_or_no_question_becomes_a_statement(question, statement):
    assert Form(question).statement == statement
