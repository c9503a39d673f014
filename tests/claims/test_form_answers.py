import pytest

from workbench.claims import statements
from workbench.claims.form_answers import is_unticked

DUTY = "The Vendor shall vet its drivers."


@pytest.mark.parametrize(
    ("text", "unticked"),
    [
        (f"☐ {DUTY}", True),
        (f"☒ {DUTY}", False),
        (f"☐ Doors are shut. {DUTY}", True),
        (f"☐ Doors are shut. ☒ {DUTY}", False),
        (f"☐ Yes ☒ No {DUTY}", True),
        (f"☒ No ☐ Yes {DUTY}", True),
        (f"☐ No ☒ Yes {DUTY}", False),
        ("☐ The Vendor shall:\n\n(a) shut the doors;\n\n(b) vet its drivers.", True),
        ("☒ The Vendor shall:\n\n(a) shut the doors;\n\n(b) vet its drivers.", False),
        (f"Keys are lent for [___] days. {DUTY}", False),
        (f"| ☐ | Doors are shut. |\n|-|-|\n| ☒ | {DUTY} |", False),
    ],
)
def test_an_option_that_was_not_chosen_is_unticked_with_its_points(read, text, unticked):
    reading = read(text)
    [duty] = [each for each in statements(reading) if "drivers" in each.quote]
    assert is_unticked(reading, duty) is unticked
