from dataclasses import replace

import pytest

from tests.ask.asking import agreement, register, version
from workbench.ask.composing import chosen
from workbench.ask.lookup import Candidate, Choice, Weighed
from workbench.ask.lookup.answerability import chance, signals
from workbench.ask.lookup.choosing import pointed_to, shown
from workbench.ask.lookup.expectation import Wanted, needs_many_rows, offers, wanted_by
from workbench.ask.question import pointed_at
from workbench.claims.extraction import Assertion, statements
from workbench.models.reader import Reply

story = version("The audit was in May.\n\nIt found two faults.\n\nFees are due in June.\n\nNobody objected.", "story")


def candidates(*nearness):
    listed = zip(statements(story[1]), nearness, strict=True)
    return [Candidate(each, each.text, near, near, at, len(nearness)) for at, (each, near) in enumerate(listed)]


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("How much notice must we give?", Wanted.DURATION),
        ("What does a licence cost?", Wanted.MONEY),
        ("How often is the plan tested?", Wanted.FREQUENCY),
        ("What is the policy number?", Wanted.CODE),
        ("Who signs?", Wanted.NAME),
        ("Why was it late?", Wanted.ACCOUNT),
    ],
)
def test_a_question_s_form_tells_what_it_wants(question, wanted):
    assert wanted_by(question) is wanted


def test_a_figure_of_another_kind_or_the_question_s_own_is_no_answer():
    assert offers(Wanted.MONEY, Assertion(text="The fee is £30."), "What is the fee?")
    assert not offers(Wanted.MONEY, Assertion(text="The fee is due in 30 days."), "What is the fee?")
    assert not offers(Wanted.MONEY, Assertion(text="Sums over £30 attract a fee."), "What is the fee over £30?")


def test_one_row_is_no_answer_to_a_question_about_many():
    row = statements(register[1])[0]
    assert needs_many_rows("What is the total severity?", row)
    assert not needs_many_rows("What is the severity of R-1?", row)


def test_neighbours_are_read_in_their_order_and_the_rest_by_nearness():
    audit, faults, _, nobody = candidates(0.1, 0.5, 0, 0.9)
    assert shown([nobody, faults, audit]) == [nobody, audit, faults]


def test_the_sentence_with_the_reader_s_words_beats_one_that_it_only_looked_at():
    weighed = pointed_to(candidates(0, 0, 0, 0), Reply("in June", -5, (0.4, 0.1, 0.3, 0.2)))
    assert weighed[0].candidate.wording == "Fees are due in June."


def test_wandering_attention_lowers_the_chance_of_an_answer():
    near = candidates(0.4, 0.4, 0.4, 0.4)
    fixed, wandering = (chance(signals(Reply("May", -0.7, looks), near)) for looks in [(1, 0, 0, 0), (0.25,) * 4])
    assert fixed > 0.5 > wandering


def test_a_lone_sentence_is_not_an_answer_for_having_all_the_attention():
    assert chance(signals(Reply("May", -0.1, (1.0,)), candidates(0.4, 0, 0, 0)[:1])) < 0.5


def test_near_sentences_speak_for_an_answer_only_where_they_were_not_picked_from_many():
    reply, near = Reply("May", -0.7, (0.4, 0.2, 0.2, 0.2)), candidates(0.6, 0.6, 0.6, 0.6)
    assert chance(signals(reply, near)) > 0.5 > chance(signals(reply, [replace(each, among=400) for each in near]))


def test_a_second_sentence_is_given_for_a_pronoun_or_a_close_call_and_never_a_rival():
    audit, faults, fees, nobody = candidates(0, 0, 0, 0)

    def said(*shares, rivals=()):
        return chosen(Choice(tuple(Weighed(*each) for each in shares), answered=True, rivals=rivals))

    assert said((faults, 0.9), (audit, 0.1)) == [audit.statement, faults.statement]
    assert said((fees, 0.5), (nobody, 0.4)) == [fees.statement, nobody.statement]
    assert said((fees, 0.9), (nobody, 0.1)) == said((fees, 0.5), (nobody, 0.4), rivals=(nobody,)) == [fees.statement]


def test_a_document_s_name_narrows_only_where_the_question_says_to_look_there():
    readings = [agreement[1], register[1]]
    assert pointed_at("What does Hosting say about letters?", readings) is agreement[1]
    assert pointed_at("What is the hosting charge?", readings) is None
