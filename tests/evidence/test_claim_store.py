import pytest

from tests.derived import Derived
from tests.scripted_chat import Fail, ScriptedChat
from workbench.claims import extractor as extractor_module
from workbench.claims import forget
from workbench.claims.extractor import Extractor
from workbench.claims.results import ExtractionOptions
from workbench.errors import WorkbenchError
from workbench.evidence.claim_store import KEY, ClaimStore
from workbench.evidence.keywords import Postings
from workbench.models.chat import ChatClient
from workbench.models.local import LocalModels
from workbench.settings.claims import ClaimSettings
from workbench.settings.models import ModelSettings

LEASE = 'Orvale Ltd (the "Tenant") shall pay €900 each month. Pets are not allowed. The roof was repaired in 2021.'
REGISTER = "| Ref | Service | Cost (EUR) |\n|--|--|--|\n| OR-106 | Payroll | 1200 |\n| OR-107 | Couriers | 80 |"


@pytest.fixture
def derived(read):
    for text in (LEASE, REGISTER):
        forget(read(text).id)
    return Derived()


@pytest.fixture
def no_models(tmp_path):
    missing = str(tmp_path / "no-such-model")
    return LocalModels(ModelSettings(offline=True, ner=missing, embedder=missing))


@pytest.fixture
def store(derived, no_models):
    def store(models=no_models, chat=None, **settings):
        return ClaimStore(Extractor(ClaimSettings(**settings), models, chat), derived)

    return store


@pytest.mark.parametrize(
    ("setting", "override", "stored"),
    [(True, None, True), (False, None, False), (True, False, False), (False, True, True)],
)
def test_an_upload_overrides_the_setting_or_leaves_it(read, store, setting, override, stored):
    reading = read(LEASE)
    store(on_add=setting).on_add(reading, override)
    assert store().state(reading.id) == ("current" if stored else "missing")


@pytest.mark.parametrize("text", [LEASE, REGISTER, "# Only a title"])
def test_stored_claims_come_back_as_they_were_made(read, store, no_models, text):
    reading = read(text)
    store().on_add(reading)
    made = Extractor(ClaimSettings(), no_models).from_reading(reading)
    assert store().get(reading.id).model_dump(mode="json") == made.model_dump(mode="json")


def test_a_listed_claim_has_its_party_duty_figures_and_document(read, store):
    reading = read(LEASE)
    store().on_add(reading)
    listed = store().get(reading.id)
    claim = listed.claims[0].model_dump(mode="json")
    assert (claim["party"], claim["modality"], claim["is_evidence"]) == ("Orvale Ltd", "must", True)
    assert [quantity["text"] for quantity in claim["quantities"]] == ["€900", "each month"]
    assert claim["span"]["document_id"] == reading.document_id
    assert listed.glossary.entity("Tenant").name == "Orvale Ltd"


def test_other_settings_or_a_newer_extractor_make_claims_stale(read, store, monkeypatch):
    reading = read(LEASE)
    store().on_add(reading)
    assert store(max_per_passage=1).state(reading.id) == "stale"
    assert store(alignment="off").state(reading.id) == "current"
    monkeypatch.setattr(extractor_module, "EXTRACTOR_VERSION", 99)
    assert store().state(reading.id) == "stale"


def test_the_choice_made_for_an_upload_outlasts_a_rebuild(read, store):
    reading = read(LEASE)
    store().on_add(reading, choice=ExtractionOptions.of(max_per_passage=1))
    assert store().state(reading.id) == "current"
    assert [each.receipt.claims for each in store().rebuild([reading], "all")] == [1]


def test_adding_a_document_again_extracts_anew_only_for_another_choice(read, store):
    reading, claims = read(LEASE), store()
    for limit, kept in [(1, 1), (None, 1), (2, 2)]:
        claims.on_add(reading, choice=ExtractionOptions.of(max_per_passage=limit))
        assert len(claims.get(reading.id).claims) == kept


def test_claims_made_while_the_llm_was_down_are_stale(read, store):
    reading = read(LEASE)
    with (
        ScriptedChat(Fail(500), {"claims": ["Pets are not allowed."]}) as server,
        ChatClient(server.settings(attempts=1)) as chat,
    ):
        claims = store(chat=chat, mode="llm")
        claims.on_add(reading)
        assert claims.state(reading.id) == "stale"
        claims.rebuild([reading], "stale")
        assert claims.state(reading.id) == "current"
        claims.on_add(reading)
        assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("policy", "names"),
    [("missing", ["new.md"]), ("stale", ["old.md", "new.md"]), ("all", ["ok.md", "old.md", "new.md"])],
)
def test_a_rebuild_takes_what_its_policy_names(read, store, policy, names):
    readings = [read(f"The fee is {n} euros.", name) for n, name in enumerate(["ok.md", "old.md", "new.md"])]
    store().on_add(readings[0])
    store(max_per_passage=9).on_add(readings[1])
    assert [each.name for each in store().rebuild(readings, policy)] == names


def test_unreadable_stored_claims_count_as_missing(read, store, derived):
    reading = read(LEASE)
    derived.put(reading.id, KEY, b"\xff not json")
    assert (store().state(reading.id), store().get(reading.id)) == ("missing", None)


def test_claims_are_found_by_stems_and_codes_within_the_given_documents(read, store):
    lease, register, unread = read(LEASE), read(REGISTER), read("Nothing was stored.", "later.md")
    claims = store()
    claims.rebuild([lease, register], "all")
    found = claims.search("repairing roofs", [lease, register, unread])
    assert [hit.claim.text for hit in found.hits] == ["The roof was repaired in 2021."]
    assert "Couriers" in claims.search("or107", [lease, register]).hits[0].claim.text
    assert claims.search("roof", [register]).hits == claims.search('"*( NEAR', [unread]).hits == ()


def test_search_follows_a_rebuild(read, store):
    reading, claims = read(LEASE), store()
    claims.build(reading)
    assert claims.search("roof", [reading]).hits
    claims.build(reading, ExtractionOptions.of(max_per_passage=1))
    assert not claims.search("roof", [reading]).hits


def test_the_word_index_can_be_rebuilt(read, store, derived):
    reading, claims = read(LEASE), store()
    claims.build(reading)
    claims.search("roof", [reading])
    [key] = [key for key in derived if key[1].startswith("postings")]
    derived[key] = Postings.of(["wall"] * 3, "en").to_bytes()
    assert not claims.search("roof", [reading]).hits
    assert claims.rebuild_word_index([reading]) == 3
    assert claims.search("roof", [reading]).hits


def test_claims_can_have_their_own_embedder(read, store):
    reading, claims = read(LEASE), store(embed=True, embedder="example/for-claims")
    claims.on_add(reading)
    assert "example/for-claims" in claims.search("roof", [reading]).notices[0]


def test_without_the_embedder_search_uses_words_and_says_so(read, store):
    reading, claims = read(LEASE), store(embed=True)
    claims.on_add(reading)
    found = claims.search("roof", [reading])
    assert len(found.hits) == 1
    assert found.notices[0].startswith("Only the words were searched.")


@pytest.mark.parametrize(
    ("call", "field"),
    [
        (lambda claims, reading: claims.search(" ", [reading]), "query"),
        (lambda claims, reading: claims.search("roof", [reading], top_k=0), "top_k"),
        (lambda claims, reading: claims.search(None, [reading]), "query"),
        (lambda claims, reading: claims.search("roof", [reading], top_k="3"), "top_k"),
        (lambda claims, reading: claims.rebuild([reading], "some"), "policy"),
    ],
)
def test_a_wrong_call_names_its_field(read, store, call, field):
    with pytest.raises(WorkbenchError, match=field):
        call(store(), read(LEASE))


@pytest.mark.models
def test_vectors_find_a_claim_that_shares_no_word(read, store):
    reading, claims = read(LEASE), store(LocalModels(ModelSettings()), embed=True)
    claims.on_add(reading)
    assert store().search("Can I keep a dog?", [reading]).hits == ()
    assert claims.search("Can I keep a dog?", [reading]).hits[0].claim.text == "Pets are not allowed."
