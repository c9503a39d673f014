import json

import pytest

from tests.graphs import DUTY, checks, citing, conclusion, evidence, graph, node
from workbench.results.graph import Check
from workbench.sources.editions import edition_name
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
        ("A firm shall not disclose the report.", "ACT:art_1", "INT", {TAIL, MATERIAL}),
        ("A firm shall not disclose the report […]", "ACT:art_1", "INT", {MATERIAL}),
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
        (DUTY, "Article 1(1), first subparagraph", True),
        (DUTY, "Article 1(2)", False),
        ("any loss above EUR 1 500.", "(1)", False),
        (DUTY, "(2)", False),
        (DUTY, "(1)(a)", False),
        ("any loss above EUR 1 500.", "(3)", True),
        ("any loss above EUR 1 500.", "(3)(b)", True),
        ("any loss above EUR 1 500.", "(3)(a)", False),
        ("The report shall state: (a) the cause of the incident …", "(3)(a)", True),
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


SANDWICH = "It may:\n\n(a) subcontract;\n\n(b) move data,\n\nonly if the Bank agrees."
CONDITIONS = "It may leave if:\n\n(a) the Bank is insolvent; and\n\n(b) a court agrees."


@pytest.mark.parametrize(
    ("text", "quote", "ceiling", "expected"),
    [
        (SANDWICH, "move data", "INT", {MATERIAL}),
        (SANDWICH, "It may [...] move data [...] only if the Bank agrees.", "DET", set()),
        ("Firms that:\n\n(a) are small,\n\nare not covered.", "Firms that: (a) are small", "INT", {MATERIAL}),
        (CONDITIONS, "It may leave if: (a) the Bank is insolvent.", "INT", {TAIL, MATERIAL}),
        (CONDITIONS, "It may leave if [...] a court agrees.", "INT", {MATERIAL}),
        (CONDITIONS, CONDITIONS, "DET", set()),
        ("The following acts are prohibited.\n\n(a) Selling data.", "Selling data.", "INT", {MATERIAL}),
        ("## Staff must never:\n\n- copy keys\n- print logs", "print logs", "INT", {MATERIAL}),
        ("It shall not:\n\nShare keys.\n\nSell data.", "Sell data.", "INT", {MATERIAL}),
        ("It is not liable for:\n\nacts of war.\n\nIt pays rent.", "It pays rent.", "DET", set()),
        ("The fee is EUR 5 million a year.", "The fee is EUR 5 [...] a year.", "INT", {MATERIAL}),
        ("It pays in ten working days.", "It pays in ten [...] days.", "INT", {MATERIAL}),
        ("It pays EUR 5 million a year.", "It pays EUR 5 million [...]", "DET", set()),
        ("It shall cease to process data.", "It shall [...] process data.", "INT", {MATERIAL}),
    ],
)
def test_a_quote_answers_for_its_whole_sentence_and_its_figures(workbench, add_text, text, quote, ceiling, expected):
    add_text(text, "terms.md", source_id="law")
    report = workbench.validate(citing(quote, "terms"))
    assert (node(report, "C1").status, node(report, "C1").evidence_ceiling) == ("bound", ceiling)
    assert checks(report, "C1") == expected


@pytest.mark.parametrize(("quote", "ceiling"), [("Hij mag [...] verkopen.", "INT"), ("Hij mag niet verkopen.", "DET")])
def test_an_omission_in_a_language_whose_negations_are_unknown_is_only_a_reading(workbench, add_text, quote, ceiling):
    add_text("Hij mag niet verkopen.", "terms.md", source_id="law", language="nl")
    assert node(workbench.validate(citing(quote, "terms", quote_language="nl")), "C1").evidence_ceiling == ceiling


@pytest.mark.parametrize(
    ("key", "pinpoint", "right"),
    [("cl_5", "5.1", True), ("cl_5", "5.1(a)", True), ("cl_5.1", "5.1(a)", True), ("cl_5", "5.2", False)],
)
def test_a_pinpoint_may_name_a_subclause(workbench, add_text, key, pinpoint, right):
    add_text("5. Fees\n\n5.1 It pays:\n\n(a) rent.\n\n5.2 It owes.", "terms.md", source_id="law")
    report = workbench.validate(citing("rent.", f"terms:{key}", pinpoint=pinpoint))
    assert checks(report, "C1") == (set() if right else {Check.PINPOINT})


INLINE = (
    "1. The Supplier shall, for one (1) year, (a) name within thirty (30) days a contact for (i) faults and "
    "(ii) invoices; and (b) hold insurance.\n\n2. Fees\n\n(a) rent is due; and (b) tax is added.\n\n"
    "3. The sum in point (a) of the order and in (b) of the offer is fixed."
)


@pytest.mark.parametrize(
    ("number", "quote", "pinpoint", "right"),
    [
        (1, "hold insurance.", "(b)", True),
        (1, "hold insurance.", "1(b)", True),
        (1, "hold insurance.", "(a)", False),
        (1, "hold insurance.", "(c)", False),
        (1, "hold insurance.", "(a)(ii)", False),
        (1, "a contact for (i) faults", "(a)", True),
        (1, "invoices", "(a)(ii)", True),
        (1, "invoices", "(a)(i)", False),
        (1, "a contact", "(30)", False),
        (1, "invoices; and (b) hold insurance.", "(b)", False),
        (1, INLINE[3 : INLINE.index("\n")], "(b)", True),
        (1, "The Supplier shall", "(a)", False),
        (2, "tax is added.", "(b)", True),
        (2, "tax is added.", "(a)", False),
        (2, "rent is due", "(a)", True),
        (3, "of the offer is fixed.", "(b)", False),
    ],
)
def test_a_pinpoint_may_name_a_point_inside_a_sentence(workbench, add_text, number, quote, pinpoint, right):
    add_text(INLINE, "terms.md", source_id="law")
    report = workbench.validate(citing(quote, f"terms:cl_{number}", pinpoint=pinpoint))
    assert (node(report, "C1").status, Check.PINPOINT not in checks(report, "C1")) == ("bound", right)


def test_a_paragraph_in_the_reference_is_sent_to_the_pinpoint(workbench):
    [entry] = workbench.validate(citing(ref="ACT:art_1(1)")).summary.conclusions
    assert entry.next_step == "Cite ACT:art_1, and give (1) as its `pinpoint`."


def test_a_graph_binds_among_a_chats_words_without_a_fence(workbench):
    assert node(workbench.validate(f"Here it is:\n{json.dumps(citing())}\nAnything else?"), "C1").status == "bound"


def test_a_first_capital_is_no_difference_in_the_diff(workbench):
    found = node(workbench.validate(citing("Report major incidents to the authority within ten days.")), "C1")
    assert [run.text.strip() for run in found.citation.diff if run.change is not Change.SAME] == ["fourteen", "ten"]


def test_two_versions_of_one_day_and_file_name_are_told_apart(add_text):
    assert edition_name(add_text("One.")) != edition_name(add_text("Two."))
