import json

import jsonschema
import pytest

from tests.graphs import citing, clause, conclusion, evidence, fact, graph
from workbench import WorkbenchError
from workbench.demo import samples
from workbench.graph.authoring import json_schema, prompt
from workbench.graph.parsing import checked_answer, parse_graph
from workbench.settings.graph import GraphSettings

LIMITS = GraphSettings()
CLEAN = json.dumps(citing(), indent=2)


@pytest.mark.parametrize(
    "pasted",
    [
        "\ufeff" + CLEAN,
        f"```json\n{CLEAN}\n```",
        f"\ufeffHere is the graph:\r\n\r\n```JSON\r\n{CLEAN}\r\n```\r\n\r\nAnything else?",
        f"```sh\nrun it\n```\n```\n{CLEAN}\n```",
        f"```json\n{CLEAN}",
        f"```json {json.dumps(citing())}```",
        json.dumps(CLEAN),
        CLEAN.replace('"DET"', '"det"'),
    ],
)
def test_a_graph_is_read_as_people_paste_it(pasted):
    assert parse_graph(pasted, LIMITS) == parse_graph(citing(), LIMITS)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "graph: it is empty"),
        ("[1]", "graph: give a JSON object"),
        ('Text\n```json\n{\n"nodes": [,]}\n```', "line 4, column 11"),
        ("{“schema”: 1}", "straight quotation marks"),
        (f"```\n{CLEAN}\n```\n```\n{CLEAN}\n```", "holds 2 graphs"),
        ("[" * 100_000, "nested over 32 levels"),
        (citing() | {"notes": json.loads("[" * 32 + "]" * 32)}, "notes: it is nested over 32 levels"),
        (CLEAN.replace('"binding"', '"quote"'), "node C1, quote: it is given twice"),
        (CLEAN.replace("We must", "\\ud83d"), "half of a character"),
        (citing() | {"schema": "v3"}, "schema: must be 'ansvar.claim-graph.v1' or"),
        (citing() | {"gaps": 3}, "gaps: must be an object, or a list"),
        (citing(quote=" "), "node C1, quote: must not be empty"),
        (citing(binding="wish"), "node C1, binding: must be 'mandate'"),
        (citing(kind="law"), "node C1, kind: must be one of clause, evidence"),
        (graph({"kind": "fact", "statement": "x"}), "node number 1, id: is missing"),
        (graph("C1"), "node number 1: must be an object"),
        (graph(fact("F1") | {"provenance": "assumed"}), "node F1, provenance: must be 'customer'"),
        (graph(conclusion("K1") | {"depends_on": "C1"}), "node K1, depends_on: must be a list"),
        (graph(fact("F1"), fact("F1")), "node F1, id: it is a duplicate"),
        (graph(evidence("E1", "X"), version="v1"), "node E1, kind: schema v1 has no evidence"),
        (
            citing(lookup={"source_id": "law", "canonical_ref": "ACT:art_2"}),
            "node C1, lookup.canonical_ref: must equal",
        ),
        (citing(lookup={"canonical_ref": "ACT:art_1"}), "node C1, lookup.source_id: is missing"),
        (
            citing(lookup={"source_id": "law", "canonical_ref": "ACT:art_1", "law": "X"}),
            "node C1, lookup.law: schema v2",
        ),
        (graph(*(fact(f"F{n}") for n in range(101))), "nodes: there are 101, and the limit is 100"),
        (graph(*(clause(f"C{n}") for n in range(61))), "nodes: 61 clause and evidence nodes"),
        (graph(fact("F1", "é" * 66_000)), "graph: it is over 128 KiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_names_its_line_or_its_node_and_field(given, message):
    with pytest.raises(WorkbenchError, match=message):
        parse_graph(given, LIMITS)


def test_a_graph_at_the_limits_is_taken():
    nodes = [clause(f"C{n}") for n in range(60)] + [fact(f"F{n}") for n in range(40)]
    assert len(parse_graph(graph(*nodes), LIMITS).nodes) == 100


def test_a_long_answer_is_refused():
    assert checked_answer("x" * 65_536, LIMITS)
    with pytest.raises(WorkbenchError, match="answer: it is over 64 KiB"):
        checked_answer("x" * 65_537, LIMITS)


def test_the_published_schema_takes_the_samples_and_the_prompts_example(workbench, act):
    instructions = prompt([act], LIMITS)
    example, _ = json.JSONDecoder().raw_decode(instructions, instructions.index("{"))
    schema = json.loads(json_schema())
    for written in [example, *(json.loads(sample.graph) for sample in samples())]:
        jsonschema.validate(written, schema)
        parse_graph(written, LIMITS)
    assert 'NAME "ACT", SOURCE "law"' in instructions
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(graph({"id": "F1", "kind": "fact"}), schema)


def test_a_kind_may_be_typed_in_any_letter_case(workbench, act):
    assert workbench.validate(citing(kind=" Clause ")).nodes[0].status == "bound"


def test_the_deepest_graph_that_is_taken_can_be_read_back(workbench):
    deep = citing() | {"notes": json.loads("[" * 31 + "]" * 31)}
    kept = workbench.results.get(workbench.validate(deep, case="A").id)
    assert workbench.results.request(kept).graph["notes"] == deep["notes"]
    assert workbench.reviews.overview("A").total == 1
