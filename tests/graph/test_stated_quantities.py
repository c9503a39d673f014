import pytest

from workbench import Workbench


def finding(tmp_path, text, quote, statement):
    (tmp_path / "terms.md").write_text(text, "utf-8")
    clause = {"id": "C1", "kind": "clause", "canonical_ref": "terms", "quote": quote, "quote_language": "en"}
    clause["lookup"] = {"source_id": "documents", "canonical_ref": "terms"}
    conclusion = {"id": "K1", "kind": "conclusion", "typing": "DET", "statement": statement, "depends_on": ["C1"]}
    with Workbench(tmp_path / "home") as wb:
        wb.add(tmp_path / "terms.md", language="en")
        report = wb.validate({"schema": "ansvar.claim-graph.v2", "question": "?", "nodes": [clause, conclusion]})
    assert report.nodes[0].status == "bound"
    return next((each.message for each in report.findings if each.check == "quantity_consistency"), None)


FEE = "The fee is EUR 10.000."


@pytest.mark.parametrize(
    ("rest", "stated", "told"),
    [
        ("", "EUR 10", "could mean 10 or 10,000"),
        ("", "EUR 10,000", "could mean 10 or 10,000"),
        ("", "EUR 10.000", None),
        ("Interest is 4,5 %.", "EUR 10,000", None),
        ("Interest is 4,5 %.", "EUR 10.000", None),
        ("Interest is 4,5 %.", "EUR 10", "which has EUR 10.000"),
    ],
)
def test_a_quoted_figure_is_read_as_its_document_writes_numbers(tmp_path, rest, stated, told):
    message = finding(tmp_path, f"{FEE}\n\n{rest}", FEE, f"It costs {stated}.")
    assert told in message if told else message is None


def test_a_rate_for_another_period_is_named_with_its_period(tmp_path):
    rent = "The rent is EUR 100 a month."
    message = finding(tmp_path, rent, rent, "The rent is EUR 100 a year.")
    assert message == "it states EUR 100 per year, and that is not in the cited text, which has EUR 100 per month"


@pytest.mark.parametrize(
    ("caption", "header", "row", "right", "wrong"),
    [
        ("", "Revenue (EUR millions)", "Europe | 12", "EUR 12 million", "EUR 12"),
        ("", "Revenue £'000", "Europe | 2019", "£2,019,000", "£2,019"),
        ("", "Revenue (TEUR)", "Europe | 40", "EUR 40,000", "EUR 40"),
        ("All amounts are in thousands of euros.", "2025", "Revenue | 12", "EUR 12,000", "EUR 12"),
        ("(in millions, except per share data)", "2025", "Revenue | $12", "$12 million", "$12"),
        ("(in millions, except per share data)", "2025", "Earnings per share | $12", "$12", "$12 million"),
        ("We serve millions of customers.", "2025", "Fee | $12", "$12", "$12 million"),
        ("", "Fee", "Hosting | EUR 10.000", "EUR 10.000", "EUR 10"),
        ("", "Monthly fee (EUR)", "Hosting | 12", "EUR 12 a month", "EUR 12 a year"),
    ],
)
def test_a_cell_is_read_in_the_scale_of_its_table(tmp_path, caption, header, row, right, wrong):
    text = f"{caption}\n\n| Item | {header} |\n|---|---|\n| {row} |\n"
    assert finding(tmp_path, text, row, f"It is {right}.") is None
    assert "not in the cited text" in finding(tmp_path, text, row, f"It is {wrong}.")


@pytest.mark.parametrize(
    ("quote", "right", "wrong"),
    [
        ("The cap is 2 mln.", "2 million", "2 bln"),
        ("The cap is EUR 2,000,000.", "2 mln", "2 bln"),
        ("We hold half a million records.", "0.5 million", "1 million"),
        ("Each month the Customer pays EUR 100.", "EUR 100 a month", "EUR 100 a year"),
        ("The fee per annum is EUR 100.", "EUR 100 every 12 months", "EUR 100 a month"),
    ],
)
def test_an_amount_with_no_currency_and_a_period_that_stands_apart_are_checked(tmp_path, quote, right, wrong):
    assert finding(tmp_path, quote, quote, f"It is {right}.") is None
    assert "not in the cited text" in finding(tmp_path, quote, quote, f"It is {wrong}.")
