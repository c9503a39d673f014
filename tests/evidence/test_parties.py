import pytest

from tests.evidence.library import reading
from workbench.claims.definitions import glossary_of_text
from workbench.evidence.parties import Parties

TERMS = """

The Supplier shall deliver the valves. The Supplier shall pack them, and the Supplier shall insure them.
The Buyer shall pay. The Buyer shall unload them, and the Buyer shall store them."""
INITIALS = 'This Agreement is between KRT Valve Works, Inc. (the "Supplier") and Weald Water plc (the "Buyer").'


def parties_of(preamble):
    return Parties.of(glossary_of_text(preamble + TERMS), preamble + TERMS)


@pytest.mark.parametrize(
    ("preamble", "statement"),
    [
        (INITIALS, "KRT must bill Weald."),
        (
            'This Agreement is between Arden\nValve Works, Inc., a Delaware corporation (the "Supplier"), and Weald\n\n'
            'Water Limited (the "Buyer").',
            "Arden Valve Works must bill Weald Water.",
        ),
        (
            'BETWEEN:\n\nARDEN VALVE WORKS, of 4 Mill Lane, Leeds\n\n(the "Supplier")\n\n'
            'AND:\n\nWEALD WATER, of 9 Dock Road, Hull\n\n(the "Buyer")',
            "Arden must bill Weald Water.",
        ),
        (
            'This Agreement is between Northern Valve Works Ltd ("Novalve" or the "Supplier") and '
            "Weald Water plc (hereinafter Buyer).",
            "Novalve must bill Weald Water plc.",
        ),
    ],
    ids=["three initials", "a name cut by a line's end", "AND:", "a short name in brackets"],
)
def test_a_party_gets_the_name_that_its_contract_uses_most(preamble, statement):
    assert parties_of(preamble).in_statement(statement) == "Supplier must bill Buyer."


def test_a_party_that_the_contract_does_not_name_keeps_its_name():
    assert parties_of(INITIALS).in_statement("KRS must bill Wold Water.") == "KRS must bill Wold Water."


def test_initials_that_two_parties_share_name_neither():
    named = parties_of(INITIALS.replace("Weald Water plc", "KRT Pipelines plc"))
    assert named.in_statement("KRT Valve Works must bill KRT.") == "Supplier must bill KRT."


def test_a_memos_we_is_not_the_contracts():
    named = parties_of('This Agreement is between Arden Ltd ("we" or "Arden") and Weald Water plc (the "Buyer").')
    assert named.in_source("We keep our logs.") == "Arden keep Arden's logs."
    assert named.in_statement("We keep our logs.") == "We keep our logs."


def test_the_supplier_of_two_contracts_names_nobody():
    first, second = (reading(INITIALS.replace("KRT", name) + TERMS, f"supply-{name}") for name in ("Arden", "Birchall"))
    assert Parties.agreed([first], TERMS).in_statement("Arden must bill Weald.") == "Supplier must bill Buyer."
    assert "Supplier" not in Parties.agreed([first, second], TERMS).in_statement("Arden must bill Weald.")


def test_a_customer_need_not_be_the_customer():
    assert parties_of(INITIALS).in_statement("We told a buyer and KRT.") == "We told a buyer and Supplier."


def test_a_role_that_two_contracts_give_to_different_firms_names_nobody():
    one, other = (reading((INITIALS + TERMS).replace("KRT", firm), firm) for firm in ("KRT", "Arden"))
    assert Parties.agreed([one], TERMS).glossary.entity("Supplier").name.startswith("KRT")
    assert Parties.agreed([one, other], TERMS).glossary.entity("Supplier") is None


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('This is between Nimbrel Cloud Ltd. (the "Host") and us. The Host pays.', ["“Host” is Nimbrel Cloud Ltd."]),
        ('This is between Orla Bank plc (the "Bank") and us. The Bank pays.', ["“Bank” is Orla Bank plc."]),
        ("It covers, among other things, a portal (the “Site”). No other site or other use is allowed.", []),
        ("Kent Holding Corporation pays. The law of Kent applies, in the courts of Kent.", []),
        ("THE HOST'S DEBT IS LIMITED to a month's fee.", []),
        ('This is between Ann Roe, Orla Ltd (the "Roe Parties") and us. The Roe Parties pay.', []),
        ('This is between professional baker (the "Cook") and us. The Cook pays.', []),
    ],
)
def test_an_llm_is_told_only_of_aliases_that_the_document_gives(text, told):
    assert Parties.of(glossary_of_text(text), text).introduced(text) == told
