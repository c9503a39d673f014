"""A home shows today what it showed in the release that wrote it, and opening it changes none of its results."""

import json
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from tests.release.write import CASE, shown
from workbench import Workbench
from workbench.results import verification
from workbench.results.stored import Keepable
from workbench.review.pack.checking import check_pack

pytestmark = pytest.mark.sqlite


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*/shown.zip")), ids=lambda path: path.parent.name)
def release(request):
    return request.param.parent


@pytest.fixture
def then(release):
    return json.loads(zipfile.Path(release / "shown.zip", "shown.json").read_bytes())


@pytest.fixture
def opened(release, tmp_path):
    with zipfile.ZipFile(release / "home.zip") as archive:
        archive.extractall(tmp_path / "old")
    with Workbench(tmp_path / "old") as workbench:
        yield workbench


def fields_of(then, now):
    """`now`, less the fields that were added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {name: fields_of(then[name], value) for name, value in now.items() if name in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(fields_of, then, now))
    return now


def bodies(workbench):
    kept = workbench.results.all(workbench.cases.get(CASE))
    return {result.id: workbench.results.body(result, Keepable) for result in kept}


def test_each_result_says_what_it_said_whatever_the_thresholds_are_now(opened, then, monkeypatch):
    monkeypatch.setattr(verification, "SUPPORTED_SCORE", 2)
    monkeypatch.setattr("workbench.results.answer.SNIPPET_CHARACTERS", 5)
    now = {id_: body.model_dump(mode="json") for id_, body in bodies(opened).items()}
    assert fields_of(then["results"], now) == then["results"]


def test_the_checks_that_could_not_run_are_known_as_such(opened):
    failed = {body.result_kind: body.why_not_run for body in bodies(opened).values() if body.why_not_run}
    assert set(failed) == {"answer", "memo", "cross_check"}
    assert all("is not on this machine" in reason for reason in failed.values())


def test_each_item_shows_its_outcome_reasons_quotes_and_decision(opened, then):
    assert shown(opened) == then["items"]
    assert opened.reviews.overview(CASE).signature.reviewer == "Reviewer B"


def test_the_items_are_the_same_when_their_index_is_built_anew(opened, then):
    with opened.database.write() as connection:
        connection.exec_driver_sql("UPDATE results SET indexed = 0")
    assert shown(opened) == then["items"]


def test_a_new_pack_holds_the_same_results_byte_for_byte_and_the_same_decisions(opened, release, then, tmp_path):
    opened.reviews.export(CASE, tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").intact and opened.reviews.history(CASE).breaks == ()
    old, new = zipfile.Path(release / "pack.zip"), zipfile.Path(tmp_path / "pack.zip")
    results = [{file.name: file.read_bytes() for file in (pack / "results").iterdir()} for pack in (old, new)]
    assert results[0] == results[1] and len(results[0]) == len(then["results"])
    report = (new / "report.html").read_text(encoding="utf-8")
    notes = Counter(item["note"] for item in then["items"] if item["note"])
    assert notes and all(report.count(note) >= times for note, times in notes.items())


def test_each_memo_answer_and_finding_opens_as_a_graph_whose_quotes_bind(opened):
    opened.reviews.reopen(CASE, "Reviewer B", "To look again.")
    parts = [
        (id_, part)
        for id_, body in bodies(opened).items()
        if body.result_kind in ("memo", "answer", "cross_check") and getattr(body, "answered", not body.why_not_run)
        for part in ([finding.id for finding in body.findings] if body.result_kind == "cross_check" else [None])
    ]
    statuses = Counter(node.status for part in parts for node in opened.as_graph(*part).nodes if node.kind == "clause")
    assert statuses["bound"] >= len(parts) > 10
