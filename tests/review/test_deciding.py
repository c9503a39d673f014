import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.graphs import DUTY
from tests.review.reviewing import BANK, CASE, by_key, decide, keep_cross_check, side
from workbench import Workbench, WorkbenchError
from workbench.errors import ConflictError, ForbiddenError, NotFoundError


def test_items_come_worst_first_and_can_be_paged_and_filtered(workbench, reviews):
    assert list(by_key(workbench)) == ["K3", "K4", "A1", "F1", "K1", "K2"]
    last = reviews.items(CASE, page=9, size=4)
    assert ([item.key for item in last.items], last.number, last.pages, last.total) == (["K1", "K2"], 2, 2, 6)
    decide(workbench, "K1")
    decide(workbench, "K2", "ask_for_more")
    shown = {showing: [item.key for item in reviews.items(CASE, showing).items] for showing in ("decided", "waiting")}
    assert shown == {"decided": ["K1"], "waiting": ["K2"]}
    overview = reviews.overview(CASE)
    assert (overview.total, overview.undecided, overview.waiting, overview.decided) == (6, 4, 1, 1)


def test_a_decision_stands_beside_the_result_and_a_later_one_supersedes_it(workbench, reviews, report):
    stored = workbench.results.stored(workbench.results.get(report.id))
    first = decide(workbench, "K3", "accept", "Counsel confirms it.")
    second = decide(workbench, "K3", "reject", reviewer=" Reviewer   B ")
    item = by_key(workbench)["K3"]
    assert (item.decision, item.earlier, item.outcome) == (second, (first,), "Misquoted")
    assert (second.reviewer, second.at > first.at) == ("Reviewer B", True)
    assert [event.note for event in reviews.history(CASE).events[-2:]] == ["Counsel confirms it.", ""]
    assert workbench.results.stored(workbench.results.get(report.id)) == stored


@pytest.mark.parametrize(
    ("key", "arguments", "message"),
    [
        ("K3", {"note": " - "}, "note: .* Say why"),
        ("K1", {"reviewer": " "}, "reviewer: "),
        ("K1", {"note": "x" * 20_001}, "at most 20,000"),
        ("K1", {"action": "confirm"}, "Choose one of: accept, reject"),
        ("F1", {"action": "accept"}, "Choose one of: confirm, dispute"),
    ],
)
def test_a_decision_that_is_not_in_order_is_refused(workbench, reviews, key, arguments, message):
    with pytest.raises(WorkbenchError, match=message):
        decide(workbench, key, **arguments)
    assert reviews.overview(CASE).undecided == 6


def test_a_fact_takes_a_passage_as_evidence_and_names_what_rests_on_it(workbench, reviews, act, add_text):
    decide(workbench, "F1", "confirm", evidence=side(workbench, act, BANK).span)
    items = by_key(workbench)
    detail = reviews.detail(CASE, items["F1"].id)
    assert (detail.attached.text, detail.attached.where) == (BANK, "ACT, Article 2(1)")
    assert [item.key for item in detail.carries] == ["K4"]
    resting = reviews.detail(CASE, items["K4"].id).rests_on
    assert {item.key: item.state for item in resting} == {"F1": "Confirmed", "A1": "Undecided"}
    foreign = side(workbench, add_text("Another matter.", case="Supplier B"), "Another").span
    for span, message in ((foreign, "no document"), (workbench.read(act.id).span(5, 10**6), "evidence: choose")):
        with pytest.raises(WorkbenchError, match=message):
            decide(workbench, "A1", "dispute", evidence=span)


def test_an_item_opens_without_reading_its_result(workbench, reviews, monkeypatch):
    monkeypatch.delattr(type(workbench.results), "stored")
    detail = reviews.detail(CASE, by_key(workbench)["K4"].id)
    assert (len(detail.excerpts), {item.key for item in detail.rests_on}) == (1, {"F1", "A1"})


def test_the_next_undecided_item_is_the_worst_and_skipping_comes_round_again(workbench, reviews):
    items = by_key(workbench)
    for key in ("K4", "K1"):
        decide(workbench, key)
    assert reviews.next_undecided(CASE).key == "K3"
    assert [reviews.next_undecided(CASE, items[key].id).key for key in ("K3", "F1", "K2", "K1")] == [
        *("A1", "K2", "K3", "K3")
    ]
    for key in ("K3", "A1", "F1", "K2"):
        decide(workbench, key, "ask_for_more")
    assert reviews.next_undecided(CASE) is None


def test_a_half_typed_note_is_its_authors_and_outlives_the_app(workbench, reviews):
    item = by_key(workbench)["K1"]
    reviews.keep_draft(CASE, item.id, "Reviewer A", "I think th")
    with Workbench(workbench.home) as again:
        assert [again.reviews.draft(CASE, item.id, who) for who in ("reviewer a", "Reviewer B")] == ["I think th", ""]
    decide(workbench, "K1")
    assert reviews.draft(CASE, item.id, "Reviewer A") == ""


def test_of_people_deciding_at_once_one_succeeds_and_the_others_are_told_and_keep_their_notes(workbench, reviews):
    item, names = by_key(workbench)["K1"], [f"Reviewer {letter}" for letter in "ABCD"]
    together = Barrier(len(names))

    def attempt(name):
        with Workbench(workbench.home) as own:
            together.wait()
            try:
                own.reviews.decide(CASE, item.id, "accept", name, f"Note of {name}", seen=item.seen)
            except ConflictError as error:
                return str(error)

    with ThreadPoolExecutor(len(names)) as pool:
        told = dict(zip(names, pool.map(attempt, names), strict=True))
    winner = by_key(workbench)["K1"].decision.reviewer
    assert told.pop(winner) is None
    for name, message in told.items():
        assert message.startswith(f"{winner} decided this item while you had it open")
        assert reviews.draft(CASE, item.id, name) == f"Note of {name}"
    assert reviews.history(CASE).breaks == ()


def test_a_dismissed_finding_stays_dismissed_until_its_words_change(workbench, act, add_text):
    rule = "We report within thirty days."
    policy, other = add_text(rule, "policy.md", case=CASE), add_text("Lunch is at noon.", "other.md", case=CASE)
    duty = side(workbench, act, DUTY)
    first = keep_cross_check(workbench, duty, side(workbench, policy, rule), [act, policy])
    decide(workbench, "fnd_1", "reject")
    keep_cross_check(workbench, duty, side(workbench, policy, rule), [act, policy, other], "Worded otherwise.")
    assert [item.state for item in workbench.reviews.items(CASE).items] == ["Dismissed"]
    assert workbench.reviews.of_result(first.id)["fnd_1"].state == "Dismissed"
    policy = add_text(f"{rule} There is no exception.", "policy.md", case=CASE)
    keep_cross_check(workbench, duty, side(workbench, policy, rule), [act, policy])
    assert [item.state for item in workbench.reviews.items(CASE).items] == ["Changed since decided"]


def test_other_cases_and_tenants_cannot_reach_an_item_and_a_viewer_cannot_decide(workbench, reviews):
    item = by_key(workbench)["K1"]
    stranger = workbench.for_tenant("other")
    stranger.cases.start(CASE)
    workbench.cases.start("Supplier B")
    for who, case in ((stranger, CASE), (workbench, "Supplier B")):
        with pytest.raises(NotFoundError):
            who.reviews.decide(case, item.id, "accept", "Reviewer A", seen=item.seen)
    with pytest.raises(ForbiddenError):
        decide(workbench.for_tenant("default", writable=False), "K1")


DECIDING_FOR_EVER = """
import itertools, sys
from workbench import Workbench
reviews = Workbench(sys.argv[1]).reviews
for n in itertools.count():
    item = reviews.items(sys.argv[2]).items[n % 6]
    action, note = item.choices[n % 3].action, f"{n} " * 2000
    made = reviews.decide(sys.argv[2], item.id, action, "Reviewer A", note, seen=item.seen)
    print(made.number, flush=True)
"""


def test_kill_9_during_writes_loses_no_acknowledged_decision(workbench, reviews):
    workbench.close()  # So that it is the next opening which recovers the log.
    command = [sys.executable, "-c", DECIDING_FOR_EVER, str(workbench.home), CASE]

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
        try:
            acknowledged = [int(writer.stdout.readline()) for _ in range(40)]
        finally:
            writer.send_signal(signal.SIGKILL)
        acknowledged += map(int, writer.stdout)
    assert writer.returncode == -signal.SIGKILL
    with Workbench(workbench.home) as again:
        history, items = again.reviews.history(CASE), again.reviews.items(CASE).items
        assert history.breaks == ()
        assert set(acknowledged) <= {made.number for item in items for made in (item.decision, *item.earlier)}
        waiting = sum(item.decision.action == "ask_for_more" for item in items)
        assert again.reviews.overview(CASE).waiting == waiting
        assert decide(again, "K1").number == history.events[-1].number + 1
