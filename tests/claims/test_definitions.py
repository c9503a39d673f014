import pytest

from workbench.claims.definitions import glossary, glossary_of_text

ORVALE, TESSIK = "Orvale Cloud Ltd", "Tessik Bank plc"
CONTRACT = """Between Orvale Cloud Ltd (the "Supplier") and Tessik Bank plc (the “Bank”, “we”).

1.1 "Bank Data" means data that the Bank uploads. The Chief Risk Officer owns risk OR-106.
"""


@pytest.mark.parametrize(
    ("text", "alias", "name"),
    [
        ('Orvale, Inc., a Delaware corporation with offices at 1 Main Street ("Vendor")', "Vendor", "Orvale, Inc"),
        ("Tessik B.V. (hereinafter referred to as the ‘Buyer’)", "Buyer", "Tessik B.V."),
        ("ORVALE LIMITED (company number 0123) (the Vendor)", "Vendor", "ORVALE LIMITED"),
        ('"Supplier" means Orvale GmbH.', "Supplier", "Orvale GmbH"),
        ("Seller: Tessik B.V., Zwolle", "Seller", "Tessik B.V."),
        ("the European Securities and Markets Authority (ESMA)", "ESMA", "European Securities and Markets Authority"),
        ("Orvale Cloud Ltd hosts it.", "Orvale", "Orvale Cloud Ltd"),
        ("Orvale Cloud Ltd and Orvale Print Ltd merged.", "Orvale", None),
        ("Rapid Freight Ltd promises rapid delivery.", "Rapid", None),
        ('Orvale Ltd and Tessik plc (each a "Party")', "Party", None),
        ('Orvale Ltd shall host the platform (the "Services").', "Services", None),
        ('Orvale Ltd (the "Vendor") sold it. Tessik plc (the "Vendor") did too.', "Vendor", None),
        ('Orvale LLC, a New York Limited Liability Company ("Vendor")', "Vendor", "Orvale LLC"),
        ('made between Ana Rao ("Employee") and others', "Employee", "Ana Rao"),
        ('agreed between Orvale and its staff (the "Staff Information")', "Staff Information", None),
        ('the works at Ashby Police Station (the "Site")', "Site", None),
        ("Orvale Cloud Ltd signs as ORVALE CLOUD LTD", "Orvale", "Orvale Cloud Ltd"),
        ('This Master Agreement (the "Agreement") is binding.', "Agreement", None),
    ],
)
def test_an_alias_names_one_entity_or_none(text, alias, name):
    owners = [entity.name for entity in glossary_of_text(text).entities if alias in entity.aliases]
    assert owners == ([name] if name else [])


def test_entities_and_terms_have_their_places(read):
    reading = read(CONTRACT)
    found = glossary(reading)
    assert [(entity.place.slice(reading.text), entity.kind) for entity in found.entities] == [
        ("Orvale Cloud Ltd", "organisation"),
        ("Tessik Bank plc", "organisation"),
        ("Chief Risk Officer", "role"),
        ("OR-106", "identifier"),
    ]
    [term] = [term for term in found.terms if term.term == "Bank Data"]
    assert term.meaning == "data that the Bank uploads"
    assert term.place.slice(reading.text) == '1.1 "Bank Data" means data that the Bank uploads.'
    assert found.entity("the supplier").name == "Orvale Cloud Ltd"


def named(found, text, **options):
    return [(mention.slice(text), mention.entity.name) for mention in found.mentions(text, **options)]


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("The Supplier tells the Bank's staff.", [("The Supplier", ORVALE), ("the Bank", TESSIK)]),
        ("We pay Orvale from our funds.", [("We", TESSIK), ("Orvale", ORVALE), ("our", TESSIK)]),
        ("It holds Bank Data for the Central Bank in the US.", []),
        ("Orvale Cloud Ltd is a supplier, and Orvale Print Ltd another.", [(ORVALE, ORVALE)]),
    ],
)
def test_aliases_resolve_but_not_inside_longer_names(text, mentions):
    assert named(glossary_of_text(CONTRACT), text) == mentions


def test_a_typed_question_may_use_lower_case():
    question = "does the supplier hold bank data"
    assert named(glossary_of_text(CONTRACT), question, any_case=True) == [("the supplier", ORVALE)]
