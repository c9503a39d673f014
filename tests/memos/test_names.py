"""Acts and contracts are known by their own titles and numbers, whatever their files are called."""

import pytest

from tests.graphs import citing, node
from workbench.library.versions import today
from workbench.memos.citations import citations_in
from workbench.memos.corrections import corrections, requoted
from workbench.sources.acts import numbered_act
from workbench.sources.titles import cited_as

pytestmark = pytest.mark.usefixtures("no_models")

ARTICLES = "\n\n## Article 1\n\n1. Firms shall report to the {0} authority.\n\n## Article 2\n\nIt applies."
FILES = {
    "l_2022.333.md": "# REGULATION (EU) 2022/2554 OF THE COUNCIL" + ARTICLES.format("national"),
    "download_2.md": "# COMMISSION DELEGATED REGULATION (EU) 2025/301 of 23 October 2024" + ARTICLES.format("lead"),
    "old.md": "# Directive 95/46/EC of the Council" + ARTICLES.format("data"),
    "scan_0042.md": "# Master Hosting Agreement\n\n1. The fee is due within thirty days.\n\n2. Either party may leave.",
}


@pytest.fixture
def ids(workbench, add_text):
    return {add_text(text, name).id: name for name, text in FILES.items()}


def cited(workbench, claim):
    return citations_in(claim, workbench.lookups.readings(None, None, today()), workbench.lookups.shelf(None, today()))


@pytest.mark.parametrize(
    ("words", "celex"),
    [
        ("RTS 2024/2956", "32024R2956"),
        ("Regulation (EU) No 575/2013", "32013R0575"),
        ("Regulation (EC) No 1987/2006", "32006R1987"),
        ("Directive 95/46/EC", "31995L0046"),
        ("NIS 2022/2555", "32022L2555"),
        ("open 24/7", None),
    ],
)
def test_an_acts_number_gives_its_celex_number(words, celex):
    assert getattr(numbered_act(words), "celex", None) == celex


def test_each_document_is_cited_as_a_lawyer_would(workbench, ids, add_text):
    titles = ["DORA", "Delegated Regulation (EU) 2025/301", "DPD", "Master Hosting Agreement"]
    assert [cited_as(workbench.read(id_)) for id_ in ids] == titles
    assert cited_as(workbench.read(add_text(FILES["scan_0042.md"], name="Acme MSA").id)) == "Acme MSA"


def test_a_reference_finds_its_document_and_is_no_part_of_what_is_judged(workbench, ids):
    for citation, file_name in {
        "Art. 1(1) DORA": "l_2022.333.md",
        "Article 1 of Regulation (EU) 2022/2554": "l_2022.333.md",
        "Art. 1(1) RTS 2025/301": "download_2.md",
        "Art. 1 of the Commission Delegated Regulation (EU) 2025/301": "download_2.md",
        "Delegated Regulation (EU) 2025/301, Article 1": "download_2.md",
        "Art. 1 DORA RTS": "download_2.md",
        "Article 1 of Directive 95/46/EC": "old.md",
        "clause 1 of the Master Hosting Agreement": "scan_0042.md",
    }.items():
        found = cited(workbench, f"Firms must report ({citation}).")
        assert [ids[named.span.document_id] for named in found.references] == [file_name], citation
        assert found.substance == "Firms must report.", citation


def test_an_act_answers_to_a_files_name_that_holds_its_number(workbench, ids):
    written = citing("Firms shall report to the lead authority.", "rts.32025R0301.oj.en:art_1", source="eu-regulations")
    assert ids[node(workbench.validate(written), "C1").citation.document_id] == "download_2.md"


def test_an_act_that_is_missing_is_not_taken_for_another(workbench, ids):
    for name in ("RTS 2024/1772", "GDPR", "Implementing Regulation"):
        [named] = cited(workbench, f"Firms must report (Art. 1 {name}).").references
        assert (named.document_missing, named.called) == (True, name)


@pytest.mark.parametrize(
    ("row", "substance"),
    [
        ("Duty: Report; Basis: Art. 1 DORA; Art. 1 RTS 2025/301.", "Duty: Report."),
        ("Source: Art. 1 DORA; Duty: Report; When: At once.", "Duty: Report; When: At once."),
        ("Duty: Report; Source: Art. 1 DORA; When: At once.", "Duty: Report; When: At once."),
    ],
)
def test_a_table_row_is_judged_without_its_references(workbench, ids, row, substance):
    assert cited(workbench, row).substance == substance


def test_a_graph_cites_an_act_by_its_short_name_wherever_it_was_filed(workbench, ids):
    def status(reference, source):
        written = citing("Firms shall report to the national authority.", reference, source=source)
        return node(workbench.validate(written), "C1").status

    assert [status(name, "eu-regulations") for name in ("DORA:art_1", "32022R2554:art_1")] == ["bound"] * 2
    assert [status("GDPR:art_1", "eu-regulations"), status("DORA:art_1", "elsewhere")] == ["not_served"] * 2


def test_an_ambiguous_reference_is_settled_once_and_stays_so(workbench, ids):
    text, chosen = "Article 1 binds firms. Article 2 applies. Clause 1 sets the fee.", list(ids)[1]
    first = workbench.verify(text)
    assert [len(claim.references[0].candidates) for claim in first.claims] == [3, 3, 0]
    again = workbench.reviews.recheck(workbench.verify(text, meanings={"": chosen}, revises=first.id).id).after
    settled = workbench.results.body(again, type(first))
    assert [claim.references[0].span.document_id for claim in settled.claims] == [chosen, chosen, list(ids)[3]]


def test_a_memos_misquote_is_corrected_from_the_source(workbench, ids):
    memo = workbench.verify(
        "Clause 1 says “The fee is due within sixty days”. Article 7 DORA agrees. So does Art. 3 GDPR."
    )
    misquoted = memo.claims[0]
    assert "“The fee is due within thirty days" in requoted(
        memo, misquoted, misquoted.quotes[0], workbench.lookups.reading_at
    )
    message = corrections(memo, workbench.lookups.reading_at)
    assert ("within thirty days" in message, "DORA has no such provision" in message) == (True, True)
    assert "GDPR" not in message
    assert "thirty" not in corrections(memo, workbench.lookups.reading_at, accepted=[misquoted.id])
