import json

import pytest

from tests import graphs
from tests.ui.pages import boxes, components, field, finish_jobs, graph, marked, open_page, press, words
from workbench import demo
from workbench.jobs.board import Board, JobKind
from workbench.jobs.runner import Jobs
from workbench.results.graph import Outcome, Report
from workbench.ui.review import revising
from workbench.ui.review.chart import figure
from workbench.ui.review.wording import reworded

pytestmark = pytest.mark.usefixtures("on_one_page")

RIGHT, WRONG = "The fee is due within thirty days.", "The fee is due within sixty days."
TERMS = "1. The fee is due within thirty days.\n\n2. Either party may end this agreement."
UNJUDGED = ["Quotes matched", "Support not checked"]


def test_every_node_and_part_of_every_sample_can_be_shown(workbench):
    case = demo.fill(workbench)
    for result in workbench.results.all(case):
        report = workbench.results.body(result, Report)
        for node in {(node.status, node.kind): node for node in report.nodes if node.kind != "conclusion"}.values():
            app = open_page("review", case="demo", result=result.id, item=node.id)
            assert components(app, "graph")[0]["selected"] == node.id
            for unwanted in ("passed", "established", "came back weaker", "`", "cloud-agreement:"):
                assert unwanted not in words(app).lower()
        findings = components(open_page("review", case="demo", result=result.id, part="findings"), "cards")
        assert sum(len(listed["cards"]) for listed in findings) == len(report.findings)


def test_the_worst_conclusion_comes_first_and_opens_at_its_fault(workbench, add):
    add("terms.md", TERMS)
    written = graph("Either party may end this agreement.", "terms:cl_2")
    clause, conclusion = graph("The fee is due within sixty days.")["nodes"]
    written["nodes"] += [clause | {"id": "C2"}, conclusion | {"id": "K2", "depends_on": ["C1", "C2"]}]
    workbench.validate(written, case="acme")
    app = open_page("review", case="acme")
    assert [(id_, marks) for id_, marks in boxes(app).items() if "K" in id_] == [
        ("K2", ["Misquoted"]),
        ("K1", UNJUDGED),
    ]
    assert "Of 2 conclusions, 1 has a serious problem. Support was not checked." in words(app)
    assert (marked(app, "removed"), marked(app, "added")) == (["sixty"], ["thirty"])
    assert marked(app, "quoted") == []


def test_drawing_a_report_checks_nothing_again(workbench, add, monkeypatch):
    add("terms.md", TERMS)
    workbench.validate(graph("The fee is due within thirty days."), case="acme")
    monkeypatch.setattr("workbench.engine.runs.validate", lambda *arguments: pytest.fail("checked again"))
    assert marked(open_page("review", case="acme", item="C1"), "quoted") == ["The fee is due within thirty days."]
    assert "(claim support)" in words(open_page("review", case="acme", part="coverage"))


def pasted(text, **parameters):
    app = open_page("review", case="acme", view="new", **parameters)
    return field(app.text_area, "Paste").set_value(text).run()


def kept(workbench):
    return workbench.results.all(workbench.cases.get("acme"))


@pytest.mark.parametrize(
    ("nodes", "said"), [([{"id": "K"}] * 101, "Split the graph"), ([{"id": "Split"}], "incomplete")]
)
def test_only_a_graph_that_is_too_large_is_told_to_be_split(workbench, nodes, said):
    assert said in press(pasted(json.dumps({"question": "Why?", "nodes": nodes})), "Check it").error[0].value


def test_a_broken_graph_is_told_in_plain_words_and_survives_a_reload(workbench):
    app = press(pasted('{"nodes": [\n1,,'), "Check it")
    assert "incomplete or cut off" in app.error[0].value
    assert "line 2" in components(app, "copy")[0]["text"]
    reloaded = open_page("review", case="acme")
    assert field(reloaded.text_area, "Paste").value == '{"nodes": [\n1,,'
    assert (reloaded.error[0].value, kept(workbench)) == (app.error[0].value, [])


def test_the_box_tells_a_graph_from_prose_and_leaves_the_thinking_out(workbench, add):
    add("terms.md", TERMS)
    thinking = f"<think>Perhaps: {json.dumps(graph(WRONG))}</think>"
    app = press(pasted(f"{thinking}Here is my reasoning:\n{json.dumps(graph(RIGHT))}\nAnything else?"), "Check it")
    assert boxes(app)["K1"] == UNJUDGED
    press(pasted(f"{thinking}{RIGHT}"), "Check it")
    finish_jobs(workbench, "acme")
    memo, report = kept(workbench)
    assert (workbench.results.request(memo).text, workbench.results.request(report).answer) == (RIGHT, None)


def test_two_graphs_are_a_question(workbench, add):
    add("terms.md", TERMS)
    app = press(pasted(f"{json.dumps(graph(WRONG))}\nOr rather:\n{json.dumps(graph(RIGHT))}"), "Check it")
    assert ("which graph" in app.error[0].value, kept(workbench)) == (True, [])
    assert boxes(press(app.radio[0].set_value(1).run(), "Check it"))["K1"] == UNJUDGED


def test_a_pasted_graph_starts_one_support_check_without_an_llm_where_the_models_are(workbench, add, monkeypatch):
    def started():
        return [job.arguments["strategy"] for job in Board(workbench.cases).all(workbench.cases.get("acme"))]

    add("terms.md", TERMS)
    monkeypatch.setattr("workbench.jobs.runner._enqueue", lambda *job: None)
    press(pasted(json.dumps(graph(WRONG))), "Check it")
    assert started() == []
    monkeypatch.setattr(revising, "find", lambda name: f"/models/{name}")
    for _ in range(2):
        press(pasted(json.dumps(graph(RIGHT))), "Check it").run()
    history = workbench.cases.history(workbench.cases.get("acme"))
    open_page("review", case="acme", result=kept(workbench)[1].id)
    assert (started(), workbench.cases.history(workbench.cases.get("acme"))) == (["nli"], history)


def test_the_sources_words_make_a_revision_and_stand_in_the_corrections_and_the_table(workbench, add):
    add("terms.md", TERMS)
    report = workbench.validate(graph(WRONG), case="acme")
    assert list(open_page("review", case="acme", view="edit").dataframe[0].value["says"]) == [RIGHT, ""]
    app = open_page("review", case="acme")
    app.session_state["corrections"] = True
    assert f"says: “{RIGHT}”" in components(app.run(), "copy")[0]["text"]
    assert boxes(press(app, "Use the source’s words"))["C1"] == ["Quotes matched"]
    assert kept(workbench)[0].revises == report.id


def test_without_models_a_false_conclusion_on_a_mended_quote_does_not_look_calm(workbench, add):
    add("terms.md", TERMS)
    workbench.validate(graph(WRONG, statement="No fee is ever due."), case="acme")
    app = press(open_page("review", case="acme"), "Use the source’s words")
    tones = {node["id"]: node["tone"] for node in components(app, "graph")[0]["nodes"]}
    assert (tones, boxes(app)["K1"]) == ({"C1": "blue", "K1": "orange"}, UNJUDGED)
    [row] = components(open_page("cases", case="acme"), "cards")[0]["cards"]
    assert (row["tone"], [badge["words"] for badge in row["badges"]]) == ("orange", [*UNJUDGED, "Undecided"])


def test_a_missing_act_is_offered_for_fetching_and_a_name_is_settled_by_a_click(workbench, add, monkeypatch):
    terms, asked = add("terms.md", TERMS), []
    monkeypatch.setattr(Jobs, "submit", lambda self, kind, title, **arguments: asked.append((kind, arguments["act"])))
    workbench.validate(graph(RIGHT, "GDPR:cl_1"), case="acme")
    app = press(open_page("review", case="acme"), "Fetch GDPR")
    assert asked == [(JobKind.FETCH, "32016R0679")]
    assert "Upload GDPR" in [button.label for button in app.button]
    assert boxes(field(app.selectbox, "Or it means").select(terms.id).run())["C1"] == ["Quotes matched"]


def test_a_missing_act_that_is_cited_by_its_files_name_is_named_and_offered_as_an_act(workbench, monkeypatch):
    asked = []
    monkeypatch.setattr(Jobs, "submit", lambda self, kind, title, **arguments: asked.append(arguments["act"]))
    workbench.validate(graph(RIGHT, "dora-rts-reporting.32025R0301.oj.en:art_5"), case="acme")
    app = open_page("review", case="acme")
    assert components(app, "graph")[0]["nodes"][0]["name"] == "DORA RTS reporting, Article 5"
    assert "No document is named DORA RTS reporting" in words(app)
    press(app, "Fetch DORA RTS reporting")
    assert asked == ["32025R0301"]


def test_a_decision_leads_on_and_a_confirmed_fact_asks_for_nothing_more(workbench, add):
    add("terms.md", TERMS)
    written = graph(RIGHT)
    written["nodes"][1]["depends_on"].append("A1")
    written["nodes"].append(graphs.assumption("A1"))
    workbench.validate(written, case="acme")
    app = open_page("review", case="acme", item="A1")
    app = press(field(app.text_input, "Your name").set_value("Reviewer A").run(), "Confirm")
    assert (app.query_params["item"], components(app, "graph")[0]["focus"]) == ("K1", 1)
    assert (boxes(app)["A1"], boxes(app)["K1"]) == (["Confirmed"], ["Rests on an assumption"])
    assert [asking for asking in ("confirm", "Find out") if asking in words(app)] == []


def test_a_message_names_a_document_by_its_title_and_no_field():
    titles = {"msa_v3": "Hosting Agreement", "quote": "Price List"}
    told = reworded("not served: the quote is not in msa_v3, Clause 1: “as in msa_v3” (msa_v3:cl_2)", titles)
    assert told == "The quote is not in Hosting Agreement, Clause 1: “as in msa_v3”."
    assert reworded("Cite msa_v3:cl_2.1, and give `quote_language`.", titles) == (
        "Cite Hosting Agreement, Clause 2.1, and give the quote’s language."
    )


def test_an_uploaded_graph_and_a_sample_fill_the_box(workbench):
    app, written = open_page("review", case="acme"), json.dumps(graph("Die Gebühr"), ensure_ascii=False)
    app.file_uploader[0].set_value(("graph.json", written.encode("utf-16"), "application/json")).run()
    assert field(app.text_area, "Paste").value == written
    sample = next(sample for sample in demo.samples() if sample.answer)
    assert field(field(app.selectbox, "Try a").select(sample.title).run().text_area, "Paste").value == sample.reply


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


def test_a_hundred_nodes_are_folded_and_every_edge_can_be_followed(workbench):
    nodes = [graphs.fact(f"F{n}") for n in range(70)]
    nodes += [graphs.interpretation(f"I{n}", *(f"F{n + 20 * k}" for k in range(3))) for n in range(20)]
    nodes += [graphs.conclusion(f"K{n}", f"I{n}", f"I{n + 10}", f"F{60 + n}") for n in range(10)]
    workbench.validate(graphs.graph(*nodes), case="acme")
    edges = {(needed, node["id"]) for node in nodes for needed in node.get("depends_on", ())}
    app, followed = open_page("review", case="acme"), set()
    for number in range(10):
        app.query_params["item"] = f"K{number}"
        [picture] = components(app.run(), "graph")
        assert (len(picture["nodes"]), sum(not node["folded"] for node in picture["nodes"])) == (19, 10)
        followed |= {(edge["from"], edge["to"]) for edge in picture["edges"]}
    assert followed == edges
    [table] = components(open_page("review", case="acme", part="table"), "table")
    links = {row["id"]: row["cells"][2]["text"] for row in table["rows"]}
    assert (len(links), links["I3"]) == (100, "Rests on F23, F3, F43. Used by K3.")


def test_the_chart_sets_declared_against_computed_strength(workbench):
    [entry] = workbench.validate(graph("Words.", statement="<b>Due</b>")).summary.conclusions
    assert entry.outcome_code is Outcome.NOT_ESTABLISHED
    chart = figure([entry])
    names = dict(zip(chart.layout.xaxis.tickvals, chart.layout.xaxis.ticktext, strict=True))
    assert [names[trace.x[0]] for trace in chart.data] == ["Certain", "Not verified"]
    assert chart.layout.yaxis.ticktext == ("K1: &lt;b&gt;Due&lt;/b&gt;",)
