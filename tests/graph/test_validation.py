import json
import subprocess
import sys

import pytest

from tests.graphs import (
    DUTY,
    assumption,
    checks,
    citing,
    clause,
    conclusion,
    evidence,
    fact,
    graph,
    interpretation,
    node,
)
from workbench import Workbench
from workbench.demo import CASE, fill
from workbench.graph.parsing import parse_graph
from workbench.graph.validation import validate
from workbench.library.versions import today
from workbench.results.graph import Check, Outcome, Report
from workbench.settings.graph import GraphSettings

pytestmark = pytest.mark.usefixtures("act")


def outcomes(report):
    return {c.id: (c.outcome_code, c.evidence_ceiling, c.came_back_weaker) for c in report.summary.conclusions}


def test_four_conclusions_on_a_match_a_withheld_source_an_update_and_a_fact(workbench, add_text):
    add_text("## Article 46\n\nThe regulator is the authority.", name="HELD", source_id="law", restricted=True)
    add_text("The regulator has published a template.", name="REG-2026-0912", source_id="updates")
    report = workbench.validate(
        graph(
            clause("C1", pinpoint="(2)"),
            clause("C2", "The regulator is the authority.", "HELD:art_46"),
            evidence("E1", "REG-2026-0912", quotation="The regulator has published a template."),
            fact("F1"),
            conclusion("K1", "C1", "F1"),
            conclusion("K2", "C1", "E1", typing="INT"),
            conclusion("K3", "C1"),
            conclusion("K4", "C2"),
        )
    )
    assert outcomes(report) == {
        "K1": ("fact", "INT", True),
        "K2": ("evidence", "UNVERIFIED", False),
        "K3": ("matched", "DET", False),
        "K4": ("not_established", "UNVERIFIED", True),
    }
    statuses = [node(report, node_id).status for node_id in ("C1", "C2", "E1", "F1", "K1")]
    assert statuses == ["bound", "withheld", "resolved_evidence", "unconfirmed", "analysed"]
    assert node(report, "K1").conditional_on == ("F1",)
    assert node(report, "C2").reasons[0].code == "edition_held"
    assert node(report, "C2").citation is None
    assert [(f.check, f.node_id) for f in report.summary.attention] == [("paragraph_pinpoint", "C1"), ("G5", "C2")]
    assert [f.node_id for f in report.findings if f.check == "G6"] == ["K1", "K4"]
    relayed = report.summary.display_markdown
    assert "4 conclusions checked; 2 declared settled came back weaker" in relayed
    assert "ACT:art_1 (EU, served in en)" in relayed
    assert "some sources were withheld" in relayed
    assert "passed" not in relayed
    assert {"claim_support", "answer_quotation"} <= {skipped.id for skipped in report.not_checked}
    dumped = report.model_dump(mode="json")
    assert dumped["summary"]["schema"] == "ansvar.claim-check.summary.v2"
    assert dumped["nodes"][4]["agent_assessment"] == {"declared_typing": "DET", "attribution": "agent_judgment"}
    assert (dumped["nodes"][4]["strength"], dumped["nodes"][4]["claim_support"]) == ("INT", "not_checked")


def test_a_bound_span_slices_the_stored_text_to_the_quote(workbench, act):
    found = node(workbench.validate(citing()), "C1")
    assert found.span.slice(workbench.read(act.id).text) == DUTY
    assert (found.citation.label, found.citation.pinpoint) == ("Article 1", "(1)")


def test_an_assumption_outranks_a_fact_and_both_are_listed_through_interpretations(workbench):
    nodes = clause("C1"), fact("F1"), assumption("A1"), interpretation("I1", "C1", "A1"), conclusion("K1", "I1", "F1")
    report = workbench.validate(graph(*nodes))
    assert outcomes(report) == {"K1": ("assumption", "INT", True)}
    assert node(report, "K1").conditional_on == ("A1", "F1")
    chain = [(link.node_id, link.needed_by) for link in report.conclusions[0].reason_chain]
    assert chain == [("F1", "K1"), ("I1", "K1"), ("A1", "I1"), ("C1", "I1")]


@pytest.mark.parametrize(
    ("nodes", "check"),
    [
        ([conclusion("K1", "C1", "C9")], Check.UNKNOWN_DEPENDENCY),
        ([conclusion("K1", "C1", "I1"), interpretation("I1", "K1")], Check.CYCLE),
        ([conclusion("K1", "C1", "K1")], Check.CYCLE),
        ([conclusion("K1", "F1"), fact("F1")], Check.NO_CLAUSE),
        ([conclusion("K1")], Check.NO_CLAUSE),
    ],
)
def test_broken_reasoning_is_unverified(workbench, nodes, check):
    report = workbench.validate(graph(clause("C1"), *nodes))
    assert outcomes(report) == {"K1": ("not_established", "UNVERIFIED", True)}
    assert checks(report, "K1") == {check, Check.OVERCLAIM}


def test_a_graph_without_a_conclusion_is_no_success(workbench):
    [finding] = workbench.validate(graph(clause("C1"))).findings
    assert (finding.check, finding.severity) == (Check.STRUCTURE, "error")


def test_variables_gaps_constraints_and_unknown_keys_are_kept(workbench):
    given = citing(colour="red") | {"variables": {"size": 3}, "gaps": ["no annex"], "constraints": [{"nodes": ["X"]}]}
    report = workbench.validate(given)
    assert report.graph == given
    assert [finding.message for finding in report.findings] == ["`constraints` names X, which the graph does not have"]


@pytest.mark.parametrize("lookup", [None, {"law": "act", "article": 1}, {"law": "ACT", "article": "Art. 1(1)"}])
def test_schema_v1_looks_up_by_law_and_article(workbench, lookup):
    report = workbench.validate(graph(clause("C1", lookup=lookup), conclusion("K1", "C1"), version="v1"))
    assert outcomes(report) == {"K1": ("matched", "DET", False)}


@pytest.mark.parametrize(
    ("statement", "state", "correction"),
    [
        ("We have 14 days.", "all_in_cited_text", None),
        ("We have 14 working days.", "not_in_cited_text", "fourteen days"),
        ("Losses above €1500 count.", "all_in_cited_text", None),
        ("Losses above $1,500 count.", "not_in_cited_text", "EUR 1 500"),
        ("Article 1 applies to us.", "not_applicable", None),
    ],
)
def test_stated_quantities_are_compared_as_values_and_change_no_outcome(workbench, statement, state, correction):
    nodes = clause("C1"), clause("C2", "any loss above EUR 1 500."), conclusion("K1", "C1", "C2", statement=statement)
    report = workbench.validate(graph(*nodes))
    found = node(report, "K1").evidence_checks
    assert found.stated_quantities == state
    assert (found.stated_quantities_detail and found.stated_quantities_detail.suggested_correction) == correction
    assert checks(report, "K1") == ({Check.QUANTITY} if correction else set())
    assert outcomes(report) == {"K1": ("matched", "DET", False)}


def test_an_interpretations_quantity_is_named_in_what_rests_on_it(workbench):
    nodes = clause("C1"), interpretation("I1", "C1", statement="We have 36 hours."), conclusion("K1", "I1")
    summary = workbench.validate(graph(*nodes)).summary
    assert [(finding.check, finding.node_id) for finding in summary.attention] == [(Check.QUANTITY, "I1")]
    assert summary.conclusions[0].because[0].startswith("I1 — it states 36 hours")


def test_quantities_are_not_checked_against_a_misquote_or_another_language(workbench, add_text):
    add_text("Die Frist beträgt 14 Tage.", name="DE", source_id="law", language="de")
    for fields in ({"quote": "Firms have 9 days."}, {"quote": "Die Frist beträgt 14 Tage.", "ref": "DE"}):
        report = workbench.validate(citing(statement="We have 9 days.", **fields))
        assert node(report, "K1").evidence_checks.stated_quantities == "not_checked"
        assert Check.QUANTITY in {skipped.id for skipped in report.not_checked}


@pytest.mark.parametrize(
    ("answer", "severities"),
    [
        ("It says “report major incidents to the authority”.", []),
        ("It says “report minor incidents to the authority”.", ["error"]),
        ("It says “A firm shall … disclose the report”.", ["warning"]),
        ("You said “We are a bank”.", ["info"]),
    ],
)
def test_quotations_in_the_prose_answer_are_checked(workbench, answer, severities):
    report = workbench.validate(graph(clause("C1"), fact("F1"), conclusion("K1", "C1", "F1")), answer)
    assert [f.severity for f in report.findings if f.check is Check.ANSWER_QUOTATION] == severities
    assert Check.ANSWER_QUOTATION in {ran.id for ran in report.checked}


class FailingSource:
    """Serves the first address, then times out or dawdles."""

    def __init__(self, shelf, fail):
        self.shelf, self.fail, self.calls = shelf, fail, 0
        self.other_editions = shelf.other_editions

    def serve(self, address):
        self.calls += 1
        if self.calls > 1:
            self.fail()
        return self.shelf.serve(address)


def three_clauses(workbench, fail):
    limits = GraphSettings()
    nodes = [clause(f"C{n}") for n in (1, 2, 3)] + [conclusion("K1", "C1"), conclusion("K3", "C3")]
    source = FailingSource(workbench.lookups.shelf(None, today()), fail)
    return validate(parse_graph(graph(*nodes), limits), None, source, today(), limits)


def test_a_source_that_fails_is_unavailable(workbench):
    def time_out():
        raise TimeoutError("timed out")

    report = three_clauses(workbench, time_out)
    assert [found.status for found in report.nodes[:3]] == ["bound", "unavailable", "unavailable"]
    assert not report.bounded


def test_a_spent_budget_leaves_finished_nodes_as_they_are(workbench, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("workbench.graph.refetch.monotonic", lambda: clock[0])
    report = three_clauses(workbench, lambda: clock.insert(0, 26.0))
    assert (report.bounded, report.unreached_clauses) == (True, 1)
    assert outcomes(report) == {"K1": ("matched", "DET", False), "K3": ("not_established", "UNVERIFIED", True)}


def test_a_report_is_kept_once_and_opens_unchanged(workbench, tmp_path):
    report = workbench.validate(citing(), case="Audit")
    assert workbench.validate(json.dumps(citing()), case="audit") == report
    with Workbench(tmp_path / "home") as reopened:
        [kept] = reopened.results.all(reopened.cases.get("Audit"))
        assert reopened.results.body(kept, Report) == report


def test_the_samples_show_every_outcome_and_finding(workbench):
    kept = workbench.results.all(fill(workbench))
    reports = [workbench.results.body(result, Report) for result in kept if result.kind == "graph"]
    assert {c.outcome_code for report in reports for c in report.summary.conclusions} == set(Outcome)
    # No sample document has recitals.
    assert {finding.check for report in reports for finding in report.findings} == set(Check) - {Check.RECITAL}
    assert "workbench fetch DORA" in reports[-1].summary.display_markdown
    assert workbench.results.all(fill(workbench)) == kept
    assert kept[0].case == CASE


def test_validating_imports_neither_torch_nor_streamlit(tmp_path):
    script = (
        "import sys, workbench\n"
        f"report = workbench.Workbench({str(tmp_path / 'home')!r}).validate({citing()!r})\n"
        "print(report.nodes[0].status, {'torch', 'streamlit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "bound set()"
