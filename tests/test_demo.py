from decimal import Decimal

import pytest

from workbench import Workbench, demo
from workbench.results.checklist import Checklist, Outcome
from workbench.results.crosscheck import CrossCheck, FindingKind
from workbench.results.stored import ResultKind
from workbench.results.working import Verdict


def kept(workbench):
    case = workbench.cases.get(demo.CASE)
    return workbench.documents(case=demo.CASE), workbench.results.all(case), workbench.cases.history(case)


def test_without_models_it_is_filled_once_and_says_what_awaits_a_download(no_models, workbench):
    case = demo.fill(workbench)
    assert "awaits a download of nobody/absent-model." in demo.cross_check(workbench)
    first = kept(workbench)
    assert [result.kind for result in workbench.results.all(case)] == [ResultKind.GRAPH] * len(demo.samples())
    demo.fill(workbench)
    demo.cross_check(workbench)
    assert kept(workbench) == first


def test_a_cross_check_that_could_not_run_is_still_awaited(no_models, workbench):
    demo.fill(workbench)
    workbench.cross_check(None, case=demo.CASE)
    assert "awaits a download" in demo.cross_check(workbench)


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    with Workbench(tmp_path_factory.mktemp("home")) as workbench:
        demo.fill(workbench)
        for name in demo.comparing_models(workbench):
            workbench.models.folder(name)
        yield workbench


@pytest.mark.models
def test_with_models_it_finds_real_conflicts_once(filled):
    assert demo.cross_check(filled) is None
    first, case = kept(filled), filled.cases.get(demo.CASE)
    [check] = [filled.results.body(result, CrossCheck) for result in filled.results.all(case, ResultKind.CROSS_CHECK)]
    conflicts = [f"{f.a.quote} {f.b.quote}" for f in check.findings if f.kind is FindingKind.CONTRADICTION]
    assert any("£5,000,000" in quotes and "£10,000,000" in quotes for quotes in conflicts)
    [listed] = [filled.results.body(result, Checklist) for result in filled.results.all(case, ResultKind.CHECKLIST)]
    assert {row.requirement.label: row.cells[0].outcome for row in listed.rows}["Clause 3.2"] is Outcome.CONFLICT
    assert {*check.models, *listed.models} <= set(demo.comparing_models(filled))  # Or it might wait for a download.
    demo.fill(filled)
    assert demo.cross_check(filled) is None
    assert kept(filled) == first


@pytest.mark.models
def test_each_suggested_question_is_answered_rightly(filled):
    lookup, total, rule, rows = (filled.ask(question, case=demo.CASE) for question in demo.QUESTIONS)
    assert "within 48 hours" in lookup.answer
    assert Decimal(total.proof.steps[-1].recomputed) == 4_330_000
    assert rule.proof.steps[-1].verdict is Verdict.VIOLATED
    assert [citation.quote[:6] for citation in rows.citations] == ["OR-101", "OR-106", "OR-108"]


@pytest.mark.models
def test_the_sample_memo_shows_its_four_faults_and_no_other(filled):
    memo = filled.verify(demo.memo(), case=demo.CASE)
    assert [claim.label == "supported" for claim in memo.claims] == [True, True, False, False, False, True, False]
