import pytest

from tests.evidence.library import reading
from tests.judge.sources import CONTRACT
from workbench.evidence.clauses import LONGEST_CLAUSE, clauses, clauses_at, title_of
from workbench.evidence.excerpts import joined

CLAUSES = clauses(CONTRACT)


def clause(words):
    return next(each for each in CLAUSES if words in each.quote)


def test_a_point_has_its_lead_in_and_a_row_its_headers():
    assert clause("secure coding").text == "The Supplier shall train its engineers in secure coding."
    assert "Monthly fee" in clause("Monitoring").text
    assert all(each.span.slice(CONTRACT.text) == each.quote for each in CLAUSES)


def test_two_points_are_read_under_one_lead_in():
    assert joined([clause("backups"), clause("secure coding")]).count("The Supplier shall") == 1


def test_a_clause_comes_with_the_provision_that_limits_it():
    start = CONTRACT.text.index("restore")
    found = clauses_at(CONTRACT, [CONTRACT.span(start, start + 7)])
    assert [each.section for each in found] == ["Clause 1.2", "Clause 3.1"]


def test_titles_and_captions_are_no_evidence():
    text = "# Fleet Lease 2031\n\nVan Hire Schedule\n\nLate Return. A late van costs £90 a day.\n\nDeposit: £500"
    found = clauses(reading(text))
    assert [each.text for each in found] == ["A late van costs £90 a day.", "Deposit: £500"]
    assert found[0].heading == "Late Return"


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("Cleaning contract between Orvale and Tellmark", True),
        ("Incident report: the outage of June 2025", True),
        ("Cleaning contract for the hotel\n\nsecond draft", True),
        ("Notice period: 30 days", False),
        ("Governing law: Irish\n\nMonthly fee: EUR 900", False),
        ("The gate is locked", False),
    ],
)
def test_a_first_line_that_is_not_marked_may_be_a_title_too(opening, title):
    read, first = reading(f"{opening}\n\nThe door is open."), opening.partition("\n")[0]
    assert (title_of(read), clauses(read)[0].quote == first) == ((first, False) if title else ("", True))


def test_a_very_long_sentence_is_cut_into_pieces_that_keep_its_opening_and_lose_no_word():
    long = reading("The Tenant shall " + "; ".join(f"sweep yard number {n} each week" for n in range(120)) + ".")
    pieces = clauses(long)
    assert " ".join(piece.span.slice(long.text) for piece in pieces) == long.text.strip()
    assert all(len(piece.quote) <= LONGEST_CLAUSE and piece.text.startswith("The Tenant shall") for piece in pieces)
