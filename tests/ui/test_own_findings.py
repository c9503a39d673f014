import pytest

from tests.ui.compared import Compared
from tests.ui.pages import AWKWARD, components, field, marked, open_page, press, words

pytestmark = pytest.mark.usefixtures("on_one_page")


@pytest.fixture
def compared(workbench):
    return Compared(workbench)


def save(app, issue, rating="high"):
    field(app.text_input, "Your name").set_value("Reviewer A")
    field(app.text_area, "The issue").set_value(issue)
    field(app.segmented_control, "Rating").set_value(rating)
    return press(app, "Save the finding")


def test_typed_words_are_selected_and_the_finding_can_be_edited(workbench, compared):
    app = open_page("cases", case="acme", view="finding", document=compared.ids["policy"])
    assert "Select the words" in words(save(app, AWKWARD))
    assert "is not in this document" in words(field(app.text_input, "The document").set_value("weekly").run())
    field(app.text_input, "The document").set_value("paid  within 30 days").run()
    press(app, "Save the finding")
    [item] = workbench.reviews.items("acme").items
    assert (item.text, marked(app, "quoted")) == (AWKWARD, ["paid within 30 days"])

    app = open_page("cases", case="acme", view="finding", result=item.result_id)
    assert field(app.text_area, "The issue").value == AWKWARD
    save(app, "It is too short.", "low")
    [edited] = workbench.reviews.items("acme").items
    assert (edited.id, edited.text, edited.outcome) == (item.id, "It is too short.", "Rated low")


@pytest.mark.parametrize(
    ("pair", "offer", "badge"), [("odd", "Promote to a finding", "Promoted"), ("late", "Reword", "Reworded")]
)
def test_a_lead_is_promoted_and_a_headline_reworded(compared, pair, offer, badge):
    place = {"case": "acme", "result": compared.cross_check().id, "item": pair}
    assert not field(open_page("cross-check", **place).button, offer).disabled
    app = open_page("cases", view="finding", **place)
    assert len(marked(app, "quoted")) == 2
    save(app, "They pay later than we allow.")
    [card] = (card for card in components(open_page("cross-check", **place), "cards")[0]["cards"] if card["id"] == pair)
    assert (card["text"], card["badges"][-1]["words"]) == ("They pay later than we allow.", badge)


def test_a_finding_whose_document_was_removed_keeps_its_issue_and_takes_other_words(workbench, compared):
    span = compared.side("policy", "30 days").span
    item = workbench.reviews.write_finding("acme", "It is too short.", "low", [span], "Reviewer A")
    workbench.remove(compared.ids["policy"])
    app = press(open_page("cases", case="acme", result=item.result_id), "Select other words")
    assert (field(app.text_area, "The issue").value, marked(app, "quoted")) == ("It is too short.", [])
