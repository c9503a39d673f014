import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.graphs import DUTY, assumption, clause, conclusion, fact, graph, interpretation
from workbench.graph.parsing import parse_graph
from workbench.graph.validation import validate
from workbench.library.versions import today
from workbench.settings.graph import GraphSettings

# From strongest to weakest.
INPUTS = [
    clause,
    lambda node_id: clause(node_id, quote_language="de"),
    lambda node_id: clause(node_id, DUTY.replace("shall", "may")),
]


@st.composite
def graphs(draw):
    ids = ["C0", "C1", "C2", "F", "A", "N0", "N1", "N2", "N3"]
    nodes = [draw(st.sampled_from(INPUTS))(node_id) for node_id in ids[:3]] + [fact("F"), assumption("A")]
    for node_id in ids[5:]:
        needs = draw(st.lists(st.sampled_from([*ids[:3], *ids, "unknown"]), max_size=3))
        kind, typing = draw(st.sampled_from([conclusion, interpretation])), draw(st.sampled_from(["DET", "DET", "INT"]))
        nodes.append(kind(node_id, *needs, typing=typing, statement="We have 9 days."))
    return nodes


@pytest.fixture
def check(workbench, act):
    shelf, limits = workbench.lookups.shelf(None, today()), GraphSettings()
    return lambda nodes: validate(parse_graph(graph(*nodes), limits), None, shelf, today(), limits)


@settings(max_examples=60)
@given(graphs(), st.integers(0, 2), st.integers(5, 8))
def test_a_weaker_input_never_raises_a_ceiling(check, nodes, cited, drawn):
    before = check(nodes)
    for weaker in (
        [*nodes[:cited], INPUTS[-1](nodes[cited]["id"]), *nodes[cited + 1 :]],
        [*nodes[:drawn], nodes[drawn] | {"typing": "INT"}, *nodes[drawn + 1 :]],
        [*nodes[:drawn], nodes[drawn] | {"depends_on": [*nodes[drawn]["depends_on"], "A"]}, *nodes[drawn + 1 :]],
    ):
        for old, new in zip(before.nodes, check(weaker).nodes, strict=True):
            assert new.evidence_ceiling.rank <= old.evidence_ceiling.rank


@settings(max_examples=60)
@given(graphs())
def test_no_node_is_stronger_than_what_it_rests_on(check, nodes):
    ranks = {node.id: node.evidence_ceiling.rank for node in check(nodes).nodes}
    for node in nodes[5:]:
        assert ranks[node["id"]] <= min((ranks.get(need, 0) for need in node["depends_on"]), default=0)


@settings(max_examples=60)
@given(graphs(), st.randoms(use_true_random=False))
def test_the_order_of_nodes_changes_nothing(check, nodes, random):
    shuffled = [node | {"depends_on": node["depends_on"][::-1]} if "depends_on" in node else node for node in nodes]
    random.shuffle(shuffled)
    one, other = check(nodes), check(shuffled)
    assert one.findings == other.findings
    assert set(one.nodes) == set(other.nodes)
    assert set(one.conclusions) == set(other.conclusions)
    assert set(one.summary.conclusions) == set(other.summary.conclusions)
