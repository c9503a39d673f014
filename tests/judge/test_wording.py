import pytest

from workbench.judge.attribution import without_attribution
from workbench.judge.language import foreign_language


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ("Under Article 7(2) of the Harbour Act, ships must signal.", "ships must signal."),
        ("Clause 4.1 states that rent is due monthly.", "rent is due monthly."),
        ("Article 9 requires each pilot to hold a licence.", "each pilot must hold a licence."),
        ("Section 3 allows the Tenant to sublet.", "the Tenant may sublet."),
        ("Rent is due monthly (see Clause 4.1).", "Rent is due monthly."),
        ("A breach of Clause 4.1 ends the lease.", "A breach of Clause 4.1 ends the lease."),
    ],
)
def test_a_reference_is_taken_off_unless_it_is_part_of_what_is_said(claim, said):
    assert without_attribution(claim) == said


@pytest.mark.parametrize(
    ("sentence", "language"),
    [
        ("Der Mieter muss die Miete bis zum dritten Tag des Monats zahlen.", "de"),
        ("Le locataire doit payer le loyer avant la fin du mois.", "fr"),
        ("租户必须在每月第三天之前支付租金。", "zh"),
        ("The tenant must pay the rent monthly.", None),
        ("Société Générale acquired Banco de Sabadell.", None),
        ("Force majeure applies.", None),
    ],
)
def test_foreign_names_do_not_make_a_sentence_foreign(sentence, language):
    assert foreign_language(sentence) == language
