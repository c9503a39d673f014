from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.evidence.library import AGREEMENT, REGISTER, Derived, reading
from workbench.claims import forget, statements
from workbench.documents import Mark, MarkKind, PageRange, Part, Provision
from workbench.errors import WorkbenchError
from workbench.evidence import FoundBy, Search, SearchMode
from workbench.models.local import LocalModels
from workbench.settings.models import ModelSettings


@pytest.fixture(autouse=True)
def nothing_in_memory():
    """These tests give one reading's id to several stores."""
    for name in ("doc", "register"):
        forget(f"r-{name}")


def searcher(derived=None, **settings):
    return Search(LocalModels(ModelSettings(**settings)), Derived() if derived is None else derived)


def test_before_embedding_it_finds_by_stems_and_says_so():
    agreement = reading(AGREEMENT)
    result = searcher().search("delegating", [agreement], embed=False)
    [hit] = result.hits
    assert hit.text == hit.span.slice(agreement.text) == "5.1 The Supplier may delegate the Services to subcontractors."
    assert (result.mode, result.reranked) == (SearchMode.KEYWORDS, False)
    assert "keywords alone" in result.notices[0]


def test_words_side_by_side_count_for_more():
    policy = reading("The plan for an exit is due.\n\nThe exit plan is due.")
    assert searcher().search("exit plan", [policy], embed=False).hits[0].text == "The exit plan is due."


def test_each_document_is_searched_in_its_own_language():
    readings = [reading("Die Verträge enden im Mai.", "de", "de"), reading(AGREEMENT)]
    assert [hit.document_name for hit in searcher().search("Vertrag", readings, embed=False).hits] == ["de"]


def test_without_its_model_it_runs_on_keywords_and_gives_the_reason():
    result = searcher(offline=True, embedder="example/absent").search("annual charge", [reading(AGREEMENT)])
    assert result.mode is SearchMode.KEYWORDS
    assert "keywords alone" in result.notices[0] and "example/absent" in result.notices[0]
    assert "£90,000" in result.hits[0].text


def test_a_page_is_a_scope_and_a_hit_is_cut_to_it():
    text = "Fees are due in May.\n\nLate fees bear interest, and further fees are charged."
    turn = text.index("further")
    scan = reading(
        text,
        pages=(PageRange(start=0, end=turn, page_no=1), PageRange(start=turn, end=len(text), page_no=2)),
        marks=(Mark(start=turn, end=len(text), kind=MarkKind.OCR),),
        unread_pages=(3,),
    )
    search = searcher()
    [hit] = search.search("fees", [scan], page=2, embed=False).hits
    assert (hit.text, hit.page_no, hit.ocr) == ("further fees are charged.", 2, True)
    assert not any(hit.ocr for hit in search.search("fees", [scan], page=1, embed=False).hits)
    unread = search.search("fees", [scan], page=3, embed=False)
    assert (unread.hits, unread.unread_pages[0].pages) == ((), (3,))


def test_a_hit_and_its_statement_name_the_same_innermost_point():
    text = "1. Crates are sealed.\n\n2.5 Each label has a barcode."
    outer, inner = (
        Part(start=0, end=len(text), path=("1",)),
        Part(start=text.index("2.5"), end=len(text), path=("2.5",)),
    )
    annex = reading(text, provisions=(Provision(start=0, end=len(text), kind="anx", number="A", parts=(outer, inner)),))
    [hit] = searcher().search("barcode", [annex], embed=False).hits
    assert hit.section == statements(annex)[-1].section == "Annex A(2.5)"


@pytest.mark.parametrize("query", ["the of", '" OR * -- \\ (', "\ud800", "zebra"])
def test_a_query_with_no_known_word_has_no_hits(query):
    assert searcher().search(query, [reading(AGREEMENT)], embed=False).hits == ()


def test_no_documents_and_no_text_are_results():
    for readings in ([], [reading(AGREEMENT, blocks=())]):
        result = searcher().search("fees", readings)
        assert (result.hits, result.notices) == ((), ("There is no text to search.",))


@pytest.mark.parametrize("wrong", [{"query": " "}, {"query": "x" * 10_001}, {"top_k": 0}, {"page": 0}])
def test_a_wrong_call_names_its_field(wrong):
    with pytest.raises(WorkbenchError, match=f"^{next(iter(wrong))}:"):
        searcher().search(**{"query": "fees", "readings": []} | wrong)


@pytest.mark.models
def test_it_finds_by_meaning_what_shares_no_word():
    result = searcher().search("power outage backup", [reading(AGREEMENT), reading(REGISTER, "register")], top_k=50)
    assert (result.mode, result.reranked, result.notices) == (SearchMode.HYBRID, True, ())
    assert (result.hits[0].section, result.hits[0].found_by) == ("Clause 6.1", FoundBy.MEANING)
    scores = [hit.score for hit in result.hits]
    assert scores == sorted(scores, reverse=True) and 0 <= scores[-1] < scores[0] <= 1


@pytest.mark.models
def test_vectors_are_computed_once_and_belong_to_their_model():
    derived, agreement = Derived(), reading(AGREEMENT)
    search = searcher(derived)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: search.search("yearly fee", [agreement]), range(4)))
    forget(agreement.id)
    results.append(searcher(derived).search("yearly fee", [agreement]))
    assert sum("vectors" in key for _, key in derived) == 1 and all(result == results[0] for result in results)
    other = searcher(derived, embedder="example/other")
    assert search.is_embedded(agreement) and not other.is_embedded(agreement)
    assert other.search("charge", [agreement], embed=False).mode is SearchMode.KEYWORDS


@pytest.mark.models
def test_a_document_that_waits_for_its_vectors_is_found_and_named():
    search, agreement, register = searcher(), reading(AGREEMENT), reading(REGISTER, "register")
    search.embed(agreement)
    result = search.search("courier", [agreement, register], embed=False)
    assert (result.mode, result.hits[0].document_name) == (SearchMode.MIXED, "register")
    assert result.notices[0].endswith(": register.") and not search.is_embedded(register)


@pytest.mark.models
def test_without_the_reranker_it_still_searches_and_says_so():
    result = searcher(reranker="./absent/reranker").search("annual charge", [reading(AGREEMENT)])
    assert (result.mode, result.reranked, result.hits[0].relevance) == (SearchMode.HYBRID, False, None)
    assert "./absent/reranker" in result.notices[0]
