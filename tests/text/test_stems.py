import pytest

from workbench.text.stems import stems


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The Supplier’s ﬁles were NOTIFIED", "en", ["supplier", "file", "notifi"]),
        ("99.5% of £1,000 under 5.1.2.", None, ["99.5", "1,000", "5.1.2"]),
        ("sub\u00adcontractors", "en", ["subcontractor"]),
        ("die Häuser", "de", ["haus"]),
        ("the houses", "xx", ["the", "houses"]),
    ],
)
def test_words_are_folded_and_stemmed_in_their_language(text, language, expected):
    assert stems(text, language) == expected
