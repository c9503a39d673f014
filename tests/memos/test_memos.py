import pytest

from tests.graphs import DUTY, citing, clause, conclusion, fact, graph, node
from tests.reading.word.test_word import paragraph, saved_document
from tests.scripted_chat import ScriptedChat
from workbench import WorkbenchError
from workbench.claims import claims_in
from workbench.graph.editing import Row, rows_of, with_rows
from workbench.library.intake import Upload
from workbench.library.versions import today
from workbench.memos.citations import citations_in
from workbench.memos.corrections import corrections
from workbench.memos.intake import memo_text
from workbench.memos.surroundings import citations_after
from workbench.models.local import LocalModels
from workbench.results.graph import State
from workbench.results.memo import Memo
from workbench.settings import load_settings

pytestmark = pytest.mark.usefixtures("act")

MEMO = """\
# Incident memo 🙂

Thank you for asking.

## Duties

Under Article 1(1) ACT, firms must report major incidents to the authority within 14 days.
Firms must report major incidents to the authority within 30 days.
The moon is made of green cheese.

## Citations

Under Article 2(2) ACT, firms must report major incidents to the authority within 14 days.
Firms must “report serious incidents to the authority” within fourteen days.
"""


def cited(workbench, claim):
    return citations_in(claim, workbench.lookups.readings(None, None, today()), workbench.lookups.shelf(None, today()))


@pytest.mark.parametrize(
    ("claim", "substance"),
    [
        ("Under Article 1(1) ACT, firms must report.", "Firms must report."),
        ("Firms must report (Art. 1(1) of the ACT).", "Firms must report."),
        ("Article 1 ACT adds that firms must report.", "Firms must report."),
        ("ACT Article 1 provides that firms must report.", "Firms must report."),
        ("Firms must report, as required by Article 1.", "Firms must report."),
        ("Article 1 ACT requires firms to report.", "This provision requires firms to report."),
    ],
)
def test_a_citation_is_resolved_and_taken_out_of_what_is_judged(workbench, claim, substance):
    found = cited(workbench, claim)
    assert (found.substance, [(named.key, named.problem) for named in found.references]) == (
        substance,
        [("art_1", None)],
    )


@pytest.mark.parametrize(
    ("claim", "problem"),
    [
        ("Article 1 GDPR applies.", "no document here goes by that name"),
        ("Article 9 ACT applies.", "ACT has no such provision"),
        ("Article 1(7) ACT applies.", "Article 1 of ACT has no (7)"),
        ("Article 1 applies.", "it is ambiguous between ACT and Rules"),
    ],
)
def test_a_reference_that_leads_nowhere_says_why(workbench, add_text, claim, problem):
    add_text("## Article 1\n\nOther rules.\n\n## Article 2\n\nMore rules.", name="Rules")
    assert [(named.span, named.problem) for named in cited(workbench, claim).references] == [(None, problem)]


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("Firms “shall report major incidents”.", "bound"),
        ("Article 1 says that firms “shall report major incidents”.", "bound"),
        ("Article 2 says that firms “shall report major incidents”.", "quote_elsewhere"),
        ("Firms “shall report minor incidents”.", "quote_mismatch"),
    ],
)
def test_quotations_are_bound_where_the_claim_says_they_stand(workbench, claim, status):
    [quote] = cited(workbench, claim).quotes
    assert (quote.status, quote.problem is None) == (status, status == "bound")


@pytest.mark.models
def test_a_memo_is_marked_claim_by_claim_and_opens_as_a_graph(workbench, act):
    memo = workbench.verify(MEMO, case="Memo")
    assert [claim.span.slice(MEMO) for claim in memo.claims] == [
        line for line in MEMO.splitlines()[5:] if line[-1:] == "."
    ]
    true, wrong_number, invented, wrong_article, misquoted = memo.claims
    assert (true.label, true.evidence[0].span.slice(workbench.read(act.id).text)) == ("supported", DUTY)
    assert wrong_number.numeric_gated
    assert "supported" not in {claim.label for claim in (wrong_number, invented, wrong_article, misquoted)}
    assert max(claim.score for claim in memo.claims[1:]) < 0.75
    assert "it cites Article 2(2) ACT" in wrong_article.rationale
    assert workbench.results.body(workbench.results.get(memo.id), Memo) == memo

    whole, section = workbench.as_graph(memo.id), workbench.as_graph(memo.id, "Citations")
    assert [entry.outcome_code for entry in whole.summary.conclusions] == ["reading"] + ["not_established"] * 4
    assert [found.status for found in section.nodes if found.kind == "clause"] == ["quote_mismatch"]


@pytest.mark.parametrize(
    ("claim", "found"),
    [
        ("Under Articles 1 and 9 ACT, firms report.", [("Article 1 ACT", True), ("Article 9 ACT", False)]),
        ("Under Article 1(1) and (7) ACT, firms report.", [("Article 1(1) ACT", True), ("Article 1(7) ACT", False)]),
        ("Firms report (Articles 1 to 2).", [("Article 1", True), ("Article 2", True)]),
        ("Under Articles 7-9, firms report.", [("Article 7", False), ("Article 8", False), ("Article 9", False)]),
    ],
)
def test_each_reference_of_a_list_is_looked_up(workbench, claim, found):
    citations = cited(workbench, claim)
    assert [(named.text, named.span is not None) for named in citations.references] == found
    assert citations.substance == "Firms report."


@pytest.mark.parametrize(
    ("claim", "source", "substance"),
    [
        ("According to the ACT, firms must report.", "ACT", "Firms must report."),
        ("The ACT explains that firms must report.", "ACT", "Firms must report."),
        ("The ACT says that firms must report.", "ACT", "Firms must report."),
        ("The ACT requires firms to report.", "ACT", "The ACT requires firms to report."),
        ("Our policy is stricter than the ACT.", None, "Our policy is stricter than the ACT."),
    ],
)
def test_a_document_that_is_credited_is_told_from_one_that_is_mentioned(workbench, claim, source, substance):
    found = cited(workbench, claim)
    assert (found.source and found.source.name, found.substance) == (source, substance)


@pytest.mark.parametrize(
    ("claim", "credited", "substance"),
    [
        ("Under DORA, firms must report.", True, "Firms must report."),
        ("Regulation (EU) 2022/2554 says that firms must report.", True, "Firms must report."),
        ("DORA applies from January.", True, "This Regulation applies from January."),
        ("Firms must report (Article 1 of Regulation (EU) 2022/2554).", False, "Firms must report."),
        ("DORA compliance is owned by the board.", False, "DORA compliance is owned by the board."),
        ("Under Regulation 2022/255, firms must report.", False, "Under Regulation 2022/255, firms must report."),
    ],
)
def test_an_act_is_known_by_its_heading_whatever_its_file_is_called(workbench, add_text, claim, credited, substance):
    add_text("# Journal\n\nREGULATION (EU) 2022/2554 OF THE COUNCIL\n\nArticle 1\n\nFirms shall report.", "download.md")
    found = cited(workbench, claim)
    assert (found.source and found.source.name, found.substance) == ("download" if credited else None, substance)
    assert not any(named.problem for named in found.references)


@pytest.mark.parametrize(
    ("claim", "absent"),
    [
        ("The AI Act requires firms to report.", "AI Act"),
        ("Firms must report (NIS2).", "NIS2"),
        ("The vendor is a processor under the GDPR.", ""),
        ("Under DORA, firms must report.", ""),
        ("According to the Backup Policy, firms must report.", "Backup Policy"),
        ("According to the penetration test report, firms report.", "penetration test report"),
        ("Firms must report (see Exit Plan).", "Exit Plan"),
        ("Firms must keep an Exit Plan.", ""),
        ("The final report shows the costs.", ""),
        ("The Agreement says that firms must report.", ""),
        ("Under the Agreement, firms must report.", ""),
        ("Under the Hosting Agreement, firms must report.", ""),
    ],
)
def test_a_document_is_missed_only_where_a_claim_plainly_credits_it(workbench, add_text, claim, absent):
    add_text("Firms shall report.", "DORA excerpts.md")
    add_text("# Hosting and Support Agreement\n\nFirms shall pay.", "scan.md")
    assert cited(workbench, claim).absent == absent


def test_a_figure_after_one_reference_is_no_second_reference(workbench):
    assert [named.key for named in cited(workbench, "Under Article 1, 14 days are allowed.").references] == ["art_1"]


@pytest.mark.models
def test_what_is_ascribed_to_one_document_is_not_borne_out_by_another(workbench, add_text):
    add_text("The canteen opens at noon.", "house-rules.md")
    duty = "firms must report major incidents to the authority within 14 days."
    right, wrong = workbench.verify([f"According to the ACT, {duty}", f"According to the house rules, {duty}"]).claims
    assert (right.label, wrong.label) == ("supported", "nei")
    assert "it cites house-rules, and its support was found in ACT" in wrong.rationale


@pytest.mark.models
def test_a_document_that_mentions_the_cited_article_is_no_support_for_the_citation(workbench, add_text):
    add_text("Firms shall write the report under Article 1 ACT in green ink.", "standard.md")
    claims = [
        "Firms must write the report in green ink (Article 1 ACT).",
        "Firms must write the report under Article 1 ACT in green ink.",
    ]
    citing_it, retelling = workbench.verify(claims).claims
    assert (citing_it.label, retelling.label) == ("nei", "supported")
    assert "it cites Article 1 ACT, and its support was found in standard" in citing_it.rationale


@pytest.mark.models
def test_the_provision_next_to_the_cited_one_is_no_support_for_the_citation(workbench, public_data):
    workbench.add(public_data / "law/dora.32022R2554.oj.en.xhtml")
    places = {
        "The contract must state termination rights and minimum notice periods": ("30(2)(g)", "30(2)(h)"),
        "A financial entity that outsources its reporting remains fully responsible for it": ("19(6)", "19(5)"),
    }
    for claim, (beside, own) in places.items():
        wrong, right = workbench.verify([f"{claim} (Art. {place} DORA)." for place in (beside, own)]).claims
        assert (wrong.label, right.label) == ("nei", "supported")
        assert f"its support was found in DORA, Article {own}" in wrong.rationale


@pytest.mark.models
def test_an_articles_title_is_no_support_for_one_of_its_paragraphs(workbench, add_text):
    add_text(
        "## Article 7\n\n## Annual testing of emergency generators\n\n"
        "1. Operators shall test their emergency generators annually.\n\n"
        "2. Operators shall carry this out with their own staff.\n\n## Article 8\n\nIt applies.",
        "plant.md",
    )
    claims = [f"Operators must carry out annual testing of emergency generators (Article 7({at}))." for at in (1, 2)]
    right, wrong = workbench.verify(claims).claims
    assert (right.label, wrong.label) == ("supported", "nei")
    assert "rather those of the heading" in wrong.rationale


@pytest.mark.models
def test_a_paragraph_that_only_shares_the_subject_of_its_heading_does_not_say_the_heading(workbench, add_text):
    add_text(
        "## Article 7\n\n## Obligation to install emergency generators\n\n"
        "1. Operators shall install emergency generators.\n\n"
        "2. Emergency generators may be run by a third party.\n\n## Article 8\n\nIt applies.",
        "plant.md",
    )
    claims = [f"There is an obligation to install emergency generators (Article 7({at}))." for at in (1, 2)]
    right, wrong = workbench.verify(claims).claims
    assert (right.label, wrong.label) == ("supported", "nei")
    assert "rather those of the heading" in wrong.rationale


@pytest.mark.models
@pytest.mark.parametrize(
    ("term", "label"),
    [
        ("All amounts are in Canadian dollars.", "nei"),
        ("Prices are in AUD.", "nei"),
        ("All amounts are in US dollars.", "supported"),
        ("The goods are delivered in crates.", "supported"),
    ],
)
def test_a_bare_dollar_is_the_us_one_only_in_a_document_that_names_no_other(workbench, add_text, term, label):
    add_text(f"# Supply Terms\n\n1. {term}\n\n2. The Buyer shall pay a delivery fee of $500.", "supply.md")
    bare, named = workbench.verify(
        [f"The Buyer must pay a delivery fee of {fee}." for fee in ("$500", "USD 500")]
    ).claims
    assert (bare.label, named.label) == ("supported", label)


@pytest.mark.models
def test_an_exception_that_a_supported_claim_leaves_out_is_named(workbench, add_text):
    add_text("1. Except as restricted by applicable Limitations, the Supplier may archive old tickets.", "desk.md")
    rule = "The Supplier may archive old tickets"
    dropped, kept = workbench.verify([f"{rule}.", f"{rule} unless the Limitations restrict it."]).claims
    assert (dropped.wording, kept.wording) == ("possibly supported", "likely supported")
    assert "adds “Except as restricted by applicable Limitations”" in dropped.rationale


@pytest.mark.parametrize(
    ("text", "citation", "place"),
    [
        ("Article 9\n\n1. Firms shall pay.\n\n2. Firms shall wait.", "Article 9.2", "2. Firms shall wait."),
        ("ARTICLE 9 FEES\n\n9.1 Firms shall pay.\n\n9.2 Firms shall wait.", "Article 9.2", "9.2 Firms shall wait."),
        ("Article 9\n\n1. Firms shall:\n\n(a) pay;\n\n(b) wait.", "Articles 9.1(a) and 9.1(b)", "(b) wait."),
        ("Article 9\n\n1. Firms shall pay.\n\n2. Firms shall wait.", "Article 9.3", None),
    ],
)
def test_an_article_with_a_dot_is_one_paragraph_and_not_the_whole(workbench, add_text, text, citation, place):
    stored = workbench.read(add_text(f"# Rules\n\n{text}\n\nArticle 10\n\nIt applies.", "rules.md").id).text
    named = cited(workbench, f"It is agreed ({citation}).").references[-1]
    assert (named.span and named.span.slice(stored)) == place


TERMS = """\
# Hosting Terms

1. The Supplier shall report outages within 24 hours.

2. The Supplier shall pay a penalty of EUR 500 for each breach of clause 1.

3. The Supplier shall:

(a) name a contact person;

(b) hold liability insurance.

4. When the contract ends, the Supplier shall (a) return all keys to the Customer and (b) erase its copies of the data.

## Schedule 1 Support

The help desk is open on Sundays.

## Schedule 2 Prices

Travel is billed at cost.
"""
PENALTY, INSURANCE = "must pay a penalty of EUR 500 for each breach", "must hold liability insurance"


@pytest.mark.models
@pytest.mark.parametrize(
    ("memo", "right", "wrong"),
    [
        (f"The Supplier {PENALTY} (clause {{}}).", "2", "1"),
        (f"Under clause {{}}, the Supplier {PENALTY}.", "2", "1"),
        (f"The Supplier {PENALTY} of clause 1 (clause {{}}).", "2", "3"),
        (f"Under point ({{}}) of clause 3, the Supplier {INSURANCE}.", "b", "a"),
        (f"The Supplier {INSURANCE}. (Clause {{}})", "3", "1"),
        (f"The Supplier {INSURANCE}. See clause {{}}. Nothing else matters.", "3", "1"),
        (f"The Supplier {INSURANCE}.[^a]\n\n[^a]: See clause {{}}.", "3", "1"),
        (f"The Supplier {INSURANCE} ({{}}).", "Hosting Terms", "ACT"),
        (f"The Supplier {INSURANCE} [{{}}, p. 2].", "Hosting Terms", "ACT"),
        (f"{{}}: The Supplier {INSURANCE}.", "Hosting Terms", "ACT"),
        (f"In the {{}}, the Supplier {INSURANCE}.", "Hosting Terms", "ACT"),
        ("The {} obliges the Supplier to hold liability insurance.", "Hosting Terms", "ACT"),
        (f"Under the {{}} the Supplier {INSURANCE}.", "Hosting Terms", "ACT"),
        (f"| Duty | Source |\n|---|---|\n| The Supplier {INSURANCE} | {{}} |", "Hosting Terms", "ACT"),
        (f"Under the {{}}, the Supplier {INSURANCE}.", "Hosting Terms", "GDPR"),
        (f"Under the {{}}, the Supplier {INSURANCE}.", "Hosting Terms", "Insurance Policy"),
        ("The help desk is open on Sundays (Schedule {}).", "1", "2"),
        ("The Supplier must erase its copies of the data when the contract ends (clause 4({})).", "b", "a"),
    ],
)
def test_a_claim_is_held_to_its_citation_however_that_is_written(workbench, add_text, memo, right, wrong):
    add_text(TERMS, "terms.md")
    true, false = (workbench.verify(memo.format(cited)).claims[0] for cited in (right, wrong))
    assert (true.label, false.label, "it cites" in false.rationale) == ("supported", "nei", True)


@pytest.mark.models
def test_a_point_that_has_half_of_a_claim_does_not_borrow_the_rest_from_the_next(workbench, add_text):
    add_text(TERMS, "terms.md")
    claim = "The Supplier must name a contact person and hold liability insurance (clause {})."
    whole, *halves = workbench.verify([claim.format(place) for place in ("3", "3(a)", "3(b)")]).claims
    assert (whole.label, [half.label for half in halves]) == ("supported", ["nei", "nei"])


@pytest.mark.models
def test_of_two_cited_documents_the_one_that_gave_no_support_is_named(workbench, add_text):
    add_text(TERMS, "terms.md")
    [claim] = workbench.verify([f"The Supplier {INSURANCE} (clause 3 of the Hosting Terms; Article 1 ACT)."]).claims
    assert claim.wording == "possibly supported"
    assert "It also cites Article 1 ACT, which was not confirmed" in claim.rationale


@pytest.fixture
def without_models(no_models, workbench):
    workbench.checks.models = LocalModels(load_settings().models)  # The act has opened the workbench already.
    return workbench


def test_without_a_model_nothing_is_supported_and_quotes_are_still_bound(without_models):
    memo = without_models.verify(["Firms “shall report major incidents”.", "The moon is made of green cheese."])
    assert (memo.status, "absent-model" in memo.reason) == ("unavailable", True)
    assert [(claim.label, claim.wording) for claim in memo.claims] == [("nei", "not checked")] * 2
    assert memo.claims[0].quotes[0].status == "bound"
    report = without_models.check_support(without_models.validate(citing()).id)
    assert node(report, "K1").claim_support == "not_checked"
    assert "absent-model" in report.not_checked[0].reason


@pytest.mark.parametrize(
    ("citation", "place"),
    [
        ("Schedule 2", "Schedule 2 Prices\n\nTravel is billed at cost."),
        ("Schedule 4", None),
        ("Exhibit 2", None),
        ("clause 4(a)", "(a) return all keys to the Customer and "),
        ("clause 4(b)", "(b) erase its copies of the data."),
        ("clause 4(c)", None),
    ],
)
def test_a_schedule_and_a_point_inside_a_sentence_are_looked_up(workbench, add_text, citation, place):
    text = workbench.read(add_text(TERMS, "terms.md").id).text
    [named] = cited(workbench, f"It is agreed ({citation}).").references
    assert (named.span and named.span.slice(text), named.problem is None) == (place, place is not None)


def test_a_quotation_is_held_to_a_point_inside_a_sentence(workbench, add_text):
    add_text(TERMS, "terms.md")
    quotes = [cited(workbench, f"It must “erase its copies of the data” (clause 4({at})).").quotes[0] for at in "ba"]
    assert [quote.problem is None for quote in quotes] == [True, False]


@pytest.mark.parametrize(
    ("memo", "claims"),
    [
        ("Fees are due. See Article 1. Logs are kept.", [("Fees are due.", ["art_1"]), ("Logs are kept.", [])]),
        ("Fees are due. (Article 2(1))", [("Fees are due.", ["art_2"])]),
        ("Fees are due.[^a]\n\n[^a]: See Article 2.", [("Fees are due.", ["art_2"])]),
        ("See Article 1. See Article 9.", [("See Article 1.", ["art_1"]), ("See Article 9.", ["art_9"])]),
        ("It is due. See Article 1 for fines.", [("It is due.", []), ("See Article 1 for fines.", ["art_1"])]),
    ],
)
def test_a_citation_after_a_claim_is_no_claim_of_its_own(without_models, memo, claims):
    found = without_models.verify(memo).claims
    assert [(claim.text, [named.key for named in claim.references]) for claim in found] == claims


RULES = "1. Staff shall lock their screens. Visitors shall wear a badge.\n\n2. Doors close at six."


@pytest.mark.parametrize(
    ("memo", "statuses"),
    [
        ('Clause 1 says: "Staff shall lock their screens. Visitors shall wear a badge."', ["bound"] * 2),
        ('Clause 1 says: "Staff shall lock their screens. Visitors shall wear a hat."', ["quote_mismatch"] * 2),
        ("We read “Staff shall lock their screens. Visitors shall wear a badge” (clause 2).", ["quote_elsewhere"] * 2),
        ("Clause 1 provides:\n\n> Staff shall lock their screens.", ["bound"]),
        ("**Clause 2** provides:\n\n> Staff shall lock their screens.", ["quote_elsewhere"]),
        ("The rules say as follows:\n\n> Staff may lock\n> their screens.", ["quote_mismatch"]),
        ("> **Note:** nobody has read these rules.", []),
    ],
)
def test_a_quotation_of_several_sentences_or_in_a_block_is_bound(without_models, add_text, memo, statuses):
    add_text(RULES, "rules.md")
    assert [quote.status for claim in without_models.verify(memo).claims for quote in claim.quotes] == statuses


def test_a_quotation_must_stand_in_the_document_that_is_credited(without_models, add_text):
    add_text(RULES, "rules.md")
    memo = without_models.verify([f"The {name} says “Staff shall lock their screens”." for name in ("rules", "ACT")])
    assert [claim.quotes[0].status == "bound" for claim in memo.claims] == [True, False]


def test_an_llm_that_rewords_a_memo_takes_nothing_out_of_the_check(without_models):
    whole, halved, quoting, skipped = (
        "Firms keep records and train staff.",
        "Banks file returns and pay a levy.",
        "Firms “shall report minor incidents”.",
        "The moon is cheese.",
    )
    written = [
        "Firms keep records.",
        "Firms train staff.",
        "Banks file returns.",
        "Firms shall report minor incidents.",
    ]
    with ScriptedChat({"claims": written}) as server:
        without_models.llm.connect(server.url, "scripted")
        memo = without_models.verify(f"{whole} {halved} {quoting} {skipped}", mode="aps", strategy="nli")
    assert [claim.text for claim in memo.claims] == [
        whole,
        *written[:2],
        halved,
        written[2],
        quoting,
        written[3],
        skipped,
    ]
    assert memo.claims[5].quotes[0].status == "quote_mismatch"
    assert ("scripted" in memo.models, memo.notices[-1]) == (True, "The claims were worded by an LLM (scripted).")


def test_a_sentence_without_a_name_is_checked_in_the_mode_ner_too(without_models, monkeypatch):
    monkeypatch.setattr("workbench.claims.extractor.find_names", lambda models, texts, _: [[]] * len(texts))
    assert len(without_models.verify("Firms keep records. The moon is cheese.", mode="ner").claims) == 2


def test_a_memo_without_claims_is_no_success(without_models):
    assert without_models.verify("Thank you for asking.").status == "unavailable"
    for nothing in ("", [], None, [3]):
        with pytest.raises(WorkbenchError, match="text: "):
            without_models.verify(nothing)


def test_a_quote_from_one_of_several_named_paragraphs_opens_under_that_one(without_models):
    memo = without_models.verify("Under Article 1(1) and (2) ACT, a firm “shall not disclose the report”.")
    assert without_models.as_graph(memo.id).graph["nodes"][0]["pinpoint"] == "(2)"


def test_a_long_memo_opens_whole(without_models):
    memo = without_models.verify([f"Firm {number} “shall report major incidents”." for number in range(120)])
    assert len(without_models.as_graph(memo.id).conclusions) == 120


@pytest.mark.models
def test_check_support_suggests_and_changes_no_ceiling(workbench):
    true = "Firms must report major incidents to the authority within 14 days."
    report = workbench.validate(
        graph(
            clause("C1"),
            clause("C2", "A firm shall [...] disclose the report"),
            clause("C3", "Firms are free to do as they like."),
            fact("F1"),
            conclusion("K1", "C1", "F1", statement=true),
            conclusion("K2", "C1", statement="The central bank sets interest rates."),
            conclusion("K3", "C2", statement="A firm shall disclose the report."),
            conclusion("K4", "C1", "C3", statement=true),
        )
    )
    checked = workbench.check_support(report.id)
    assert [entry.claim_support == "supported" for entry in checked.summary.conclusions] == [True, False, False, False]
    assert checked.conclusions == report.conclusions
    assert [e.outcome_code for e in checked.summary.conclusions] == [e.outcome_code for e in report.summary.conclusions]
    assert "claim_support" in {ran.id for ran in checked.checked} - {ran.id for ran in report.checked}
    assert "a model suggests" in checked.summary.display_markdown


@pytest.mark.models
def test_among_many_premises_a_rule_is_no_support_without_its_exception(workbench, add_text):
    detail = "which shall state the date, the persons concerned, the steps that were taken and the reasons for each"
    topics = ("complaints", "audits", "loans", "gifts", "trips", "meetings", "vacancies", "leases", "fines", "thefts")
    rules = ["Firms shall appoint an auditor.", *(f"Firms shall keep a list of {each}, {detail}." for each in topics)]
    paragraphs = enumerate([*rules, "Paragraph 1 shall not apply to small firms."], 1)
    text = "\n\n".join(["## Article 1", *(f"{at}. {words}" for at, words in paragraphs), "## Article 2", "It applies."])
    add_text(text, "long.md", name="LONG", source_id="law", language="en")
    place = {"canonical_ref": "LONG:art_1", "lookup": {"source_id": "law", "canonical_ref": "LONG:art_1"}}
    quotes = [clause(f"C{at}", rule) | place for at, rule in enumerate(rules)]
    drawn = conclusion("K1", *(each["id"] for each in quotes), statement="Every firm must appoint an auditor.")
    [claim] = workbench.check_support(workbench.validate(graph(*quotes, drawn)).id).support.claims
    assert (claim.label, "shall not apply to small firms" in claim.rationale) == ("nei", True)


def test_a_graph_is_edited_as_rows(workbench):
    written = citing(DUTY.replace("shall", "may"), note="kept")
    quote, drawn = rows_of(written)
    assert with_rows(written, [quote, drawn, Row()]) == written
    rows = [
        quote.model_copy(update={"text": DUTY}),
        Row(id="F1", kind="fact", text="We are a bank."),
        drawn.model_copy(update={"rests_on": "C1; F1"}),
    ]
    report = workbench.runs.own_graph(with_rows(written, rows), None, None, None)
    assert (report.summary.conclusions[0].outcome_code, report.graph["nodes"][0]["note"]) == ("fact", "kept")


def test_a_citation_in_a_word_footnote_goes_with_the_claim_that_calls_it(workbench):
    body = paragraph("Fees are due monthly.", '<w:r><w:footnoteReference w:id="4"/></w:r>', " Audits are free.")
    data = saved_document(body, footnotes=f'<w:footnote w:id="4">{paragraph("See clause 2.1.")}</w:footnote>')
    text = memo_text(Upload(file_name="memo.docx", data=data), workbench.settings.reading)
    first, second = claims_in(text)[:2]
    assert (first.text, second.text) == ("Fees are due monthly.", "Audits are free.")
    assert citations_after(text, [first.span, second.span]) == [["See clause 2.1"], []]


def test_a_memo_file_keeps_its_headings_and_table_headers(workbench):
    page = b"<h2>Fees</h2><p>We pay.</p><table><tr><th>Firm</th><th>Fee</th></tr><tr><td>A</td><td>5</td></tr></table>"
    text = memo_text(Upload(file_name="memo.html", data=page), workbench.settings.reading)
    assert text == "## Fees\n\nWe pay.\n\n| Firm | Fee |\n|---|---|\n| A | 5 |"


@pytest.mark.parametrize(
    "claim",
    [
        "Firms must “keep a record of all processing” (Art. 30(1) GDPR).",
        "Firms must “report serious incidents to the authority” (Art. 1 GDPR).",
        "Under Art. 30(1) GDPR the record names the purposes (Art. 30(1)(b)).",
    ],
)
def test_a_missing_source_is_no_misquote_and_no_wrong_reference(no_models, workbench, claim):
    memo = workbench.verify(claim)
    assert [each.faults for each in memo.claims] == [(State.SOURCE_MISSING,)]
    assert corrections(memo, workbench.lookups.reading_at) == ""
