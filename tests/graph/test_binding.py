import json

import pytest

from tests.graphs import DUTY, checks, citing, conclusion, evidence, graph, node
from workbench.graph.report import Check
from workbench.text.diffs import Change

pytestmark = pytest.mark.usefixtures("act")
HEAD, TAIL, MATERIAL = Check.OMITTED_HEAD, Check.OMITTED_TAIL, Check.MATERIAL_OMISSION


@pytest.mark.parametrize(
    ("quote", "ref", "ceiling", "expected"),
    [
        (DUTY, "ACT:art_1", "DET", set()),
        (DUTY, "act:ART_1", "DET", set()),
        (DUTY, "ACT", "DET", set()),
        ("Firms shall report major incidents", "ACT:art_1", "DET", {TAIL}),
        ("Firms shall report major incidents …", "ACT:art_1", "DET", set()),
        ("report major incidents to the authority within fourteen days.", "ACT:art_1", "DET", {HEAD}),
        ("Firms shall report [...] to the authority within fourteen days.", "ACT:art_1", "DET", set()),
        ("A firm shall not disclose the report.", "ACT:art_1", "DET", {TAIL, MATERIAL}),
        ("A firm shall not disclose the report […]", "ACT:art_1", "DET", {MATERIAL}),
        ("A firm shall [...] disclose the report, unless the authority agrees.", "ACT:art_1", "INT", {MATERIAL}),
        ("disclose the report, unless the authority agrees.", "ACT:art_1", "INT", {HEAD, MATERIAL}),
        ("Small firms may report later. [...] The report shall state:", "ACT:art_1", "INT", {MATERIAL}),
        ("Firms shall [...] report later.", "ACT:art_1", "INT", {MATERIAL}),
        ("The report shall state: [...] (b) any loss above EUR 1 500.", "ACT:art_1", "DET", set()),
        ("the cause of the incident", "ACT:art_1", "DET", set()),
        ("mislead the authority.", "ACT:art_2", "INT", {MATERIAL}),
        ("Firms shall not: … mislead the authority.", "ACT:art_2", "DET", set()),
    ],
)
def test_omissions_warn_and_those_that_change_the_sense_are_only_a_reading(workbench, quote, ref, ceiling, expected):
    report = workbench.validate(citing(quote, ref))
    assert (node(report, "C1").status, node(report, "K1").evidence_ceiling) == ("bound", ceiling)
    assert checks(report, "C1") == expected


def test_a_misquote_comes_with_the_words_that_differ(workbench):
    found = node(workbench.validate(citing(DUTY.replace("shall", "may"))), "C1")
    assert (found.status, found.span, found.evidence_checks.quotation_matched) == ("quote_mismatch", None, False)
    changed = [(run.change, run.text.strip()) for run in found.citation.diff if run.change is not Change.SAME]
    assert changed == [(Change.REMOVED, "shall"), (Change.ADDED, "may")]


def test_a_misplaced_quote_is_not_bound_and_its_real_provision_is_named(workbench):
    report = workbench.validate(citing(DUTY, "ACT:art_2"))
    found = node(report, "C1")
    assert (found.status, found.evidence_ceiling, found.citation.found_in) == (
        "quote_elsewhere",
        "UNVERIFIED",
        "ACT:art_1",
    )
    assert "Article 1" in report.summary.conclusions[0].because[0]


@pytest.mark.parametrize(
    ("quote", "pinpoint", "right"),
    [
        (DUTY, "(1)", True),
        (DUTY, "paragraph 1", True),
        (DUTY, "(2)", False),
        (DUTY, "(1)(a)", False),
        ("any loss above EUR 1 500.", "(3)", True),
        ("any loss above EUR 1 500.", "(3)(b)", True),
        ("any loss above EUR 1 500.", "(3)(a)", False),
        ("The report shall state: (a) the cause of the incident", "(3)(a)", True),
    ],
)
def test_a_pinpoint_must_name_the_paragraph_of_the_quote(workbench, quote, pinpoint, right):
    assert checks(workbench.validate(citing(quote, pinpoint=pinpoint)), "C1") == (set() if right else {Check.PINPOINT})


@pytest.mark.parametrize(
    ("language", "ceiling"), [("en", "DET"), ("en-GB", "DET"), ("English", "DET"), ("de", "INT"), (None, "INT")]
)
def test_only_a_quote_in_the_language_of_its_source_can_settle(workbench, language, ceiling):
    assert node(workbench.validate(citing(quote_language=language)), "K1").evidence_ceiling == ceiling


def test_a_source_of_unknown_language_stays_unverified(workbench, add_text):
    assert add_text("4711 0815", name="CODES", source_id="law", language=None).language is None
    report = workbench.validate(citing("4711 0815", "CODES"))
    assert (node(report, "C1").status, report.summary.conclusions[0].outcome_code) == ("bound", "not_established")


def test_evidence_with_a_wrong_quotation_is_not_resolved(workbench, add_text):
    add_text("The template is due in May.", name="UPDATE", source_id="updates")
    report = workbench.validate(graph(evidence("E1", "UPDATE", quotation="It is due in June."), conclusion("K1", "E1")))
    assert (node(report, "E1").status, report.summary.conclusions[0].outcome_code) == (
        "quote_mismatch",
        "not_established",
    )


@pytest.mark.parametrize(
    ("listing", "file"), [("quotes", "law/dora.32022R2554.oj.en.xhtml"), ("quotes-pdf", "files/dora-2022-2554.pdf")]
)
def test_quotes_from_real_law_bind_and_misquotes_do_not(workbench, public_data, listing, file):
    cases = [json.loads(line) for line in (public_data / "law" / f"{listing}.jsonl").read_bytes().splitlines()]
    cases = [case for case in cases if case["file"] == file][::4]
    workbench.add(public_data / file, "law", cases[0]["name"], "en")
    for case in cases:
        report = workbench.validate(citing(case["quote"], case["ref"]))
        warned = "warned" if TAIL in checks(report, "C1") else "bound"
        assert (warned if node(report, "C1").status == "bound" else "refused") == case["expect"], case
