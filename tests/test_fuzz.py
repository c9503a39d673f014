"""Our own parsers give a result or a `WorkbenchError`, whatever they are fed. `benchmarks/parsers.py` times them."""

import json
from collections import Counter
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.graphs import assumption, citing, evidence, fact, interpretation
from tests.reading.word import test_word as word
from workbench import WorkbenchError
from workbench.text.arithmetic import evaluate, find_calculations
from workbench.text.quantities import find_quantities
from workbench.text.references import find_references

PIECES = (
    "Art.|Article|clause|§|Annex|IV|(|)|(a)|19|0|1,5|1.000|9" + "9" * 40 + "|1e9|²|٣|½|.|,|-|–|%|€|EUR|m|bn|days|one|"
    "hundred|and|to|of|May|31|2024|/|:|+|×|÷|=| | | |\n|İ|\x00|\ud800|😀"
).split("|")
PROSE = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | PROSE | st.sampled_from(["C1", "K1", "DET", "clause"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PROSE, inner, max_size=2),
    max_leaves=4,
)
NUMBERS = st.sampled_from(["0", "1", "2", "8", "9", "-1", "32768", "9" * 5000, "", "x", "²", "1.5"])
FORMATS = st.sampled_from(["decimal", "lowerLetter", "upperRoman", "bullet", "none", "ordinalText", ""])


@settings(max_examples=300)
@given(PROSE)
def test_references_quantities_and_sums_stay_inside_their_text(text):
    for found in (*find_references(text), *find_quantities(text), *find_calculations(text)):
        assert 0 <= found.start < found.end <= len(text)
    with suppress(WorkbenchError):
        assert evaluate(text).is_finite()


def test_a_graph_with_any_value_in_any_field_is_checked_or_refused(workbench, act):
    outcomes = Counter()

    @settings(max_examples=150)
    @given(data=st.data(), pasted=st.booleans())
    def validate(data, pasted):
        graph = citing(pinpoint="(1)", jurisdiction="EU") | {"variables": [], "gaps": []}
        graph["nodes"] += [fact("F1"), assumption("A1"), evidence("E1", "ACT", "law"), interpretation("I1", "C1", "F1")]
        holder = data.draw(st.sampled_from([graph, graph["nodes"][0]["lookup"], *graph["nodes"]]))
        holder[data.draw(st.sampled_from(sorted(holder)))] = data.draw(VALUES)
        try:
            report = workbench.validate(json.dumps(graph) if pasted else graph)
        except WorkbenchError:
            outcomes["refused"] += 1
        else:
            outcomes["checked"] += 1
            assert json.loads(report.model_dump_json())["summary"]["display_markdown"]

    validate()
    assert min(outcomes["checked"], outcomes["refused"]) >= 10


@settings(max_examples=100)
@given(
    levels=st.lists(st.tuples(NUMBERS, NUMBERS, FORMATS, st.sampled_from(["%1.", "%1.%2", "%9%0%", ""])), max_size=4),
    uses=st.lists(st.tuples(NUMBERS, st.sampled_from(["1", "2", "x"])), min_size=1, max_size=6),
    restart=NUMBERS,
)
def test_no_word_numbering_costs_a_paragraph_its_words(monkeypatch, levels, uses, restart):
    rules = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:lvlRestart w:val="{restart}"/>'
        f'<w:numFmt w:val="{form}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for level, start, form, label in levels
    )
    monkeypatch.setattr(
        word,
        "NUMBERING",
        f'<w:abstractNum w:abstractNumId="0">{rules}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/>'
        f'<w:lvlOverride w:ilvl="0"><w:startOverride w:val="{restart}"/></w:lvlOverride></w:num>',
    )
    content = word.read(*(word.paragraph("It pays.", level=level, listing=listing) for level, listing in uses))
    assert content.text.count("It pays.") == len(uses)
