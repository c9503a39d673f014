import pytest

from tests.crosscheck.sources import reading
from workbench import WorkbenchError
from workbench.checklists import Requirements, requirements_of
from workbench.library.intake import Upload
from workbench.settings.reading import ReadingSettings


def test_a_provision_gives_its_points_and_a_policy_its_duties():
    policy = reading(
        "# Policy\n\nThis policy is new.\n\n1.1 A contract must state:\n\n(a) the price; and\n\n(b) the term.\n\n"
        "1.2 Staff may work from home. Only directors may sign."
    )
    assert [(each.label, each.point or each.text) for each in requirements_of(policy)] == [
        ("Clause 1.1(a)", "the price"),
        ("Clause 1.1(b)", "the term"),
        ("Clause 1.2", "Only directors may sign."),
    ]
    clause = policy.provision("cl_1.1")
    assert [each.text for each in requirements_of(policy, policy.span(clause.start, clause.end))] == [
        "A contract must state the price.",
        "A contract must state the term.",
    ]


def test_a_spreadsheet_gives_its_rows():
    sheet = reading(
        "Owner,Req ID,Requirement,Notes\nIT,R-1,Backups are encrypted at rest,Asked for at the last board meeting\n"
        "HR,R-2,Staff are screened before hiring,\nIT,R-3,,Withdrawn\n",
        "list.csv",
    )
    assert [(each.label, each.text) for each in requirements_of(sheet)] == [
        ("R-1", "Backups are encrypted at rest"),
        ("R-2", "Staff are screened before hiring"),
    ]


@pytest.mark.parametrize(
    ("sheet", "labels"),
    [
        ("Logs must be kept for a year.\nThe supplier must hold insurance.\n", ["", ""]),
        ("A1,Logs must be kept for a year.,High\nA2,The supplier must hold insurance.,Low\n", ["A1", "A2"]),
        (
            "Ref,Requirement\n1,Security\n1.1,Logs must be kept for a year.\n2.1,The supplier must hold insurance.\n",
            ["1.1", "2.1"],
        ),
        ("Requirement\nLogs must be kept for a year.\nInsurance cover\nThe supplier must hold insurance.\n", ["", ""]),
    ],
)
def test_a_sheet_with_no_header_keeps_its_first_row_and_a_heading_is_no_requirement(sheet, labels):
    rules = Requirements.in_file(Upload(file_name="list.csv", data=sheet.encode()), ReadingSettings()).rules
    assert [rule.text for rule in rules] == ["Logs must be kept for a year.", "The supplier must hold insurance."]
    assert [rule.label for rule in rules] == labels


def typed(text):
    return Requirements.typed(text, ReadingSettings())


def in_sheet(text):
    return Requirements.in_file(Upload(file_name="list.csv", data=text.encode()), ReadingSettings())


def told(requirements):
    return [f"{rule.label}|{rule.text}" for rule in requirements.rules]


def test_a_typed_heading_is_dropped_among_sentences_and_kept_among_its_like():
    among_sentences = typed("Security\nLogs must be kept.\n\nDoors are locked")
    assert len(among_sentences.listed) == 2
    assert among_sentences.notices == ["Taken for headings, and left out: “Security”."]
    assert len(typed("Governing law\nAudit rights\nLogs must be kept.").listed) == 3


@pytest.mark.parametrize(
    ("sheet", "rules"),
    [
        (
            "Keys are kept safe\nDoors are locked\nLogs are kept\n",
            ["|Keys are kept safe", "|Doors are locked", "|Logs are kept"],
        ),
        ("Audit rights\nGoverning law\nExit plan\n", ["|Audit rights", "|Governing law", "|Exit plan"]),
        (
            "Article 5,Keys are kept safe\nArticle 6,Doors are locked\n",
            ["Article 5|Keys are kept safe", "Article 6|Doors are locked"],
        ),
        (
            "1,Keys must be kept.,High\n2,Doors must be locked.,Low\n",
            ["1|Keys must be kept.", "2|Doors must be locked."],
        ),
        ("Ref,What the supplier must do\nR1,Keep keys\nR2,Lock doors\n", ["R1|Keep keys", "R2|Lock doors"]),
        (
            "R1, Keys must be kept., High\nR2, Doors must be locked., Low\n",
            ["R1|Keys must be kept.", "R2|Doors must be locked."],
        ),
        (
            "Ref,Requirement\nA,Security of the premises and of all that stands in them\nA1,Keys must be kept.\n"
            "A2,Right to audit\nA3,Doors must be locked.\n",
            ["A1|Keys must be kept.", "A2|Right to audit", "A3|Doors must be locked."],
        ),
        (
            "Requirement\nData must be encrypted, also in transit.\nKeys must be kept.\n",
            ["|Data must be encrypted, also in transit.", "|Keys must be kept."],
        ),
        (
            "Cover must be EUR 1,000,000.\nKeys must be kept.\n",
            ["|Cover must be EUR 1,000,000.", "|Keys must be kept."],
        ),
    ],
)
def test_a_sheet_loses_no_requirement_and_no_part_of_one(sheet, rules):
    assert told(in_sheet(sheet)) == rules


def test_references_and_statuses_alone_are_no_requirements():
    with pytest.raises(WorkbenchError, match="none was found"):
        in_sheet("Ref,Requirement,Priority\nR1,,High\nR2,,Low\n")


def test_a_sheet_may_bring_example_clauses():
    [rule] = in_sheet(
        "Rule,Example clauses\nKeys must be kept.,We keep all keys in a safe. | Keys are locked up.\n"
    ).rules
    assert (rule.text, rule.examples) == ("Keys must be kept.", ("We keep all keys in a safe.", "Keys are locked up."))


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (
            "1. The supplier must:\n(a) keep keys; and\n(b) Lock doors.\n2. Records\n2.1 Logs must be kept.",
            ["(a)|The supplier must keep keys.", "(b)|The supplier must Lock doors.", "2.1|Logs must be kept."],
        ),
        (
            "- Keys must be kept.\n- Right to audit\n- Logs must be kept.",
            ["|Keys must be kept.", "|Right to audit", "|Logs must be kept."],
        ),
        (
            "R1\tKeys must be kept.\tHigh\nR2\tLogs must be kept.\tLow",
            ["R1|Keys must be kept.", "R2|Logs must be kept."],
        ),
    ],
)
def test_a_pasted_list_keeps_its_points_and_gives_its_numbers_as_references(text, rules):
    assert told(typed(text)) == rules


def test_a_policy_of_one_clause_gives_its_points_and_what_will_be_done_is_a_duty():
    policy = reading(
        "# Policy\n\n1. A contract must state:\n\n(a) the price; and\n\n(b) the term.\n\nSuppliers will keep logs."
    )
    assert [each.point or each.text for each in requirements_of(policy)] == [
        "the price",
        "the term",
        "Suppliers will keep logs.",
    ]
