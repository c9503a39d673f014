from tests.crosscheck.sources import reading
from workbench.checklists import requirements_of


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
