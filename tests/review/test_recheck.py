import pytest

from tests.graphs import ACT, DUTY, citing, clause, conclusion, graph
from tests.no_models import NO_MODELS
from tests.review.reviewing import BANK, CASE, GRAPH, by_key, decide, keep_cross_check, side
from workbench import Workbench
from workbench.documents import Edition
from workbench.errors import ConflictError, ModelUnavailableError, NotFoundError
from workbench.results.stored import ResultKind

AMENDED = ACT.replace("fourteen days", "seven days")


def changed_words(change):
    return [(run.change, run.text.strip()) for words in change.words for run in words.words if run.change != "same"]


def test_a_new_version_makes_items_stale_and_a_recheck_carries_over_what_did_not_change(workbench, reviews, add_act):
    for key in ("K1", "K2"):
        decide(workbench, key)
    add_act(AMENDED)
    overview, items = reviews.overview(CASE), by_key(workbench)
    [stale] = overview.stale_checks
    assert (overview.stale, overview.stale_decisions, stale.items, stale.decisions) == (3, 1, 3, 1)
    assert "“ACT” has a new version" in stale.reasons[0]
    assert items["K1"].stale[0].message.endswith("Article 1 changed.")
    assert items["K2"].stale == ()

    changes = {change.after.key: change for change in reviews.recheck(stale.result.id).changes}
    before, after = changes["K1"].before, changes["K1"].after
    assert (before.outcome, before.ceiling) == ("Quotes matched", "DET")
    assert (after.outcome, after.ceiling) == ("Misquoted", "UNVERIFIED")
    assert changed_words(changes["K1"]) == [("removed", "fourteen"), ("added", "seven")]
    items = by_key(workbench)
    assert (items["K1"].state, items["K2"].state, items["K2"].carried_over) == (
        "Changed since decided",
        "Accepted",
        True,
    )
    assert reviews.overview(CASE).stale == 0


def test_a_provision_that_one_revision_alone_cites_is_not_shown_as_amended(workbench, reviews):
    first = workbench.validate(citing(), case=CASE)
    [change] = reviews.changes(workbench.validate(citing(BANK, "ACT:art_2"), case=CASE, revises=first.id).id).changes
    provisions = [words.where for words in change.words if words.where.startswith("ACT")]
    assert provisions == ["ACT, Article 2 (newly cited)", "ACT, Article 1 (no longer cited)"]


def test_a_decision_does_not_carry_over_when_the_quote_stands_but_its_provision_gained_an_exception(
    workbench, reviews, report, add_act
):
    decide(workbench, "K1")
    add_act(ACT.replace("Small firms may report later.", "Banks are exempt."))
    reviews.recheck(report.id)
    item = by_key(workbench)["K1"]
    assert (item.outcome, item.decision) == ("Leaves out a limit", None)


def test_a_decision_on_what_was_rechecked_meanwhile_is_refused_and_its_note_kept(workbench, reviews, report, add_act):
    shown = by_key(workbench)["K1"]
    add_act(AMENDED)
    reviews.recheck(report.id)
    with pytest.raises(ConflictError, match="checked again"):
        reviews.decide(CASE, shown.id, "accept", "Reviewer A", "Fine.", seen=shown.seen)
    assert reviews.draft(CASE, shown.id, "Reviewer A") == "Fine."


def test_a_recheck_without_the_models_leaves_the_last_result_and_its_decisions(workbench, act, add_text, monkeypatch):
    policy = add_text("We report within thirty days.", "policy.md", case=CASE)
    kept = keep_cross_check(workbench, side(workbench, act, DUTY), side(workbench, policy, "thirty"), [act, policy])
    decide(workbench, "fnd_1", "reject")
    for name, value in NO_MODELS.items():
        monkeypatch.setenv(name, value)
    with Workbench(workbench.home) as bare, pytest.raises(ModelUnavailableError, match="last result stays"):
        bare.reviews.recheck(kept.id)
    assert by_key(workbench)["fnd_1"].state == "Dismissed"


def test_an_answer_is_not_replaced_by_one_that_no_model_could_give(no_models, workbench, add_text):
    add_text("supplier,fee\nAlpha,12\nBeta,34\n", "fees.csv", case=CASE)
    answer = workbench.ask("What is the total fee?", case=CASE)
    decide(workbench, "answer", note="It adds up.")
    add_text("The helpdesk is open on weekdays.", "terms.md", case=CASE)
    with pytest.raises(ModelUnavailableError, match="last result stays"):
        workbench.ask("When is the helpdesk open?", case=CASE, revises=answer.id)
    assert by_key(workbench)["answer"].state == "Accepted"


def test_a_corrected_graph_is_a_revision_compared_in_the_same_way(workbench, reviews, report):
    decide(workbench, "K1")
    decide(workbench, "K3", "reject")
    nodes = [node for node in GRAPH["nodes"] if node["id"] not in ("C3", "K2")]
    corrected = workbench.validate(graph(*nodes, clause("C3"), conclusion("K5", "C2")), case=CASE, revises=report.id)
    revision = reviews.changes(corrected.id)
    moved = {(change.after or change.before).key: change.movement for change in revision.changes}
    assert {key: how for key, how in moved.items() if how != "same"} == {
        "K3": "changed",
        "K5": "added",
        "K2": "removed",
    }
    assert changed_words(revision.changes[0]) == [("removed", "thirty"), ("added", "fourteen")]
    assert revision.headline.endswith("1 decision carried over; 1 to be made again.")
    assert reviews.of_result(report.id) == {}


def test_a_check_as_of_one_day_is_not_made_stale_by_a_later_edition(workbench, add_act):
    add_act(valid_from="2023-01-01")
    pinned, open_ended = (workbench.validate(GRAPH, case=CASE, as_of=day) for day in ("2023-06-01", None))
    add_act(AMENDED, valid_from="2024-01-01")
    assert (
        [stale.result.id for stale in workbench.reviews.overview(CASE).stale_checks] == [open_ended.id] != [pinned.id]
    )


def test_an_edition_that_ended_or_was_withheld_makes_its_items_stale(workbench, reviews, act):
    workbench.upkeep.set_edition(act, Edition(valid_to="2020-01-01"))
    assert [why.cause for why in by_key(workbench)["K1"].stale] == ["ended"]
    workbench.upkeep.restrict(act)
    item = by_key(workbench)["K1"]
    assert [why.cause for why in item.stale] == ["withheld"]
    assert [excerpt.text for excerpt in reviews.detail(CASE, item.id).excerpts] == [""]


def test_a_changed_attached_passage_makes_its_decision_stale_until_it_is_made_again(workbench, reviews, add_text):
    licence = add_text("We hold a banking licence.", "licence.md", case=CASE)
    decide(workbench, "F1", "confirm", evidence=side(workbench, licence, "banking licence").span)
    add_text("We no longer hold a banking licence.", "licence.md", case=CASE)
    assert [item.key for item in reviews.items(CASE, "stale").items] == ["F1"]
    decide(workbench, "F1", "dispute")
    assert reviews.overview(CASE).stale == 0


def test_removing_a_document_blanks_its_words_in_notes_and_leaves_the_chain_whole(workbench, reviews, act):
    decide(workbench, "K1", note=f"It says: {DUTY} Good.", evidence=side(workbench, act, BANK).span)
    workbench.remove(act.id)
    viewer = workbench.for_tenant("default", writable=False).reviews
    history = viewer.history(CASE)
    assert ([event.note for event in history.events if event.note], history.breaks) == (
        ["It says: [removed]. Good."],
        (),
    )
    overview = reviews.overview(CASE)
    assert (overview.total, [stale.result.blanked for stale in overview.stale_checks]) == (0, [True])


def test_a_check_that_ends_after_its_document_was_removed_is_not_kept(workbench, reviews, report, act):
    request = workbench.results.request(workbench.results.get(report.id))
    workbench.remove(act.id)
    with pytest.raises(NotFoundError, match="removed while this check ran"):
        workbench.results.keep(workbench.cases.get(CASE), ResultKind.GRAPH, report, title="Late", request=request)
    assert [result.blanked for result in workbench.results.all(workbench.cases.get(CASE))] == [True]
    assert reviews.overview(CASE).total == 0


def test_quotes_that_were_checked_while_their_document_was_restricted_go_with_it(workbench, report, act, add_text):
    opinion = add_text("Counsel has doubts about the whole clause.", "opinion.md", case=CASE, restricted=True)
    other = clause("C1", "Counsel has doubts about the whole clause.", opinion.name, "documents")
    workbench.validate(graph(other, conclusion("K1", "C1")), case=CASE)
    workbench.upkeep.restrict(act)
    workbench.reviews.recheck(report.id)
    workbench.remove(act.id)
    results = workbench.results.all(workbench.cases.get(CASE))
    assert [result.blanked for result in results] == [True, False, True]
    assert not any("fourteen" in workbench.results.filed(result).model_dump_json() for result in results)
    assert workbench.reviews.history(CASE).breaks == ()


@pytest.mark.parametrize(
    ("editions", "quotes", "outcome", "removed", "added"),
    [
        pytest.param(
            ("gdpr.32016R0679.oj", "gdpr.02016R0679-20160504.cons", "2016-05-04"),
            {
                "art_37": "special categories of data pursuant to Article 9 and personal data relating to criminal",
                "art_33": "The processor shall notify the controller without undue delay after becoming aware of a "
                "personal data breach.",
            },
            "Article 37 changed.",
            "and",
            "or",
            id="GDPR Article 37(1)(c)",
        ),
        pytest.param(
            ("aiact.32024R1689.oj", "aiact.02024R1689-20260727.cons", "2024-08-02"),
            {
                "art_113": "Article 6(1) and the corresponding obligations in this Regulation shall apply from "
                "2 August 2027.",
                "art_12": "High-risk AI systems shall technically allow for the automatic recording of events (logs) "
                "over the lifetime of the system.",
            },
            "Article 113 changed.",
            "corresponding obligations",
            "2028",
            id="AI Act Article 113",
        ),
    ],
)
def test_a_new_edition_of_real_law_undoes_only_the_decision_on_the_amended_article(
    workbench, public_data, editions, quotes, outcome, removed, added
):
    original, consolidated, first_day = editions

    def add(file, **dates):
        path = public_data / "law" / f"{file}.en.xhtml"
        return workbench.add(path, "law", "ACT", "en", extract_claims=False, **dates)

    add(original)
    nodes = [clause(f"C{n}", quote, f"ACT:{key}") for n, (key, quote) in enumerate(quotes.items(), 1)]
    report = workbench.validate(graph(*nodes, conclusion("K1", "C1"), conclusion("K2", "C2")), case=CASE)
    for key in ("K1", "K2"):
        decide(workbench, key)
    workbench.upkeep.confirm_edition(add(consolidated, valid_from=first_day), "Reviewer A")
    items = by_key(workbench)
    assert (items["K1"].stale[0].message.endswith(outcome), items["K2"].stale) == (True, ())

    amended, same = workbench.reviews.recheck(report.id).changes
    assert (amended.after.key, amended.after.outcome, amended.carried_over) == ("K1", "Misquoted", False)
    assert amended.before.ceiling != amended.after.ceiling == "UNVERIFIED"
    words = changed_words(amended)
    assert any(how == "removed" and removed in text for how, text in words)
    assert any(how == "added" and added in text for how, text in words)
    assert (same.after.key, same.movement, same.carried_over) == ("K2", "same", True)
