from tests.ask.asking import DERIVED, MODELS, agreement, span_of, version
from workbench.ask import layers, recall
from workbench.ask.plan import Offer, pack
from workbench.ask.scope import Scope
from workbench.evidence import Search
from workbench.results.plan import Layer, Origin, Reason

# Each sentence costs ten tokens.
long = version("\n\n".join(f"This is long sentence no {n:02}." for n in range(20)), "long")
short = version("This is the short sentence 1.", "short")
SCOPE = Scope([long, short])


def offers(of, weight, layer=Layer.PASSAGE, origin=Origin.SEARCH):
    return [Offer(of[1].span(block.start, block.end), layer, origin, weight) for block in of[1].blocks]


def test_what_does_not_fit_the_budget_is_kept_with_its_reason():
    plan = pack(SCOPE, None, offers(long, 0.9), [], 55)
    assert (plan.used, len(plan.spans), plan.stats.rejected) == (50, 5, {Reason.BUDGET: 15})


def test_one_document_cannot_crowd_out_another_but_takes_the_room_that_is_left():
    plan = pack(SCOPE, None, offers(long, 0.9) + offers(short, 0.1), [], 60)
    assert [source.document_name for source in plan.spans] == ["long"] * 3 + ["short"] + ["long"] * 2
    assert plan.stats.rejected == {Reason.SOURCE_CAP: 15}


def test_a_layer_has_its_cap():
    plan = pack(SCOPE, None, offers(long, 0.9, Layer.CLAIM, Origin.LAYER), [], 6000)
    assert (len(plan.spans), plan.stats.rejected) == (4, {Reason.LAYER_CAP: 16})


def test_the_hash_follows_the_evidence_and_not_the_last_digits_of_a_weight():
    def hash_of(weight, budget):
        return pack(SCOPE, None, offers(long, weight), [], budget).hash

    assert hash_of(0.9, 50) == hash_of(0.9001, 50) != hash_of(0.9, 60)
    assert hash_of(0.9, 50).startswith("b3:")


def test_references_and_definitions_are_followed_for_as_many_steps_as_asked():
    scope, search = Scope([agreement]), Search(MODELS, DERIVED)
    block = agreement[1].block_at(span_of(agreement, "within 72 hours").start)
    start = [Offer(agreement[1].span(block.start, block.end), Layer.PASSAGE, Origin.SEARCH, 1)]

    def reached(depth):
        return " ".join(scope.text(offer.span) for offer in recall.expanded(start, scope, search, depth))

    assert reached(0) == ""
    assert "by courier" in reached(1)
    assert "unplanned loss" in reached(1)
    assert "public holiday" not in reached(1)
    assert "public holiday" in reached(2)


def test_the_count_and_total_of_line_items_do_not_depend_on_how_many_are_shown():
    rows = "".join(f"| Part {n} | 2 | 5.00 | 10.00 |\n" for n in range(72))
    invoice = version(f"| Description | Quantity | Unit price | Amount |\n|---|---|---|---|\n{rows}", "parts")
    scope = Scope([invoice])
    plan = pack(scope, None, *layers.line_items("List the items", scope.readings, scope), 6000)
    assert sum(source.tokens > 0 for source in plan.spans) == 40
    assert plan.notes[0].working.sentences[0].text == "parts has 72 line items, whose amounts add up to 720.00."
    assert plan.notes[0].evidence_class == "cache"


def test_an_alias_in_the_question_brings_the_sentence_that_introduces_it():
    scope = Scope([agreement])
    [offer] = layers.entities("Where is the supplier based?", scope.readings, scope)
    assert offer.context.startswith("ORGANISATION: Birchline Hosting Ltd = Supplier")
    assert scope.text(offer.span).startswith("Between Alder Bank")
