import pytest

from workbench.text.modality import conditions, exceptions, modal_cues, modality, negations, qualifiers, undertaking

SENTENCES = {
    "must": [
        "The firm shall report it.",
        "Firms are required to report.",
        "The firm agrees to pay.",
        "The firm shall, no later than 5 May, report.",
        "The fee shall not exceed 5 %.",
        "The term may not be longer than two years.",
        "Where it may do harm, the firm must stop.",
        "The firm shall not only report but also repair.",
    ],
    "must_not": [
        "The firm shall\u00a0not sell it.",
        "The firm may not sell it.",
        "The firm shall, however, never sell it.",
        "Neither party shall assign it.",
        "In no event shall it be sold.",
        "Resale is strictly prohibited.",
        "Staff are not permitted to copy it.",
        "The firm agrees not to sell it.",
        "It cannot be sold.",
        "The fee shall not exceed the cost.",
    ],
    "may": ["The firm may sell it.", "It shall have the right to audit.", "It is entitled to a credit."],
    "need_not": [
        "The firm need not report.",
        "Firms shall not be required to pay.",
        "It doesn’t have to pay.",
        "No approval is required.",
        "It is under no obligation to buy.",
    ],
    "statement": [
        "The firm reported in May.",
        "May 2025 was quiet.",
        "Costs which may arise are shared.",
        "This Article shall not apply to small firms.",
        "It shall enter into force tomorrow.",
    ],
}


def words(find, text):
    return [place.slice(text) for place in find(text)]


@pytest.mark.parametrize(("expected", "sentence"), [(key, each) for key, many in SENTENCES.items() for each in many])
def test_a_sentence_has_the_modality_of_its_main_clause(expected, sentence):
    assert modality(sentence) == expected


def test_each_duty_of_a_sentence_has_its_cue():
    text = "İt may audit, but shall not copy."
    assert [(cue.slice(text), cue.modality) for cue in modal_cues(text)] == [("may", "may"), ("shall not", "must_not")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It doesn't pay and never will, without consent.", ["doesn't", "never", "without"]),
        ("Pay not less than €5 no later than Friday, without undue delay.", []),
        ("A fee not exceeding 5 % under Regulation No 1093/2010, whether or not it is due.", []),
        ("It was not paid within 30 days.", ["not"]),
        ("It must not keep them for more than a year.", ["not"]),
        ("The notice notes a knot.", []),
    ],
)
def test_negations_leave_out_bounds_and_idioms(text, expected):
    assert words(negations, text) == expected


def test_exceptions_and_conditions_are_told_apart():
    text = (
        "If a data subject to whom it applies asks, and subject\u00a0to clause 4, reply unless barred, save for fees."
    )
    assert words(conditions, text) == ["If", "subject\u00a0to"]
    assert words(exceptions, text) == ["unless", "save for"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("only where needed and no later than Friday", ["only where", "no"]),
        ("provided, however, that it is paid", ["provided, however, that"]),
        ("elle n’est pas tenue, sauf si", ["n’", "pas", "sauf", "si"]),
        ("gilt nicht, es sei denn, keine Frist läuft", ["nicht", "es sei denn", "keine"]),
        ("under Regulation (EU) No 1093/2010", []),
    ],
)
def test_qualifiers_are_generous(text, expected):
    assert words(qualifiers, text) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The firm will report it.", "must"),
        ("The firm will not sell it.", "must_not"),
        ("The firm reported the faults which will recur.", "statement"),
        ("Employment is at will.", "statement"),
    ],
)
def test_in_an_undertaking_will_binds(sentence, expected):
    assert undertaking(sentence) == expected
