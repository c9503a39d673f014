import pytest

from tests.ask.asking import agreement, paged
from workbench.ask.question import asks_for_the_place, named_page
from workbench.ask.writing import language_name
from workbench.errors import WorkbenchError
from workbench.requests import AskRequest


@pytest.mark.parametrize(
    ("question", "options", "message"),
    [
        (" ?! ", {}, "question: type a question"),
        (None, {}, "question: type a question"),
        ("why " * 400, {}, "question: it has 1,599 characters"),
        ("Why?", {"top_k": 21}, "top_k: input should be less than or equal to 20"),
        ("Why?", {"budget_tokens": 0}, "budget_tokens:"),
        ("Why?", {"temperature": 3}, "temperature:"),
        ("Why?", {"query": {"where": 3}}, "query.where:"),
        ("Why?", {"topk": 3}, "topk:"),
    ],
)
def test_a_wrong_request_names_its_field(question, options, message):
    with pytest.raises(WorkbenchError, match=message):
        AskRequest.of(question, **options)


@pytest.mark.parametrize(
    ("lang", "default", "language"),
    [("de", "fr", "German"), ("DE-at", "en", "German"), ("xx", "fr", "French"), (None, "??", "English")],
)
def test_the_language_is_the_request_s_then_the_tenant_s_then_english(lang, default, language):
    assert language_name(lang, default) == language


@pytest.mark.parametrize(
    ("question", "page"),
    [
        ("Which items are on page 2?", 2),
        ("What is the total, p. 1?", 1),
        ("What is on the last page?", None),
        ("List all pages", None),
        ("Compare page 1 with page 2", None),
        ("What is on page 1-2?", None),
    ],
)
def test_only_one_numbered_page_is_a_scope(question, page):
    named = named_page(question, [paged("two-pages", "One.", "Two.")[1]])
    assert (named and named[0]) == page


def test_among_several_documents_a_page_needs_its_document_s_name():
    readings = [agreement[1], paged("two-pages", "One.", "Two.")[1]]
    assert named_page("What is on page 2?", readings) is None
    assert named_page("What is on page 2 of two-pages?", readings) == (2, readings[1])


@pytest.mark.parametrize(
    ("question", "bare"),
    [("What does clause 3.1 say?", True), ("What is the deadline in clause 3.1?", False), ("What does it say?", False)],
)
def test_a_question_may_ask_only_what_a_place_says(question, bare):
    assert asks_for_the_place(question, [agreement[1]]) is bare
