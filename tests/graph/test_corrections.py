import pytest

from tests.graphs import DUTY, assumption, citing, clause, conclusion, evidence, graph, interpretation, node
from workbench.engine.prompting import graph_prompt
from workbench.graph.corrections import corrections, redirected, requoted
from workbench.results.graph import State

pytestmark = pytest.mark.usefixtures("act")

MISQUOTE = DUTY.replace("fourteen", "thirty")
AUTHORITY = "The central bank is the competent authority."


@pytest.mark.parametrize(
    ("written", "state"),
    [
        (citing(AUTHORITY, "ACT:art_2"), State.MATCHED),
        (citing(MISQUOTE), State.MISQUOTED),
        (citing(AUTHORITY), State.ELSEWHERE),
        (citing(ref="ACT:art_9"), State.NO_PROVISION),
        (citing(ref="Other:art_1"), State.SOURCE_MISSING),
        (citing(statement="We must report within 14 working days."), State.FIGURE),
        (citing("A firm shall not disclose the report"), State.LIMIT),
        (graph(conclusion("K1")), State.NO_SOURCE),
        (graph(clause("C1", AUTHORITY, "ACT:art_2"), assumption("A1"), conclusion("K1", "C1", "A1")), State.ASSUMPTION),
        (
            graph(clause("C1"), interpretation("I1", "C1", statement="It is due in 3 days."), conclusion("K1", "I1")),
            State.FIGURE,
        ),
    ],
)
def test_a_conclusion_and_its_item_carry_the_worst_that_is_known(workbench, written, state):
    assert workbench.validate(written).summary.conclusions[0].state is state
    assert [item.outcome for item in workbench.reviews.items(None).items if item.key == "K1"] == [state]


@pytest.mark.parametrize("written", [citing(MISQUOTE), citing(AUTHORITY, pinpoint="(3)")])
def test_a_quote_that_failed_binds_once_it_is_taken_from_the_source(workbench, written):
    report = workbench.validate(written)
    revised = workbench.validate(requoted(report, node(report, "C1"), workbench.lookups.reading_at))
    assert node(revised, "C1").status == "bound"
    assert not [finding for finding in revised.findings if finding.severity == "error" and finding.node_id == "C1"]


def test_one_choice_settles_every_citation_of_a_name(workbench, act):
    clauses = clause("C1", ref="The Law:art_1", source="x"), clause("C2", AUTHORITY, "The Law:art_2", source="x")
    report = workbench.validate(graph(*clauses, conclusion("K1", "C1", "C2")))
    assert [each.status for each in workbench.validate(redirected(report, "The Law", act)).nodes[:2]] == ["bound"] * 2


def test_the_corrections_give_each_fault_with_the_sources_words(workbench):
    figure = conclusion("K2", "C2", statement="The authority answers in 3 days.")
    written = graph(clause("C1", MISQUOTE), clause("C2", AUTHORITY, "ACT:art_2"), conclusion("K1", "C1"), figure)
    _, first, second = corrections(workbench.validate(written), workbench.lookups.reading_at).split("\n\n")
    assert (MISQUOTE in first, f"ACT, Article 1 says: “{DUTY}”" in first) == (True, True)
    assert ("it states 3 days" in second, AUTHORITY in second) == (True, True)
    assert corrections(workbench.validate(citing(AUTHORITY, "ACT:art_2")), workbench.lookups.reading_at) == ""


def test_the_prompt_carries_the_provisions_on_the_question_and_no_restricted_one(no_models, workbench, add_text):
    add_text("1. Incidents are reported to the secret committee.", "secret.md", restricted=True)
    prompt = graph_prompt(workbench, "When are major incidents reported?")
    assert "=== ACT:art_1 ===" in prompt
    assert ("Small firms may report later." in prompt, "secret" in prompt) == (True, False)
    assert "===" not in graph_prompt(workbench)


def test_an_operator_fills_the_sources_of_updates_and_vulnerabilities_with_files(workbench, add_text):
    update, flaw = "The authority has published a new reporting template.", "A crafted packet gives remote access."
    add_text(update, "REG-2026-0912.md", source_id="reg-intel")
    add_text(flaw, "CVE-2026-10001.txt", source_id="cve-intel")
    cited = [
        evidence("E1", "REG-2026-0912", "reg-intel", quotation=update),
        evidence("E2", "CVE-2026-10001", "cve-intel"),
        evidence("E3", "CVE-2026-10001", "cve-intel", quotation="A crafted packet gives no access."),
        evidence("E4", "REG-2026-0912", "cve-intel"),
    ]
    report = workbench.validate(graph(*cited, conclusion("K1", "E1", "E2", typing="INT")))
    assert [(each.status, each.resolution) for each in report.nodes] == [
        ("resolved_evidence", "quotation_matched"),
        ("resolved_evidence", "reference_resolved"),
        ("quote_mismatch", "quotation_mismatch"),
        ("not_served", "not_resolved"),
        ("analysed", None),
    ]
    assert (report.summary.conclusions[0].outcome_code, node(report, "K1").evidence_ceiling) == (
        "evidence",
        "UNVERIFIED",
    )
