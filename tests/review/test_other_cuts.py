"""A later check quotes more or less of the same passages, and words its reasons differently."""

import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.release.write import CASE as OLD_CASE
from tests.review.reviewing import CASE, side
from workbench import Workbench
from workbench.documents import Range
from workbench.results.crosscheck import Basis, CheckedDocument, CrossCheck, Finding
from workbench.results.memo import Memo
from workbench.results.stored import ResultKind
from workbench.review.records import ItemKind

LEAD_IN = "The supplier shall:"
NOTICE, FEE = "Notice is given within 24 hours.", "The fee is EUR 500."
LATE, DEAR = "Notice is given within 72 hours.", "The fee is EUR 900."
POLICY = f"{LEAD_IN}\n\n{NOTICE} {FEE}\n\nRecords are kept."
CONTRACT = f"{LATE} {DEAR}"


def make_checker_find(monkeypatch, workbench, findings):
    def check(readings, **options):
        documents = [
            CheckedDocument(document_id=r.document_id, label=r.name, statements=1, examined=1) for r in readings
        ]
        return CrossCheck(status="completed", documents=documents, findings=findings)

    monkeypatch.setattr(workbench.checks, "cross_checker", lambda: SimpleNamespace(check=check))


@pytest.fixture
def states(workbench, add_text, monkeypatch):
    """Cross-checks, finds those pairs of quotes, and gives their states. Then it dismisses the undecided."""
    results = []

    def run(*pairs, policy=POLICY, kind="contradiction", marked=()):
        documents = [add_text(text, name, case=CASE) for text, name in ((policy, "policy.md"), (CONTRACT, "deal.md"))]

        def quoted(words):
            differing = [Range(start=words.index(m), end=words.index(m) + len(m)) for m in marked if m in words]
            return side(workbench, documents[words in CONTRACT], words).model_copy(
                update={"differing": tuple(differing)}
            )

        told = {"kind": kind, "explanation": f"Run {len(results)}.", "basis": "nli", "confidence": 0.9}
        make_checker_find(monkeypatch, workbench, [Finding(a=quoted(a), b=quoted(b), **told) for a, b in pairs])
        revises = results[-1].id if results else None
        results.append(workbench.cross_check([d.id for d in documents], case=CASE, revises=revises))
        items = [workbench.reviews.of_result(results[-1].id)[finding.id] for finding in results[-1].findings]
        for item in items:
            if not item.decision:
                workbench.reviews.decide(CASE, item.id, "reject", "Reviewer A", seen=item.seen)
        return [item.state for item in items]

    return run


@pytest.mark.parametrize(
    ("pair", "state"),
    [
        (("24 hours", "within 72 hours"), "Dismissed"),
        ((LATE, NOTICE), "Dismissed"),
        ((f"{NOTICE} {FEE}", CONTRACT), "Dismissed"),
        ((f"{LEAD_IN}\n\n{NOTICE}", LATE), "Dismissed"),
        ((FEE, DEAR), "Undecided"),
        ((NOTICE, DEAR), "Undecided"),
    ],
)
def test_a_decision_follows_the_quoted_words(states, pair, state):
    states((NOTICE, LATE))
    assert states(pair) == [state]


@pytest.mark.parametrize(("marked", "state"), [(("24", "72"), "Dismissed"), (("500", "900"), "Undecided")])
def test_a_wide_quote_is_the_same_finding_only_if_it_differs_on_the_same_point(states, marked, state):
    states((NOTICE, LATE))
    assert states((f"{NOTICE} {FEE}", CONTRACT), marked=marked) == [state]


def test_a_dismissed_contradiction_says_nothing_of_support(states):
    states((NOTICE, LATE))
    assert states((NOTICE, LATE), kind="support") == ["Undecided"]


def test_merged_findings_are_decided_again(states):
    states((NOTICE, LATE), (FEE, DEAR))
    assert states((f"{NOTICE} {FEE}", CONTRACT)) == ["Undecided"]


def test_a_split_finding_is_decided_again(states):
    states((f"{NOTICE} {FEE}", CONTRACT))
    assert states((NOTICE, LATE), (FEE, DEAR)) == ["Undecided", "Undecided"]


def test_a_decision_does_not_pass_through_a_wide_quote_to_other_words(states):
    states((NOTICE, LATE))
    states((f"{NOTICE} {FEE}", CONTRACT))
    assert states((FEE, DEAR)) == ["Undecided"]


def test_a_finding_that_one_check_missed_has_its_decision_when_it_comes_back(states):
    states((NOTICE, LATE))
    states()
    assert states(("24 hours", "72 hours")) == ["Dismissed"]


def test_two_findings_with_the_same_words_are_two_items(states):
    assert states((NOTICE, LATE), (NOTICE, LATE)) == ["Undecided", "Undecided"]


@pytest.mark.parametrize(
    ("was", "now", "state"),
    [
        ("Records are kept.", "Records are burnt.", "Dismissed"),
        (FEE, "This binds nobody.", "Changed since decided"),
        (LEAD_IN, "The supplier may:", "Changed since decided"),
    ],
)
def test_a_wider_quote_of_a_new_version_keeps_the_decision_only_if_its_passages_are_unchanged(states, was, now, state):
    states((NOTICE, LATE))
    policy = POLICY.replace(was, now)
    assert states((policy[: policy.index(NOTICE) + len(NOTICE)], LATE), policy=policy) == [state]


@pytest.fixture
def old_home(tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "release" / "0.1.0-full" / "home.zip") as archive:
        archive.extractall(tmp_path / "old")
    with Workbench(tmp_path / "old") as workbench:
        workbench.reviews.reopen(OLD_CASE, "Reviewer B", "To check again.")
        yield workbench


def oldest(workbench, kind, record, wanted):
    kept = reversed(workbench.results.all(workbench.cases.get(OLD_CASE), kind))
    return next(body for result in kept if wanted(body := workbench.results.body(result, record)))


def widened(workbench, span, blocks_before=0):
    """The whole paragraph, with its number, and the words there."""
    reading = workbench.lookups.reading_at(span)
    block = reading.block_at(span.start)
    first = reading.blocks[reading.blocks.index(block) - blocks_before]
    wide = reading.span(first.start, max(block.end, span.end))
    return wide, wide.slice(reading.text)


def notes(workbench, kind):
    items = workbench.reviews.items(OLD_CASE, kinds=[kind], size=1000).items
    return {item.id: item.decision and (item.state, item.decision.note) for item in items}


@pytest.mark.sqlite
@pytest.mark.parametrize("blocks_before", [0, 1])
def test_findings_decided_in_0_1_0_keep_their_decisions(old_home, monkeypatch, blocks_before):
    def recut(one):
        span, words = widened(old_home, one.span, blocks_before)
        return one.model_copy(update={"span": span, "quote": words, "statement": words, "differing": ()})

    old, before = oldest(old_home, ResultKind.CROSS_CHECK, CrossCheck, lambda c: c.findings), notes(old_home, "finding")
    told = {"explanation": "In other words.", "basis": Basis.LLM, "confidence": 0.51}
    # Two of them stand in the same two paragraphs, and whole paragraphs would merge them.
    apart = [finding for finding in old.findings if "ncrypt" not in finding.a.quote]
    make_checker_find(monkeypatch, old_home, [Finding(kind=f.kind, a=recut(f.a), b=recut(f.b), **told) for f in apart])
    revision = old_home.reviews.recheck(old.id)
    after = notes(old_home, ItemKind.FINDING)
    assert len(after) == 7 and all(after.values()) and after.items() <= before.items()
    assert revision.headline.endswith("7 decisions carried over.")


@pytest.mark.sqlite
@pytest.mark.parametrize("elsewhere", [False, True])
def test_claims_decided_in_0_1_0_keep_their_decisions_unless_their_evidence_is_another_passage(old_home, elsewhere):
    def recut(claim):
        span, words = widened(old_home, claim.evidence[0].span, blocks_before=1)
        if elsewhere:
            reading = old_home.lookups.reading_at(span)
            span, words = reading.span(0, 5), reading.text[:5]
        evidence = (claim.evidence[0].model_copy(update={"span": span, "snippet": words}), *claim.evidence[1:])
        return claim.model_copy(update={"evidence": evidence, "rationale": "In other words.", "confidence": 0.6})

    old = oldest(old_home, ResultKind.MEMO, Memo, lambda memo: len(memo.claims) > 1)
    kept, claims = old_home.results.get(old.id), tuple(recut(claim) for claim in old.claims if claim.evidence)
    asked = {"title": kept.title, "request": old_home.results.request(kept), "revises": old.id}
    new = old_home.results.keep(
        old_home.cases.get(OLD_CASE), ResultKind.MEMO, old.model_copy(update={"claims": claims}), **asked
    )
    items = old_home.reviews.of_result(new.id).values()
    assert len(items) > 5 and {item.carried_over for item in items} == {not elsewhere}
