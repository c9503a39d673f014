import pytest

from workbench.crosscheck.points import parts_of


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Crates must be sealed, including empty ones.", ["Crates must be sealed, including empty ones"]),
        (
            "The carrier shall keep the logs referred to in Articles 4 to 6, unless the goods are returned; "
            "it shall show them to an inspector, including the logs of hired vans.",
            ["The carrier shall keep the logs", "it shall show them to an inspector", "the logs of hired vans"],
        ),
        (
            "The hire shall rest on a contract that binds the carrier and that names the route and the vehicle.",
            ["The hire shall rest on a contract that binds the carrier", "names the route and the vehicle"],
        ),
    ],
)
def test_a_long_requirement_gives_its_core_and_what_it_asks_besides(text, parts):
    assert parts_of(text) == parts
