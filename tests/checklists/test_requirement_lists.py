import pytest

from tests.crosscheck.sources import reading
from workbench.checklists.requirement_lists import lists_requirements

MUST = "1. The supplier must encrypt backups.\n\n2. The supplier must report outages."
SHALL = MUST.replace("must", "shall")
TABLE = "| Ref | Requirement |\n|---|---|\n| R1 | Backups are encrypted. |\n| R2 | Outages are reported. |"
PARTIES = 'Made between Orvale Ltd (the "Supplier") and Tellmark Ltd (the "Client").'


@pytest.mark.parametrize(
    ("text", "file_name", "expected"),
    [
        (MUST, "wishes.txt", True),
        (TABLE, "wishes.md", True),
        (SHALL, "requirements.txt", True),
        (f"Hosting requirements\n\n{SHALL}", "a.txt", True),
        (f"# Contract checklist\n\n{SHALL}", "a.md", True),
        (SHALL, "a.txt", False),
        (MUST, "contract.txt", False),
        (f"# Security Policy\n\n{MUST}", "a.md", False),
        (f"# Schedule 3: Security Requirements\n\n{TABLE}", "a.md", False),
        (f"# Security Requirements\n\n{PARTIES}\n\n{MUST}", "a.md", False),
    ],
)
def test_a_list_of_requirements_is_told_from_what_was_agreed(text, file_name, expected):
    assert lists_requirements(reading(text, file_name), file_name) is expected
