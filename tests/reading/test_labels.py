import pytest

from workbench.reading.labels import split_label


@pytest.mark.parametrize(
    "label",
    ["1.", "1a.", "5.1", "7.2.1.", "1.01", "(a)", "(iv)", "(12)", "(ba)", "(1)(a)", "a)", "B.", "iv.", "•", "—", "-"],
)
def test_a_label_is_split_from_its_words(label):
    assert split_label(f"  {label}\u00a0\tThe supplier shall") == (label, "The supplier shall")


@pytest.mark.parametrize(
    "text",
    [
        "1.5 million customers were affected",
        "2.5 GB were lost",
        "1.000 Stück",
        "3. März 2024",
        "01.02.2024 Review",
        "2019. That year",
        "(2019) Annual report",
        "(the) supplier",
        "-5 degrees",
        "e.g. a bank",
        "p. 12 of the report",
        "12 Months",
    ],
)
def test_a_number_or_a_word_is_no_label(text):
    assert split_label(text) == ("", text)


def test_a_clause_in_lower_case_is_known_by_its_sequence():
    assert split_label("5.2 the supplier's staff", after="5.1") == ("5.2", "the supplier's staff")
    assert split_label("5.2 million euro", after="2.1")[0] == ""
