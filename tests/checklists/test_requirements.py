import pytest

from tests.crosscheck.sources import reading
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


def test_a_requirement_knows_what_it_cites_in_its_own_act():
    act = reading(
        "# Carriage Act\n\n## Article 1\n\n### Sealed crates\n\nCrates are sealed.\n\n"
        "## Article 2\n\n### Cold storage\n\nFish is cooled.\n\n## Article 3\n\n### Duties\n\n"
        "1. Vans are washed daily. So are trailers.\n\n"
        "2. The carrier shall observe Articles 1 to 2 and paragraph 1.\n\n"
        "3. The carrier shall observe Article 2 of the Roads Act."
    )
    assert [each.cited for each in requirements_of(act)] == [
        ("Sealed crates", "Cold storage", "Vans are washed daily."),
        (),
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


def test_a_typed_heading_is_dropped_among_sentences_and_kept_among_its_like():
    assert len(Requirements.typed("Security\nLogs must be kept.\n\nDoors are locked").listed) == 2
    assert len(Requirements.typed("Governing law\nAudit rights\nLogs must be kept.").listed) == 3
