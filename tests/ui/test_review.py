import json
from itertools import combinations

import pytest

from tests.ui.pages import components, field, graph, marked, open_page, press, words
from workbench import demo
from workbench.results.graph import Outcome, Report
from workbench.ui.review.chart import figure
from workbench.ui.review.graph import COMPACT_ROW, WIDTH, picture
from workbench.ui.review.selection import Selection

TERMS = "1. The fee is due within thirty days.\n\n2. Either party may end this agreement."


def test_every_node_and_part_of_every_sample_can_be_shown(workbench):
    case = demo.fill(workbench)
    for result in workbench.results.all(case):
        report = workbench.results.body(result, Report)
        for node in {(node.status, node.kind): node for node in report.nodes if node.kind != "conclusion"}.values():
            app = open_page("review", case="demo", result=result.id, item=node.id)
            assert components(app, "graph")[0]["selected"] == node.id
            assert "passed" not in words(app).lower()
        findings = components(open_page("review", case="demo", result=result.id, part="findings"), "cards")
        assert sum(len(listed["cards"]) for listed in findings) == len(report.findings)


def test_the_worst_conclusion_comes_first_and_opens_at_its_fault(workbench, add):
    add("terms.md", TERMS)
    written = graph("Either party may end this agreement.", "terms:cl_2")
    clause, conclusion = graph("The fee is due within sixty days.")["nodes"]
    written["nodes"] += [clause | {"id": "C2"}, conclusion | {"id": "K2", "depends_on": ["C1", "C2"]}]
    workbench.validate(written, case="acme")
    app = open_page("review", case="acme")
    conclusions, chain = components(app, "cards")
    assert [card["id"] for card in conclusions["cards"]] == ["K2", "K1"]
    assert [card["id"] for card in chain["cards"]] == ["C2", "C1"]
    assert (marked(app, "removed"), marked(app, "added")) == (["sixty"], ["thirty"])
    assert marked(app, "quoted") == []


def test_drawing_a_report_checks_nothing_again(workbench, add, monkeypatch):
    add("terms.md", TERMS)
    workbench.validate(graph("The fee is due within thirty days."), case="acme")
    monkeypatch.setattr("workbench.engine.validate", lambda *arguments: pytest.fail("checked again"))
    assert marked(open_page("review", case="acme", item="C1"), "quoted") == ["The fee is due within thirty days."]
    assert "(claim support)" in words(open_page("review", case="acme", part="coverage"))


def test_a_fault_and_the_pasted_text_survive_a_reload(workbench):
    app = open_page("review", case="acme")
    field(app.text_area, "Paste").set_value('{"nodes": [\n1,,').run()
    fault = press(app, "Check the graph").error[0].value
    assert "line 2" in fault
    reloaded = open_page("review", case="acme")
    assert field(reloaded.text_area, "Paste").value == '{"nodes": [\n1,,'
    assert reloaded.error[0].value == fault


def test_an_uploaded_graph_and_a_sample_fill_the_box(workbench):
    app, written = open_page("review", case="acme"), json.dumps(graph("Die Gebühr"), ensure_ascii=False)
    app.file_uploader[0].set_value(("graph.json", written.encode("utf-16"), "application/json")).run()
    assert field(app.text_area, "Paste").value == written
    sample = next(sample for sample in demo.samples() if sample.answer)
    field(app.selectbox, "Or try").select(sample.title).run()
    assert [box.value for box in app.text_area] == [sample.graph, sample.answer]


def test_a_document_restricted_after_the_check_leaves_the_diff_and_the_source(workbench, add):
    document = add("terms.md", TERMS)
    workbench.validate(graph("The fee is due within sixty days."), case="acme")
    workbench.upkeep.restrict(document)
    assert "thirty" not in words(open_page("review", case="acme"))


def test_a_blanked_report_says_so(workbench, add):
    document = add("terms.md", TERMS)
    workbench.validate(graph("The fee is due within thirty days."), case="acme")
    workbench.remove(document.id)
    assert "was blanked" in open_page("review", case="acme").warning[0].value


def test_a_link_to_another_cases_report_shows_nothing_of_it(workbench):
    other = workbench.validate(graph("Words.", statement="A secret."), case="other")
    workbench.validate(graph("Words."), case="acme")
    app = open_page("review", case="acme", result=other.id)
    assert "no such check" in words(app)
    assert "A secret" not in words(app)


def test_a_hundred_nodes_stand_in_layers_without_touching(workbench):
    nodes = [{"id": f"F{n}", "kind": "fact", "statement": "So it is."} for n in range(70)]
    step = {"typing": "INT", "statement": "So it follows."}
    nodes += [
        step | {"id": f"I{n}", "kind": "interpretation", "depends_on": [f"F{n}", f"I{n - 1}" if n else "F69"]}
        for n in range(25)
    ]
    nodes += [step | {"id": f"K{n}", "kind": "conclusion", "depends_on": ["I24"]} for n in range(5)]
    drawn = picture(Selection(workbench.validate(graph("") | {"nodes": nodes})))
    heights = {kind: [node["y"] for node in drawn.nodes if node["id"][0] == kind] for kind in "FIK"}
    assert len(drawn.nodes) == 100
    assert max(heights["F"]) < min(heights["I"]) <= max(heights["I"]) < min(heights["K"]) < 450
    assert all(abs(node["x"]) < WIDTH / 2 for node in drawn.nodes)
    room = WIDTH / (COMPACT_ROW[0] + 1)
    assert all(a["y"] != b["y"] or abs(a["x"] - b["x"]) >= room for a, b in combinations(drawn.nodes, 2))


def test_the_chart_sets_declared_against_computed_strength(workbench):
    [entry] = workbench.validate(graph("Words.", statement="<b>Due</b>")).summary.conclusions
    assert entry.outcome_code is Outcome.NOT_ESTABLISHED
    chart = figure([entry])
    names = dict(zip(chart.layout.xaxis.tickvals, chart.layout.xaxis.ticktext, strict=True))
    assert [names[trace.x[0]] for trace in chart.data] == ["Settled, if the quotes support it", "Unverified"]
    assert chart.layout.yaxis.ticktext == ("K1: &lt;b&gt;Due&lt;/b&gt;",)
