"""Each folder here was written by a release, and is never written again."""

import zipfile
from pathlib import Path

import pytest

from tests.graphs import DUTY
from tests.release.interface import interface, promised
from tests.release.write import CASE
from workbench import Workbench
from workbench.access.keys import Keys
from workbench.access.members import Members
from workbench.results.answer import Answer
from workbench.results.checklist import Checklist
from workbench.results.crosscheck import CrossCheck
from workbench.results.graph import Report
from workbench.results.memo import Memo
from workbench.review.pack.checking import check_pack

BODIES = {"graph": Report, "memo": Memo, "answer": Answer, "cross_check": CrossCheck, "checklist": Checklist}
HERE = Path(__file__).parent
# The changelog names each, with its upgrade step.
WITHDRAWN = {"setting WORKBENCH_MODELS_READER"}
# The lists of 0.1.0 also have these, which its manual never showed.
NEVER_SHOWN = {
    f"setting WORKBENCH_{name}"
    for name in ("ASK_WHOLE_SCOPE_STATEMENTS", "ASK_RELEVANCE_FLOOR", "ASK_SOURCE_SHARE", "LAW_FIRST_WAIT_SECONDS")
}
each_release = pytest.mark.parametrize("release", sorted(HERE.glob("[0-9]*")), ids=lambda path: path.name)


@each_release
def test_all_that_it_offered_is_still_offered(release):
    assert set((release / "interface.txt").read_text().splitlines()) - interface() <= WITHDRAWN | NEVER_SHOWN


def test_a_new_release_promises_only_the_settings_and_arguments_that_the_manual_shows():
    facts = promised()
    assert {"setting WORKBENCH_CHAT_BASE_URL", "setting WORKBENCH_CHAT_THROTTLE", "argument add(path) at 1"} <= facts
    assert facts.isdisjoint({*NEVER_SHOWN, "argument ask(on_text) by keyword"})


@each_release
def test_its_pack_still_checks(release):
    assert check_pack(release / "pack.zip").intact


@pytest.mark.sqlite
def test_the_first_home_opens_whole(tmp_path):
    with zipfile.ZipFile(HERE / "0.1.0" / "home.zip") as archive:
        archive.extractall(tmp_path / "old")
    with Workbench(tmp_path / "old") as workbench:
        kept = workbench.results.all(workbench.cases.get(CASE))
        bodies = {result.kind: workbench.results.body(result, BODIES[result.kind]) for result in kept}
        assert set(bodies) == set(BODIES)
        span = bodies["graph"].nodes[0].span
        assert span.slice(workbench.lookups.reading_at(span).text) == DUTY
        assert "central bank" in bodies["answer"].answer

        items = workbench.reviews.items(CASE).items
        assert len(items) >= len(BODIES) and {item.decision.note for item in items} == {"Read and agreed."}
        workbench.reviews.set_four_eyes(True)
        assert workbench.reviews.overview(CASE).signature.reviewer == "Reviewer A"
        assert [row.file.stage for row in workbench.reviews.register(CASE)] == ["Signed"]
        assert {item.state for item in items} <= {"Accepted", "Confirmed"}
        assert workbench.reviews.history(CASE).breaks == ()
        assert (len(Keys(workbench.database).all()), len(Members(workbench.database).all())) == (1, 1)
        workbench.reviews.export(CASE, tmp_path / "pack.zip")
    assert check_pack(tmp_path / "pack.zip").intact
