import pytest

from tests.graphs import citing
from tests.review.reviewing import CASE, by_key, decide

DUTY = "The Supplier shall report each Incident within two days."
CLAUSES = [
    "“Incident” means a loss of Client Data.",
    "“Client Data” means:\n\n(a) files; and\n\n(b) messages.",
    "“Fee” means the monthly price.",
    DUTY,
    "Clause 4 does not apply to test systems.",
    "The Fee is due monthly.",
]
POLICY = "This is between Nimbrel Cloud Ltd (the “Supplier”) and us.\n\n" + "\n\n".join(
    f"{number}. {words}" for number, words in enumerate(CLAUSES, 1)
)


def decided(workbench, case=CASE, quote=DUTY, reference="policy:cl_4"):
    report = workbench.validate(citing(quote, reference, source="documents"), case=case)
    decide(workbench, "K1", case=case)
    return report


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("two days.", "two days. It may do so by telephone.", "Clause 4 changed."),
        ("a loss of", "a total loss of", "A definition used in Clause 4 changed."),
        ("(b) messages", "(b) letters", "A definition used in Clause 4 changed."),
        ("Nimbrel Cloud", "Quorra Hosting", "A definition used in Clause 4 changed."),
        ("test systems", "any system", "An exception or a lead-in to Clause 4 changed."),
        ("The Fee is due monthly.", "Notwithstanding clause 4, reports may wait.", "to Clause 4 changed."),
        *(
            ("due monthly.", f"due monthly.\n\n7. {added}", "Other text that may bear on Clause 4 changed.")
            for added in (
                "In August the period in clause 4 is a week.",
                "The Supplier need not report an Incident on a holiday.",
                "The Supplier shall report each Incident within ten days.",
                "Notwithstanding anything else, every period is doubled in August.",
            )
        ),
    ],
)
def test_a_change_to_a_provision_its_definitions_or_its_qualifiers_calls_for_a_new_decision(
    workbench, add_text, old, new, told
):
    add_text(POLICY, "policy.md")
    report = decided(workbench)
    add_text(POLICY.replace(old, new), "policy.md")
    assert by_key(workbench)["K1"].stale[0].message.endswith(told)
    [change] = workbench.reviews.recheck(report.id).changes
    assert change.words and not change.carried_over
    if added := new.partition("7. ")[2]:
        assert [run.text for words in change.words for run in words.words] == [added]
    assert (by_key(workbench)["K1"].state, workbench.reviews.overview(CASE).stale) == ("Changed since decided", 0)
    decide(workbench, "K1", note="Still so.")
    workbench.reviews.recheck(report.id)
    assert by_key(workbench)["K1"].state == "Accepted"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("monthly price", "yearly price"),
        ("due monthly", "due weekly"),
        ("due monthly.", "due monthly.\n\n7. The Supplier shall keep a spare key."),
        ("due monthly.", "due monthly.\n\n7. The Supplier need not wear a badge."),
        ("due monthly.", "due monthly.\n\n7. Clause 6 does not apply for two days after a move."),
    ],
)
def test_any_other_change_leaves_the_decision_fresh(workbench, add_text, old, new):
    add_text(POLICY, "policy.md")
    report = decided(workbench)
    add_text(POLICY.replace(old, new), "policy.md")
    overview = workbench.reviews.overview(CASE)
    assert (overview.stale, overview.stale_checks, by_key(workbench)["K1"].stale) == (0, (), ())
    assert workbench.reviews.recheck(report.id).changes[0].carried_over


def test_another_number_for_the_same_words_is_no_change(workbench, add_text):
    add_text(f"1. We pay monthly.\n\n2. {DUTY}", "policy.md")
    decided(workbench, reference="policy:cl_2")
    add_text(f"1. We pay monthly.\n\n2. We keep records.\n\n3. {DUTY}", "policy.md")
    assert workbench.reviews.overview(CASE).stale == 0


@pytest.mark.parametrize(("added", "stale"), [("Holidays are excluded.", 1), ("We keep records.", 0)])
def test_an_exception_that_is_added_to_the_enclosing_clause_counts(workbench, add_text, added, stale):
    text = f"1. Reports\n\n1.1 {DUTY}\n\n1.2 We read them.{{}}\n\n2. Fees\n\n2.1 We pay monthly."
    add_text(text.format(""), "policy.md")
    decided(workbench, reference="policy:cl_1.1")
    add_text(text.format(f"\n\n1.3 {added}"), "policy.md")
    assert workbench.reviews.overview(CASE).stale == stale


def test_a_reference_that_follows_its_clause_to_another_number_is_no_change(workbench, add_text):
    add_text(f"1. {DUTY}\n\n2. Letters under clause 1 go by post.", "policy.md")
    decided(workbench, reference="policy:cl_1")
    add_text(f"1. We keep records.\n\n2. {DUTY}\n\n3. Letters under clause 2 go by post.", "policy.md")
    assert workbench.reviews.overview(CASE).stale == 0


@pytest.mark.parametrize(("later", "stale"), [(f"We pay weekly.\n\n{DUTY}", 0), (f"{DUTY} That is only an aim.", 1)])
def test_without_provisions_the_paragraph_counts(workbench, add_text, later, stale):
    add_text(f"We pay monthly.\n\n{DUTY}", "policy.md")
    decided(workbench, reference="policy")
    add_text(later, "policy.md")
    assert workbench.reviews.overview(CASE).stale == stale


def test_a_changed_clause_lists_only_the_cases_that_cite_it(workbench, add_text):
    add_text(POLICY, "policy.md")
    for number in range(40):
        cited = (DUTY, "policy:cl_4") if number % 8 == 0 else (CLAUSES[-1], "policy:cl_6")
        decided(workbench, f"Supplier {number:02}", *cited)
    later = add_text(POLICY.replace("two days", "one day"), "policy.md")
    stale = workbench.reviews.made_stale(later.id)
    assert [check.result.case for check in stale] == [f"Supplier {number:02}" for number in range(0, 40, 8)]
    assert sum(workbench.reviews.overview(case.name).stale for case in workbench.cases.all()) == 5


TERMS = "| Term | Meaning |\n|---|---|\n| Incident | a loss of data |\n| Fee | the price |"
FEES = "Amounts in EUR thousands\n\n| Item | Fee |\n|---|---|\n| Hosting | 12 |\n| Support | 4 |"


@pytest.mark.parametrize(
    ("text", "quote", "old", "new", "stale"),
    [
        (f"{TERMS}\n\n{DUTY}", DUTY, "a loss", "a total loss", 1),
        (f"{TERMS}\n\n{DUTY}", DUTY, "the price", "the net price", 0),
        (f"# Definitions\n\nIncident: a loss of data.\n\n# Reports\n\n{DUTY}", DUTY, "a loss", "a total loss", 1),
        (f"# Log\n\nIncident: a loss of data.\n\n# Reports\n\n{DUTY}", DUTY, "a loss", "a total loss", 0),
        (f"{DUTY}[^1]\n\nWe pay.\n\n[^1]: Calendar days.", DUTY, "Calendar", "Working", 1),
        (f"{DUTY}\n\nWe pay.[^1]\n\n[^1]: Calendar days.", DUTY, "Calendar", "Working", 0),
        (FEES, "Hosting | 12", "thousands", "millions", 1),
        (FEES, "Hosting | 12", "| 4", "| 5", 0),
    ],
)
def test_listed_definitions_footnotes_and_a_tables_scale_count_too(workbench, add_text, text, quote, old, new, stale):
    add_text(text, "policy.md")
    decided(workbench, quote=quote, reference="policy")
    add_text(text.replace(old, new), "policy.md")
    assert workbench.reviews.overview(CASE).stale == stale
