import pytest

from tests.scripted_chat import Fail, ScriptedChat
from workbench.claims.extractor import Extractor
from workbench.claims.results import ExtractionOptions
from workbench.errors import WorkbenchError
from workbench.models.chat import ChatClient
from workbench.models.local import LocalModels
from workbench.settings.claims import ClaimSettings
from workbench.settings.models import ModelSettings

PARTIES = 'This contract binds Orvale Systems Ltd (the "Vendor").'
DUTIES = (
    "The Vendor shall restore the archive within four hours and test its backups. "
    "It shall not sell customer records. No agent may sign contracts. The Vendor may appoint auditors."
)
CONTRACT = f"{PARTIES}\n\n{DUTIES}\n"


def by_llm(reading, models, *steps, **settings):
    with ScriptedChat(*steps) as server, ChatClient(server.settings(attempts=1, concurrency=1)) as chat:
        extractor = Extractor(ClaimSettings(**{"mode": "llm"} | settings), models, chat)
        return extractor.from_reading(reading), server.requests


def for_duties(*claims):
    return lambda request: {"claims": list(claims) if "archive" in request.prompt else []}


def test_a_passage_keeps_its_duties_and_figures_first_and_counts_the_rest(read, no_models):
    reading = read("The office is blue. Staff must sign in. The sky is wide. Logs are kept for 30 days.\n\nIs it so?")
    extraction = Extractor(ClaimSettings(max_per_passage=2), no_models).from_reading(reading)
    assert [claim.text for claim in extraction.claims] == ["Staff must sign in.", "Logs are kept for 30 days."]
    assert [claim.span.slice(reading.text) for claim in extraction.claims] == [c.quote for c in extraction.claims]
    assert (extraction.receipt.left_out, extraction.receipt.fallbacks) == (2, ())


def test_a_memo_loses_no_claim_to_the_limit_for_documents(no_models):
    memo = f"Dear all,\n\n**Note.** {DUTIES}"
    claims = Extractor(ClaimSettings(max_per_passage=1), no_models).from_text(memo).claims
    assert " ".join(claim.span.slice(memo) for claim in claims) == DUTIES


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"mode": "magic"}, "mode"),
        ({"mode": 3}, "mode"),
        ({"max_per_passage": 0}, "1 to 12"),
        ({"max_per_passage": 13}, "1 to 12"),
    ],
)
def test_a_wrong_choice_is_named(given, field):
    with pytest.raises(WorkbenchError, match=field):
        ExtractionOptions.of(**given)


@pytest.mark.parametrize("mode", ["llm", "aps", "auto", "ner"])
def test_without_its_model_a_mode_falls_back_and_says_so(read, no_models, mode):
    extraction = Extractor(ClaimSettings(), no_models).from_reading(read(CONTRACT), ExtractionOptions.of(mode))
    [fallback] = extraction.receipt.fallbacks
    assert (fallback.wanted, fallback.used, fallback.passages) == (mode, "heuristic", 2)
    assert ("no model at" if mode == "ner" else "No LLM") in fallback.reason
    assert {claim.mode for claim in extraction.claims} == {"heuristic"}


def test_a_missing_local_model_sends_nothing_to_the_llm(read, no_models):
    extraction, requests = by_llm(read(CONTRACT), no_models, {"claims": []}, mode="ner")
    assert extraction.claims
    assert requests == []


@pytest.mark.parametrize(
    ("claim", "alignment", "source"),
    [
        ("The Vendor shall restore the archive within four hours.", "exact", "The Vendor shall restore"),
        ("The Vendor must test its backups.", "fuzzy", "The Vendor shall restore"),
        ("Orvale Systems Ltd must restore the archive within 4 hours.", "fuzzy", "The Vendor shall restore"),
        ("The Vendor must not sell customer records.", "fuzzy", "The Vendor shall restore"),
        ("The Vendor shall restore the archive within 24 hours.", "unaligned", None),
        ("The Vendor shall restore the archive after four hours.", "unaligned", None),
        ("The Vendor shall not test its backups.", "unaligned", None),
        ("It shall sell customer records.", "unaligned", None),
        ("agent may sign contracts", "unaligned", None),
        ("The Vendor must appoint auditors.", "unaligned", None),
        ("The moon is made of green cheese.", "unaligned", None),
    ],
)
def test_only_a_claim_that_aligns_is_evidence(read, no_models, claim, alignment, source):
    reading = read(CONTRACT)
    [made] = by_llm(reading, no_models, for_duties(claim))[0].claims
    assert (made.text, made.alignment, made.is_evidence) == (claim, alignment, source is not None)
    if source:
        assert made.quote.startswith(source)
        assert made.quote == made.span.slice(reading.text)
        assert made.span.reading_id == reading.id


@pytest.mark.parametrize(("mode", "grades"), [("exact", ["exact", "unaligned"]), ("off", ["not_tried"] * 2)])
def test_alignment_can_be_stricter_or_off(read, no_models, mode, grades):
    reply = for_duties("The Vendor may appoint auditors.", "The Vendor must test its backups.")
    extraction, _ = by_llm(read(CONTRACT), no_models, reply, alignment=mode)
    assert [claim.alignment for claim in extraction.claims] == grades
    assert extraction.receipt.unaligned == len(grades) - grades.count("exact")


@pytest.mark.parametrize(
    ("claim", "alignment"),
    [
        ("The Buyer must notify the Vendor of each outage.", "unaligned"),
        ("The Vendor must notify the Buyer of each outage.", "fuzzy"),
        ("The Buyer must pay the fee.", "fuzzy"),
    ],
)
def test_a_duty_that_changes_hands_does_not_align(read, no_models, claim, alignment):
    reading = read(
        "The Vendor shall notify the Buyer of each outage. The Vendor shall bill us and the Buyer shall pay the fee."
    )
    extraction, _ = by_llm(reading, no_models, {"claims": [claim]})
    assert [made.alignment for made in extraction.claims] == [alignment]


def test_the_llm_is_held_to_the_limit_and_reads_the_text_as_data(read, no_models):
    reply = for_duties({"text": "One."}, "One.", "Two.", "Three.")
    extraction, requests = by_llm(read(CONTRACT), no_models, reply, mode="aps", max_per_passage=2)
    assert [(claim.text, claim.mode) for claim in extraction.claims] == [("One.", "aps"), ("Two.", "aps")]
    assert extraction.receipt.left_out == 1
    assert extraction.receipt.tokens == 30
    assert "atomic propositions" in requests[0].prompt
    assert f'label="passage">\n{PARTIES}\n</data-' in requests[0].prompt


@pytest.mark.parametrize("fault", [Fail(500), "I cannot do that."])
def test_a_passage_on_which_the_llm_fails_keeps_its_sentences(read, no_models, fault):
    extraction, _ = by_llm(read(CONTRACT), no_models, {"claims": [PARTIES]}, fault, mode="auto")
    assert [claim.mode for claim in extraction.claims] == ["llm", "heuristic", "heuristic", "heuristic"]
    [fallback] = extraction.receipt.fallbacks
    assert (fallback.wanted, fallback.passages, fallback.worth_retrying) == ("auto", 1, True)


def test_table_rows_are_not_sent_to_the_llm(read, no_models):
    extraction, requests = by_llm(read("| Item | Price |\n|--|--|\n| Pump | 40 |"), no_models, {"claims": []})
    assert ([claim.text for claim in extraction.claims], requests) == (["Item: Pump; Price: 40."], [])


@pytest.mark.models
def test_the_name_model_keeps_sentences_with_names(read):
    reading = read("The records are kept for a while. Microsoft stores the backups in New Zealand.")
    extraction = Extractor(ClaimSettings(mode="ner"), LocalModels(ModelSettings())).from_reading(reading)
    assert [(claim.mode, claim.names) for claim in extraction.claims] == [("ner", ("Microsoft", "New Zealand"))]
    assert [entity.kind for entity in extraction.glossary.entities] == ["organisation", "place"]
    assert extraction.receipt.left_out == 1


def test_a_providers_name_means_the_connected_llm_and_claims_can_have_their_own_model(read, no_models):
    own = {"mode": "openai", "llm_model": "small", "llm_temperature": 0}
    extraction, requests = by_llm(read(CONTRACT), no_models, {"claims": []}, **own)
    assert (requests[0].body["model"], requests[0].body["temperature"]) == ("small", 0)
    assert (extraction.receipt.recipe.model, ExtractionOptions.of("Anthropic").mode) == ("small", "llm")
